"""Check each sentence of a summary against the source sentences that may support it."""

from dataclasses import replace
from functools import partial

import numpy as np

from paratypes.core.logits import sigmoid
from paratypes.core.spans import Span, spans_overlap
from paratypes.detection.alignment import SHORTLIST_SIZE
from paratypes.detection.effects import predict_effects
from paratypes.detection.model import ADDS, ALTERS, UNRELATED
from paratypes.detection.prediction import (
    PairPrediction,
    combine_predictions,
    compute_segment_verdicts,
    pool_scores,
)
from paratypes.detection.scoring import SegmentScorer
from paratypes.detection.segments import Segment, TextPair, split_to_fit
from paratypes.detection.similarity import SentenceIndex, extract_stems

MAX_EVIDENCE_SENTENCES = 3
MIN_EVIDENCE_GAIN = 0.08
"""A further source sentence must contain this fraction of the summary sentence's words."""
SUPPORT_BIAS = 0.85
"""Subtracted from the support logit: beside large omissions, the network underrates errors."""


def predict_summary(scorer: SegmentScorer, text1: str, text2: str) -> tuple[PairPrediction, float]:
    """Read `text2` as a summary of `text1`. Also return the probability that it is supported."""
    pair = TextPair(text1, text2)
    max_sentence_count = MAX_EVIDENCE_SENTENCES if len(pair.sentences[1]) == 1 else 1
    whole = pair.get_whole_segment(max_sentence_count, scorer.fits_window)
    aligned = [whole] if whole else _align_summary(scorer, pair)
    parts = [part for segment in aligned for part in split_to_fit(segment, scorer.fits_window)]
    segments = [part for part in parts if not part.is_verbatim]
    support_scores = [_score_support(scorer, segment) for segment in segments]
    support_score = pool_scores([score for score in support_scores if score < 1])
    verdicts = compute_segment_verdicts(support_scores, support_score)
    predictions = _remove_false_omissions(
        segments,
        list(map(partial(_decode_segment, scorer), segments, verdicts, strict=True)),
        copied_spans=[span for part in parts if part.is_verbatim for span in part.first.spans],
    )
    scores = [
        # Omissions that were removed do not count against a segment.
        min(prediction.score, 0.4999)
        if not all(change.preserves_meaning for change in prediction.changes)
        else max(prediction.score, support, 0.5)
        for prediction, support in zip(predictions, support_scores, strict=True)
    ]
    return combine_predictions(min(scores, default=1.0), predictions), support_score


def _score_support(scorer: SegmentScorer, segment: Segment) -> float:
    if not all(segment.texts):
        return float(not segment.second.text)
    mismatch = scorer.infer(*segment.texts)[1].mismatch
    return round(float(sigmoid(-mismatch[[ADDS, ALTERS, UNRELATED]].max() - SUPPORT_BIAS)), 4)


def _decode_segment(scorer: SegmentScorer, segment: Segment, is_supported: bool) -> PairPrediction:
    if not all(segment.texts):
        return scorer.decode_segment(segment)
    logits = scorer.infer(*segment.texts)[1]
    paraphrase = scorer.score_paraphrase(segment) >= 0.5
    effects = predict_effects(logits, paraphrase=True) - {"adds"}
    if not is_supported:
        is_altered = logits.mismatch[ALTERS] > logits.mismatch[[ADDS, UNRELATED]].max()
        effects.add("alters" if is_altered else "adds")
    paraphrase = (paraphrase or not effects) and "alters" not in effects
    return scorer.decode_segment(segment, paraphrase, effects)


def _align_summary(scorer: SegmentScorer, pair: TextPair) -> list[Segment]:
    """Return a segment for each summary sentence, and one for the unused source sentences."""
    index = SentenceIndex(list(map(extract_stems, pair.words[0])))
    segments, unused = [], set(range(len(pair.sentences[0])))
    for summary_index, stems in enumerate(map(extract_stems, pair.words[1])):
        overlaps = index.compute_overlaps(stems)
        shortlist = np.argsort(-overlaps, kind="stable")[:SHORTLIST_SIZE].tolist()
        if (
            overlaps.max() < index.sum_weights(stems) / 2
        ):  # low lexical overlap: rank with the model
            scores = {
                candidate: scorer.score_relatedness(
                    *pair.create_segment([candidate], [summary_index]).texts
                )
                for candidate in shortlist
            }
            shortlist.sort(key=lambda candidate: scores[candidate] < 0.5)
            related = [candidate for candidate in shortlist if scores[candidate] >= 0.5]
        else:
            related = []
        evidence = shortlist[:1]
        for candidate in [*_select_covering_sentences(index, stems, shortlist[0]), *related]:
            segment = pair.create_segment([*evidence, candidate], [summary_index])
            is_below_limit = len(evidence) < MAX_EVIDENCE_SENTENCES
            if is_below_limit and candidate not in evidence and scorer.fits_window(*segment.texts):
                evidence.append(candidate)
        segments.append(pair.create_segment(evidence, [summary_index]))
        unused -= set(evidence)
    return [*segments, pair.create_segment(sorted(unused), [])] if unused else segments


def _select_covering_sentences(index: SentenceIndex, stems: set[str], first: int) -> list[int]:
    """Greedily choose further sentences that contain the stems that sentence `first` lacks."""
    selected_indices, remaining = [], stems - index.stem_sets[first]
    for _ in range(MAX_EVIDENCE_SENTENCES - 1):
        gains = index.compute_overlaps(remaining)
        if gains.max() < MIN_EVIDENCE_GAIN * index.sum_weights(stems):
            break
        selected_indices.append(int((gains - 1e-6 * abs(np.arange(len(gains)) - first)).argmax()))
        remaining -= index.stem_sets[selected_indices[-1]]
    return selected_indices


def _remove_false_omissions(
    segments: list[Segment], predictions: list[PairPrediction], copied_spans: list[Span]
) -> list[PairPrediction]:
    """Drop an omission that another summary sentence covers, or that is already reported."""
    omitted_spans = [
        [span for c in prediction.changes if c.effect == "omits" for span in c.spans1]
        for prediction in predictions
    ]

    def is_reported_here(segment_index: int, span: Span) -> bool:
        if any(start <= span[0] and span[1] <= end for start, end in copied_spans):
            return False
        segment_indices = [
            index
            for index, segment in enumerate(segments)
            if any(spans_overlap(span, other) for other in segment.first.spans)
        ]
        return segment_indices[0] == segment_index and all(
            any(spans_overlap(span, other) for other in omitted_spans[index])
            for index in segment_indices
        )

    return [
        replace(
            prediction,
            changes=tuple(
                change
                for change in prediction.changes
                if change.effect != "omits"
                or any(is_reported_here(index, span) for span in change.spans1)
            ),
        )
        for index, prediction in enumerate(predictions)
    ]
