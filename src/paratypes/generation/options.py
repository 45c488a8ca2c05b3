"""The settings that apply to every text of a generation call."""

from dataclasses import dataclass
from typing import TypedDict

from paratypes.core.errors import InputError
from paratypes.core.requests import GOALS, STRENGTHS, Goal, Strength

MAX_CANDIDATES = 10
DEFAULT_MIN_SCORE = 0.4


class OptionArguments(TypedDict, total=False):
    n: int
    seed: int
    strength: Strength | None
    goal: Goal | None
    min_score: float


@dataclass(frozen=True)
class GenerationOptions:
    """The keyword arguments of `Generator.generate`, validated."""

    n: int = 3
    seed: int = 0
    strength: Strength | None = None
    goal: Goal | None = None
    min_score: float = DEFAULT_MIN_SCORE

    def __post_init__(self) -> None:
        if not 1 <= self.n <= MAX_CANDIDATES:
            raise InputError(f"n is {self.n}; it must be from 1 to {MAX_CANDIDATES}")
        if not 0 <= self.min_score <= 1:
            raise InputError(f"min_score is {self.min_score}; it must be from 0 to 1")
        for name, choices in (("strength", STRENGTHS), ("goal", GOALS)):
            if (value := getattr(self, name)) not in (None, *choices):
                raise InputError(f"{name}={value!r} is invalid; choose from {', '.join(choices)}")
