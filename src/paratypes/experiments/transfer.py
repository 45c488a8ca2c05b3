"""The effect of pretraining on ETPC's type labels on downstream tasks without type labels."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pydantic import PositiveInt

from paratypes.core.errors import InputError
from paratypes.corpora.pairs import LabelledPair
from paratypes.experiments.common.bar_chart import plot_bar_chart
from paratypes.experiments.common.datasets import (
    Pairs,
    Seeds,
    SplitStrategy,
    load_etpc_split,
    read_corpora,
    sample_items,
)
from paratypes.experiments.common.experiment_run import ExperimentRun
from paratypes.experiments.common.metrics import (
    NO_PRETRAINING,
    MetricValues,
    Pretraining,
    predict_majority_class,
    score_rewrites,
    score_verdicts,
    summarize_trials,
)
from paratypes.experiments.common.pair_classifier import PairClassifier
from paratypes.experiments.common.rewriter import Rewriter, RewriterConfig
from paratypes.experiments.common.training_config import TrainingConfig
from paratypes.experiments.common.type_tags import (
    build_tagged_examples,
    select_taggable_paraphrases,
)
from paratypes.training.generator.examples import TextExample
from paratypes.training.loop import CHECKPOINT_FILE


@dataclass(frozen=True)
class TaskConfig:
    model: str
    corpora: tuple[str, ...]
    """Directories with `train.jsonl` and `dev.jsonl`. `turl` is skipped if it is missing."""
    prior: TrainingConfig
    """The hyperparameters for pretraining on ETPC."""
    training: TrainingConfig
    """The hyperparameters for training on each corpus."""
    scored: PositiveInt | None = None
    """The size of each evaluation sample. By default, all dev pairs are used."""


@dataclass(frozen=True)
class Config:
    seeds: Seeds
    priors: tuple[Pretraining, ...]
    split: SplitStrategy
    tag_identity: bool
    detection: TaskConfig
    generation: TaskConfig
    rewriting: RewriterConfig


@dataclass(frozen=True)
class _Dataset:
    name: str
    train: Pairs
    dev: Pairs


class _DetectionTask:
    name = "detection"

    def __init__(self, config: Config, run: ExperimentRun) -> None:
        self.config, self._run = config.detection, run
        self._train_model = partial(PairClassifier, config.detection.model)

    def select_pairs(self, pairs: Pairs) -> Pairs:
        return pairs

    def pretrain_model(
        self, etpc_pairs: Pairs, pretraining: Pretraining, seed: int, directory: Path
    ) -> None:
        if pretraining == "pairs":
            etpc_pairs = [LabelledPair(p.text1, p.text2, p.paraphrase) for p in etpc_pairs]
        self._train_model(etpc_pairs, self.config.prior, seed, directory)

    def train_and_evaluate(
        self, dataset: _Dataset, seed: int, step_name: str, start_from: Path | None
    ) -> MetricValues:
        directory = self._run.create_step_directory(step_name)
        model = self._train_model(dataset.train, self.config.training, seed, directory, start_from)
        return score_verdicts(dataset.dev, model.detect_in_steps(self._run, step_name, dataset.dev))

    def evaluate_baseline(self, dataset: _Dataset) -> MetricValues:
        return score_verdicts(dataset.dev, predict_majority_class(dataset.train, dataset.dev))


class _GenerationTask:
    name = "generation"

    def __init__(self, config: Config, run: ExperimentRun) -> None:
        self.config, self._run = config.generation, run
        self._tag_identity = config.tag_identity
        self._train_model = partial(Rewriter, config.generation.model, config.rewriting)

    def select_pairs(self, pairs: Pairs) -> Pairs:
        return [pair for pair in pairs if pair.paraphrase]

    def pretrain_model(
        self, etpc_pairs: Pairs, pretraining: Pretraining, seed: int, directory: Path
    ) -> None:
        pairs = select_taggable_paraphrases(etpc_pairs)
        tagged = build_tagged_examples(pairs, self._tag_identity)
        examples = tagged if pretraining == "types" else _build_untagged_examples(pairs)
        self._train_model(examples, self.config.prior, seed, directory, batching_examples=tagged)

    def train_and_evaluate(
        self, dataset: _Dataset, seed: int, step_name: str, start_from: Path | None
    ) -> MetricValues:
        directory = self._run.create_step_directory(step_name)
        examples = _build_untagged_examples(dataset.train)
        model = self._train_model(examples, self.config.training, seed, directory, start_from)
        outputs = model.rewrite_in_steps(self._run, step_name, [pair.text1 for pair in dataset.dev])
        return score_rewrites(dataset.dev, outputs)

    def evaluate_baseline(self, dataset: _Dataset) -> MetricValues:
        return score_rewrites(dataset.dev, [pair.text1 for pair in dataset.dev])


type _Task = _DetectionTask | _GenerationTask


def run_experiment(config: Config, run: ExperimentRun) -> None:
    """Train on each corpus with and without pretraining on ETPC, and write the gains."""
    etpc, _ = load_etpc_split(run, config.split, config.seeds[0])
    # Read all data before training, so that a missing file is reported immediately.
    task_datasets = [
        (task, dataset)
        for task in (_DetectionTask(config, run), _GenerationTask(config, run))
        for dataset in _load_datasets(run, task, config.seeds[0])
    ]
    if not task_datasets:
        raise InputError(
            f"detection.corpora={list(config.detection.corpora)} and "
            f"generation.corpora={list(config.generation.corpora)} name no available corpus"
        )
    trials = [
        {"task": f"{dataset.name} {task.name}", "prior": condition, "seed": seed} | scores
        for task, dataset in task_datasets
        for condition, seed, scores in _run_trials(config, run, etpc.pairs, task, dataset)
    ]
    rows = summarize_trials(trials)
    run.write_table("runs", trials)
    run.write_table("transfer", rows)
    chart = plot_bar_chart(rows, ["task", "metric"], "prior", "mean", "score, %")
    run.write_figure("transfer", chart)


def _load_datasets(run: ExperimentRun, task: _Task, seed: int) -> Iterator[_Dataset]:
    for name, all_train_pairs, all_dev_pairs in read_corpora(run, task.config.corpora):
        train, dev = task.select_pairs(all_train_pairs), task.select_pairs(all_dev_pairs)
        if not (train and dev):
            raise InputError(f"corpus {name!r} needs paraphrases in both train.jsonl and dev.jsonl")
        yield _Dataset(name, train, sample_items(dev, task.config.scored, seed))


def _run_trials(
    config: Config, run: ExperimentRun, etpc_pairs: Pairs, task: _Task, dataset: _Dataset
) -> Iterator[tuple[str, int | None, MetricValues]]:
    """Yield the condition, seed and scores of the baseline and of each trained model."""
    yield "majority or copy", None, task.evaluate_baseline(dataset)
    pretrained_directories: dict[str, Path | None] = {NO_PRETRAINING: None}
    for pretraining in config.priors:
        step_name = f"{task.name}, ETPC {pretraining}"
        pretrained_directories[pretraining] = directory = run.create_step_directory(step_name)
        arguments = etpc_pairs, pretraining, config.seeds[0], directory
        run.run_step(step_name, partial(task.pretrain_model, *arguments))
    for condition, start_from in pretrained_directories.items():
        for seed in config.seeds:
            step_name = f"{task.name}, {dataset.name}, prior {condition}, seed {seed}"
            run_trial = partial(task.train_and_evaluate, dataset, seed, step_name, start_from)
            scores = run.run_step(step_name, run_trial)
            # The checkpoint has several gigabytes with the full config.
            (run.create_step_directory(step_name) / CHECKPOINT_FILE).unlink(missing_ok=True)
            yield condition, seed, scores


def _build_untagged_examples(pairs: Pairs) -> list[TextExample]:
    return [(pair.text1, pair.text2) for pair in pairs]
