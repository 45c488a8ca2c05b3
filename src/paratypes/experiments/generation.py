"""Generation by the paper's method: from a sentence with type tags to a complete paraphrase."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from typing import Annotated

from pydantic import Field, NonNegativeInt, PositiveInt

from paratypes.corpora.generation_examples import GenerationExample, build_generation_example
from paratypes.detection.detector import Detector
from paratypes.evaluation.generator import compute_reference_metrics, compute_type_location_f1
from paratypes.evaluation.text_metrics import TextMetrics
from paratypes.experiments.common.bar_chart import plot_bar_chart
from paratypes.experiments.common.datasets import SplitStrategy, load_etpc_split, sample_items
from paratypes.experiments.common.experiment_run import ExperimentRun
from paratypes.experiments.common.metrics import WeightedScore, estimate_paired_gain
from paratypes.experiments.common.rewriter import Rewriter, RewriterConfig
from paratypes.experiments.common.training_config import TrainingConfig
from paratypes.experiments.common.type_tags import (
    TagCondition,
    apply_tag_condition,
    build_tagged_examples,
    insert_type_tags,
    select_taggable_paraphrases,
)
from paratypes.io import Row, write_rows
from paratypes.results import Detection
from paratypes.runtime.model_directory import MANIFEST_FILE, compute_checksum, locate_model
from paratypes.training.loop import CHECKPOINT_FILE

_DETECTION_BATCH_SIZE = 128


@dataclass(frozen=True)
class Config:
    models: Annotated[tuple[str, ...], Field(min_length=1)]
    split: SplitStrategy
    seed: NonNegativeInt
    tag_identity: bool
    """Whether unchanged tokens are also tagged, which roughly doubles the input length."""
    training: TrainingConfig
    rewriting: RewriterConfig
    tags: Annotated[tuple[TagCondition, ...], Field(min_length=1)] = ("true",)
    """Each model is trained and evaluated once for each of these conditions."""
    additional_models: tuple[str, ...] = ()
    """Models that are trained with true tags only."""
    scored: PositiveInt | None = None
    """The size of the evaluation sample. By default, all held-out paraphrases are used."""
    bertscore: str | None = None
    """The encoder for BERTScore. By default, BERTScore is not computed."""


def run_experiment(config: Config, run: ExperimentRun) -> None:
    """Train a rewriter for each base model and tag condition, and compare it with a copy."""
    train, held_out = load_etpc_split(run, config.split, config.seed)
    train_pairs = select_taggable_paraphrases(train.pairs)
    pairs = sample_items(select_taggable_paraphrases(held_out.pairs), config.scored, config.seed)
    examples = list(filter(None, map(build_generation_example, pairs)))
    metrics = TextMetrics(config.bertscore)
    tagged_examples = build_tagged_examples(train_pairs, config.tag_identity)

    def train_and_predict(base_model: str, condition: TagCondition, directory: Path) -> list[str]:
        train_examples, evaluation_examples = (
            build_tagged_examples(
                apply_tag_condition(subset, condition, config.seed), config.tag_identity
            )
            for subset in (train_pairs, pairs)
        )
        arguments = base_model, config.rewriting, train_examples, config.training, config.seed
        rewriter = Rewriter(*arguments, directory, batching_examples=tagged_examples)
        prompts = [prompt for prompt, _ in evaluation_examples]
        return rewriter.rewrite_in_steps(run, _format_system_name(base_model, condition), prompts)

    systems: list[tuple[str, TagCondition]] = list(product(config.models, config.tags))
    systems += ((model, "true") for model in config.additional_models)
    rewrites = {}
    for base_model, condition in systems:
        system = _format_system_name(base_model, condition)
        directory = run.create_step_directory(system)
        predict = partial(train_and_predict, base_model, condition, directory)
        rewrites[system] = run.run_step(system, predict)
        (directory / CHECKPOINT_FILE).unlink(missing_ok=True)  # gigabytes without an adapter
    outputs = {"copy": [example.text for example in examples]} | rewrites
    rows = [
        row
        for system, system_outputs in outputs.items()
        for row in _build_score_rows(system, system_outputs, examples, metrics)
    ]
    run.write_table("scores", sorted(rows, key=lambda row: row["part"] != "sentences"))
    metric_names = [column for column in rows[0] if column not in ("part", "system", "copied")]
    bars = [row | {"metric": name, "score": row[name]} for name in metric_names for row in rows]
    bars.sort(key=lambda bar: bar["part"] != "sentences")
    chart = plot_bar_chart(bars, ["part", "metric"], "system", "score", "score, %")
    run.write_figure("scores", chart)
    write_rows(
        run.output_directory / "outputs.jsonl",
        (
            {"input": insert_type_tags(pair, config.tag_identity), "reference": pair.text2}
            | {system: texts[index] for system, texts in rewrites.items()}
            for index, pair in enumerate(pairs)
        ),
    )
    detector = Detector()
    detections = {
        system: _detect_changes(run, detector, system, examples, texts)
        for system, texts in (outputs | {"reference": [pair.text2 for pair in pairs]}).items()
    }
    f1_rows = [
        {"system": system, "type-and-location F1": compute_type_location_f1(examples, results)}
        for system, results in detections.items()
    ]
    run.write_table("types", f1_rows)
    if gain_rows := list(_build_gain_rows(config, examples, outputs, detections)):
        run.write_table("gains", gain_rows)


def _format_system_name(base_model: str, condition: TagCondition) -> str:
    return base_model + {"true": "", "none": ", no tags", "shuffled": ", shuffled tags"}[condition]


def _detect_changes(
    run: ExperimentRun,
    detector: Detector,
    system: str,
    examples: list[GenerationExample],
    outputs: list[str],
) -> list[Detection]:
    """Run the shipped detector. An empty output is invalid input, and counts as a copy."""
    pairs = [
        (example.text, output or example.text)
        for example, output in zip(examples, outputs, strict=True)
    ]
    # The checksum keeps the systems from being scored by different releases of the detector.
    checksum = compute_checksum(locate_model(None, "detector") / MANIFEST_FILE)
    records = run.run_batches(
        f"{system}, changes by detector {checksum[:8]}",
        pairs,
        lambda batch: map(Detection.to_dict, detector.stream(batch)),
        _DETECTION_BATCH_SIZE,
    )
    return list(map(Detection.from_dict, records))


def _build_gain_rows(
    config: Config,
    examples: list[GenerationExample],
    outputs: dict[str, list[str]],
    detections: dict[str, list[Detection]],
) -> Iterator[Row]:
    """Yield the gains of each model with true tags over the copy and over its controls."""
    metrics = TextMetrics()
    scores = {
        system: list(
            map(partial(_score_output, metrics), examples, texts, detections[system], strict=True)
        )
        for system, texts in outputs.items()
    }
    for model in filter(scores.__contains__, (*config.models, *config.additional_models)):
        controls = _format_system_name(model, "none"), _format_system_name(model, "shuffled")
        for control in filter(scores.__contains__, ("copy", *controls)):
            for metric, gain in estimate_paired_gain(scores[model], scores[control]).items():
                row = {"system": model, "over": control, "metric": metric}
                yield row | {"gain": gain.value, "low": gain.low, "high": gain.high}


def _score_output(
    metrics: TextMetrics, example: GenerationExample, output: str, detection: Detection
) -> dict[str, WeightedScore]:
    """Return one output's scores. Their weighted means equal the metrics of the whole set."""
    values = compute_reference_metrics([example], [output], metrics)
    scores = {name: (values[name], 1) for name in values if name.endswith("/rougeL")}
    change_count = len(example.requests) + len(detection.changes)
    f1 = compute_type_location_f1([example], [detection])
    return scores | {"type-and-location F1": (f1, change_count)}


def _build_score_rows(
    system: str, outputs: list[str], examples: list[GenerationExample], metrics: TextMetrics
) -> list[Row]:
    """Return one row for whole sentences and one for changed segments."""
    copy_count = sum(text == example.text for text, example in zip(outputs, examples, strict=True))
    rows_by_scope: dict[str, Row] = {}
    for name, value in compute_reference_metrics(examples, outputs, metrics).items():
        scope, metric = name.split("/")
        rows_by_scope.setdefault(scope, {"part": scope, "system": system})[metric] = value
    return [row | {"copied": 100 * copy_count / len(examples)} for row in rows_by_scope.values()]
