"""Measure a workload through the Python API, the CLI or HTTP, each in a new process."""

import re
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import starmap
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from timing import (
    PARATYPES_COMMAND,
    Measurement,
    create_worker_process,
    measure_batch_command,
    measure_process,
    time_call,
)
from urllib3 import HTTPConnectionPool
from workloads import WARMUP_PAIR, WARMUP_TEXT, Workload

import paratypes
from paratypes.io import Row, write_rows

CLIENT_COUNT = 16
HTTP_TIMEOUT_SECONDS = 600


def measure_python(job: str, workload: Workload) -> Measurement:
    if workload.mode == "cold":
        return _aggregate_runs([_measure_python_cold(job, row) for row in workload.rows])
    with create_worker_process() as process:
        return process.submit(_measure_python_warm, job, workload).result()


def measure_cli(job: str, workload: Workload) -> Measurement | None:
    """Return None for mode `single`: every CLI call includes its start-up."""
    if workload.mode == "single":
        return None
    inputs = [workload.rows] if workload.mode == "file" else [[row] for row in workload.rows]
    return _aggregate_runs(
        [measure_cli_job(job, rows, workload.candidate_count) for rows in inputs]
    )


def measure_cli_job(job: str, rows: list[Row], candidate_count: int = 3) -> Measurement:
    if job == "detect":
        return measure_batch_command(rows, job)
    if job == "generate":
        return measure_batch_command(rows, job, "-n", str(candidate_count))
    with TemporaryDirectory() as directory:
        if job == "profile":
            write_rows(input_path := Path(directory, "rows.jsonl"), rows)
            return measure_process(*PARATYPES_COMMAND, job, input_path, "--json")
        paths = [Path(directory, f"{name}.txt") for name in rows[0]]
        for path, text in zip(paths, rows[0].values(), strict=True):
            path.write_text(text, "utf-8")
        return measure_process(*PARATYPES_COMMAND, job, *paths, "--json")


def measure_http(job: str, workload: Workload, client_count: int = 1) -> Measurement:
    """A single client sends all rows in one request; several clients send one row per request."""
    if workload.mode == "cold":
        return Measurement(median(_time_first_response(job, row) for row in workload.rows))
    with (
        _start_server(job, workload.candidate_count) as post_json,
        ThreadPoolExecutor(client_count) as executor,
    ):
        process_rows = post_json if client_count == 1 else partial(executor.map, post_json)
        return _measure_after_warmup(job, workload, post_json, process_rows)


INTERFACES: dict[str, Callable[[str, Workload], Measurement | None]] = {
    "Python": measure_python,
    "CLI": measure_cli,
    "HTTP": measure_http,
    f"{CLIENT_COUNT} clients": partial(measure_http, client_count=CLIENT_COUNT),
}


def _measure_python_warm(job: str, workload: Workload) -> Measurement:
    if job == "generate":
        generator = paratypes.Generator()
        call_single = partial(generator.generate, n=workload.candidate_count)
        call_batch = partial(generator.stream, n=workload.candidate_count)
    elif job == "detect":
        detector = paratypes.Detector()
        call_single, call_batch = detector.detect, detector.stream
    elif job == "compare":
        call_single, call_batch = paratypes.compare, partial(starmap, paratypes.compare)
    else:
        call_single, call_batch = (
            lambda *pair: paratypes.profile([pair]),
            lambda pairs: [paratypes.profile(pairs)],
        )
    return _measure_after_warmup(
        job,
        workload,
        lambda row: call_single(*row.values()).to_dict(),
        lambda rows: (result.to_dict() for result in call_batch(map(_get_arguments, rows))),
    )


def _measure_after_warmup(
    job: str,
    workload: Workload,
    process_row: Callable[[Row], Row],
    process_rows: Callable[[list[Row]], Iterable[Row]],
) -> Measurement:
    if job == "generate":
        process_row({"text": WARMUP_TEXT, "types": ["diathesis"]})
    else:
        process_row({"text1": WARMUP_PAIR[0], "text2": WARMUP_PAIR[1]})
    if workload.mode == "file":
        seconds, results = time_call(lambda: list(process_rows(workload.rows)))
        return Measurement(seconds, results=results)
    durations, results = zip(*(time_call(process_row, row) for row in workload.rows), strict=True)
    return Measurement(median(durations), results=list(results))


def _get_arguments(row: Row) -> tuple[Any, ...]:
    return tuple(row.values())


def _aggregate_runs(runs: list[Measurement]) -> Measurement:
    """Return the median time and the maximum peak memory."""
    return Measurement(median(run.seconds for run in runs), max(run.peak_megabytes for run in runs))


def _measure_python_cold(job: str, row: Row) -> Measurement:
    arguments = [[_get_arguments(row)]] if job == "profile" else _get_arguments(row)
    with TemporaryDirectory() as directory:
        script_path = Path(directory, "call.py")
        script_path.write_text(f"import paratypes\nparatypes.{job}(*{arguments!a})")
        return measure_process(sys.executable, script_path)


def _time_first_response(job: str, row: Row) -> float:
    with ExitStack() as stack:  # defers the server's shutdown until after the measurement
        return time_call(lambda: stack.enter_context(_start_server(job))(row))[0]


@contextmanager
def _start_server(job: str, candidate_count: int = 3) -> Iterator[Callable[[Row | list[Row]], Any]]:
    """Start `paratypes serve` on a free loopback port and yield a function that posts to it."""

    def post_json(body: Row | list[Row]) -> Any:
        options = {"n": candidate_count}
        payload = [row | options for row in body] if isinstance(body, list) else body | options
        response = pool.request("POST", f"/api/{job}", json=payload)
        if response.status != 200:
            raise paratypes.ParatypesError(
                f"POST /api/{job} returned status {response.status}: {response.data.decode()}"
            )
        return response.json()

    command = [*PARATYPES_COMMAND, "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            first_line = process.stderr.readline() if process.stderr else ""
            if not (port_match := re.search(r"127\.0\.0\.1:(\d+)", first_line)):
                raise paratypes.ParatypesError(f"the server did not start: {first_line}")
            with HTTPConnectionPool(
                "127.0.0.1", int(port_match[1]), HTTP_TIMEOUT_SECONDS, CLIENT_COUNT, retries=False
            ) as pool:
                yield post_json
        finally:
            process.terminate()
