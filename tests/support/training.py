"""Training data and tiny randomly initialized models for the training tests."""

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

from paratypes.corpora.marked import parse_marked_pair

MARKED_PAIRS = [
    "synonym || They [buy] a house. || They [purchase] a house.",
    "order || We met [on Monday]. || [On Monday], we met.",
    "entity! || Take [two] pills. || Take [four] pills.",
    "diathesis || [Rain delayed us]. || [We were delayed by rain].",
]
VOCABULARY_SIZE = 330
_SPECIAL_TOKENS = {
    "bos_token": "<s>",
    "pad_token": "<pad>",
    "eos_token": "</s>",
    "unk_token": "<unk>",
}


def save_with_tokenizer(model, model_directory):
    """Save `model` with a BPE tokenizer trained on `MARKED_PAIRS`. Return the path as a string."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.post_processor = processors.RobertaProcessing(
        ("</s>", 2), ("<s>", 0), add_prefix_space=False
    )
    trainer = trainers.BpeTrainer(
        vocab_size=VOCABULARY_SIZE,
        special_tokens=list(_SPECIAL_TOKENS.values()),
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
    )
    texts = [parse_marked_pair(line).text2 for line in MARKED_PAIRS] + MARKED_PAIRS
    tokenizer.train_from_iterator(texts, trainer)
    wrapper = transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **_SPECIAL_TOKENS)
    wrapper.save_pretrained(model_directory)
    model.save_pretrained(model_directory)
    return str(model_directory)


def create_tiny_encoder(architecture, layer_count=1):
    """Create a one-layer encoder. `architecture` is "bert" or "deberta"."""
    options = {"vocab_size": VOCABULARY_SIZE, "hidden_size": 32, "intermediate_size": 64}
    options |= {"num_hidden_layers": layer_count, "num_attention_heads": 2}
    torch.manual_seed(0)
    if architecture == "bert":
        return transformers.BertModel(transformers.BertConfig(**options))
    config = transformers.DebertaV2Config(
        **options,
        relative_attention=True,
        share_att_key=True,
        position_buckets=16,
        pos_att_type=["p2c", "c2p"],
        initializer_range=0.2,
    )
    return transformers.DebertaV2Model(config)


def build_stack_options(**options):
    """Return BART or Pegasus config options that apply `options` to the encoder and decoder."""
    return {
        f"{stack}_{name}": value
        for stack in ("encoder", "decoder")
        for name, value in options.items()
    }
