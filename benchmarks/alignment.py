"""Score `passages` with plagdet on document pairs of the PAN 2013 text alignment corpus.

python benchmarks/alignment.py PAIRS_FILE [--limit N] [--output FILE]

Each JSON line has `category`, `text1`, `text2` and `cases`, a list of `span1` and `span2`.
"""

import json
import math
import warnings
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Annotated, NamedTuple

from reporting import format_rate, print_table, run_cli
from typer import Option

import paratypes
from paratypes.core.spans import Span, spans_overlap
from paratypes.io import write_rows

CATEGORIES = ("verbatim", "random", "translation", "summary")

type SpanPair = tuple[Span, Span]


class AlignedPair(NamedTuple):
    category: str
    cases: Sequence[SpanPair]
    passages: Sequence[SpanPair]


class AlignmentScores(NamedTuple):
    plagdet: float
    precision: float
    recall: float
    granularity: float


def score_alignments(pairs: Sequence[AlignedPair]) -> AlignmentScores:
    """Compute PAN's macro-averaged metrics. `granularity` is the passages per detected case."""
    cases = [(case, pair.passages) for pair in pairs for case in pair.cases]
    passages = [(passage, pair.cases) for pair in pairs for passage in pair.passages]
    precision, recall = (
        fmean([_compute_covered_fraction(*item) for item in items] or [0])
        for items in (passages, cases)
    )
    granularity = fmean([n for case in cases if (n := len(_find_overlapping(*case)))] or [1])
    f1 = 2 * precision * recall / (precision + recall or 1)
    return AlignmentScores(f1 / math.log2(1 + granularity), precision, recall, granularity)


def _find_overlapping(target: SpanPair, others: Sequence[SpanPair]) -> list[SpanPair]:
    return [other for other in others if all(map(spans_overlap, target, other, strict=True))]


def _compute_covered_fraction(target: SpanPair, others: Sequence[SpanPair]) -> float:
    covered_offsets = {
        (side, offset)
        for other in _find_overlapping(target, others)
        for side, (start, end) in enumerate(target)
        for offset in range(max(start, other[side][0]), min(end, other[side][1]))
    }
    return len(covered_offsets) / sum(end - start for start, end in target)


def main(
    pairs_file: Path,
    limit: Annotated[int | None, Option(min=1, help="Use only the first N pairs.")] = None,
    output: Annotated[Path | None, Option(help="Also write the comparisons to this file.")] = None,
) -> None:
    warnings.simplefilter("ignore", paratypes.NotEnglishWarning)
    rows = list(map(json.loads, pairs_file.read_bytes().splitlines()[:limit]))
    comparisons = [paratypes.compare(row["text1"], row["text2"]) for row in rows]
    if output:
        write_rows(output, (comparison.to_dict() for comparison in comparisons))
    pairs = [
        AlignedPair(
            row["category"],
            [(case["span1"], case["span2"]) for case in row["cases"]],
            [(passage.span1, passage.span2) for passage in comparison.passages],
        )
        for row, comparison in zip(rows, comparisons, strict=True)
    ]
    groups = {"all": pairs} | {
        name: [p for p in pairs if p.category == name] for name in CATEGORIES
    }
    print_table(
        ["category", "cases", *AlignmentScores._fields],
        (_format_row(name, group) for name, group in groups.items()),
    )
    is_clear = (not pair.passages for pair in pairs if pair.category == "none")
    print(f"Unrelated pairs without a passage: {format_rate(is_clear)}.")


def _format_row(name: str, pairs: Sequence[AlignedPair]) -> list[str]:
    *fractions, granularity = score_alignments(pairs)
    case_count = sum(len(pair.cases) for pair in pairs)
    return [name, str(case_count), *(f"{100 * x:.1f}" for x in fractions), f"{granularity:.2f}"]


if __name__ == "__main__":
    run_cli(__doc__, main=main)
