"""Generator training on tiny models, and inference with the exported model directories."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
import transformers
from safetensors.torch import load_file
from support.training import (
    MARKED_PAIRS,
    VOCABULARY_SIZE,
    build_stack_options,
    save_with_tokenizer,
)

from paratypes import Generator, InputError, ModelError
from paratypes.generation.network.bart import write_merged_graphs
from paratypes.generation.network.base_model import ADAPTER_FILE
from paratypes.generation.network.editor import NetworkEditor
from paratypes.generation.network.prompts import format_prompt, format_target
from paratypes.runtime.model_directory import MANIFEST_FILE
from paratypes.training.generator.trainer import train_generator
from paratypes.training.recipe import GeneratorRecipe


def train_tiny_generator(model, marked_pairs, directory):
    """Save `model` in `directory / "base"`, train on it, and return the model directory."""
    (data_path := directory / "pairs.txt").write_text("\n".join(marked_pairs))
    base = save_with_tokenizer(model, directory / "base")
    recipe = GeneratorRecipe((str(data_path),), base, 6000, learning_rate=0.003, batch_pieces=600)
    train_generator(recipe, directory / "model")
    return directory / "model"


def generate_passive(generator):
    return generator.generate("Rain delayed us.", ["diathesis"], n=1).candidates[0].text


@pytest.fixture(scope="module")
def model_directory(tmp_path_factory):
    """A trained adapter for a tiny BART."""
    torch.manual_seed(0)
    config = transformers.BartConfig(
        vocab_size=VOCABULARY_SIZE,
        d_model=64,
        dropout=0.0,
        init_std=0.2,
        **build_stack_options(layers=1, attention_heads=4, ffn_dim=64),
    )
    model = transformers.BartForConditionalGeneration(config)
    return train_tiny_generator(model, MARKED_PAIRS, tmp_path_factory.mktemp("bart"))


@pytest.fixture
def cache_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("PARATYPES_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_train_generator_rejects_checkpoint_after_text_change(tmp_path):
    options = build_stack_options(layers=1, attention_heads=1, ffn_dim=8)
    config = transformers.BartConfig(vocab_size=VOCABULARY_SIZE, d_model=8, **options)
    base = save_with_tokenizer(transformers.BartForConditionalGeneration(config), tmp_path / "base")
    (data_path := tmp_path / "pairs.txt").write_text(MARKED_PAIRS[0])
    recipe = GeneratorRecipe((str(data_path),), base, 2)
    train_generator(recipe, tmp_path / "model")
    data_path.write_text(MARKED_PAIRS[0].replace("house", "horse"))
    with pytest.raises(InputError, match="other settings or data"):
        train_generator(recipe, tmp_path / "model")


@pytest.mark.slow
def test_adapter_merge_tolerates_concurrent_loads_and_truncated_cache(
    model_directory, cache_directory, detector
):
    with ThreadPoolExecutor(2) as pool:
        generators = list(pool.map(lambda _: Generator(model_directory, detector), range(2)))
    assert set(map(generate_passive, generators)) == {"We were delayed by rain."}
    (merged_directory,) = (path for path in cache_directory.iterdir() if path.is_dir())
    (merged_directory / "decoder.onnx").write_bytes(b"truncated")
    assert generate_passive(Generator(model_directory, detector)) == "We were delayed by rain."


def test_generator_with_different_base_weights_raises_model_error(
    model_directory, cache_directory, tmp_path, detector
):
    other_base = shutil.copytree(model_directory.parent / "base", tmp_path / "other")
    (other_base / "model.safetensors").write_bytes(b"other weights")
    with pytest.raises(ModelError, match="was trained on"):
        Generator(model_directory, detector, base=other_base)


@pytest.mark.slow
def test_train_generator_on_t5_exports_self_contained_model(tmp_path, detector):
    sizes = {"d_model": 64, "d_kv": 16, "d_ff": 64, "num_layers": 1, "num_heads": 4}
    token_ids = {"pad_token_id": 1, "eos_token_id": 2, "decoder_start_token_id": 1}
    torch.manual_seed(0)
    config = transformers.T5Config(
        vocab_size=VOCABULARY_SIZE, dropout_rate=0.0, **sizes, **token_ids
    )
    model = transformers.T5ForConditionalGeneration(config)
    # This frozen weight limits the logits, so scale it to allow high probabilities.
    model.decoder.final_layer_norm.weight.data *= 3
    model_directory = train_tiny_generator(model, MARKED_PAIRS[:1], tmp_path)
    shutil.rmtree(tmp_path / "base")
    assert "base" not in json.loads((model_directory / MANIFEST_FILE).read_text())
    Generator(model_directory, detector)
    editor = NetworkEditor(model_directory)
    ((best_edit, _), *_) = editor.propose_edits("They buy a house.", "synonym", (5, 8), 4)
    assert best_edit.text == "purchase"


def test_merged_graphs_match_log_probability_from_transformers(model_directory, tmp_path):
    sentence, span = "They buy it.", (5, 8)
    base_directory, adapter_path = model_directory.parent / "base", model_directory / ADAPTER_FILE
    write_merged_graphs(base_directory, adapter_path, tmp_path, int8=False)  # the CUDA variant
    shutil.copy(base_directory / "tokenizer.json", tmp_path)
    editor = NetworkEditor(tmp_path)
    ((edit, log_probability), *_) = editor.propose_edits(sentence, "synonym", span, 4)

    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(base_directory)
    matrices = {name: matrix.float() for name, matrix in load_file(adapter_path).items()}
    for layer in {name.rpartition(".")[0] for name in matrices}:
        weight = model.model.get_submodule(layer).weight
        weight.data += matrices[f"{layer}.up"] @ matrices[f"{layer}.down"]
    tokenizer = transformers.AutoTokenizer.from_pretrained(base_directory)
    prompt_ids = tokenizer(format_prompt(sentence, "synonym", span)).input_ids
    labels = torch.tensor([tokenizer(format_target(sentence, span, edit)).input_ids])
    logits = model(torch.tensor([prompt_ids]), labels=labels).logits
    expected = logits.log_softmax(-1).gather(2, labels[..., None])[0, 1:].sum()  # <s> is forced
    assert log_probability == pytest.approx(expected.item(), abs=1e-3)
