"""Assemble the rewrites of passages into candidates for the whole text, or explain a failure."""

from collections.abc import Mapping, Sequence

from paratypes.core.requests import TypeRequest
from paratypes.core.spans import Span
from paratypes.generation.hypothesis import Hypothesis, SearchLog
from paratypes.generation.passages import Passage
from paratypes.results import Candidate, Change, Slot

type PassageRewrites = Mapping[Passage, Hypothesis]
"""One hypothesis for each rewritten passage, in text order."""


def combine_by_rank(
    hypotheses_by_passage: Mapping[Passage, list[Hypothesis]],
) -> list[PassageRewrites]:
    """Group the hypotheses of equal rank. A passage with fewer hypotheses repeats them."""
    rank_count = max(map(len, hypotheses_by_passage.values()), default=0)
    return [
        {
            passage: hypotheses[rank % len(hypotheses)]
            for passage, hypotheses in hypotheses_by_passage.items()
            if hypotheses
        }
        for rank in range(rank_count)
    ]


def is_satisfied(request: TypeRequest, rewrites: PassageRewrites) -> bool:
    return any(
        passage.localize_request(request) in hypothesis.satisfied_requests
        for passage, hypothesis in rewrites.items()
    )


def build_candidate(text: str, rewrites: PassageRewrites, slots: Sequence[Slot]) -> Candidate:
    """Substitute the rewritten passages into `text`. The score is their minimum score."""
    output, input_offset = "", 0
    changes: list[Change] = []
    shifts = [0] * len(slots)
    for passage, hypothesis in rewrites.items():
        start, end = passage.span
        output += text[input_offset:start]
        changes += (change.shift_spans(start, len(output)) for change in hypothesis.changes)
        for index, slot in enumerate(slots):
            if slot.span[0] >= start:
                shifts[index] = len(output) - start + _get_shift(slot.span, passage, hypothesis)
        output, input_offset = output + hypothesis.text, end
    score = round(min(hypothesis.score for hypothesis in rewrites.values()), 4)
    new_slots = tuple(
        Slot(slot.name, (slot.span[0] + shift, slot.span[1] + shift))
        for slot, shift in zip(slots, shifts, strict=True)
    )
    return Candidate(output + text[input_offset:], score, tuple(changes), new_slots)


def _get_shift(span: Span, passage: Passage, hypothesis: Hypothesis) -> int:
    """Return how far `hypothesis` moves a span that is frozen in `passage` or that follows it."""
    offset = span[0] - passage.span[0]
    for (start, end), (new_start, _) in zip(
        passage.frozen_spans, hypothesis.frozen_spans, strict=True
    ):
        if start <= offset and span[1] - passage.span[0] <= end:
            return new_start - start
    return len(hypothesis.text) - len(passage.text)


def format_failure_reason(
    text: str, requests: Sequence[TypeRequest], log: SearchLog, min_score: float
) -> str:
    """Distinguish a type that no proposal had from proposals that failed verification."""
    missing_types = log.attempted_types - log.found_types
    if inapplicable := [request for request in requests if request.type in missing_types]:
        reason = (
            f"the type {_describe_requests(text, inapplicable[:1])} does not apply to this text"
        )
        if inapplicable[0].span:
            return f"{reason}; a span must contain all the words that have to change"
        return reason
    description = f" with {_describe_requests(text, requests)}" if requests else ""
    reason = f"no candidate{description} passed the checks for meaning and fluency"
    if best_score := max((score for score in log.scores if score < min_score), default=0):
        return f"{reason}; the best scored {best_score:.2f}, below min_score={min_score}"
    return reason


def _describe_requests(text: str, requests: Sequence[TypeRequest]) -> str:
    return " and ".join(
        f"{request.type} at {text[slice(*request.span)]!r}" if request.span else request.type
        for request in requests
    )
