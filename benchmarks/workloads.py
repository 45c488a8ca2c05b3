"""Seeded inputs of the speed benchmark, with the equivalent inputs for the baselines."""

import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, batched, cycle, islice, takewhile
from pathlib import Path
from typing import Any, Literal, NamedTuple

from baselines import BATCH_SIZE

from paratypes import find_type
from paratypes.generation.requests import parse_requests
from paratypes.io import Row

type TextPair = tuple[str, str]

REQUESTS_DIRECTORY = Path(__file__).parent / "requests"
WARMUP_TEXT = "The committee will publish its report on Monday."
WARMUP_PAIR = WARMUP_TEXT, "On Monday, the committee will release its report."
LONG_PAIR_SENTENCES = 6
"""A pair of this many sentences exceeds the detector's window but fits the baseline's."""


class WorkItem(NamedTuple):
    row: Row
    baseline_inputs: Sequence[Any]
    """The same work as `row`, as pairs or sentences."""


@dataclass(frozen=True)
class Workload:
    name: str
    mode: Literal["cold", "single", "file"]
    """One process per item, one call per item, or one call for all items."""
    items: Sequence[WorkItem]
    interfaces: tuple[str, ...] = ("Python", "CLI", "HTTP")
    candidate_count: int = 3

    @property
    def rows(self) -> list[Row]:
        return [item.row for item in self.items]


class WorkloadFactory:
    """Builds workloads from ETPC and the request files, with every size multiplied by `scale`."""

    def __init__(self, etpc_directory: Path, scale: float) -> None:
        self._dev_rows = _read_shuffled_rows(etpc_directory / "dev.jsonl")
        self._train_rows = _read_shuffled_rows(etpc_directory / "train.jsonl")
        self._scale = scale

    def scale_size(self, size: int) -> int:
        return max(1, round(size * self._scale))

    def sample_pairs(self, count: int) -> list[TextPair]:
        """Return `count` pairs: the dev split first, then the train split, repeated as needed."""
        rows = islice(cycle(self._dev_rows + self._train_rows), count)
        return [(row["text1"], row["text2"]) for row in rows]

    def build_documents(self, word_count: int) -> Row:
        """Return a source of at least `word_count` words and its paraphrase."""
        totals = accumulate(len(text1.split()) for text1, _ in self.sample_pairs(word_count))
        pair_count = 1 + len(list(takewhile(lambda total: total < word_count, totals)))
        return _build_document_item(self.sample_pairs(pair_count)).row

    def build_workloads(self, job: str) -> list[Workload]:
        builders = {
            "detect": self._build_detect_workloads,
            "generate": self._build_generate_workloads,
            "compare": self._build_compare_workloads,
            "profile": self._build_profile_workloads,
        }
        return list(builders[job]())

    def _build_detect_workloads(self) -> Iterator[Workload]:
        short_items = [_build_pair_item([pair]) for pair in self.sample_pairs(self.scale_size(240))]
        pairs = self.sample_pairs(LONG_PAIR_SENTENCES * self.scale_size(24))
        long_items = list(map(_build_pair_item, batched(pairs, LONG_PAIR_SENTENCES, strict=True)))
        yield Workload("a pair", "cold", short_items[:1] * self.scale_size(2))
        yield Workload(f"a pair of {LONG_PAIR_SENTENCES} sentences", "cold", long_items[:1])
        yield Workload("a pair", "single", short_items[: self.scale_size(24)])
        yield Workload("pairs", "file", short_items, (*Workload.interfaces, "16 clients"))
        yield Workload(f"pairs of {LONG_PAIR_SENTENCES} sentences", "file", long_items)

    def _build_profile_workloads(self) -> Iterator[Workload]:
        for workload in self._build_detect_workloads():
            if workload.mode != "single":
                yield replace(workload, interfaces=("Python", "CLI"))

    def _build_compare_workloads(self) -> Iterator[Workload]:
        pairs = self.sample_pairs(self.scale_size(240))
        short_items = list(map(_build_document_item, batched(pairs, BATCH_SIZE, strict=False)))
        long_items = [_build_document_item(pairs)]
        short_name, long_name = (
            f"documents of {len(items[0].baseline_inputs)} sentences"
            for items in (short_items, long_items)
        )
        yield Workload(short_name, "cold", short_items[:1] * self.scale_size(2))
        yield Workload(long_name, "cold", long_items)
        yield Workload(short_name, "single", short_items)
        yield Workload(long_name, "single", long_items)

    def _build_generate_workloads(self) -> Iterator[Workload]:
        requests, short_requests = (
            [
                _build_request_item([row["text"]], row["types"])
                for row in _read_shuffled_rows(REQUESTS_DIRECTORY / name)
            ]
            for name in ("final.jsonl", "short.jsonl")
        )
        with_span = [item for item in requests if _has_spans(item.row)][: self.scale_size(48)]
        without_span = [item for item in requests if not _has_spans(item.row)]
        without_span = without_span[: self.scale_size(48)]
        typed_rows = [row for row in self._dev_rows if row["paraphrase"] and _get_type_slugs(row)]
        typed_rows = typed_rows[: self.scale_size(16)]
        news = [_build_request_item([row["text1"]], _get_type_slugs(row)) for row in typed_rows]
        paragraphs = [
            _build_request_item(sentences, ["synonym"])
            for sentences in batched((row["text1"] for row in typed_rows), BATCH_SIZE, strict=False)
        ]
        mixed = with_span + without_span
        yield Workload("a request with a span", "cold", with_span[:1] * self.scale_size(2))
        yield Workload("a paragraph", "cold", paragraphs[:1])
        yield Workload("a request with a span", "single", with_span[: self.scale_size(12)])
        yield Workload("a request without a span", "single", without_span[: self.scale_size(12)])
        yield Workload("a paragraph", "single", paragraphs)
        yield Workload("requests", "file", mixed)
        yield Workload("requests, `n=1`", "file", mixed, ("Python",), candidate_count=1)
        yield Workload("short requests", "file", short_requests[: self.scale_size(96)])
        yield Workload("requests with a span", "file", with_span, ("Python",))
        yield Workload("requests without a span", "file", without_span, ("Python",))
        yield Workload("news sentences with their types", "file", news)
        sentences = [_build_request_item([row["text1"]], []) for row in typed_rows]
        yield Workload("news sentences, no type", "file", sentences)


