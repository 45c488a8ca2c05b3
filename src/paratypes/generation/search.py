"""Search for rewrites of one passage, applying one verified edit per request."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from paratypes.core.requests import TypeRequest
from paratypes.core.spans import Span
from paratypes.core.typology import MEANING_ALTERING_TYPES, TYPE_INDEX
from paratypes.generation.composition import compose_changes, keeps_earlier_edits, map_span
from paratypes.generation.frozen import map_frozen_spans
from paratypes.generation.hypothesis import Hypothesis, SearchLog, select_best
from paratypes.generation.proposer import Proposer
from paratypes.generation.verifier import Verifier

MAX_EXTRA_PROPOSALS = 8
"""The number of proposals that one round may verify in addition to `candidate_count`."""
_DEFAULT_TYPES = ("synonym", "order", "diathesis", "subordination", "spelling")
_REDETECTED_TYPES = ("order", "punctuation", *MEANING_ALTERING_TYPES)
"""A later edit may undo these without a change of words, so the final text must show them."""


@dataclass(frozen=True)
class EditSearch:
    """The search of one call."""

    proposer: Proposer
    verifier: Verifier
    min_score: float
    log: SearchLog

    def find_requested_rewrites(
        self,
        text: str,
        requests: list[TypeRequest],
        frozen_spans: tuple[Span, ...],
        candidate_count: int,
        *,
        require_all: bool,
    ) -> list[Hypothesis]:
        """Apply `requests` in order of span length, shortest first.

        Unless `require_all` is set, a request without a span is skipped if no edit satisfies it.
        """
        ordered_requests = sorted(
            requests,
            key=lambda request: (_get_span_length(request, text), TYPE_INDEX[request.type]),
        )
        hypotheses = [Hypothesis(text, frozen_spans, tuple(ordered_requests))]
        for request in ordered_requests:
            # Lazy: a lower-ranked hypothesis is expanded only if the best has too few successors.
            all_successors = (
                replace(successor, satisfied_requests=parent.satisfied_requests | {request})
                for rank, parent in enumerate(hypotheses)
                for successor in self._expand_hypothesis(
                    text, parent, candidate_count, use_fallbacks=rank == 0
                )
            )
            successors = list(islice(all_successors, candidate_count))
            if successors or request.span or require_all:
                hypotheses = select_best(successors, candidate_count)
            else:
                hypotheses = [
                    replace(hypothesis, pending_requests=hypothesis.pending_requests[1:])
                    for hypothesis in hypotheses
                ]
        hypotheses = [hypothesis for hypothesis in hypotheses if hypothesis.satisfied_requests]
        if len(requests) == 1:
            return hypotheses
        return [
            verified
            for hypothesis in hypotheses
            if (verified := self._verify_against_original(text, hypothesis))
        ]

    def find_diverse_rewrites(
        self, text: str, frozen_spans: tuple[Span, ...], candidate_count: int, seed: int
    ) -> list[Hypothesis]:
        """Return one edit per applicable type, then second choices, up to `candidate_count`."""
        shuffled_types = random.Random(seed).sample(_DEFAULT_TYPES, len(_DEFAULT_TYPES))
        first_choices: list[Hypothesis] = []
        second_choices: list[Hypothesis] = []
        for paraphrase_type in shuffled_types:
            if len(first_choices) == candidate_count:
                break
            root = Hypothesis(text, frozen_spans, (TypeRequest(paraphrase_type),))
            expansion = self._expand_hypothesis(text, root, 2, use_fallbacks=False)
            successors = select_best(expansion, 2)
            first_choices += successors[:1]
            second_choices += successors[1:]
        selected = select_best(first_choices, candidate_count)
        selected += select_best(second_choices, candidate_count - len(selected))
        return select_best(selected, candidate_count)

    def _expand_hypothesis(
        self, original: str, parent: Hypothesis, candidate_count: int, *, use_fallbacks: bool
    ) -> Iterator[Hypothesis]:
        """Yield successors that satisfy the next pending request, from the first round with any."""
        request, *remaining_requests = parent.pending_requests
        self.log.attempted_types.add(request.type)
        successor_count = 0
        seen_texts: set[str] = set()
        rounds = self.proposer.create_rounds(
            parent.text, request, candidate_count, use_fallbacks=use_fallbacks
        )
        for proposals in rounds:
            new_proposals = (proposal for proposal in proposals if proposal.text not in seen_texts)
            for proposal in islice(new_proposals, candidate_count + MAX_EXTRA_PROPOSALS):
                seen_texts.add(proposal.text)
                frozen_spans = map_frozen_spans(parent.frozen_spans, parent.text, proposal.text)
                if frozen_spans is None or not keeps_earlier_edits(
                    original, parent.text, proposal.text
                ):
                    continue
                score, changes = self.verifier.verify_proposal(parent.text, request, proposal)
                self.log.record_proposal(score, changes)
                if score and score >= self.min_score:
                    pending_requests = tuple(
                        _map_request(remaining, parent.text, proposal.text)
                        for remaining in remaining_requests
                    )
                    yield Hypothesis(
                        proposal.text,
                        frozen_spans,
                        pending_requests,
                        parent.score * score,
                        compose_changes(original, parent, proposal.text, changes),
                    )
                    successor_count += 1
                    if successor_count == candidate_count:
                        return
            if successor_count:
                return

    def _verify_against_original(self, original: str, hypothesis: Hypothesis) -> Hypothesis | None:
        """Verify the meaning of all edits together.

        Among several edits the detector may type one differently than alone. The hypothesis then
        keeps the changes of its steps.
        """
        prediction = self.verifier.detector.predict(original, hypothesis.text)
        requests = hypothesis.satisfied_requests
        if (changes := self.verifier.match_changes(prediction, requests)) is not None:
            return replace(hypothesis, changes=changes)
        essential = [request for request in requests if request.type in _REDETECTED_TYPES]
        return None if self.verifier.match_changes(prediction, essential) is None else hypothesis


def _map_request(request: TypeRequest, original: str, rewrite: str) -> TypeRequest:
    return TypeRequest(request.type, request.span and map_span(request.span, original, rewrite))


def _get_span_length(request: TypeRequest, text: str) -> int:
    """A request without a span counts as longer than any span."""
    return request.span[1] - request.span[0] if request.span else len(text) + 1
