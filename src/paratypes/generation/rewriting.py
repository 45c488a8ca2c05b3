"""Search for rewrites of one passage as a whole: by strength, by goal, or with several types."""

from collections.abc import Iterator
from dataclasses import dataclass

from paratypes.core.requests import RewriteRequest
from paratypes.generation.edits import Edit, apply_edit
from paratypes.generation.frozen import map_frozen_spans
from paratypes.generation.goals import meets_goal
from paratypes.generation.guards import (
    get_normalized_words,
    is_well_formed,
    preserves_content,
    stays_in_spans,
)
from paratypes.generation.hypothesis import Hypothesis, SearchLog, is_similar
from paratypes.generation.options import GenerationOptions
from paratypes.generation.proposer import Editor, Proposal
from paratypes.generation.rewrite_verifier import RewriteVerifier
from paratypes.generation.strength import matches_strength
from paratypes.text.distance import compute_word_distance

MAX_ROUNDS = 2
EXTRA_PROPOSALS = 3
"""The number of proposals per round in addition to the requested number of rewrites."""


@dataclass(frozen=True)
class RewriteSearch:
    editor: Editor
    verifier: RewriteVerifier

    def find_rewrites(
        self, request: RewriteRequest, options: GenerationOptions, log: SearchLog
    ) -> list[Hypothesis]:
        """Return up to `options.n` distinct rewrites, by descending score.

        Rewrites that miss the requested strength are returned only if there is no other.
        """
        accepted: list[Hypothesis] = []
        has_matching_strength = False
        if request.is_free:
            log.attempted_types.update(item.type for item in request.types)
        for proposal, is_last_resort in self._iterate_proposals(request, options):
            if is_last_resort and has_matching_strength and not request.is_utterance:
                break
            frozen_spans = map_frozen_spans(request.frozen_spans, request.text, proposal.text)
            if frozen_spans is None or any(is_similar(proposal.text, h.text) for h in accepted):
                continue
            score, changes = self.verifier.verify_rewrite(request, proposal)
            log.record_proposal(score, changes)
            if score and score >= options.min_score:
                types = frozenset(request.types)
                has_matching_strength |= not is_last_resort
                accepted.append(Hypothesis(proposal.text, frozen_spans, (), score, changes, types))
                if len(accepted) == options.n:
                    break
        return sorted(accepted, key=lambda hypothesis: -hypothesis.score)

    def _iterate_proposals(
        self, request: RewriteRequest, options: GenerationOptions
    ) -> Iterator[tuple[Proposal, bool]]:
        """Decode lazily, round by round. The proposals that miss the strength come last."""
        seen_texts, postponed = {request.text}, []
        for round_index in range(MAX_ROUNDS):
            seed = (options.seed * MAX_ROUNDS + round_index) % 2**32
            count = options.n + EXTRA_PROPOSALS
            for output, log_probability in self.editor.propose_rewrites(request, count, seed):
                rewrite = apply_edit(request.text, Edit(0, len(request.text), output))
                is_new = rewrite not in seen_texts
                seen_texts.add(rewrite)
                if not (
                    is_new
                    and meets_goal(request, rewrite)
                    and passes_rewrite_guards(request, rewrite)
                ):
                    continue
                if matches_strength(request.strength, compute_word_distance(request.text, rewrite)):
                    yield Proposal(rewrite, log_probability), False
                else:
                    postponed.append(Proposal(rewrite, log_probability))
        yield from ((proposal, True) for proposal in postponed)


def passes_rewrite_guards(request: RewriteRequest, rewrite: str) -> bool:
    """Check the constraints that need no model, and that a single step must meet too."""
    text, types = request.text, {item.type for item in request.types}
    exact_types = () if request.is_free else [item.type for item in request.types]
    spans = [item.span for item in request.types if item.span]
    is_confined = not request.is_free and len(spans) == len(request.types)
    return (
        bool(get_normalized_words(rewrite))
        and is_well_formed(exact_types, text, rewrite)
        and preserves_content(types, text, rewrite)
        and (
            request.is_utterance or "direct-indirect" in types or ("?" in text) == ("?" in rewrite)
        )
        and (not is_confined or stays_in_spans(spans, text, rewrite))
    )
