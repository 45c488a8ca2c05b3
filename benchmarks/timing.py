"""Measure the wall time and peak memory of processes, on Linux and macOS."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from cpuinfo import get_cpu_info

from paratypes.core.concurrency import count_cores
from paratypes.core.errors import ParatypesError
from paratypes.io import Row, write_rows

PARATYPES_COMMAND = (sys.executable, "-m", "paratypes")


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_megabytes: float | None = None
    results: list[Row] | None = None


def measure_process(*command: str | Path) -> Measurement:
    """Run `command` to completion, discarding its standard output."""
    start_time = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start_time
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        command_line = " ".join(map(str, command))
        raise ParatypesError(f"command exited with status {process.returncode}: {command_line}")
    return Measurement(seconds, get_peak_megabytes(usage))


def get_peak_megabytes(usage: resource.struct_rusage | None = None) -> float:
    """Return the peak resident set size in `usage`, by default that of this process."""
    usage = usage or resource.getrusage(resource.RUSAGE_SELF)
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def measure_batch_command(rows: list[Row], *arguments: str) -> Measurement:
    """Run `paratypes` with `arguments` on a temporary input file that contains `rows`."""
    with TemporaryDirectory() as directory:
        write_rows(input_path := Path(directory, "rows.jsonl"), rows)
        return measure_process(*PARATYPES_COMMAND, *arguments, "--input", input_path, "--json")


def create_worker_process() -> ProcessPoolExecutor:
    """Create a process to load a model in. A child inherits its parent's peak memory reading."""
    return ProcessPoolExecutor(1, get_context("spawn"))


def time_call[Result](function: Callable[..., Result], *arguments: Any) -> tuple[float, Result]:
    """Return the elapsed seconds and the result of `function(*arguments)`."""
    start_time = time.perf_counter()
    result = function(*arguments)
    return time.perf_counter() - start_time, result


def describe_hardware() -> str:
    return f"{get_cpu_info().get('brand_raw', 'unknown CPU')}, threads: {count_cores()}"
