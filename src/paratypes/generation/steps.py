"""Propose and verify steps: single changes towards a strength or a goal."""

import math
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

from paratypes.core.requests import RewriteRequest, TypeRequest
from paratypes.generation.composition import MergeableEdit
from paratypes.generation.frozen import map_frozen_spans
from paratypes.generation.goals import OMITTING_GOALS, count_contractions, meets_goal
from paratypes.generation.guards import get_normalized_words
from paratypes.generation.hypothesis import Hypothesis, SearchLog
from paratypes.generation.options import GenerationOptions
from paratypes.generation.proposer import Proposal, Proposer
from paratypes.generation.rewrite_verifier import RewriteVerifier
from paratypes.generation.rewriting import passes_rewrite_guards
from paratypes.generation.rules.request_frames import propose_request_frames
from paratypes.text.distance import compute_word_distance

_NARROW_SEARCH, _WIDE_SEARCH = (3, -3.0), (6, -4.5)
"""The number of steps to verify beyond `n`, and the lowest log-probability of a network's step."""
_RULE_TYPES = {
    None: ("synonym",),
    "formal": ("spelling",),
    "simpler": ("synonym", "contextual", "derivation"),
    "shorter": ("addition-deletion", "contextual", "derivation", "synonym", "semantic"),
}
"""The types whose rules propose steps for each goal."""
_MOVE_BEAM_COUNT = 3
_MAX_FRAME_STEPS = 3
_MAX_RULE_STEPS = {None: 2, "formal": None, "simpler": 3, "shorter": 4}


@dataclass(frozen=True)
class Step:
    hypothesis: Hypothesis
    """The passage with only this step."""
    edit: MergeableEdit
    risk: float
    """The negative logarithm of the score, per unit of progress."""


@dataclass(frozen=True)
class StepSearch:
    proposer: Proposer
    verifier: RewriteVerifier

    def find_steps(
        self, request: RewriteRequest, options: GenerationOptions, log: SearchLog
    ) -> Iterator[Step]:
        needs_many = request.strength == "heavy" or request.goal or request.is_utterance
        extra_count, min_log_probability = _WIDE_SEARCH if needs_many else _NARROW_SEARCH
        if request.goal == "formal":
            extra_count += count_contractions(request.text)
        proposals = chain(
            _propose_frames(request, options.seed),
            islice(self._propose_steps(request, min_log_probability), options.n + extra_count),
        )
        for proposal in proposals:
            frozen_spans = map_frozen_spans(request.frozen_spans, request.text, proposal.text)
            score, changes = self.verifier.verify_rewrite(request, proposal)
            log.record_proposal(score, changes)
            if score and score >= options.min_score:
                yield Step(
                    Hypothesis(proposal.text, frozen_spans or (), (), score, changes),
                    MergeableEdit.from_rewrite(request.text, proposal.text),
                    -math.log(score) / _measure_progress(request, proposal.text),
                )

    def _propose_steps(
        self, request: RewriteRequest, min_log_probability: float
    ) -> Iterator[Proposal]:
        """Yield a move, a few steps by rules, and the network's steps by descending probability."""
        seen_texts = {request.text}

        def is_usable(proposal: Proposal) -> bool:
            is_new = proposal.text not in seen_texts
            seen_texts.add(proposal.text)
            return is_new and _passes_step_guards(request, proposal.text)

        if not request.goal and request.strength != "light":
            order = TypeRequest("order")
            moves = self.proposer.propose_with_editor(request.text, order, None, _MOVE_BEAM_COUNT)
            yield from islice(filter(is_usable, moves), 1)
        rule_proposals = filter(is_usable, self._propose_with_rules(request))
        yield from islice(rule_proposals, _MAX_RULE_STEPS.get(request.goal))
        # The verifier is fitted to the log-probabilities of this strength.
        prompt = replace(request, strength=None if request.goal else "medium")
        yield from filter(is_usable, self.proposer.propose_deviations(prompt, min_log_probability))

    def _propose_with_rules(self, request: RewriteRequest) -> Iterator[Proposal]:
        contraction_count = count_contractions(request.text)
        for slug in _RULE_TYPES.get(request.goal, ()):
            for proposal in self.proposer.propose_with_rules(request.text, TypeRequest(slug)):
                is_expansion = count_contractions(proposal.text) < contraction_count
                if is_expansion or request.goal != "formal":
                    yield proposal


def _propose_frames(request: RewriteRequest, seed: int) -> list[Proposal]:
    """Sample the frames, so that the utterances of a data set do not all get the same."""
    texts = (
        propose_request_frames(request.text) if request.is_utterance and not request.goal else []
    )
    random.Random(f"{seed} {request.text}").shuffle(texts)
    texts = [text for text in texts if _passes_common_guards(request, text)]
    return [Proposal(text, is_rule_based=True) for text in texts[:_MAX_FRAME_STEPS]]


def _passes_step_guards(request: RewriteRequest, rewrite: str) -> bool:
    """A step must replace or move words, unless the goal may omit. `simpler` applies to each."""
    old_words, new_words = get_normalized_words(request.text), get_normalized_words(rewrite)
    old, new = Counter(old_words), Counter(new_words)
    has_allowed_form = (
        request.goal in OMITTING_GOALS
        or (old == new and old_words != new_words)
        or bool(old - new and new - old)
    )
    is_off_goal = request.goal == "simpler" and not meets_goal(request, rewrite)
    return has_allowed_form and not is_off_goal and _passes_common_guards(request, rewrite)


def _passes_common_guards(request: RewriteRequest, rewrite: str) -> bool:
    return (
        _measure_progress(request, rewrite) > 0
        and map_frozen_spans(request.frozen_spans, request.text, rewrite) is not None
        and passes_rewrite_guards(request, rewrite)
    )


def _measure_progress(request: RewriteRequest, rewrite: str) -> float:
    if request.goal == "shorter":
        return 1 - len(rewrite.split()) / len(request.text.split())
    return compute_word_distance(request.text, rewrite)
