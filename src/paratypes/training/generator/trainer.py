"""Training of a generator's LoRA adapter from a recipe."""

import random
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from paratypes.core.errors import InputError
from paratypes.corpora.judged import read_judged_rewrites
from paratypes.generation.network.base_model import ADAPTER_FILE
from paratypes.runtime.model_directory import write_manifest
from paratypes.runtime.onnx_session import TOKENIZER_FILE
from paratypes.runtime.pytorch import load_pretrained, select_device
from paratypes.training.adapters import add_adapter
from paratypes.training.batches import batch_by_length, pad_batch
from paratypes.training.generator.examples import TextExample
from paratypes.training.generator.export import (
    build_base_model_reference,
    export_adapter,
    export_seq2seq,
    supports_adapter_export,
)
from paratypes.training.generator.int8 import use_int8_products
from paratypes.training.generator.sampling import sample_training_examples
from paratypes.training.generator.verifier import fit_verifiers
from paratypes.training.loop import (
    CHECKPOINT_FILE,
    compute_fingerprint,
    create_parameter_group,
    fit_network,
    load_weights,
    use_mixed_precision,
)
from paratypes.training.recipe import GeneratorRecipe, describe_generator_run

type EncodedExample = tuple[NDArray[np.int64], NDArray[np.int64]]
"""The token IDs of a prompt and of its target."""

_IGNORE_INDEX = -100


def train_generator(recipe: GeneratorRecipe, output_directory: Path) -> None:
    """Train a generator and write its model directory.

    A second call with the same arguments resumes from the checkpoint in `output_directory`.
    """
    examples = sample_training_examples(recipe, output_directory)
    judged_rows = list(read_judged_rewrites(Path(recipe.judged))) if recipe.judged else None
    torch.manual_seed(recipe.seed)
    # As at inference, special-token strings in the input are encoded as ordinary text.
    tokenizer = load_pretrained(AutoTokenizer, recipe.base, split_special_tokens=True)
    model = load_pretrained(AutoModelForSeq2SeqLM, recipe.base, dtype=torch.float32)
    for key in ("decoder_start_token_id", "eos_token_id"):
        if not isinstance(value := getattr(model.config, key, None), int):
            raise InputError(
                f"the config.json of base={recipe.base!r} has {key}={value!r}; expected one integer"
            )
    network = add_adapter(model, recipe.rank)
    if recipe.start_from:
        load_weights(network, Path(recipe.start_from, CHECKPOINT_FILE))
    output_directory.mkdir(parents=True, exist_ok=True)
    _fit_adapter(
        network,
        _build_batches(recipe, tokenizer, examples),
        recipe,
        compute_fingerprint(examples),
        output_directory / CHECKPOINT_FILE,
    )

    if supports_adapter_export(model.config, recipe.base):
        export_adapter(network, output_directory / ADAPTER_FILE)
        file_names, base_entry = [ADAPTER_FILE], {"base": build_base_model_reference(recipe.base)}
    else:
        tokenizer.backend_tokenizer.save(str(output_directory / TOKENIZER_FILE))
        graph_file_names = export_seq2seq(network.merge_and_unload(), output_directory)
        file_names, base_entry = [TOKENIZER_FILE, *graph_file_names], {}
    verifiers = fit_verifiers(judged_rows, bool(recipe.rewrites))
    write_manifest(
        output_directory, "generator", file_names, **base_entry, **verifiers, recipe=asdict(recipe)
    )


def _build_batches(
    recipe: GeneratorRecipe, tokenizer: Any, examples: list[TextExample]
) -> list[list[EncodedExample]]:
    prompts, targets = map(list, zip(*examples, strict=True))
    encoded_examples = [
        (np.array(prompt_ids), np.array(target_ids))
        for prompt_ids, target_ids in zip(
            tokenizer(prompts).input_ids, tokenizer(text_target=targets).input_ids, strict=True
        )
    ]
    # A target token costs twice as much as a prompt token, because of the output layer.
    return batch_by_length(
        encoded_examples,
        lambda example: (len(example[0]), 2 * len(example[1])),
        recipe.batch_pieces,
        random.Random(recipe.seed),
    )


def _fit_adapter(
    network: Any,
    batches: list[list[EncodedExample]],
    recipe: GeneratorRecipe,
    data_fingerprint: str,
    checkpoint_path: Path,
) -> None:
    device = select_device()
    network.to(device)
    if recipe.int8 and device.type == "cpu":
        use_int8_products(network, network.get_output_embeddings())
    mean_target_tokens = sum(len(target) for batch in batches for _, target in batch) / len(batches)

    def compute_loss(batch: list[EncodedExample]) -> torch.Tensor:
        network.train(recipe.dropout)
        prompts, targets = zip(*batch, strict=True)
        with use_mixed_precision(device):
            mean_loss: torch.Tensor = network(
                input_ids=pad_batch(prompts, network.config.pad_token_id, device),
                attention_mask=pad_batch([np.ones_like(prompt) for prompt in prompts], 0, device),
                labels=pad_batch(targets, _IGNORE_INDEX, device),
                use_cache=False,
            ).loss
        # Rescale so that each target token has the same weight in every batch.
        return mean_loss * sum(map(len, targets)) / mean_target_tokens

    groups = [create_parameter_group(network, recipe.learning_rate)]
    run_identity = f"{describe_generator_run(recipe)} {data_fingerprint}"
    fit_network(network, groups, batches, compute_loss, checkpoint_path, recipe.seed, run_identity)
    network.cpu()
