"""Evaluate a generator's first candidates against two baselines: the input and the reference."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from statistics import mean
from typing import Any

from paratypes.core.spans import spans_overlap
from paratypes.corpora.generation_examples import GenerationExample
from paratypes.detection.detector import Detector
from paratypes.evaluation.generation_examples import FAILED_PREDICTION
from paratypes.evaluation.labelled import match_changes
from paratypes.evaluation.text_metrics import TextMetrics
from paratypes.results import Change, Detection
from paratypes.text.tokenization import find_word_spans, split_words


@dataclass(frozen=True)
class GeneratorReport:
    request_count: int
    failure_count: int
    metrics: dict[str, float]
    """Percentages. A prefix, as in `segments/bleu`, names the unit of text that was scored."""
    copy_metrics: dict[str, float]
    """The metrics of a system that returns its input."""
    reference_metrics: dict[str, float]
    """The metrics of a system that returns the reference."""
    signatures: dict[str, str]

    def to_dict(self) -> dict[str, Any]:
        def round_metrics(metrics: dict[str, float]) -> dict[str, float]:
            return {name: round(value, 1) for name, value in metrics.items()}

        return {
            "requests": self.request_count,
            "failed": self.failure_count,
            **round_metrics(self.metrics),
            "copy": round_metrics(self.copy_metrics),
            "reference": round_metrics(self.reference_metrics),
            "signatures": self.signatures,
        }


def evaluate_generator(
    examples: Sequence[GenerationExample],
    predictions: Sequence[str | None],
    detector: Detector,
    text_metrics: TextMetrics,
) -> GeneratorReport:
    """Score one prediction per example.

    `None` (no candidate) is scored as a copy of the input. `FAILED_PREDICTION` scores 0.
    """
    outputs = [
        example.text if prediction is None else prediction
        for example, prediction in zip(examples, predictions, strict=True)
    ]
    inputs = [example.text for example in examples]
    references = [example.reference for example in examples]
    return GeneratorReport(
        request_count=len(examples),
        failure_count=outputs.count(FAILED_PREDICTION),
        metrics=_score_outputs(examples, outputs, detector, text_metrics),
        copy_metrics=_score_outputs(examples, inputs, detector, text_metrics),
        reference_metrics=_score_outputs(examples, references, detector, text_metrics),
        signatures=text_metrics.get_signatures(),
    )


def _score_outputs(
    examples: Sequence[GenerationExample],
    outputs: Sequence[str],
    detector: Detector,
    text_metrics: TextMetrics,
) -> dict[str, float]:
    # Substitute the input for a failed (empty) output, which would otherwise count as a change.
    pairs = [
        (example.text, output or example.text)
        for example, output in zip(examples, outputs, strict=True)
    ]
    detections = list(detector.stream(pairs))
    metrics = {
        "answered": 100 * mean(float(output != text) for text, output in pairs),
        "type_location_f1": compute_type_location_f1(examples, detections),
        "input_overlap": text_metrics.compute_bleu([(output, text) for text, output in pairs]),
    }
    return metrics | compute_reference_metrics(examples, outputs, text_metrics)


def compute_reference_metrics(
    examples: Sequence[GenerationExample], outputs: Sequence[str], text_metrics: TextMetrics
) -> dict[str, float]:
    """Score `outputs` against the references, on whole sentences and on changed segments."""
    sentence_pairs, segment_pairs = [], []
    for example, output in zip(examples, outputs, strict=True):
        sentence_pairs.append((output, example.reference))
        # The reference segments are empty for a pure deletion.
        if reference_segments := extract_changed_segments(example, example.reference):
            segment_pairs.append((extract_changed_segments(example, output), reference_segments))
    return {
        f"{unit}/{name}": value
        for unit, pairs in (("sentences", sentence_pairs), ("segments", segment_pairs))
        if pairs
        for name, value in text_metrics(pairs).items()
    }


def extract_changed_segments(example: GenerationExample, rewrite: str) -> str:
    """Return the words of `rewrite`, except those copied from outside the requested spans."""
    word_spans = find_word_spans(example.text)
    requested_spans = [request.span for request in example.requests if request.span]
    rewrite_words = split_words(rewrite)
    matcher = SequenceMatcher(
        a=[word.lower() for word in split_words(example.text)],
        b=[word.lower() for word in rewrite_words],
        autojunk=False,
    )
    copied_indices = {
        block.b + offset
        for block in matcher.get_matching_blocks()
        for offset in range(block.size)
        if not any(spans_overlap(word_spans[block.a + offset], span) for span in requested_spans)
    }
    return " ".join(word for index, word in enumerate(rewrite_words) if index not in copied_indices)


def compute_type_location_f1(
    examples: Sequence[GenerationExample], detections: Sequence[Detection]
) -> float:
    """Return the F1 (percent) of a one-to-one matching of requested and detected changes."""
    match_count = change_count = 0
    for example, detection in zip(examples, detections, strict=True):
        full_text_spans = ((0, len(detection.text1)),), ((0, len(detection.text2)),)
        requested_changes = [
            Change(request.type, (request.span,), ())
            if request.span
            else Change(request.type, *full_text_spans)
            for request in example.requests
        ]
        match_count += len(match_changes(requested_changes, detection.changes))
        change_count += len(requested_changes) + len(detection.changes)
    return 200 * match_count / change_count
