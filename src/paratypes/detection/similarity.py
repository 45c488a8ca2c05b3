"""Lexical similarity between the sentences of two texts, for shortlisting alignments."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sized
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

_STEM_LENGTH = 5


def extract_stems(words: list[str]) -> set[str]:
    """Approximate the stems of a sentence by the first characters of its `words`."""
    return {word.lower()[:_STEM_LENGTH] for word in words if word[0].isalnum()} or {"".join(words)}


class SentenceIndex:
    """An inverted index over the stems of sentences, weighted by inverse document frequency."""

    def __init__(self, stem_sets: list[set[str]]) -> None:
        self.stem_sets = stem_sets
        postings = defaultdict(list)
        for index, stems in enumerate(stem_sets):
            for stem in stems:
                postings[stem].append(index)
        self._postings = {stem: np.array(indices) for stem, indices in postings.items()}
        self._compute_idf = cache(partial(_compute_idf, len(stem_sets), self._postings))
        self._sentence_weights = np.array([self.sum_weights(stems) for stems in stem_sets])

    def sum_weights(self, stems: set[str]) -> float:
        return math.fsum(map(self._compute_idf, stems))

    def compute_overlaps(self, stems: set[str]) -> NDArray[np.float64]:
        """Return the weight of `stems` that each sentence contains."""
        overlaps = np.zeros(len(self.stem_sets))
        for stem in sorted(stems & self._postings.keys()):
            overlaps[self._postings[stem]] += self._compute_idf(stem)
        return overlaps

    def compute_similarities(self, stems: set[str]) -> NDArray[np.float64]:
        """Return the weighted Dice coefficient of `stems` and each sentence."""
        return 2 * self.compute_overlaps(stems) / (self._sentence_weights + self.sum_weights(stems))


def _compute_idf(sentence_count: int, postings: Mapping[str, Sized], stem: str) -> float:
    idf = math.log(1 + sentence_count / max(1, len(postings.get(stem, ()))))
    return idf / 3 if len(stem) <= 3 and stem.isalpha() else idf  # mostly function words
