"""Measure a workload on a model of `baselines`, in a worker process."""

import sys
from collections.abc import Iterable
from concurrent.futures import Executor
from functools import cache, cached_property
from itertools import batched, chain
from statistics import median
from typing import Any

import baselines
from timing import get_peak_megabytes, measure_process, time_call
from workloads import WARMUP_PAIR, WARMUP_TEXT, Workload


class BaselineRunner:
    """Times each distinct batch once on the class `class_name` of `baselines`."""

    def __init__(self, class_name: str, process: Executor, startup_run_count: int) -> None:
        self._class_name, self._process = class_name, process
        self._startup_run_count = startup_run_count
        self._seconds_by_batch: dict[tuple[Any, ...], float] = {}
        self.input_token_count = self.output_token_count = 0

    @cached_property
    def startup_seconds(self) -> float:
        """Read this after `time_workload`, which downloads the model and fills the page cache."""
        command = sys.executable, baselines.__file__, self._class_name
        return median(measure_process(*command).seconds for _ in range(self._startup_run_count))

    def time_workload(self, workload: Workload) -> float:
        """Return the median seconds per call, excluding start-up."""
        call_inputs = [item.baseline_inputs for item in workload.items]
        if workload.mode == "file":
            return self._time_inputs(chain.from_iterable(call_inputs))
        return median(map(self._time_inputs, call_inputs))

    def get_peak_megabytes(self) -> float:
        return self._process.submit(get_peak_megabytes).result()

    def _time_inputs(self, inputs: Iterable[Any]) -> float:
        return sum(map(self._time_batch, batched(inputs, baselines.BATCH_SIZE, strict=False)))

    def _time_batch(self, batch: tuple[Any, ...]) -> float:
        if batch not in self._seconds_by_batch:
            future = self._process.submit(_run_batch, self._class_name, batch)
            self._seconds_by_batch[batch], input_token_count, output_token_count = future.result()
            self.input_token_count += input_token_count
            self.output_token_count += output_token_count
        return self._seconds_by_batch[batch]


def _run_batch(class_name: str, batch: tuple[Any, ...]) -> tuple[float, int, int]:
    """Return the elapsed seconds and, for the generator, its input and output token counts."""
    model = _load_warm_model(class_name)
    seconds, outputs = time_call(model, batch)
    if isinstance(model, baselines.SentenceGenerator):
        return seconds, model.count_tokens(batch), model.count_tokens(outputs)
    return seconds, 0, 0


@cache
def _load_warm_model(class_name: str) -> Any:
    model = getattr(baselines, class_name)()
    model([WARMUP_TEXT if isinstance(model, baselines.SentenceGenerator) else WARMUP_PAIR])
    return model
