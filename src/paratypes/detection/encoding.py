"""Encode a text pair as network input: subword tokens and categorical word-diff features."""

import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from paratypes.core.spans import Span, spans_overlap
from paratypes.runtime.padding import pad_arrays
from paratypes.text.tokenization import find_word_spans, split_words

BLOCK_ID_COUNT = 24
HINT_SIZES = {"side": 3, "block": BLOCK_ID_COUNT + 1, "edit": 5, "match": 7, "shape": 5}
"""The cardinality of each feature in `EncodedPair.hints`. Zero denotes a special token."""

_EQUAL, _AFTER_GAP, _REPLACED, _ONE_SIDED = range(1, 5)
_SAME, _OTHER_CASE, _MOVED, _SAME_STEM, _REPEATED, _NEW = range(1, 7)
_PUNCTUATION_SHAPE = 4
# Each curly quote maps to one straight quote, which preserves character offsets.
_QUOTE_TRANSLATION = str.maketrans("‘’“”", "''\"\"")


@dataclass(frozen=True)
class EncodedPair:
    """A tokenized text pair."""

    words: list[Span]
    """The word spans of the first text, followed by those of the second."""
    boundary: int
    """The number of words in the first text."""
    ids: NDArray[np.int64]
    hints: NDArray[np.int64]
    """One row per token and one column per feature of `HINT_SIZES`."""
    word_pieces: NDArray[np.int64]
    """The position of each word's last token, which represents the word."""
    unchanged: NDArray[np.bool_]
    """Per word: the diff aligns it with an identical word of the other text."""
    after_gap: NDArray[np.bool_]
    """Per word: the other text has an insertion directly before it."""

    @property
    def differing(self) -> NDArray[np.bool_]:
        """Per word: true for a non-punctuation word that is neither aligned nor moved."""
        _, _, _, matches, shapes = self.hints[self.word_pieces].T
        return np.asarray((matches >= _SAME_STEM) & (shapes != _PUNCTUATION_SHAPE))

    @property
    def has_moved_word(self) -> bool:
        return bool((self.hints[:, list(HINT_SIZES).index("match")] == _MOVED).any())

    def find_words(self, spans1: Sequence[Span], spans2: Sequence[Span]) -> list[int]:
        """Return the indices of the words that overlap `spans1` or `spans2` in their text."""
        return [
            index
            for index, word in enumerate(self.words)
            if any(
                spans_overlap(word, span) for span in (spans1 if index < self.boundary else spans2)
            )
        ]

    def get_spans(self, word_indices: Sequence[int]) -> tuple[tuple[Span, ...], tuple[Span, ...]]:
        """Return the spans of ascending `word_indices` in each text, merging adjacent words."""
        spans_by_side: tuple[list[Span], list[Span]] = [], []
        for position, index in enumerate(word_indices):
            spans, (start, end) = spans_by_side[index >= self.boundary], self.words[index]
            if spans and word_indices[position - 1] == index - 1:
                start = spans.pop()[0]
            spans.append((start, end))
        return tuple(spans_by_side[0]), tuple(spans_by_side[1])


def normalize_words(text: str) -> list[str]:
    """Split `text` into words, normalizing whitespace, quote style and Unicode composition."""
    normalized = unicodedata.normalize("NFC", text).translate(_QUOTE_TRANSLATION)
    return split_words(normalized)


