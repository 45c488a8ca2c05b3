"""Measure a comparison of a class's essays with their sources, and with each other."""

import random
import time
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import NamedTuple

from reporting import print_table
from timing import create_worker_process, describe_hardware, get_peak_megabytes, time_call
from workloads import TextPair, WorkloadFactory

import paratypes

ESSAY_COUNT, ESSAY_WORDS = 100, 1_500
SOURCE_COUNT, SOURCE_SENTENCES = 20, 150
RUN_SENTENCES = 4
RUN_WEIGHTS = {"original": 14, "paraphrase": 3, "copy": 2, "peer": 1}
"""The relative frequencies of the runs of `RUN_SENTENCES` sentences that make up an essay."""
MAX_DETECTOR_TIME_RATIO = 1.3
MAX_PEER_TIME_GROWTH = 15
MAX_MEGABYTES = 1_000


class ClassMeasurement(NamedTuple):
    seconds: float
    detector_seconds: float
    pair_count: int
    peak_megabytes: float


class TimedDetector(paratypes.Detector):
    """Counts its calls, and the wall time during which at least one of them is running."""

    def __init__(self) -> None:
        super().__init__()
        self.busy_seconds, self.call_count = 0.0, 0
        self._lock, self._active_count, self._start_time = Lock(), 0, 0.0

    def detect(self, text1: str, text2: str, *, summary: bool = False) -> paratypes.Detection:
        with self._lock:
            self._start_time = self._start_time if self._active_count else time.perf_counter()
            self._active_count += 1
            self.call_count += 1
        detection = super().detect(text1, text2, summary=summary)
        with self._lock:
            self._active_count -= 1
            self.busy_seconds += 0 if self._active_count else time.perf_counter() - self._start_time
        return detection


def report_class(factory: WorkloadFactory) -> None:
    tenth = factory.scale_size(ESSAY_COUNT // 10)
    runs = (10 * tenth, False), (tenth, True), (10 * tenth, True)
    alone, few_peers, peers = measurements = [_measure_class(factory, *run) for run in runs]
    print(f"### `compare` for a class, against {factory.scale_size(SOURCE_COUNT)} sources\n")
    print_table(
        [describe_hardware(), "seconds", "in the detector", "detector calls", "peak MB"],
        (
            [
                f"{essay_count} essays" + ", `--peers`" * with_peers,
                f"{item.seconds:.1f}",
                f"{item.detector_seconds:.1f}",
                f"{item.pair_count:,}",
                f"{item.peak_megabytes:,.0f}",
            ]
            for (essay_count, with_peers), item in zip(runs, measurements, strict=True)
        ),
    )
    for label, value, limit in (
        (
            "Total time over detector time",
            alone.seconds / max(alone.detector_seconds, 0.001),
            MAX_DETECTOR_TIME_RATIO,
        ),
        ("Time growth with `--peers`", peers.seconds / few_peers.seconds, MAX_PEER_TIME_GROWTH),
        ("Peak MB", max(item.peak_megabytes for item in measurements), MAX_MEGABYTES),
    ):
        print(f"- {label}: {value:,.2f}, {'within' if value <= limit else 'OVER'} {limit:,}")
    print()


def _measure_class(factory: WorkloadFactory, essay_count: int, peers: bool) -> ClassMeasurement:
    source_count = factory.scale_size(SOURCE_COUNT)
    source_sentence_count = source_count * SOURCE_SENTENCES
    pairs = factory.sample_pairs(source_sentence_count + 1_500)
    source_pairs, other_pairs = pairs[:source_sentence_count], pairs[source_sentence_count:]
    with TemporaryDirectory() as directory, create_worker_process() as process:
        sources, essays = Path(directory, "sources"), Path(directory, "essays")
        sources.mkdir()
        essays.mkdir()
        for index in range(source_count):
            sentences = source_pairs[index * SOURCE_SENTENCES : (index + 1) * SOURCE_SENTENCES]
            text = " ".join(text1 for text1, _ in sentences)
            (sources / f"source-{index}.txt").write_text(text, "utf-8")
        words = [word for text1, _ in other_pairs for word in text1.split()]
        texts = _generate_essays(source_pairs, words, factory.scale_size(ESSAY_WORDS))
        for index, text in zip(range(essay_count), texts, strict=False):
            (essays / f"essay-{index}.txt").write_text(text, "utf-8")
        return process.submit(_run_comparison, sources, essays, peers).result()


def _generate_essays(
    source_pairs: list[TextPair], words: list[str], word_count: int
) -> Iterator[str]:
    """Yield essays. An original sentence is random `words`, because ETPC has too few sentences."""
    rng, previous_run = random.Random(0), list[str]()
    run_kinds = [kind for kind, weight in RUN_WEIGHTS.items() for _ in range(weight)]
    shuffled_kinds = cycle(rng.sample(run_kinds, len(run_kinds)))
    while True:
        paragraphs, peer_run = list[str](), previous_run
        while sum(len(paragraph.split()) for paragraph in paragraphs) < word_count:
            run_kind, start = next(shuffled_kinds), rng.randrange(len(source_pairs) - RUN_SENTENCES)
            if run_kind in ("copy", "paraphrase"):
                pairs = source_pairs[start : start + RUN_SENTENCES]
                run = [pair[run_kind == "paraphrase"] for pair in pairs]
            elif run_kind == "peer":
                run = peer_run
            else:
                run = previous_run = [_draw_sentence(rng, words) for _ in range(RUN_SENTENCES)]
            paragraphs.append(" ".join(run))
        yield "\n\n".join(paragraphs)


def _draw_sentence(rng: random.Random, words: list[str]) -> str:
    return " ".join(word.strip('.?!"') for word in rng.choices(words, k=20)).capitalize() + "."


def _run_comparison(sources: Path, essays: Path, peers: bool) -> ClassMeasurement:
    detector = TimedDetector()
    seconds, _ = time_call(
        lambda: paratypes.compare_many(sources, essays, peers=peers, detector=detector)
    )
    return ClassMeasurement(
        seconds, detector.busy_seconds, detector.call_count, get_peak_megabytes()
    )
