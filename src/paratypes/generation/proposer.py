"""Propose rewrites of one passage for one request, from rules and an editor model."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Protocol

from paratypes.core.requests import RewriteRequest, TypeRequest
from paratypes.core.spans import Span
from paratypes.core.typology import MEANING_ALTERING_TYPES
from paratypes.generation import rules
from paratypes.generation.edits import Edit, apply_edit
from paratypes.generation.guards import is_well_formed, preserves_content, stays_in_span

MIN_BEAM_COUNT = 4
_MIN_TYPED_LOG_PROBABILITY = -3.5
_OPEN_ENDED_TYPES = ("synonym", "contextual", "semantic", "entailment")
"""Types with many valid rewrites, for which rules and the editor share the first round."""


@dataclass(frozen=True)
class Proposal:
    """A rewritten passage that has not been verified yet."""

    text: str
    log_probability: float = 0.0
    """The editor's log-probability, or 0 for a rule."""
    is_rule_based: bool = False


class Editor(Protocol):
    """A model that proposes edits and rewrites: the trained network or a language model."""

    def propose_edits(
        self, sentence: str, paraphrase_type: str, span: Span | None, beam_count: int
    ) -> list[tuple[Edit, float]]:
        """Return edits with their log-probabilities, the most probable first."""

    def propose_rewrites(
        self, request: RewriteRequest, count: int, seed: int
    ) -> list[tuple[str, float]]:
        """Return whole rewrites with their log-probabilities, the most probable first."""


@dataclass(frozen=True)
class Proposer:
    editor: Editor
    use_rules: bool = True
    decode_deviations: Callable[[RewriteRequest, float], list[tuple[Edit, float]]] | None = None
    """`NetworkEditor.propose_deviations` of the network for whole sentences, if there is one."""

    def create_rounds(
        self, text: str, request: TypeRequest, candidate_count: int, *, use_fallbacks: bool
    ) -> list[Iterator[Proposal]]:
        """Return rounds of proposals that pass the guards, from the cheapest to the fallbacks.

        The rounds are lazy, so the editor runs only when its proposals are consumed.
        """
        beam_count = max(MIN_BEAM_COUNT, candidate_count + 1)
        rule_proposals = self.propose_with_rules(text, request)
        editor_proposals = self.propose_with_editor(text, request, request.span, beam_count)
        # Prompted without the span, the editor often proposes an edit inside it that it missed.
        fallback_proposals = self.propose_with_editor(
            text, request, None, beam_count if request.span else 2 * beam_count
        )
        rounds = [rule_proposals, editor_proposals]
        if request.type in _OPEN_ENDED_TYPES:
            rounds = [chain(*rounds)]
        if use_fallbacks:
            rounds += fallback_proposals, self._propose_typed_deviations(text, request)
        return rounds

    def propose_deviations(
        self, request: RewriteRequest, min_log_probability: float
    ) -> Iterator[Proposal]:
        if self.decode_deviations:
            for edit, log_probability in self.decode_deviations(request, min_log_probability):
                yield Proposal(apply_edit(request.text, edit), log_probability)

    def _propose_typed_deviations(self, text: str, request: TypeRequest) -> Iterator[Proposal]:
        """Skip a request with a span, as almost all deviations lie outside it."""
        if request.span is None and request.type not in MEANING_ALTERING_TYPES:
            prompt = RewriteRequest(text, (request,), "light")
            for proposal in self.propose_deviations(prompt, _MIN_TYPED_LOG_PROBABILITY):
                if passes_guards(text, request, proposal.text):
                    yield proposal

    def propose_with_rules(self, text: str, request: TypeRequest) -> Iterator[Proposal]:
        for edit in rules.propose_edits(text, request.type) if self.use_rules else ():
            # `preserves_content` is skipped, because a rule may convert a quantity to another unit.
            if _passes_form_guards(text, request, rewrite := apply_edit(text, edit)):
                yield Proposal(rewrite, is_rule_based=True)

    def propose_with_editor(
        self,
        text: str,
        request: TypeRequest,
        prompt_span: Span | None,
        beam_count: int,
    ) -> Iterator[Proposal]:
        scored_edits = self.editor.propose_edits(text, request.type, prompt_span, beam_count)
        for edit, log_probability in scored_edits:
            if passes_guards(text, request, rewrite := apply_edit(text, edit)):
                yield Proposal(rewrite, log_probability)


def passes_guards(text: str, request: TypeRequest, rewrite: str) -> bool:
    """Check every guard. Meaning-altering types may change numbers and names."""
    return _passes_form_guards(text, request, rewrite) and (
        request.type in MEANING_ALTERING_TYPES or preserves_content([request.type], text, rewrite)
    )


def _passes_form_guards(text: str, request: TypeRequest, rewrite: str) -> bool:
    return is_well_formed([request.type], text, rewrite) and (
        request.span is None or stays_in_span(request.span, request.type, text, rewrite)
    )
