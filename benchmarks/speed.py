"""Measure the speed and memory of each job through each interface, against the paper's models.

python benchmarks/speed.py [detect] [generate] [compare] [profile] [diff] [class] [workflows]

The output is Markdown. benchmarks/README.md describes the method.
"""

from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Annotated

from baseline_runner import BaselineRunner
from class_speed import report_class
from diff_speed import report_diff
from interfaces import INTERFACES, measure_cli_job
from reporting import format_rate, print_table, run_cli
from timing import (
    PARATYPES_COMMAND,
    Measurement,
    create_worker_process,
    describe_hardware,
    measure_process,
)
from typer import Argument, Option
from workflows import report_workflows
from workloads import Workload, WorkloadFactory

from paratypes import InputError, ParatypesError

JOBS = ("detect", "generate", "compare", "profile", "diff", "class", "workflows")
MAX_TIME_GROWTH = 12
MAX_MEMORY_GROWTH = 1.1


def main(
    jobs: Annotated[list[str] | None, Argument(help="The jobs to measure. Default: all.")] = None,
    etpc_directory: Annotated[
        Path, Option("--etpc", help="The output directory of `paratypes data etpc`.")
    ] = Path("data/etpc"),
    row_count: Annotated[
        int, Option("--rows", min=1, help="Pairs in the smaller input of the scaling test.")
    ] = 200,
    scale: Annotated[float, Option(min=0, max=2, help="A factor for every input size.")] = 1,
) -> None:
    if unknown_jobs := set(jobs or ()) - set(JOBS):
        raise InputError(f"unknown job {min(unknown_jobs)!r}: choose from {', '.join(JOBS)}")
    factory = WorkloadFactory(etpc_directory, scale)
    with create_worker_process() as process1, create_worker_process() as process2:
        classifier = BaselineRunner("TokenClassifier", process1, factory.scale_size(2))
        generator = BaselineRunner("SentenceGenerator", process2, factory.scale_size(2))
        for job in jobs or JOBS:
            if report_job := {"diff": report_diff, "class": report_class}.get(job):
                report_job(factory)
                continue
            if job == "workflows":
                report_workflows(factory.sample_pairs(factory.scale_size(96)))
                continue
            baseline = generator if job == "generate" else classifier
            _report_job(job, factory.build_workloads(job), baseline)
    if scaling_jobs := [job for job in jobs or JOBS if job in ("detect", "compare")]:
        print("### Scaling with input size\n")
        header = describe_hardware(), "seconds", "peak MB", "time growth", "memory growth"
        print_table(header, _measure_scaling(scaling_jobs, factory, row_count))
    help_seconds = measure_process(*PARATYPES_COMMAND, "--help").seconds
    print(f"`paratypes --help` takes {help_seconds:.2f} s.")


def _report_job(job: str, workloads: list[Workload], baseline: BaselineRunner) -> None:
    print(f"### `{job}`\n")
    interfaces = [
        name for name in INTERFACES if any(name in workload.interfaces for workload in workloads)
    ]
    header = [describe_hardware(), "baseline", *interfaces, "peak MB"]
    if job == "generate":
        header.append("with a rewrite")
    equality_checks: list[bool] = []
    print_table(
        header,
        (
            _measure_workload(job, workload, interfaces, baseline, equality_checks)
            for workload in workloads
        ),
    )
    print(f"The baseline starts in {baseline.startup_seconds:.1f} s", end=" ")
    print(f"and peaks at {baseline.get_peak_megabytes():,.0f} MB.")
    if equality_checks:
        print(f"HTTP responses equal to the Python results: {format_rate(equality_checks)}.")
    if baseline.input_token_count:
        ratio = baseline.output_token_count / baseline.input_token_count
        print(f"The baseline generated {ratio:.2f} tokens per input token.")
        if not 0.85 <= ratio <= 1.15:
            raise ParatypesError(
                f"the baseline's output/input token ratio is {ratio:.2f}; "
                "a valid comparison needs 0.85 to 1.15"
            )
    print()


