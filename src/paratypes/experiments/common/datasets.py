"""Training and evaluation data for the experiments: seeded samples and the two ETPC splits."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, NonNegativeInt

from paratypes.core.errors import InputError
from paratypes.corpora.labelled import read_labelled
from paratypes.corpora.pairs import LabelledPair
from paratypes.evaluation.detector import GoldData
from paratypes.experiments.common.experiment_run import ExperimentRun
from paratypes.io import Row

type Pairs = list[LabelledPair]
type SplitStrategy = Literal["files", "balanced"]
"""`files` uses the train and dev files; `balanced` splits all files 70/30, stratified by type."""

_HELD_OUT_POSITIONS = (1, 4, 8)
"""The positions in each block of ten sorted rows that form the 30% split."""


def _validate_seeds(seeds: tuple[int, ...]) -> tuple[int, ...]:
    if len(set(seeds)) < len(seeds):
        raise ValueError(f"seeds must be distinct; got {list(seeds)}")
    return seeds


type Seeds = Annotated[
    tuple[NonNegativeInt, ...], Field(min_length=1), AfterValidator(_validate_seeds)
]


def sample_items[Item](items: Sequence[Item], max_count: int | None, seed: int) -> list[Item]:
    """Return a random sample of at most `max_count` items, or all items if it is `None`."""
    if max_count is None or max_count >= len(items):
        return list(items)
    return random.Random(seed).sample(items, max_count)


def read_corpora(run: ExperimentRun, names: Sequence[str]) -> Iterator[tuple[str, Pairs, Pairs]]:
    """Yield the name, train pairs and dev pairs of each corpus. TURL, not public, is optional."""
    for name in names:
        if name != "turl" or run.has_data("turl/train.jsonl"):
            train_path = run.get_data_path(f"{name}/train.jsonl")
            dev_path = run.get_data_path(f"{name}/dev.jsonl")
            yield name, list(read_labelled(train_path)), list(read_labelled(dev_path))


def load_etpc_split(
    run: ExperimentRun, strategy: SplitStrategy, seed: int
) -> tuple[GoldData, GoldData]:
    """Return the training and held-out data of ETPC."""
    if strategy == "files":
        return _read_etpc_file(run, "train"), _read_etpc_file(run, "dev")
    names = ["train", "dev", "test"] if run.has_data("etpc/test.jsonl") else ["train", "dev"]
    datasets = [_read_etpc_file(run, name) for name in names]
    pooled = GoldData(
        [pair for dataset in datasets for pair in dataset.pairs],
        [row for dataset in datasets for row in dataset.etpc_rows],
    )
    train_indices, held_out_indices = split_stratified(pooled.etpc_rows, seed)
    return select_rows(pooled, train_indices), select_rows(pooled, held_out_indices)


def select_rows(gold: GoldData, indices: Sequence[int]) -> GoldData:
    """Return the pairs and the ETPC rows at `indices`."""
    return GoldData([gold.pairs[i] for i in indices], [gold.etpc_rows[i] for i in indices])


def split_stratified(rows: Sequence[Row], seed: int) -> tuple[list[int], list[int]]:
    """Return the row indices of a 70/30 split that is stratified by paraphrase type.

    The rows are shuffled, sorted by their types (rarest first), and sampled systematically.
    """
    type_counts = Counter(type_id for row in rows for type_id in set(row["types"]))

    def get_sort_key(index: int) -> list[tuple[int, int]]:
        return sorted((type_counts[type_id], type_id) for type_id in set(rows[index]["types"]))

    indices = sorted(random.Random(seed).sample(range(len(rows)), len(rows)), key=get_sort_key)
    held_out = {
        index for position, index in enumerate(indices) if position % 10 in _HELD_OUT_POSITIONS
    }
    return sorted(set(indices) - held_out), sorted(held_out)


def _read_etpc_file(run: ExperimentRun, split_name: str) -> GoldData:
    path = run.get_data_path(f"etpc/{split_name}.jsonl")
    gold = GoldData.from_path(path)
    if not gold.etpc_rows:
        raise InputError(f"{path} contains no ETPC rows; create it with `paratypes data etpc`")
    return gold
