"""Train a detector from a recipe and write its model directory."""

import logging
import random
from dataclasses import asdict
from functools import partial
from itertools import batched
from pathlib import Path

import torch
from tokenizers import Tokenizer

from paratypes.core.errors import InputError
from paratypes.corpora.pairs import LabelledPair
from paratypes.detection.encoding import encode_pair
from paratypes.detection.model import WEIGHTS_FILE, DetectorModel
from paratypes.runtime.model_directory import read_manifest, write_manifest
from paratypes.runtime.onnx_session import TOKENIZER_FILE
from paratypes.runtime.pytorch import select_device
from paratypes.training.batches import batch_by_length, pad_batch
from paratypes.training.detector.calibration import fit_calibration
from paratypes.training.detector.export import Int4Embedding, convert_to_inputs, export_detector
from paratypes.training.detector.initialization import (
    create_initial_network,
    load_encoder_tokenizer,
    read_initial_calibration,
)
from paratypes.training.detector.loss import Tensors, compute_distillation_loss, compute_loss
from paratypes.training.detector.network import DetectorNetwork
from paratypes.training.detector.sampling import Pairs, sample_epochs, split_source
from paratypes.training.detector.targets import UNKNOWN, build_targets
from paratypes.training.loop import (
    CHECKPOINT_FILE,
    compute_fingerprint,
    create_parameter_group,
    fit_network,
    load_weights,
    use_mixed_precision,
)
from paratypes.training.recipe import Recipe, describe_run

logger = logging.getLogger(__name__)

LABEL_WEIGHT_WITH_TEACHER = 0.5
_CPU = torch.device("cpu")


def train_detector(recipe: Recipe, output: Path) -> None:
    """Train, export and calibrate. The same arguments resume from the checkpoint in `output`."""
    prior = read_initial_calibration(recipe)
    cache_directory = Path(recipe.teacher or output)
    splits = [split_source(recipe, source, cache_directory) for source in recipe.sources]
    network, tokenizer = fit_detector(recipe, [pairs for pairs, _ in splits], output)
    if recipe.blend_with:
        _blend_weights(network, Path(recipe.blend_with, CHECKPOINT_FILE), recipe.blend)
    is_dequantized = isinstance(network.encoder.get_input_embeddings(), Int4Embedding)
    export_detector(network, tokenizer, recipe.vocabulary, output)
    held_out = [pairs for _, pairs in splits]
    calibration = fit_calibration(DetectorModel(output), held_out, recipe, prior)
    write_manifest(
        output,
        "detector",
        (WEIGHTS_FILE, TOKENIZER_FILE),
        window=recipe.window,
        calibration=asdict(calibration),
        recipe=asdict(recipe),
        dequantized=is_dequantized,
    )


def fit_detector(
    recipe: Recipe, training_pairs: list[Pairs], output: Path
) -> tuple[DetectorNetwork, Tokenizer]:
    """Return the network, trained on the pairs of each source and not yet exported."""
    torch.manual_seed(recipe.seed)
    network, tokenizer = create_initial_network(recipe, output)
    if not recipe.dropout:
        network.disable_dropout()
    output.mkdir(parents=True, exist_ok=True)
    batches = _create_batches(recipe, tokenizer, training_pairs)
    run_description = f"{describe_run(recipe)} {compute_fingerprint(training_pairs)}"
    device = select_device()
    teacher = _load_teacher(Path(recipe.teacher), tokenizer).to(device) if recipe.teacher else None
    network.to(device)

    def compute_batch_loss(batch: tuple[Tensors, Tensors]) -> torch.Tensor:
        inputs, targets = ({name: part[name].to(device) for name in part} for part in batch)
        logits = _run_network(network, inputs)
        loss = compute_loss(logits, targets)
        if teacher is None:
            return loss
        with torch.no_grad():
            teacher_logits = _run_network(teacher, inputs)
        word_mask = inputs["word_pieces"] >= 0
        distillation_loss = compute_distillation_loss(logits, teacher_logits, word_mask)
        return LABEL_WEIGHT_WITH_TEACHER * loss + distillation_loss

    heads = [
        parameter
        for name, parameter in network.named_parameters()
        if not name.startswith(("encoder.", "effect_heads."))
    ]
    parameter_groups = [  # a new group goes last, so that earlier checkpoints still resume
        create_parameter_group(network.encoder, recipe.learning_rate),
        {"params": heads, "lr": recipe.head_learning_rate},
        create_parameter_group(network.effect_heads, recipe.head_learning_rate),
    ]
    network.freeze_layers(recipe.frozen_layers)  # they stay in their group, and so in checkpoints
    fit_network(
        network,
        parameter_groups,
        batches,
        compute_batch_loss,
        output / CHECKPOINT_FILE,
        recipe.seed,
        run_description,
        collate=partial(collate_pairs, tokenizer),
    )
    return network.cpu(), tokenizer


def collate_pairs(tokenizer: Tokenizer, pairs: Pairs) -> tuple[Tensors, Tensors]:
    """Return the padded inputs and targets of a batch."""
    encodings = [encode_pair(tokenizer, pair.text1, pair.text2) for pair in pairs]
    targets = list(map(vars, map(build_targets, pairs, encodings, strict=True)))
    return convert_to_inputs(encodings), {
        name: pad_batch([target[name] for target in targets], UNKNOWN, _CPU) for name in targets[0]
    }


def _run_network(network: DetectorNetwork, inputs: Tensors) -> Tensors:
    with use_mixed_precision(inputs["ids"].device):
        return {name: logits.float() for name, logits in network(**inputs).items()}


def _load_teacher(directory: Path, tokenizer: Tokenizer) -> DetectorNetwork:
    recipe = read_manifest(directory, "detector")["recipe"]
    if load_encoder_tokenizer(recipe["encoder"]).get_vocab() != tokenizer.get_vocab():
        raise InputError(f"teacher='{directory}' has another vocabulary than the recipe's encoder")
    teacher = DetectorNetwork(recipe["encoder"], recipe.get("layers"))
    load_weights(teacher, directory / CHECKPOINT_FILE)
    return teacher.eval()


@torch.no_grad()
def _blend_weights(network: DetectorNetwork, checkpoint: Path, fraction: float) -> None:
    """Interpolate with an earlier run's weights, which reduces overfitting."""
    parameters = list(network.parameters())
    final_values = [parameter.clone() for parameter in parameters]
    load_weights(network, checkpoint)
    for parameter, final_value in zip(parameters, final_values, strict=True):
        parameter.lerp_(final_value, 1 - fraction)


def _create_batches(
    recipe: Recipe, tokenizer: Tokenizer, training_pairs: list[Pairs]
) -> list[Pairs]:
    rng, batches, skipped_count = random.Random(recipe.seed), [], 0
    for epoch in sample_epochs(recipe, training_pairs):
        examples: list[tuple[LabelledPair, int]] = []
        for pairs in batched(epoch, 10_000, strict=False):
            encodings = tokenizer.encode_batch_fast([(pair.text1, pair.text2) for pair in pairs])
            examples += zip(pairs, map(len, encodings), strict=True)
        fitting = [example for example in examples if example[1] <= recipe.window]
        skipped_count += len(examples) - len(fitting)
        for batch in batch_by_length(fitting, lambda item: item[1:], recipe.batch_pieces, rng):
            batches.append([pair for pair, _ in batch])
    if not batches:
        raise InputError(f"no training pair fits in window={recipe.window} tokens")
    if skipped_count:
        logger.info(
            "skipped %d examples longer than window=%d tokens", skipped_count, recipe.window
        )
    return batches
