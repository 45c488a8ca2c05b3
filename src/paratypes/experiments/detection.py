"""Detection with encoders: binary, type and group accuracy, and pairwise significance tests."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Annotated

import numpy as np
from pydantic import Field, NonNegativeInt
from scipy.stats import false_discovery_control, wilcoxon

from paratypes.evaluation.detector import GoldData
from paratypes.evaluation.etpc import compute_pair_accuracies, run_word_diff_baseline, score_etpc
from paratypes.experiments.common.bar_chart import plot_bar_chart
from paratypes.experiments.common.datasets import SplitStrategy, load_etpc_split
from paratypes.experiments.common.early_stopping import EarlyStoppingConfig, train_until_convergence
from paratypes.experiments.common.experiment_run import ExperimentRun
from paratypes.experiments.common.metrics import predict_majority_class
from paratypes.experiments.common.pair_classifier import PairClassifier
from paratypes.experiments.common.training_config import TrainingConfig
from paratypes.io import Row
from paratypes.results import Detection

type PairAccuracies = Sequence[Mapping[str, float]]
"""One system's accuracies on each pair, by metric name."""

_ACCURACY_LEVELS = ("binary", "type", "group")


@dataclass(frozen=True)
class Config:
    encoders: Annotated[tuple[str, ...], Field(min_length=1)]
    split: SplitStrategy
    seed: NonNegativeInt
    training: TrainingConfig
    early_stopping: EarlyStoppingConfig | None = None
    """If set, `training` describes one round. By default, there is one round and no validation."""


def run_experiment(config: Config, run: ExperimentRun) -> None:
    """Train a classifier on each encoder, and compare them with each other and two baselines."""
    train, held_out = load_etpc_split(run, config.split, config.seed)

    def train_and_predict(encoder: str) -> list[Row]:
        directory = run.create_step_directory(encoder)
        model = PairClassifier(encoder, train.pairs, config.training, config.seed, directory)
        return list(map(Detection.to_dict, model.detect_in_steps(run, encoder, held_out.pairs)))

    predictions = _predict_baselines(train, held_out)
    round_rows: list[Row] = []
    for encoder in config.encoders:
        if config.early_stopping:
            arguments = train, held_out.pairs, config.training, config.early_stopping, config.seed
            records, encoder_rows = train_until_convergence(run, encoder, *arguments)
            round_rows += encoder_rows
        else:
            records = run.run_step(encoder, partial(train_and_predict, encoder))
        predictions[encoder] = list(map(Detection.from_dict, records))
    if round_rows:
        run.write_table("convergence", round_rows)
    rows = list(_build_accuracy_rows(held_out.etpc_rows, predictions, config.seed))
    run.write_table("accuracy", rows)
    chart = plot_bar_chart(rows, ["level"], "system", "accuracy", "accuracy, %")
    run.write_figure("accuracy", chart)
    accuracies = {
        system: list(
            map(compute_pair_accuracies, held_out.etpc_rows, predictions[system], strict=True)
        )
        for system in (*config.encoders, "word diff")
    }
    run.write_table("wilcoxon", run_signed_rank_tests(accuracies), decimals=4)


def run_signed_rank_tests(accuracies: Mapping[str, PairAccuracies]) -> list[Row]:
    """Run two-sided Wilcoxon tests on all pairs of systems, with Benjamini-Hochberg correction."""
    rows = list(_compare_systems(accuracies))
    adjusted_p_values = false_discovery_control([row["p"] for row in rows]).tolist()
    return [row | {"adjusted p": p} for row, p in zip(rows, adjusted_p_values, strict=True)]


def _compare_systems(accuracies: Mapping[str, PairAccuracies]) -> Iterator[Row]:
    for first, second in combinations(accuracies, 2):
        for level in _ACCURACY_LEVELS:
            metric = f"{level}_accuracy"
            paired = zip(accuracies[first], accuracies[second], strict=True)
            # Rounding removes floating-point noise, so that equal differences have tied ranks.
            differences = np.round([a[metric] - b[metric] for a, b in paired if metric in a], 9)
            if differences.size:
                yield {
                    "first": first,
                    "second": second,
                    "level": level,
                    "lead": 100 * float(differences.mean()),
                    "p": float(wilcoxon(differences).pvalue) if differences.any() else 1.0,
                }


def _build_accuracy_rows(
    etpc_rows: Sequence[Row], predictions: Mapping[str, Sequence[Detection]], seed: int
) -> Iterator[Row]:
    for system, detections in predictions.items():
        estimates = score_etpc(etpc_rows, detections, seed=seed)
        for level in _ACCURACY_LEVELS:
            if estimate := estimates.get(f"{level}_accuracy"):
                yield {
                    "system": system,
                    "level": level,
                    "accuracy": estimate.value,
                    "low": estimate.low,
                    "high": estimate.high,
                    "pairs": estimate.count,
                }


def _predict_baselines(train: GoldData, held_out: GoldData) -> dict[str, list[Detection]]:
    return {
        "majority": predict_majority_class(train.pairs, held_out.pairs),
        "word diff": list(map(run_word_diff_baseline, held_out.etpc_rows)),
    }