def _measure_workload(
    job: str,
    workload: Workload,
    interfaces: list[str],
    baseline: BaselineRunner,
    equality_checks: list[bool],
) -> list[str]:
    """Return a table row. Append to `equality_checks` whether each HTTP result equals Python's."""
    warm_seconds = baseline.time_workload(workload)
    cold_seconds = warm_seconds + baseline.startup_seconds
    measurements = {
        name: measurement
        for name in workload.interfaces
        if (measurement := INTERFACES[name](job, workload))
    }
    item_count, python, is_cold = (
        len(workload.items),
        measurements["Python"],
        workload.mode == "cold",
    )

    def format_speed(seconds: float) -> str:
        if workload.mode == "file":
            return f"{item_count / seconds:.1f}/s"
        return f"{1000 * seconds:,.0f} ms"

    def format_cell(interface: str) -> str:
        seconds = measurements[interface].seconds
        baseline_seconds = cold_seconds if is_cold or interface == "CLI" else warm_seconds
        cell = f"{format_speed(seconds)}, **{baseline_seconds / seconds:.1f}×**"
        if interface.endswith("clients"):
            return f"{cell}, {python.seconds / seconds:.0%} of Python"
        return cell

    for measurement in measurements.values():
        if measurement is not python and measurement.results and python.results:
            result_pairs = zip(measurement.results, python.results, strict=True)
            equality_checks.extend(actual == expected for actual, expected in result_pairs)
    prefix = {"cold": "cold:", "single": "warm:", "file": f"file: {item_count}"}[workload.mode]
    cells = [f"{prefix} {workload.name}", format_speed(cold_seconds if is_cold else warm_seconds)]
    cells += [format_cell(name) if name in measurements else "" for name in interfaces]
    cells.append(f"{measurements['CLI'].peak_megabytes:,.0f}" if "CLI" in measurements else "")
    if job == "generate":
        has_candidates = [bool(result["candidates"]) for result in python.results or ()]
        cells.append(f"{sum(has_candidates)}/{item_count}" if has_candidates else "")
    return cells


def _measure_scaling(
    jobs: list[str], factory: WorkloadFactory, row_count: int
) -> Iterator[list[str]]:
    """Yield table rows for each job at a base size and at ten times that size."""

    @cache
    def measure_size(job: str, size: int) -> Measurement:
        if job == "compare":
            return measure_cli_job(job, [factory.build_documents(size)])
        rows = [{"text1": text1, "text2": text2} for text1, text2 in factory.sample_pairs(size)]
        return measure_cli_job(job, rows)

    def format_row(job: str, size: int, *growth_cells: str) -> list[str]:
        measurement, unit = measure_size(job, size), "words" if job == "compare" else "pairs"
        cells = f"{measurement.seconds:.1f}", f"{measurement.peak_megabytes:,.0f}"
        return [f"`{job}` {size:,} {unit}", *cells, *(growth_cells or ("", ""))]

    for job in jobs:
        size = factory.scale_size(10_000 if job == "compare" else row_count)
        startup, small, large = map(partial(measure_size, job), (1, size, 10 * size))
        # Subtract the start-up time, which would hide superlinear growth.
        small_seconds = max(small.seconds - startup.seconds, 0.001)
        time_growth = (large.seconds - startup.seconds) / small_seconds
        memory_growth = large.peak_megabytes / small.peak_megabytes
        time_status = "within" if time_growth <= MAX_TIME_GROWTH else "OVER"
        memory_status = "constant" if memory_growth <= MAX_MEMORY_GROWTH else "not constant"
        yield format_row(job, size)
        yield format_row(
            job,
            10 * size,
            f"{time_growth:.1f}×, {time_status} {MAX_TIME_GROWTH}",
            f"{memory_growth:.2f}×, {memory_status}",
        )
    if "compare" in jobs and ("detect" not in jobs or row_count != 200):
        # The time of 2,000 pairs is the budget for comparing 10,000 words.
        yield format_row("detect", factory.scale_size(2_000))


if __name__ == "__main__":
    run_cli(__doc__, main=main)