def encode_pair(tokenizer: Tokenizer, text1: str, text2: str) -> EncodedPair:
    """Tokenize both texts and attach each word's diff features to its tokens."""
    texts = text1.translate(_QUOTE_TRANSLATION), text2.translate(_QUOTE_TRANSLATION)
    spans = [find_word_spans(text) for text in texts]
    words1, words2 = (
        [unicodedata.normalize("NFC", text[start:end]) for start, end in word_spans]
        for text, word_spans in zip(texts, spans, strict=True)
    )
    word_hints = _compute_diff_hints(words1, words2)
    encoding = tokenizer.encode(*texts)
    sides, offsets = encoding.sequence_ids, encoding.offsets
    hints = np.zeros((len(sides), len(HINT_SIZES)), np.int64)
    last_tokens = []
    for side in (0, 1):
        positions = [position for position, token_side in enumerate(sides) if token_side == side]
        token_ends = [offsets[position][1] for position in positions]
        word_ends = [end for _, end in spans[side]]
        if positions and word_ends:
            hints[positions] = [
                word_hints[side][_find_end_index(word_ends, end)] for end in token_ends
            ]
        base_ends = (_find_base_end(texts[side], *word) for word in spans[side])
        last_tokens += [
            positions[_find_end_index(token_ends, end)] if positions else 0 for end in base_ends
        ]
    return EncodedPair(
        words=spans[0] + spans[1],
        boundary=len(spans[0]),
        ids=np.array(encoding.ids, np.int64),
        hints=hints,
        word_pieces=np.array(last_tokens, np.int64),
        unchanged=np.array([hint[3] == _SAME for side in word_hints for hint in side]),
        after_gap=np.array([hint[2] == _AFTER_GAP for side in word_hints for hint in side]),
    )


def create_batch(pairs: Sequence[EncodedPair]) -> dict[str, NDArray[np.int64]]:
    """Return the network's padded inputs, by ONNX input name."""
    return {
        "ids": pad_arrays([pair.ids for pair in pairs], 0),
        "hints": pad_arrays([pair.hints for pair in pairs], 0),
        "word_pieces": pad_arrays([pair.word_pieces for pair in pairs], -1),
        "token_mask": pad_arrays([np.ones_like(pair.ids) for pair in pairs], 0),
    }


def _find_base_end(text: str, start: int, end: int) -> int:
    """Return a word's end offset without trailing combining characters, as token offsets do."""
    while end > start + 1 and unicodedata.combining(text[end - 1]):
        end -= 1
    return end


def _find_end_index(ends: list[int], end: int) -> int:
    """Return the index of the first offset in `ends` that is at least `end`, or the last index."""
    return min(bisect_left(ends, end), len(ends) - 1)


def _compute_diff_hints(words1: list[str], words2: list[str]) -> list[list[tuple[int, ...]]]:
    """Return the features of `HINT_SIZES` for every word of each text."""
    words = words1, words2
    lowercase = [word.lower() for word in words1], [word.lower() for word in words2]
    matcher = SequenceMatcher(None, *lowercase, autojunk=False)
    blocks = [
        (tag, (range(start1, end1), range(start2, end2)))
        for tag, start1, end1, start2, end2 in matcher.get_opcodes()
    ]
    hints: list[list[tuple[int, ...]]] = [[], []]
    for side, other in ((0, 1), (1, 0)):
        unaligned = {
            lowercase[other][i] for tag, ranges in blocks if tag != "equal" for i in ranges[other]
        }
        stems, vocabulary = {word[:4] for word in unaligned}, set(lowercase[other])
        after_gap = False
        for block_index, (tag, ranges) in enumerate(blocks):
            for offset, index in enumerate(ranges[side]):
                word = lowercase[side][index]
                if tag == "equal":
                    edit = _AFTER_GAP if after_gap and offset == 0 else _EQUAL
                    is_same = words[side][index] == words[other][ranges[other][offset]]
                    match = _SAME if is_same else _OTHER_CASE
                else:
                    edit = _REPLACED if tag == "replace" else _ONE_SIDED
                    conditions = {
                        _MOVED: word in unaligned,
                        _SAME_STEM: word[:4] in stems,
                        _REPEATED: word in vocabulary,
                    }
                    match = next((code for code, applies in conditions.items() if applies), _NEW)
                block = 1 + block_index % BLOCK_ID_COUNT
                hints[side].append(
                    (1 + side, block, edit, match, _classify_shape(words[side][index]))
                )
            after_gap = not ranges[side]
    return hints


def _classify_shape(word: str) -> int:
    """Classify the first character: 1 lower case, 2 other letter, 3 digit, 4 anything else."""
    if word[0].isalpha():
        return 1 if word[0].islower() else 2
    return 3 if word[0].isdigit() else _PUNCTUATION_SHAPE
