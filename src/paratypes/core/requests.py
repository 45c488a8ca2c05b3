"""The request types shared by generators and corpora."""

from dataclasses import dataclass
from typing import Literal, get_args

from paratypes.core.spans import Span

Strength = Literal["light", "medium", "heavy"]
Goal = Literal["simpler", "formal", "shorter"]
STRENGTHS: tuple[Strength, ...] = get_args(Strength)
GOALS: tuple[Goal, ...] = get_args(Goal)


@dataclass(frozen=True)
class TypeRequest:
    """A request for a change of `type` at `span`, or anywhere if `span` is `None`."""

    type: str
    span: Span | None = None


@dataclass(frozen=True)
class RewriteRequest:
    """A request to rewrite one passage as a whole. Spans are offsets into `text`."""

    text: str
    types: tuple[TypeRequest, ...] = ()
    strength: Strength | None = None
    goal: Goal | None = None
    frozen_spans: tuple[Span, ...] = ()
    is_utterance: bool = False
    """Whether the text has slots. Only its intent matters: a command may become a question."""

    @property
    def is_free(self) -> bool:
        """Whether the rewrite may have changes other than `types`."""
        return bool(self.strength or self.goal)
