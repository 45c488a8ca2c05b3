"""LoRA fine-tuning of a causal or sequence-to-sequence language model on chats."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from paratypes.core.errors import InputError
from paratypes.llm.chat import Chat
from paratypes.llm.local_network import (
    encode_chat,
    encode_prompt,
    encode_target,
    get_context_length,
    load_network,
)
from paratypes.llm.model import MODEL_KIND
from paratypes.llm.prompts import PromptStyle
from paratypes.runtime.model_directory import split_revision, write_manifest
from paratypes.training.adapters import add_adapter
from paratypes.training.batches import batch_epochs, pad_batch
from paratypes.training.loop import (
    CHECKPOINT_FILE,
    compute_fingerprint,
    create_parameter_group,
    fit_network,
)

type EncodedExample = tuple[NDArray[np.int64], NDArray[np.int64]]
"""The input token IDs, and the next-token label at each position of the decoder."""

_IGNORE_INDEX = -100


@dataclass(frozen=True)
class TuningConfig:
    """Fine-tuning hyperparameters. The field names are keys of experiment configs."""

    epochs: int = 1
    rank: int = 16
    """The rank of the LoRA adapter."""
    learning_rate: float = 5e-4
    batch_pieces: int = 600
    """The maximum number of tokens in a batch, including padding."""


def tune_language_model(
    base_model: str,
    chats: Sequence[Chat],
    prompt_style: PromptStyle,
    config: TuningConfig,
    output_directory: Path,
    seed: int = 0,
    batching_chats: Sequence[Chat] | None = None,
) -> None:
    """Train an adapter to produce the last message of each chat, and write a model directory.

    A second call with the same arguments resumes from the checkpoint in `output_directory`.
    `batching_chats` correspond to `chats`, and their lengths determine the batches. A control with
    shorter chats needs them to take the same steps on the same examples as its treatment.
    """
    if Path(base_model).is_dir():
        base_model = str(Path(base_model).resolve())  # the adapter config stores this path
    model, tokenizer = load_network(base_model)
    is_seq2seq = model.config.is_encoder_decoder
    encode_example = _encode_seq2seq_example if is_seq2seq else _encode_causal_example
    examples = [encode_example(tokenizer, chat) for chat in chats]
    _validate_lengths(examples, get_context_length(model))
    torch.manual_seed(seed)
    network = add_adapter(model, config.rank, "SEQ_2_SEQ_LM" if is_seq2seq else "CAUSAL_LM")
    network.active_peft_config.revision = split_revision(base_model)[1]
    sequence_count = 2 if is_seq2seq else 1
    batching_examples = [encode_example(tokenizer, chat) for chat in batching_chats or ()]
    lengths = [tuple(map(len, item[:sequence_count])) for item in batching_examples or examples]
    batches = batch_epochs(examples, lengths, config.epochs, config.batch_pieces, seed)

    def compute_loss(batch: list[EncodedExample]) -> torch.Tensor:
        network.train(config.epochs > 1)  # dropout is slow, and needless in one epoch
        return (_compute_seq2seq_loss if is_seq2seq else _compute_causal_loss)(network, batch)

    # Checkpoints store a hash of this text, so it must not depend on the config's class name.
    hyperparameters = "Tuning" + repr(config).removeprefix(type(config).__qualname__)
    run_identity = f"{base_model} {hyperparameters} {seed} {compute_fingerprint(chats)}"
    output_directory.mkdir(parents=True, exist_ok=True)
    fit_network(
        network,
        [create_parameter_group(network, config.learning_rate)],
        batches,
        compute_loss,
        output_directory / CHECKPOINT_FILE,
        seed,
        run_identity,
    )
    network.save_pretrained(output_directory, save_embedding_layers=False)
    tokenizer.save_pretrained(output_directory)
    write_manifest(output_directory, MODEL_KIND, ["adapter_model.safetensors"], prompt=prompt_style)


def _encode_causal_example(tokenizer: Any, chat: Chat) -> EncodedExample:
    """Tokenize `chat`, and mask the labels of all messages except the last."""
    token_ids = np.array(encode_chat(tokenizer, chat))
    labels = token_ids.copy()
    labels[: len(encode_prompt(tokenizer, chat[:-1]))] = _IGNORE_INDEX
    return token_ids[:-1], labels[1:]


def _encode_seq2seq_example(tokenizer: Any, chat: Chat) -> EncodedExample:
    prompt = encode_prompt(tokenizer, chat[:-1])
    return np.array(prompt), np.array(encode_target(tokenizer, chat[-1]["content"]))


def _validate_lengths(examples: list[EncodedExample], context_length: int) -> None:
    length = max((len(sequence) for example in examples for sequence in example), default=0)
    if length > context_length:
        raise InputError(
            f"a training example has {length:,} tokens; "
            f"the model's context length is {context_length:,}"
        )


def _compute_causal_loss(network: Any, batch: list[EncodedExample]) -> torch.Tensor:
    input_ids, label_arrays = zip(*batch, strict=True)
    labels = pad_batch(label_arrays, _IGNORE_INDEX, network.device)
    # The positions before the first label need no logits.
    labels = labels[:, int((labels != _IGNORE_INDEX).any(0).int().argmax()) :]
    # Causal attention never reaches the right padding, so no attention mask is needed.
    logits = network(
        input_ids=pad_batch(input_ids, 0, network.device),
        logits_to_keep=labels.shape[1],
        use_cache=False,
    ).logits
    return _average_losses(logits[:, -labels.shape[1] :], labels)


def _compute_seq2seq_loss(network: Any, batch: list[EncodedExample]) -> torch.Tensor:
    prompts, label_arrays = zip(*batch, strict=True)
    input_ids = pad_batch(prompts, -1, network.device)
    labels = pad_batch(label_arrays, _IGNORE_INDEX, network.device)
    logits = network(
        input_ids=input_ids.clamp(min=0),
        attention_mask=(input_ids >= 0).long(),
        decoder_input_ids=network.prepare_decoder_input_ids_from_labels(labels),
        use_cache=False,
    ).logits
    return _average_losses(logits, labels)


def _average_losses(logits: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    """Average the cross-entropy per example, so that long responses do not dominate the loss."""
    mask = labels != _IGNORE_INDEX
    token_losses = torch.nn.functional.cross_entropy(
        logits[mask].float(), labels[mask], reduction="none"
    )
    token_weights = (mask / mask.sum(1, keepdim=True))[mask]
    return (token_losses * token_weights).sum() / len(labels)
