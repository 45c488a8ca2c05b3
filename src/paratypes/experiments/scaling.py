"""The effect of language model size on type detection, and on the gain from training with types."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product

from pydantic import PositiveInt

from paratypes.core.typology import TYPES, find_type
from paratypes.evaluation.detector import GoldData
from paratypes.evaluation.generation_examples import FAILED_PREDICTION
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
from paratypes.experiments.common.llm_inference import (
    InferenceConfig,
    ResumablePredictor,
    get_short_model_name,
)
from paratypes.experiments.common.metrics import (
    NO_PRETRAINING,
    compute_accuracy,
    predict_majority_class,
    score_rewrites,
    score_verdicts,
    summarize_trials,
)
from paratypes.io import Row
from paratypes.llm.chat import Chat
from paratypes.llm.training_examples import build_detection_example, build_rewriting_example
from paratypes.results import Detection
from paratypes.training.llm import TuningConfig, tune_language_model

_GROUPS = tuple(dict.fromkeys(paraphrase_type.group for paraphrase_type in TYPES))


@dataclass(frozen=True)
class GroupsConfig:
    """Accuracy by type group, with chain-of-thought prompts and no fine-tuning."""

    models: tuple[str, ...]
    asking: InferenceConfig
    scored: PositiveInt | None = None
    """The number of paraphrases to evaluate, and also of non-paraphrases. By default, all."""


@dataclass(frozen=True)
class TasksConfig:
    """Downstream performance after fine-tuning with and without type labels."""

    models: tuple[str, ...]
    corpora: tuple[str, ...]
    """Directories with `train.jsonl` and `dev.jsonl`. `turl` is skipped if it is missing."""
    rewritten: tuple[str, ...]
    """The corpora that are also used for generation."""
    tuning: TuningConfig
    max_tokens: PositiveInt = 128
    batch: PositiveInt = 8
    etpc_pairs: PositiveInt | None = None
    """The size of the fine-tuning sample from ETPC. By default, all pairs are used."""
    task_pairs: PositiveInt | None = None
    """The size of the fine-tuning sample from each corpus. By default, all pairs are used."""
    scored: PositiveInt | None = None
    """The size of each evaluation sample. By default, all dev pairs are used."""


@dataclass(frozen=True)
class Config:
    seeds: Seeds
    split: SplitStrategy
    groups: GroupsConfig
    tasks: TasksConfig


@dataclass(frozen=True)
class _TaskCorpus:
    name: str
    train_pairs: Pairs
    detection_pairs: Pairs
    generation_pairs: Pairs
    """Empty if the corpus is not used for generation."""


def run_experiment(config: Config, run: ExperimentRun) -> None:
    """Write the accuracy by type group and the downstream scores of each model."""
    train, held_out = load_etpc_split(run, config.split, config.seeds[0])
    corpora = [_sample_corpus(config, *data) for data in read_corpora(run, config.tasks.corpora)]
    if group_rows := list(_evaluate_groups(config, run, held_out)):
        run.write_table("groups", group_rows)
        chart = plot_bar_chart(group_rows, ["among", "group"], "model", "accuracy", "accuracy, %")
        run.write_figure("groups", chart)
    if corpora and config.tasks.models:
        trials = [*_evaluate_baselines(corpora), *_run_trials(config, run, train.pairs, corpora)]
        rows = summarize_trials(
            [{key: value for key, value in trial.items() if key != "failed"} for trial in trials]
        )
        rows.sort(key=lambda row: row["task"].partition(",")[0])  # group the models by task
        bars = [row for row in rows if row["metric"] in ("accuracy", "rougeL")]
        run.write_table("runs", trials)
        run.write_table("tasks", rows)
        chart = plot_bar_chart(bars, ["task", "metric"], "prior", "mean", "score, %")
        run.write_figure("tasks", chart)


def _sample_corpus(config: Config, name: str, train_pairs: Pairs, dev_pairs: Pairs) -> _TaskCorpus:
    paraphrases = [pair for pair in dev_pairs if pair.paraphrase and name in config.tasks.rewritten]
    return _TaskCorpus(
        name,
        train_pairs,
        detection_pairs=sample_items(dev_pairs, config.tasks.scored, config.seeds[0]),
        generation_pairs=sample_items(paraphrases, config.tasks.scored, config.seeds[0]),
    )


def _evaluate_groups(config: Config, run: ExperimentRun, gold: GoldData) -> Iterator[Row]:
    indices_by_subset = {
        subset: sample_items(
            [index for index, pair in enumerate(gold.pairs) if pair.paraphrase == verdict],
            config.groups.scored,
            config.seeds[0],
        )
        for subset, verdict in (("paraphrases", True), ("non-paraphrases", False))
    }
    for model in config.groups.models:
        predictor = ResumablePredictor(run, model, model, "chain-of-thought", config.groups.asking)
        for subset, indices in indices_by_subset.items():
            etpc_rows = [gold.etpc_rows[index] for index in indices]
            predictions = predictor.detect_pairs(subset, [gold.pairs[index] for index in indices])
            accuracies = compute_group_accuracies(etpc_rows, predictions)
            for group, (accuracy, pair_count) in accuracies.items():
                if pair_count:
                    yield {
                        "model": get_short_model_name(model),
                        "among": subset,
                        "group": group,
                        "accuracy": accuracy,
                        "pairs": pair_count,
                        "failed": predictions.count(None),
                    }


def compute_group_accuracies(
    etpc_rows: Sequence[Row], predictions: Sequence[Detection | None]
) -> dict[str, tuple[float | None, int]]:
    """Return the accuracy and pair count of the verdict, and of each group on its own segments."""
    accuracies = {"(verdict)": compute_accuracy(etpc_rows, predictions, "binary")}
    for group in _GROUPS:
        masked_rows = [_mask_other_groups(row, group) for row in etpc_rows]
        accuracies[group] = compute_accuracy(masked_rows, predictions, "group")
    return accuracies


def _mask_other_groups(row: Row, group: str) -> Row:
    labels = {
        key: row[key] and [label if _get_group(label) == group else None for label in row[key]]
        for key in ("labels1", "labels2")
    }
    return row | labels | {"mrpc_paraphrase": True}  # segments are scored only in paraphrases


def _get_group(label: int | None) -> str | None:
    """Return the type group of a token label, or `None` for an unchanged token."""
    paraphrase_type = find_type(label or "identity")
    return None if paraphrase_type.slug == "identity" else paraphrase_type.group


def _evaluate_baselines(corpora: list[_TaskCorpus]) -> Iterator[Row]:
    for corpus in corpora:
        predictions = predict_majority_class(corpus.train_pairs, corpus.detection_pairs)
        row = {"task": f"{corpus.name} detection", "prior": "(majority)", "seed": None}
        yield row | _score_detection(corpus.detection_pairs, predictions)
        if pairs := corpus.generation_pairs:
            row = {"task": f"{corpus.name} generation", "prior": "(copy)", "seed": None}
            yield row | _score_generation(pairs, [pair.text1 for pair in pairs])


def _run_trials(
    config: Config, run: ExperimentRun, etpc_pairs: Pairs, corpora: list[_TaskCorpus]
) -> Iterator[Row]:
    """Fine-tune and evaluate each model with and without type labels, once per seed."""
    tasks = config.tasks
    inference = InferenceConfig(tasks.max_tokens, tasks.batch)
    for model, condition, seed in product(tasks.models, (NO_PRETRAINING, "types"), config.seeds):
        step_name = f"{model}, prior {condition}, seed {seed}"
        chats = typed_chats = list(_build_chats(tasks, etpc_pairs, corpora, True, seed))
        if condition == NO_PRETRAINING:
            chats = list(_build_chats(tasks, etpc_pairs, corpora, False, seed))
        directory = run.create_step_directory(step_name)
        run.run_step(
            step_name,
            partial(
                tune_language_model,
                model,
                chats,
                "brief",
                tasks.tuning,
                directory,
                seed,
                typed_chats,
            ),
        )
        predictor = ResumablePredictor(run, step_name, str(directory), "brief", inference)
        for task_name, scores in _evaluate_tasks(predictor, corpora):
            task_label = f"{task_name}, {get_short_model_name(model)}"
            yield {"task": task_label, "prior": condition, "seed": seed} | scores
        del predictor  # release its model before the next one is fine-tuned


def _build_chats(
    tasks: TasksConfig, etpc_pairs: Pairs, corpora: list[_TaskCorpus], typed: bool, seed: int
) -> Iterator[Chat]:
    """Yield the fine-tuning examples. The sampled pairs do not depend on `typed`."""
    sources = [(sample_items(etpc_pairs, tasks.etpc_pairs, seed), bool(tasks.rewritten))]
    sources += (
        (sample_items(corpus.train_pairs, tasks.task_pairs, seed), bool(corpus.generation_pairs))
        for corpus in corpora
    )
    for pairs, include_generation in sources:
        for pair in pairs:
            yield build_detection_example(pair, "brief", typed, shuffle=True)
            if include_generation and pair.paraphrase:
                yield build_rewriting_example(pair, "brief", typed)


def _evaluate_tasks(
    predictor: ResumablePredictor, corpora: list[_TaskCorpus]
) -> Iterator[tuple[str, Row]]:
    for corpus in corpora:
        task_name = f"{corpus.name} detection"
        predictions = predictor.detect_pairs(task_name, corpus.detection_pairs, typed=False)
        yield task_name, _score_detection(corpus.detection_pairs, predictions)
        if pairs := corpus.generation_pairs:
            task_name = f"{corpus.name} generation"
            outputs = predictor.rewrite_texts(task_name, [(pair.text1, ()) for pair in pairs])
            yield task_name, _score_generation(pairs, outputs)


def _score_detection(pairs: Pairs, predictions: Sequence[Detection | None]) -> Row:
    return {"failed": predictions.count(None)} | score_verdicts(pairs, predictions)


def _score_generation(pairs: Pairs, outputs: list[str]) -> Row:
    return {"failed": outputs.count(FAILED_PREDICTION)} | score_rewrites(pairs, outputs)
