"""Derive rewrites with two or more known changes from pairs with exact changes."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations

from paratypes.core.requests import TypeRequest
from paratypes.core.spans import Span, spans_overlap
from paratypes.corpora.pairs import LabelledPair
from paratypes.generation.edits import Edit, apply_edit, compute_edit
from paratypes.results import Change

type TypedRewrite = tuple[str, tuple[TypeRequest, ...], str]
"""A text, all of its changes, and the rewritten text."""

_REVERTIBLE_TYPES = {"synonym", "contextual", "spelling", "format", "entity", "modal"}
_SAMPLES_PER_PAIR = 3
_MIN_EDIT_GAP = 4
"""Edits that are fewer characters apart may depend on each other."""


def combine_changes(pairs: Iterable[LabelledPair], rng: random.Random) -> Iterator[TypedRewrite]:
    """Join the single edits of each text, and revert some substitutions of the other pairs."""
    single_edits: dict[str, list[tuple[TypeRequest, Edit]]] = defaultdict(list)
    for pair in pairs:
        changes = pair.changes or ()
        if len(changes) == 1:
            edit = compute_edit(pair.text1, pair.text2)
            single_edits[pair.text1].append((_create_request(changes[0]), edit))
            continue
        for directed_pair in (pair, pair.swap_sides()):
            samples = (_revert_changes(directed_pair, rng) for _ in range(_SAMPLES_PER_PAIR))
            yield from dict.fromkeys(samples)
    for text, edits in single_edits.items():
        yield from _join_edits(text, sorted(edits, key=lambda item: -item[1].start))


def _create_request(change: Change) -> TypeRequest:
    span = (change.spans1[0][0], change.spans1[-1][1]) if change.spans1 else None
    return TypeRequest(change.type, span)


def _join_edits(text: str, edits: list[tuple[TypeRequest, Edit]]) -> Iterator[TypedRewrite]:
    """Apply each independent set of two to four `edits`, which are in reverse text order."""
    for size in (2, 3, 4):
        for subset in combinations(edits, size):
            requests, subset_edits = zip(*subset, strict=True)
            pairs = combinations(subset_edits, 2)
            if all(earlier.end + _MIN_EDIT_GAP <= later.start for later, earlier in pairs):
                rewrite = text
                for edit in subset_edits:
                    rewrite = edit.apply(rewrite)
                yield text, requests, rewrite


def _revert_changes(pair: LabelledPair, rng: random.Random) -> TypedRewrite:
    """Undo random substitutions in the second text, until as few as two changes remain."""
    changes = list(pair.changes or ())
    revertible = [change for change in changes if _is_revertible(change, changes)]
    count = min(len(revertible), max(0, len(changes) - rng.choice((2, 3, 3, 4))))
    rewrite = pair.text2
    for change in sorted(rng.sample(revertible, count), key=lambda item: item.spans2, reverse=True):
        (start1, end1), (start2, end2) = change.spans1[0], change.spans2[0]
        phrase = pair.text1[start1:end1]
        if start1 == 0 and pair.text2[start2].islower():
            continue  # the phrase may be capitalized only because it starts the sentence
        rewrite = apply_edit(rewrite, Edit(start2, end2, phrase))
        changes.remove(change)
    return pair.text1, tuple(map(_create_request, changes)), rewrite


def _is_revertible(change: Change, changes: list[Change]) -> bool:
    """A substitution may change its form inside another change, unless that only moves it."""
    if change.type not in _REVERTIBLE_TYPES or not len(change.spans1) == len(change.spans2) == 1:
        return False
    others = [other for other in changes if other is not change and other.type != "order"]
    return not any(
        _touches_any(change.spans1[0], other.spans1) or _touches_any(change.spans2[0], other.spans2)
        for other in others
    )


def _touches_any(span: Span, spans: Iterable[Span]) -> bool:
    return any(spans_overlap((span[0] - 2, span[1] + 2), other) for other in spans)
