"""Measure a diff of two long documents that differ in a few sentences."""

import random
import time
from functools import cache, partial
from itertools import batched
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

from reporting import print_table
from timing import (
    PARATYPES_COMMAND,
    create_worker_process,
    describe_hardware,
    measure_process,
    time_call,
)
from workloads import WorkloadFactory

import paratypes
from paratypes.detection.model import DetectorModel
from paratypes.io.document_reader import read_document_file

WORD_COUNT = 50_000
"""100 pages."""
CHANGED_SENTENCE_COUNT = 20
SENTENCES_PER_CLAUSE = 3
MAX_EXTRA_SECONDS = 3
MAX_MEGABYTES = 1_000


class DiffMeasurement(NamedTuple):
    read_seconds: float
    diff_seconds: float
    """The wall time after reading, with the model loaded."""
    non_model_cpu_seconds: float
    model_pair_count: int


def report_diff(factory: WorkloadFactory) -> None:
    word_count, changed_count = map(factory.scale_size, (WORD_COUNT, CHANGED_SENTENCE_COUNT))
    with TemporaryDirectory() as directory, create_worker_process() as process:
        paths = Path(directory, "old.txt"), Path(directory, "new.txt")
        for path, text in zip(
            paths, _build_versions(factory, word_count, changed_count), strict=True
        ):
            path.write_text(text, "utf-8")
        python = process.submit(_measure_python, *paths).result()
        command = measure_process(*PARATYPES_COMMAND, "diff", *paths)
    time_status = "within" if python.diff_seconds <= MAX_EXTRA_SECONDS else "OVER"
    memory_status = "within" if command.peak_megabytes <= MAX_MEGABYTES else "OVER"
    print("### `diff`\n")
    print_table(
        [describe_hardware(), f"{word_count:,} words, {changed_count} changed sentences"],
        [
            ["pairs that the model reads", str(python.model_pair_count)],
            ["reading the files", f"{python.read_seconds:.2f} s"],
            [
                "Python, after reading",
                f"{python.diff_seconds:.2f} s, {time_status} {MAX_EXTRA_SECONDS}",
            ],
            ["CPU time outside the model", f"{python.non_model_cpu_seconds:.2f} s"],
            ["CLI, with start-up", f"{command.seconds:.2f} s"],
            ["peak MB", f"{command.peak_megabytes:,.0f}, {memory_status} {MAX_MEGABYTES:,}"],
        ],
    )


def _build_versions(factory: WorkloadFactory, word_count: int, changed_count: int) -> list[str]:
    """Return numbered clauses, and a version with `changed_count` sentences rewritten."""
    pairs, total = [], 0
    for pair in factory.sample_pairs(word_count):
        if total < word_count:
            pairs.append(pair)
            total += len(pair[0].split())
    changed_indices = random.Random(0).sample(range(len(pairs)), changed_count)
    old = [text1 for text1, _ in pairs]
    new = [pair[index in changed_indices] for index, pair in enumerate(pairs)]
    return [
        "\n\n".join(
            f"{number}. {' '.join(clause)}"
            for number, clause in enumerate(
                batched(sentences, SENTENCES_PER_CLAUSE, strict=False), 1
            )
        )
        for sentences in (old, new)
    ]


def _measure_python(*paths: Path) -> DiffMeasurement:
    detector = paratypes.Detector()
    read_seconds, documents = time_call(lambda: list(map(read_document_file, paths)))
    run_diff = partial(paratypes.diff, *documents, detector=detector)
    # With the model's outputs cached, a second run takes only the time outside the model.
    cached_inference = cache(DetectorModel.__call__)
    with patch.object(DetectorModel, "__call__", cached_inference):
        diff_seconds, _ = time_call(run_diff)
        start_time = time.process_time()
        run_diff()
        cpu_seconds = time.process_time() - start_time
    return DiffMeasurement(
        read_seconds, diff_seconds, cpu_seconds, cached_inference.cache_info().misses
    )
