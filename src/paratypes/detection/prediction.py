"""The detector's decoded output for a text pair or for one aligned segment."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Self

from paratypes.detection.model import MIN_LOGIT
from paratypes.results import Change

POOLED_SEGMENT_COUNT = 8
_MIN_PROBABILITY = 1e-4


@dataclass(frozen=True)
class PairPrediction:
    score: float
    """The probability of a paraphrase."""
    changes: tuple[Change, ...]
    grammar_error_logits: tuple[float, float] = (MIN_LOGIT, MIN_LOGIT)
    """For each text, the logit of a grammar error where it differs from the other."""
    entailment_logits: tuple[float, float] = (MIN_LOGIT, MIN_LOGIT)
    """For each text, the logit that it is the entailed text, if the pair is an entailment."""
    unmatched_logits: tuple[float, float] = (MIN_LOGIT, MIN_LOGIT)
    """For each text, the logit that it has content that the other lacks."""

    @property
    def paraphrase(self) -> bool:
        return self.score >= 0.5

    def map_changes(self, transform: Callable[[Change], Change]) -> Self:
        return replace(self, changes=sort_changes(map(transform, self.changes)))

    def swap_sides(self) -> Self:
        return replace(
            self.map_changes(Change.swap_sides),
            grammar_error_logits=self.grammar_error_logits[::-1],
            entailment_logits=self.entailment_logits[::-1],
            unmatched_logits=self.unmatched_logits[::-1],
        )


def pool_scores(scores: Sequence[float]) -> float:
    """Combine the probabilities that each changed segment preserves the meaning.

    A segment's score assumes even prior odds. If the whole text has those odds instead, for one
    error in an unknown segment, its posterior odds are the mean of the segments' odds. Only the
    highest odds are averaged, so that a clear error still decides a text of any length.
    """
    if not scores:
        return 1.0
    lowest = sorted(scores)[:POOLED_SEGMENT_COUNT]
    error_odds = fmean((1 - score) / max(score, _MIN_PROBABILITY) for score in lowest)
    return round(1 / (1 + error_odds), 4)


def compute_segment_verdicts(scores: Sequence[float], pooled_score: float) -> list[bool]:
    """Return whether each segment preserves the meaning, in agreement with the pooled verdict."""
    if pooled_score >= 0.5:
        return [True] * len(scores)
    min_score, others = min(scores), [1.0] * min(len(scores) - 1, POOLED_SEGMENT_COUNT)
    return [score > min_score and pool_scores([score, *others]) >= 0.5 for score in scores]


def combine_predictions(score: float, segments: Sequence[PairPrediction]) -> PairPrediction:
    """Return a prediction with `score`, all changes of `segments` and their maximum logits."""

    def pool_logits(logits: Iterable[tuple[float, float]]) -> tuple[float, float]:
        first, second = map(max, zip((MIN_LOGIT, MIN_LOGIT), *logits, strict=True))
        return first, second

    return PairPrediction(
        score,
        sort_changes(change for segment in segments for change in segment.changes),
        pool_logits(segment.grammar_error_logits for segment in segments),
        pool_logits(segment.entailment_logits for segment in segments),
        pool_logits(segment.unmatched_logits for segment in segments),
    )


def sort_changes(changes: Iterable[Change]) -> tuple[Change, ...]:
    return tuple(
        sorted(
            changes, key=lambda change: (change.spans1 or change.spans2, change.spans2, change.type)
        )
    )
