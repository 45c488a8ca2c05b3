"""Pairs with partial labels, which come from an NLI model or a synthetic edit."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from paratypes.corpora.pairs import LabelledPair
from paratypes.results import Change


class Mismatch(NamedTuple):
    """Target probabilities for `DetectorLogits.mismatch`. `None` is unknown."""

    omits: float | None = None
    adds: float | None = None
    alters: float | None = None
    unrelated: float | None = None


EQUIVALENT = Mismatch(0, 0, 0, 0)
_UNKNOWN_MISMATCH = Mismatch()


@dataclass(frozen=True)
class WeakPair(LabelledPair):
    """With the defaults, nothing is known, and only a teacher can label the pair."""

    paraphrase: bool = False
    has_verdict: bool = False
    """Whether `paraphrase` is a label."""
    mismatch: Mismatch = _UNKNOWN_MISMATCH
    planted: Change | None = None
    """The only change with an effect. A side without spans has an unknown location."""

    def swap_sides(self) -> Self:
        omits, adds, alters, unrelated = self.mismatch
        return replace(
            super().swap_sides(),
            mismatch=Mismatch(adds, omits, alters, unrelated),
            planted=self.planted and self.planted.swap_sides(),
        )


def is_equivalent(pair: LabelledPair) -> bool:
    """Return whether the labels specify that no change of `pair` has an effect."""
    if isinstance(pair, WeakPair):
        return pair.mismatch == EQUIVALENT
    return pair.changes is not None and all(change.effect == "none" for change in pair.changes)
