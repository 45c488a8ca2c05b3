"""Rewrite sentences by people in each mode, and write a pool for blind judging.

python benchmarks/rewriting.py DATA POOL KEY [--task NAME]... [--step N]
python benchmarks/judging.py score VERDICTS KEY

DATA contains sentences/dev.jsonl and snips/dev.jsonl. `--step N` takes every Nth row.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any

from judging import SYSTEM_NAME, PoolEntry, write_pool
from reporting import format_rate, print_table, run_cli
from typer import Option

from paratypes import Generation, Generator
from paratypes.core.concurrency import count_batching_workers, map_in_order
from paratypes.core.requests import GOALS, STRENGTHS
from paratypes.io import parse_lines
from paratypes.text.distance import compute_word_distance

TASKS = ("default", *STRENGTHS, *GOALS, "three types", "slots")
SLOT_CANDIDATE_COUNT = 5
JUDGE_PROMPT = """\
# Each line is: NUMBER. request || original || rewrite
# A rewrite is right if it keeps the meaning, is fluent English, and meets the request:
# - paraphrase: nothing more. Errors that it copies from the original do not count.
# - simpler, formal, shorter: it is that. A simpler or shorter one may omit a minor detail.
# - types joined by +: each of them is applied.
# - utterance: a voice assistant would take it for the same request, with the same values.
# For each line write `NUMBER right` or `NUMBER wrong`, then any remark.
"""
_TYPES_PATH = Path(__file__).parent / "requests" / "three-types.txt"


def build_requests(data_directory: Path, task: str) -> list[dict[str, Any]]:
    """Return the keyword arguments of `Generator.generate` for each row of `task`."""
    path = data_directory / ("snips" if task == "slots" else "sentences") / "dev.jsonl"
    rows = list(parse_lines(path, json.loads))
    if task == "slots":
        return [{"text": r["text"], "slots": r["slots"], "n": SLOT_CANDIDATE_COUNT} for r in rows]
    if task == "three types":
        type_lists = parse_lines(_TYPES_PATH, lambda line: line.strip().split(", "))
        return [{"text": r["text"], "types": t} for r, t in zip(rows, type_lists, strict=True)]
    options = {} if task == "default" else {"goal" if task in GOALS else "strength": task}
    return [{"text": row["text"], **options} for row in rows]


def build_entries(task: str, request: dict[str, Any], result: Generation) -> Iterator[PoolEntry]:
    """Yield an entry for the first rewrite or, with slots, for each requested one."""
    label = "utterance" if task == "slots" else request.get("goal", "paraphrase")
    label = " + ".join(request.get("types", ())) or label
    lines = [f"{label} || {result.text} || {candidate.text}" for candidate in result.candidates]
    for index in range(request.get("n", 1)):
        yield PoolEntry(SYSTEM_NAME, task, False, lines[index] if index < len(lines) else None)


def create_pool(
    data_directory: Path,
    pool_path: Path,
    key_path: Path,
    tasks: Annotated[list[str] | None, Option("--task", help=", ".join(TASKS))] = None,
    step: Annotated[int, Option(min=1)] = 1,
) -> None:
    generator = Generator()
    entries: list[PoolEntry] = []

    def run_task(task: str) -> tuple[str, ...]:
        requests = build_requests(data_directory, task)[::step]
        results = list(
            map_in_order(
                lambda item: generator.generate(**item), requests, count_batching_workers()
            )
        )
        for request, result in zip(requests, results, strict=True):
            entries.extend(build_entries(task, request, result))
        distances = [
            compute_word_distance(r.text, r.candidates[0].text) for r in results if r.candidates
        ]
        return (
            task,
            format_rate(bool(result.candidates) for result in results),
            f"{fmean(len(result.candidates) for result in results):.1f}",
            f"{fmean(distances or [0]):.2f}",
        )

    header = "task", "answered", "mean number of rewrites", "mean word distance of the first"
    print_table(header, map(run_task, tasks or TASKS))
    write_pool(entries, pool_path, key_path, JUDGE_PROMPT)


if __name__ == "__main__":
    run_cli(__doc__, pool=create_pool)
