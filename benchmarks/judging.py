"""Blind evaluation of top candidates: write a shuffled pool, then score a judge's verdicts.

paratypes generate --input REQUESTS --json > PREDICTIONS
python benchmarks/judging.py pool REQUESTS PREDICTIONS POOL KEY
python benchmarks/judging.py score VERDICTS KEY

The judge receives only POOL, and writes `NUMBER right` or `NUMBER wrong` for each of its lines.
"""

import json
import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import astuple, dataclass, replace
from pathlib import Path

from reporting import format_rate, print_table, run_cli

from paratypes.core.errors import InputError
from paratypes.core.requests import TypeRequest
from paratypes.evaluation.generation_examples import read_generation_predictions
from paratypes.generation.requests import parse_requests
from paratypes.io import Row, read_rows, write_rows

SYSTEM_NAME = "paratypes"
# Scores are comparable only under the same prompt.
JUDGE_PROMPT = """\
# Each line is: NUMBER. requested type || original || rewrite
# A rewrite is right if the type is applied (at the quoted place, if there is one), the meaning is
# kept (but for entailment and non-paraphrase) and the English is good.
# For each line write `NUMBER right` or `NUMBER wrong`, then any remark.
"""
_VERDICT_PATTERN = re.compile(r"\s*(\d+)\W+(right|wrong)\b", re.IGNORECASE)
_KEY_FILE_FIELDS = ("system", "kind", "placed", "line", "people", "right")
"""The stored names of the fields of `PoolEntry`, in order."""


@dataclass(frozen=True)
class PoolEntry:
    """One system's output for one request."""

    system: str
    type_label: str
    has_span: bool
    pool_line: str | None
    """The line that the judge reads, or None if the system returned no rewrite."""
    human_verdict: bool | None = None
    """The verdict of the dataset's annotators, if it has one."""
    is_correct: bool = False


def build_entry(
    system: str, text: str, requests: Sequence[TypeRequest], rewrite: str | None
) -> PoolEntry:
    task = " + ".join(_format_request(request, text) for request in requests) or "any paraphrase"
    line = " ¶ ".join(f"{task} || {text} || {rewrite}".splitlines()) if rewrite else None
    slugs = [request.type for request in requests if request.type != "identity"]
    type_label = slugs[0] if len(slugs) == 1 else "several types" if slugs else "no type"
    return PoolEntry(system, type_label, any(request.span for request in requests), line)


def _format_request(request: TypeRequest, text: str) -> str:
    if request.span is None:
        return request.type
    phrase = text[slice(*request.span)]
    offset = f" (from character {request.span[0]})" if text.count(phrase) > 1 else ""
    return f'{request.type} at "{phrase}"{offset}'


def read_prediction_entries(rows: Sequence[Row], predictions_path: Path) -> list[PoolEntry]:
    """Read the top candidate for each of `rows` from the output of `generate --json`."""
    rewrites = read_generation_predictions(predictions_path, [row["text"] for row in rows])
    entries = []
    for row, rewrite in zip(rows, rewrites, strict=True):
        requests, frozen_spans = parse_requests(row["text"], row.get("types") or ())
        requests += (TypeRequest("identity", span) for span in frozen_spans)
        entries.append(build_entry(SYSTEM_NAME, row["text"], requests, rewrite))
    return entries


def read_request_rows(path: Path) -> list[Row]:
    rows = []
    for row_number, row in enumerate(read_rows(path, ("text",), optional_columns=("types",)), 1):
        if isinstance(row, InputError):
            raise InputError(f"{path}, row {row_number}: {row}")
        rows.append(row)
    return rows


def write_pool(
    entries: Sequence[PoolEntry], pool_path: Path, key_path: Path, prompt: str = JUDGE_PROMPT
) -> None:
    """Write the pool and its key. Identical outputs use one line and so receive one verdict."""
    lines = sorted({entry.pool_line for entry in entries if entry.pool_line})
    random.Random(0).shuffle(lines)
    line_numbers = {line: line_number for line_number, line in enumerate(lines, 1)}
    numbered_lines = "".join(f"{line_numbers[line]}. {line}\n" for line in lines)
    pool_path.write_text(prompt + numbered_lines, "utf-8")
    key_rows = (
        {
            "number": line_numbers.get(entry.pool_line or ""),
            "answer": dict(zip(_KEY_FILE_FIELDS, astuple(entry), strict=True)),
        }
        for entry in entries
    )
    write_rows(key_path, key_rows)
    print(f"Wrote {len(lines)} lines to {pool_path}. Do not show {key_path} to the judge.")


def read_judged_entries(verdicts_path: Path, key_path: Path) -> list[PoolEntry]:
    """Join the key's entries with their verdicts. Every pool line needs exactly one verdict."""
    rows = [json.loads(line) for line in key_path.read_text("utf-8").splitlines()]
    verdicts = _read_verdicts(verdicts_path)
    if unmatched := sorted({row["number"] for row in rows if row["number"]} ^ verdicts.keys()):
        raise InputError(
            f"these line numbers are in only one of {verdicts_path} and the pool: {unmatched[:20]}"
        )
    return [
        replace(
            PoolEntry(*(row["answer"][name] for name in _KEY_FILE_FIELDS)),
            is_correct=verdicts.get(row["number"], False),
        )
        for row in rows
    ]


def _read_verdicts(path: Path) -> dict[int, bool]:
    verdicts: dict[int, bool] = {}
    for line_number, line in enumerate(path.read_text("utf-8-sig").splitlines(), 1):
        if line.strip() and not line.startswith("#"):
            location = f"{path}, line {line_number}"
            if not (match := _VERDICT_PATTERN.match(line)):
                raise InputError(f"{location}: expected NUMBER right or NUMBER wrong")
            if int(match[1]) in verdicts:
                raise InputError(f"{location}: duplicate verdict for number {match[1]}")
            verdicts[int(match[1])] = match[2].lower() == "right"
    return verdicts


def group_entries(
    entries: Iterable[PoolEntry], get_label: Callable[[PoolEntry], str]
) -> dict[str, list[PoolEntry]]:
    groups = defaultdict(list)
    for entry in entries:
        groups[get_label(entry)].append(entry)
    return dict(sorted(groups.items()))


def print_scores(heading: str, groups: dict[str, list[PoolEntry]]) -> None:
    rows = [
        (
            label,
            format_rate(entry.is_correct for entry in entries),
            format_rate(entry.is_correct for entry in entries if entry.pool_line),
        )
        for label, entries in groups.items()
    ]
    print_table((heading, "correct, of all requests", "correct, of returned rewrites"), rows)


def create_pool(
    requests_path: Path, predictions_path: Path, pool_path: Path, key_path: Path
) -> None:
    """Write the pool and its key."""
    entries = read_prediction_entries(read_request_rows(requests_path), predictions_path)
    write_pool(entries, pool_path, key_path)


def score_verdicts(verdicts_path: Path, key_path: Path) -> None:
    """Print the accuracy: overall, with and without a span, and by type."""
    entries = read_judged_entries(verdicts_path, key_path)
    by_span = group_entries(
        entries, lambda entry: "with a span" if entry.has_span else "without a span"
    )
    by_type = group_entries(entries, lambda entry: entry.type_label)
    print_scores("requests", {"all": entries} | by_span | by_type)


if __name__ == "__main__":
    run_cli(__doc__, pool=create_pool, score=score_verdicts)
