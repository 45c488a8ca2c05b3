"""Compare --ray with threads on the same cores of one machine.

python benchmarks/ray_overhead.py PAIRS
"""

from itertools import cycle, islice
from pathlib import Path
from typing import Annotated

from reporting import print_table, run_cli
from timing import describe_hardware, measure_batch_command
from typer import Option

from paratypes.io import Row, RowError, read_rows


def main(pairs_path: Path, row_count: Annotated[int, Option("--rows")] = 4000) -> None:
    rows = read_rows(pairs_path, ("text1", "text2"))
    sample = list(islice(cycle(row for row in rows if not isinstance(row, RowError)), row_count))
    print_table(
        (describe_hardware(), "start-up", "pairs per second", f"{row_count:,} pairs"),
        (_measure_throughput(sample, *options) for options in ((), ("--ray",))),
    )


def _measure_throughput(sample: list[Row], *options: str) -> tuple[str, ...]:
    """Return a table row. Two input sizes separate the start-up time from the time per pair."""
    subsample = sample[: len(sample) // 10]
    subsample_seconds, sample_seconds = (
        measure_batch_command(rows, "detect", *options).seconds for rows in (subsample, sample)
    )
    throughput = (len(sample) - len(subsample)) / (sample_seconds - subsample_seconds)
    startup_seconds = subsample_seconds - len(subsample) / throughput
    command = " ".join(("detect", *options))
    return (
        f"`{command}`",
        f"{startup_seconds:.1f} s",
        f"{throughput:.1f}",
        f"{sample_seconds:.1f} s",
    )


if __name__ == "__main__":
    run_cli(__doc__, main=main)
