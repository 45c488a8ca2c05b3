"""`LabelledPair`, the common representation of all corpora."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from operator import itemgetter
from typing import Self

from paratypes.core.errors import InputError
from paratypes.core.spans import Span
from paratypes.results import Change

type WordLabel = tuple[Span, frozenset[str]]
"""A token's span and its possible types: exactly one, unless the label is coarse."""
type TokenRun = tuple[Span, ...]
"""The spans of consecutive tokens with the same label."""


@dataclass(frozen=True)
class LabelRuns:
    """The token runs of one label in both texts. The runs are not aligned across the texts."""

    paraphrase_type: str
    """For a coarse label, `contextual`: its first type alphabetically, and the one ETPC records."""
    is_coarse: bool
    change_count: int
    runs1: tuple[TokenRun, ...]
    runs2: tuple[TokenRun, ...]


@dataclass(frozen=True)
class LabelledPair:
    """Two texts and their gold annotations. A field is `None` if the corpus does not provide it."""

    text1: str
    text2: str
    paraphrase: bool
    changes: tuple[Change, ...] | None = None
    """All changes, with exact spans."""
    types: tuple[frozenset[str], ...] | None = None
    """The possible types of each change, without spans."""
    labels1: tuple[WordLabel, ...] = ()
    labels2: tuple[WordLabel, ...] = ()
    flaws1: tuple[Span, ...] = ()
    flaws2: tuple[Span, ...] = ()
    """Spans of grammar errors. A pair with any is used only to train grammar error detection."""
    implied: int | None = None
    """For an entailment, the entailed text: 1 or 2."""

    def group_label_runs(self) -> Iterator[LabelRuns]:
        """Yield the token runs of each distinct label in `types`."""
        for possible_types, change_count in Counter(self.types or ()).items():
            runs1, runs2 = (
                tuple(
                    tuple(span for span, _ in run)
                    for label, run in groupby(labels, itemgetter(1))
                    if label == possible_types
                )
                for labels in (self.labels1, self.labels2)
            )
            is_coarse = len(possible_types) > 1
            yield LabelRuns(min(possible_types), is_coarse, change_count, runs1, runs2)

    def swap_sides(self) -> Self:
        """Return a copy with the two texts and their annotations exchanged."""
        return replace(
            self,
            text1=self.text2,
            text2=self.text1,
            labels1=self.labels2,
            labels2=self.labels1,
            implied=self.implied and 3 - self.implied,
            flaws1=self.flaws2,
            flaws2=self.flaws1,
            changes=self.changes and tuple(change.swap_sides() for change in self.changes),
        )


def build_exact_pair(
    text1: str, text2: str, paraphrase: bool, changes: tuple[Change, ...]
) -> LabelledPair:
    """Build a pair from its complete list of changes. An entailment means `text1` → `text2`."""
    implied = 2 if any(change.type == "entailment" for change in changes) else None
    return LabelledPair(text1, text2, paraphrase, changes, implied=implied)


def validate_spans(text1: str, text2: str, changes: Iterable[Change]) -> None:
    """Raise `InputError` unless each span of `changes` is an integer range within its text."""
    for change in changes:
        for text, spans in ((text1, change.spans1), (text2, change.spans2)):
            for start, end in spans:
                if not (isinstance(start, int) and isinstance(end, int)):
                    raise InputError(f"the span [{start!r}, {end!r}] is not a pair of integers")
                if not 0 <= start <= end <= len(text):
                    raise InputError(
                        f"the span [{start}, {end}] is outside its text of {len(text)} characters"
                    )


def concatenate_pairs(first: LabelledPair, second: LabelledPair) -> LabelledPair:
    """Join two pairs with exact changes, shifting the spans of `second`."""
    offsets = len(first.text1) + 1, len(first.text2) + 1
    return LabelledPair(
        f"{first.text1} {second.text1}",
        f"{first.text2} {second.text2}",
        first.paraphrase and second.paraphrase,
        (
            *(first.changes or ()),
            *(change.shift_spans(*offsets) for change in second.changes or ()),
        ),
    )
