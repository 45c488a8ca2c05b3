"""Verified rewrites of a passage, and a record of the rejected ones."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from paratypes.core.requests import TypeRequest
from paratypes.core.spans import Span
from paratypes.generation.guards import get_normalized_words
from paratypes.results import Change
from paratypes.text.distance import compute_word_distance

MIN_RELIABLE_SCORE = 0.6
"""A search looks further if its best rewrite has a lower score."""
MIN_MUTUAL_DISTANCE = 0.08
"""The word distance that two free rewrites of one passage must have from each other."""


@dataclass(frozen=True)
class Hypothesis:
    """A partly or fully rewritten passage. Frozen and pending spans are offsets into `text`."""

    text: str
    frozen_spans: tuple[Span, ...]
    pending_requests: tuple[TypeRequest, ...] = ()
    score: float = 1.0
    changes: tuple[Change, ...] = ()
    satisfied_requests: frozenset[TypeRequest] = frozenset()
    """Their spans are offsets into the original passage."""


@dataclass
class SearchLog:
    """What the verifier observed during one call, from which a failure's reason is derived."""

    attempted_types: set[str] = field(default_factory=set)
    found_types: set[str] = field(default_factory=set)
    scores: list[float] = field(default_factory=list)

    def record_proposal(self, score: float, changes: Iterable[Change]) -> None:
        self.scores.append(score)
        self.found_types.update(change.type for change in changes)


def is_similar(text1: str, text2: str) -> bool:
    words1, words2 = (" ".join(get_normalized_words(text)) for text in (text1, text2))
    return compute_word_distance(words1, words2) < MIN_MUTUAL_DISTANCE


def select_distinct(hypotheses: Iterable[Hypothesis], count: int) -> list[Hypothesis]:
    """Like `select_best`, without a hypothesis that is similar to a better one."""
    selected: list[Hypothesis] = []
    for hypothesis in sorted(hypotheses, key=lambda hypothesis: -hypothesis.score):
        if not any(is_similar(hypothesis.text, other.text) for other in selected):
            selected.append(hypothesis)
    return selected[:count]


def select_best(hypotheses: Iterable[Hypothesis], count: int) -> list[Hypothesis]:
    """Return up to `count` hypotheses with distinct texts, by descending score."""
    best_by_text: dict[str, Hypothesis] = {}
    for hypothesis in sorted(hypotheses, key=lambda hypothesis: -hypothesis.score):
        best_by_text.setdefault(hypothesis.text, hypothesis)
    return list(best_by_text.values())[:count]
