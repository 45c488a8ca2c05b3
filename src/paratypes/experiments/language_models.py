"""Detection and generation on ETPC with prompted and fine-tuned language models."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated

from pydantic import Field, NonNegativeInt, PositiveInt

from paratypes.core.errors import InputError
from paratypes.corpora.generation_examples import GenerationExample, build_generation_example
from paratypes.corpora.pairs import LabelledPair
from paratypes.evaluation.etpc import run_word_diff_baseline
from paratypes.evaluation.generation_examples import FAILED_PREDICTION
from paratypes.evaluation.text_metrics import TextMetrics
from paratypes.experiments.common.bar_chart import plot_bar_chart
from paratypes.experiments.common.datasets import SplitStrategy, load_etpc_split, sample_items
from paratypes.experiments.common.experiment_run import ExperimentRun
from paratypes.experiments.common.llm_inference import (
    InferenceConfig,
    ResumablePredictor,
    get_short_model_name,
)
from paratypes.experiments.common.metrics import (
    compute_accuracy,
    estimate_paired_gain,
    predict_majority_class,
    refit_verdicts,
)
from paratypes.io import Row
from paratypes.llm.prompts import PromptStyle
from paratypes.llm.training_examples import build_training_examples
from paratypes.results import Detection
from paratypes.training.llm import TuningConfig, tune_language_model

_ACCURACY_LEVELS = ("binary", "type", "group", "changed")


@dataclass(frozen=True)
class Config:
    models: Annotated[tuple[str, ...], Field(min_length=1)]
    prompts: Annotated[tuple[PromptStyle, ...], Field(min_length=1)]
    """For `brief`, a local model is fine-tuned first; a remote model must already be fine-tuned."""
    split: SplitStrategy
    seed: NonNegativeInt
    asking: InferenceConfig
    tuning: TuningConfig
    tuned_on: PositiveInt | None = None
    """The size of the fine-tuning sample. By default, all training pairs are used."""
    scored: PositiveInt | None = None
    """The size of the evaluation sample. By default, all held-out pairs are used."""


def run_experiment(config: Config, run: ExperimentRun) -> None:
    """Score every combination of model and prompt style on detection and generation."""
    train, held_out = load_etpc_split(run, config.split, config.seed)
    # The same seed and length select the same indices, so rows and pairs stay aligned.
    etpc_rows = sample_items(held_out.etpc_rows, config.scored, config.seed)
    pairs = sample_items(held_out.pairs, config.scored, config.seed)
    all_examples = list(filter(None, map(build_generation_example, held_out.pairs)))
    examples = sample_items(all_examples, config.scored, config.seed)
    if not examples:
        raise InputError(
            f"the held-out ETPC data for split={config.split!r} contains no paraphrase "
            "with typed changes"
        )
    baseline_detections = list(map(run_word_diff_baseline, etpc_rows))
    majority_detections = predict_majority_class(train.pairs, pairs)
    detection_rows = [
        _build_detection_row("majority", etpc_rows, majority_detections),
        _build_detection_row("word diff", etpc_rows, baseline_detections),
    ]
    source_texts = [example.text for example in examples]
    generation_rows = [_build_generation_row("copy", examples, source_texts)]
    generation_inputs = [(example.text, example.requests) for example in examples]
    prompt_count = len(pairs) + len(examples)
    failure_rows, verdict_rows = [], []
    for system, predictor in _create_predictors(config, run, train.pairs):
        detections = predictor.detect_pairs("detection", pairs)
        detection_rows.append(_build_detection_row(system, etpc_rows, detections))
        verdict_rows += _build_verdict_rows(system, pairs, detections, majority_detections)
        rewrites = predictor.rewrite_texts("generation", generation_inputs)
        generation_rows.append(_build_generation_row(system, examples, rewrites))
        failure_rows.append({"system": system, "prompts": prompt_count} | predictor.failure_counts)
        del predictor  # release its model before the next one is fine-tuned
    run.write_table("detection", detection_rows)
    run.write_table("verdicts", verdict_rows)
    run.write_table("generation", generation_rows)
    run.write_table("failures", failure_rows)
    bars = [
        {"system": row["system"], "metric": metric, "value": row[metric]}
        for row in detection_rows + generation_rows
        for metric in (*_ACCURACY_LEVELS, "bleu", "rougeL")
        if row.get(metric) is not None
    ]
    run.write_figure("scores", plot_bar_chart(bars, ["metric"], "system", "value", "score, %"))


def _create_predictors(
    config: Config, run: ExperimentRun, train_pairs: list[LabelledPair]
) -> Iterator[tuple[str, ResumablePredictor]]:
    """Yield each system's display name and predictor, fine-tuning its model first if needed."""
    for base_model in config.models:
        for style in config.prompts:
            step_name, model_name = f"{base_model}, {style}", base_model
            if style == "brief" and config.asking.endpoint is None:
                tuning_pairs = sample_items(train_pairs, config.tuned_on, config.seed)
                chats = list(build_training_examples(tuning_pairs, style, shuffle=True))
                directory = run.create_step_directory(step_name)
                arguments = base_model, chats, style, config.tuning, directory, config.seed
                run.run_step(step_name, partial(tune_language_model, *arguments))
                model_name = str(directory)
            system = f"{get_short_model_name(base_model)}, {'tuned' if style == 'brief' else style}"
            yield system, ResumablePredictor(run, step_name, model_name, style, config.asking)


def _build_detection_row(
    system: str, etpc_rows: Sequence[Row], predictions: Sequence[Detection | None]
) -> Row:
    return {
        "system": system,
        **{level: compute_accuracy(etpc_rows, predictions, level)[0] for level in _ACCURACY_LEVELS},
        "pairs": len(etpc_rows),
        "failed": predictions.count(None),
    }


def _build_verdict_rows(
    system: str,
    pairs: Sequence[LabelledPair],
    predictions: Sequence[Detection | None],
    majority_predictions: Sequence[Detection],
) -> list[Row]:
    """Return the gain in binary accuracy over the majority class, with two score thresholds."""

    def score_pairs(detections: Sequence[Detection | None]) -> list[dict[str, tuple[int, int]]]:
        return [
            {"accuracy": (100 * (result is not None and result.paraphrase == pair.paraphrase), 1)}
            for pair, result in zip(pairs, detections, strict=True)
        ]

    rows = []
    variants = {"default": predictions, "cross-validated": refit_verdicts(pairs, predictions)}
    for threshold, detections in variants.items():
        gain = estimate_paired_gain(score_pairs(detections), score_pairs(majority_predictions))[
            "accuracy"
        ]
        row = {"system": system, "threshold": threshold}
        rows.append(row | {"over majority": gain.value, "low": gain.low, "high": gain.high})
    return rows


def _build_generation_row(
    system: str, examples: Sequence[GenerationExample], outputs: Sequence[str]
) -> Row:
    paired = list(zip(outputs, examples, strict=True))
    return {
        "system": system,
        **TextMetrics()([(output, example.reference) for output, example in paired]),
        "pairs": len(examples),
        "copied": sum(output == example.text for output, example in paired),
        "failed": outputs.count(FAILED_PREDICTION),
    }
