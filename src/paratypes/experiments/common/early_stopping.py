"""Train a classifier in rounds until its validation accuracy stops improving."""

import random
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Annotated

from pydantic import Field, PositiveInt

from paratypes.core.errors import InputError
from paratypes.evaluation.detector import GoldData
from paratypes.experiments.common.datasets import Pairs, sample_items, select_rows
from paratypes.experiments.common.experiment_run import ExperimentRun
from paratypes.experiments.common.metrics import compute_accuracy
from paratypes.experiments.common.pair_classifier import PairClassifier
from paratypes.experiments.common.training_config import TrainingConfig
from paratypes.io import Row
from paratypes.training.loop import CHECKPOINT_FILE

_VALIDATION_LEVELS = ("binary", "group")
"""Not `type`: most of ETPC train labels `synonym` and `entity` changes as `contextual`."""


@dataclass(frozen=True)
class EarlyStoppingConfig:
    """The `early_stopping` table of an experiment config."""

    max_rounds: PositiveInt
    rounds_without_improvement: PositiveInt = 2
    validation_fraction: Annotated[float, Field(gt=0, lt=1)] = 0.1
    """The fraction of the training pairs that is used for validation instead."""


def train_until_convergence(
    run: ExperimentRun,
    encoder: str,
    train: GoldData,
    evaluation_pairs: Pairs,
    training: TrainingConfig,
    config: EarlyStoppingConfig,
    seed: int,
) -> tuple[list[Row], list[Row]]:
    """Return the best round's detections of `evaluation_pairs`, and a table row for each round.

    A round continues from the previous round's weights, with a whole learning rate schedule.
    """
    train_pairs, validation = _split_validation(train, config.validation_fraction, seed)
    train_pairs = sample_items(train_pairs, training.pairs, seed)
    training = replace(training, pairs=None)

    def run_round(index: int, step_name: str, directory: Path, start_from: Path | None) -> Row:
        model = PairClassifier(encoder, train_pairs, training, seed + index, directory, start_from)
        predictions = model.detect_in_steps(run, f"{step_name}, validation", validation.pairs)
        accuracies = (
            compute_accuracy(validation.etpc_rows, predictions, level)[0]
            for level in _VALIDATION_LEVELS
        )
        accuracy = mean(value for value in accuracies if value is not None)
        if any(accuracy <= result["accuracy"] for result in results):
            return {"accuracy": accuracy}
        # Saving the detections makes it unnecessary to keep the best checkpoint.
        detections = model.detect_in_steps(run, f"{step_name}, evaluation", evaluation_pairs)
        return {"accuracy": accuracy, "detections": [item.to_dict() for item in detections]}

    results: list[Row] = []
    best_index, previous_directory = 0, None
    for index in range(config.max_rounds):
        step_name = f"{encoder}, round {index + 1}"
        directory = run.create_step_directory(step_name)
        compute_result = partial(run_round, index, step_name, directory, previous_directory)
        results.append(run.run_step(step_name, compute_result))
        if previous_directory:
            (previous_directory / CHECKPOINT_FILE).unlink(missing_ok=True)
        previous_directory = directory
        if "detections" in results[index]:
            best_index = index
        if index - best_index >= config.rounds_without_improvement:
            break
    (directory / CHECKPOINT_FILE).unlink(missing_ok=True)
    rows = [
        {
            "encoder": encoder,
            "epochs": (index + 1) * training.epochs,
            "validation accuracy": result["accuracy"],
            "selected": "yes" if index == best_index else "no",
        }
        for index, result in enumerate(results)
    ]
    return results[best_index]["detections"], rows


def _split_validation(train: GoldData, fraction: float, seed: int) -> tuple[Pairs, GoldData]:
    pair_count = len(train.pairs)
    validation_count = int(fraction * pair_count)
    if not validation_count:
        raise InputError(f"validation_fraction={fraction} selects none of {pair_count:,} pairs")
    indices = random.Random(seed).sample(range(pair_count), pair_count)
    train_pairs = select_rows(train, indices[validation_count:]).pairs
    return train_pairs, select_rows(train, indices[:validation_count])
