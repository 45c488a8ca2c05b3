"""The public generator, which returns ranked and verified rewrites of a text."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Semaphore
from typing import Unpack

from paratypes.core.concurrency import count_batching_workers, count_cores, map_in_order
from paratypes.core.requests import Goal, Strength
from paratypes.core.spans import Span
from paratypes.detection.detector import Detector
from paratypes.generation.assembly import (
    build_candidate,
    combine_by_rank,
    format_failure_reason,
    is_satisfied,
)
from paratypes.generation.hypothesis import Hypothesis, SearchLog
from paratypes.generation.loading import create_language_model_strategy, load_network_strategy
from paratypes.generation.options import DEFAULT_MIN_SCORE, GenerationOptions, OptionArguments
from paratypes.generation.passages import Passage
from paratypes.generation.proposer import Editor
from paratypes.generation.requests import SlotSpec, TypeSpecs
from paratypes.generation.task import GenerationTask, create_task
from paratypes.results import Generation
from paratypes.runtime.model_directory import locate_model
from paratypes.runtime.onnx_session import Device

_PASSAGE_WORKER_COUNT = 8


class Generator:
    """Rewrites English text by strength, goal or paraphrase type. Instances are thread-safe.

    Args:
        model: A model directory or a Hugging Face Hub repository. Defaults to the shipped model.
        detector: The detector that verifies rewrites. Defaults to the shipped detector.
        base: A directory with a copy of the base model. Without it, the first use downloads the
            base model.
        language_model: A `LanguageModel` that proposes rewrites instead of the network and the
            rules. They pass the same guards and the detector.
        device: `"cpu"` or `"cuda"`.

    Raises:
        ModelError: The model or its base model is missing, corrupt or incompatible.
    """

    def __init__(
        self,
        model: str | Path | None = None,
        detector: Detector | None = None,
        base: str | Path | None = None,
        language_model: Editor | None = None,
        *,
        device: Device = "cpu",
    ) -> None:
        model_directory = locate_model(model, "generator")
        detector = detector or Detector(device=device)
        self._worker_count = get_default_worker_count(uses_language_model=bool(language_model))
        self._passage_limiter: AbstractContextManager[object]
        if language_model:
            self._strategy = create_language_model_strategy(language_model, detector)
            self._passage_limiter, self._passage_worker_count = nullcontext(), 1
        else:
            self._strategy = load_network_strategy(model_directory, detector, base, device)
            # Each active passage holds megabytes of decoder state, so limit them across all calls.
            self._passage_limiter = Semaphore(self._worker_count)
            self._passage_worker_count = _PASSAGE_WORKER_COUNT

    def generate(
        self,
        text: str,
        types: TypeSpecs = (),
        *,
        n: int = 3,
        seed: int = 0,
        strength: Strength | None = None,
        goal: Goal | None = None,
        min_score: float = DEFAULT_MIN_SCORE,
        slots: Iterable[SlotSpec] = (),
    ) -> Generation:
        """Generate rewrites that each contain all requested types.

        Args:
            text: English text of at most 20,000 characters.
            types: One or more types, each with an optional span: `"synonym"`, `"synonym=big"`,
                `"synonym@5:8"` or `{"type": "synonym", "span": [5, 8]}`. `"identity=PHRASE"`
                keeps a phrase unchanged. Without `strength` and `goal`, nothing else changes.
            n: The maximum number of rewrites, from 1 to 10.
            seed: Another value gives other whole-sentence rewrites.
            strength: How much of each sentence changes: `"light"`, `"medium"` or `"heavy"`. Without
                a type or a goal, the default is `"medium"`.
            goal: `"simpler"`, `"formal"` or `"shorter"`. The first and last may omit a detail.
            min_score: The score below which a rewrite is rejected, from 0 to 1.
            slots: Frozen spans such as `{"name": "city", "span": [14, 20]}`. Each candidate has
                them with its own offsets.

        Returns:
            The rewrites by descending score or, if there are none, the reason.

        Raises:
            InputError: An argument is invalid.
            ModelError: `strength` or `goal` is set, and the model proposes only single edits.
        """
        options = GenerationOptions(n, seed, strength, goal, min_score)
        task = create_task(text, types, options, slots)
        if reason := task.find_obstacle():
            return Generation(text, (), reason)
        log = SearchLog()
        rewrite_passage = partial(self._rewrite_passage, task, log)
        results = map_in_order(rewrite_passage, task.passages, self._passage_worker_count)
        candidates = [
            build_candidate(text, rewrites, task.slots)
            for rewrites in combine_by_rank(dict(zip(task.passages, results, strict=True)))
            if all(is_satisfied(request, rewrites) for request in task.requests)
        ]
        candidates.sort(key=lambda candidate: -candidate.score)
        reason = None if candidates else format_failure_reason(text, task.requests, log, min_score)
        return Generation(text, tuple(candidates), reason)

    def stream(
        self, requests: Iterable[tuple[str, TypeSpecs]], **options: Unpack[OptionArguments]
    ) -> Iterator[Generation]:
        """Generate for many requests concurrently, which is faster than sequential calls.

        Args:
            requests: `(text, types)` pairs as for `generate`. They are consumed lazily.
            **options: `n`, `seed`, `strength`, `goal` and `min_score`, as for `generate`.

        Returns:
            An iterator over the results of `generate`, in the order of `requests`.

        Raises:
            InputError: The iteration reaches an invalid request.
        """
        return map_in_order(
            lambda request: self.generate(*request, **options), requests, self._worker_count
        )

    def stream_sentences(
        self, text: str, types: TypeSpecs = (), **options: Unpack[OptionArguments]
    ) -> Iterator[tuple[Span, Generation]]:
        """Like `generate`, with a separate result for each sentence, as soon as it is ready.

        Returns:
            An iterator over the span and the result of each sentence that the request applies to.
            A result's `text` is the sentence, and its spans index that.
        """
        task = create_task(text, types, GenerationOptions(**options))

        def generate_sentence(passage: Passage) -> tuple[Span, Generation]:
            log, origin = SearchLog(), replace(passage, span=(0, len(passage.text)))
            candidates = tuple(
                build_candidate(passage.text, {origin: hypothesis}, ())
                for hypothesis in self._rewrite_passage(task, log, passage)
            )
            requests = task.get_requests(passage)
            reason = format_failure_reason(passage.text, requests, log, task.options.min_score)
            return passage.span, Generation(
                passage.text, candidates, None if candidates else reason
            )

        if reason := task.find_obstacle():
            return iter([((0, len(text)), Generation(text, (), reason))])
        return map_in_order(generate_sentence, task.passages, self._passage_worker_count)

    def _rewrite_passage(
        self, task: GenerationTask, log: SearchLog, passage: Passage
    ) -> list[Hypothesis]:
        with self._passage_limiter:
            return self._strategy.rewrite_passage(task, passage, log)


def get_default_worker_count(*, uses_language_model: bool) -> int:
    """Return the default number of threads that call one `Generator` concurrently.

    The network batches concurrent requests, so it benefits from more threads than there are cores.
    """
    return count_cores() if uses_language_model else count_batching_workers()