def _read_shuffled_rows(path: Path) -> list[Row]:
    return _shuffle_items([json.loads(line) for line in path.read_bytes().splitlines()])


def _shuffle_items[Item](items: Sequence[Item]) -> list[Item]:
    return random.Random(0).sample(items, len(items))


def _build_pair_item(pairs: Sequence[TextPair]) -> WorkItem:
    text1, text2 = map(" ".join, zip(*pairs, strict=True))
    return WorkItem({"text1": text1, "text2": text2}, [(text1, text2)])


def _build_document_item(pairs: Sequence[TextPair]) -> WorkItem:
    """Build a source and its shuffled paraphrase. The baseline receives the aligned pairs."""
    texts1, texts2 = zip(*pairs, strict=True)
    row = {"text1": "\n\n".join(texts1), "text2": "\n\n".join(_shuffle_items(texts2))}
    return WorkItem(row, pairs)


def _build_request_item(sentences: Sequence[str], type_specs: list[Any]) -> WorkItem:
    return WorkItem({"text": " ".join(sentences), "types": type_specs}, sentences)


def _get_type_slugs(row: Row) -> list[str]:
    """Return the distinct types of an ETPC row, without the group `extremes`."""
    types = map(find_type, row["types"])
    return sorted({entry.slug for entry in types if entry.group != "extremes"})


def _has_spans(row: Row) -> bool:
    requests, _ = parse_requests(row["text"], row["types"])
    return all(request.span for request in requests)
