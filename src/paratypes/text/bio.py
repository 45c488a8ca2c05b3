"""Convert named spans to tokens with BIO tags."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import pairwise

from paratypes.core.errors import InputError
from paratypes.core.spans import Span
from paratypes.text.tokenization import find_word_spans


def tag_tokens(
    text: str, slots: Iterable[tuple[Span, str]]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the tokens of `text` and their IOB2 tags, for `(span, name)` pairs.

    A word is split at a slot boundary inside it: "8pm" with the slot "8" is two tokens.
    """
    slots = sorted(slots)
    for (span1, name1), (span2, name2) in pairwise(slots):
        if span2[0] < span1[1]:
            raise InputError(f"slots {name1!r} and {name2!r} overlap, which BIO cannot represent")
    boundaries = sorted({offset for span, _ in slots for offset in span})
    token_spans: list[Span] = []
    for start, end in find_word_spans(text):
        inner = boundaries[bisect_right(boundaries, start) : bisect_left(boundaries, end)]
        token_spans += pairwise([start, *inner, end])
    starts, tags = [start for start, _ in token_spans], ["O"] * len(token_spans)
    for (start, end), name in slots:
        first_index = bisect_left(starts, start)
        for index in range(first_index, bisect_left(starts, end)):
            tags[index] = ("B-" if index == first_index else "I-") + "_".join(name.split())
    return tuple(text[start:end] for start, end in token_spans), tuple(tags)
