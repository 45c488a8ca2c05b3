"""An inverted index that retrieves and scores source passages for each suspect sentence."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from paratypes.comparison.sentences import Sentence
from paratypes.core.job_context import raise_if_cancelled

MAX_SENTENCES = 3
"""The maximum number of sentences in a merge or a split."""
SHORTLIST_SIZE = 5
MAX_POSTINGS = 5_000
"""A query reads about this many postings, rarest terms first, whatever the size of the index."""

# A shared term that occurs in no other sentence adds 1 to a link's score.
BACKGROUND_OVERLAP = 0.2
"""The expected fraction of terms shared by unrelated sentences on the same topic."""
OMISSION_PENALTY = 0.05
"""The penalty per unit of term weight that is in the source but not in the suspect."""
NGRAM_BONUS = 0.5
"""The bonus per shared n-gram."""
MERGE_PENALTY = 1.0
"""The penalty per source sentence after the first."""
CONFIRMED_WORD_BONUS = 0.25
"""The bonus per word if the sentence is a copy, or the detector classifies it as a paraphrase."""


@dataclass(frozen=True, slots=True)
class Link:
    """A candidate alignment of one suspect sentence to consecutive source sentences."""

    suspect_index: int
    source_first: int
    source_last: int
    """Inclusive."""
    shared_terms: frozenset[str]
    score: float

    @property
    def source_indexes(self) -> range:
        return range(self.source_first, self.source_last + 1)

    def overlaps_source(self, other: Link) -> bool:
        return self.source_first <= other.source_last and other.source_first <= self.source_last


class SourceIndex:
    """Indexes the sentences of all sources by term. It is read-only, so suspects can share it."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences = sentences
        postings = defaultdict[str, list[int]](list)
        self.indexes_by_copy_key = defaultdict[str, list[int]](list)
        for source_index, sentence in enumerate(sentences):
            raise_if_cancelled()
            if not sentence.is_excluded:
                self.indexes_by_copy_key[sentence.normalized.copy_key].append(source_index)
                for term in sentence.normalized.terms:
                    postings[term].append(source_index)
        self.postings = {term: np.array(indexes) for term, indexes in postings.items()}
        self.sentence_weights = np.zeros(len(sentences))
        for _, indexes in sorted(self.postings.items()):
            self.sentence_weights[indexes] += _compute_weight(len(indexes), len(sentences))

    def is_contiguous(self, index1: int, index2: int) -> bool:
        """Return whether the inclusive range is in one document and has no excluded sentence."""
        first, last = sorted((index1, index2))
        return self.is_same_document(first, last) and not any(
            sentence.is_excluded for sentence in self.sentences[first : last + 1]
        )

    def is_same_document(self, index1: int, index2: int) -> bool:
        """Return whether both sentence indexes are in range and in the same document."""
        sentences = self.sentences
        is_in_range = min(index1, index2) >= 0 and max(index1, index2) < len(sentences)
        return is_in_range and sentences[index1].document is sentences[index2].document


class LinkScorer:
    """Retrieves and scores the links of one suspect, with inverse sentence frequency weights.

    `own_indexes` are the sentences of the suspect itself, if `index` contains them.
    """

    def __init__(
        self,
        index: SourceIndex,
        suspect_sentences: Sequence[Sentence],
        own_indexes: range = range(0),
    ) -> None:
        self.index, self._own_indexes = index, own_indexes
        self.source_sentences, self.suspect_sentences = index.sentences, suspect_sentences
        unindexed_sentences = () if own_indexes else suspect_sentences
        self._weights = _TermWeights(index, unindexed_sentences)

    def sum_weights(self, terms: Iterable[str]) -> float:
        return math.fsum(map(self._weights.__getitem__, terms))

    def generate_shortlists(self) -> Iterator[list[Link]]:
        """Yield the `SHORTLIST_SIZE` best links of each suspect sentence, by descending score."""
        links: list[Link] = []
        for suspect_index, sentence in enumerate(self.suspect_sentences):
            raise_if_cancelled()
            if sentence.is_excluded:
                links = []
            else:
                continuation = [link.source_last + 1 for link in links[:1]]
                source_indexes = [*continuation, *self._find_similar_sentences(sentence)]
                links = self._create_links(suspect_index, self._find_windows(source_indexes))
                links = sorted(links, key=lambda link: -link.score)[:SHORTLIST_SIZE]
            yield links

    def create_link(
        self, suspect_index: int, source_first: int, source_last: int, is_confirmed: bool = False
    ) -> Link:
        """Score an alignment. `is_confirmed` means that the detector accepted it."""
        return self._create_links(suspect_index, [(source_first, source_last)], is_confirmed)[0]

    def _create_links(
        self, suspect_index: int, windows: Sequence[tuple[int, int]], is_confirmed: bool = False
    ) -> list[Link]:
        suspect = self.suspect_sentences[suspect_index].normalized
        ngrams = frozenset(suspect.generate_ngrams())
        background_weight = BACKGROUND_OVERLAP * self.sum_weights(suspect.terms)
        sources = {
            source_index: self.source_sentences[source_index].normalized
            for first, last in windows
            for source_index in range(first, last + 1)
        }
        ngrams_by_index = {
            source_index: ngrams.intersection(source.generate_ngrams())
            for source_index, source in sources.items()
        }
        links = []
        for first, last in windows:
            source_terms, shared_ngrams = sources[first].terms, ngrams_by_index[first]
            for source_index in range(first + 1, last + 1):
                source_terms |= sources[source_index].terms
                shared_ngrams |= ngrams_by_index[source_index]
            shared_terms = suspect.terms & source_terms
            is_copy = first == last and suspect.words == sources[first].words
            score = (
                self.sum_weights(shared_terms)
                - background_weight
                - OMISSION_PENALTY * self.sum_weights(source_terms - suspect.terms)
                + NGRAM_BONUS * len(shared_ngrams)
                - MERGE_PENALTY * (last - first)
                + CONFIRMED_WORD_BONUS * len(suspect.words) * (is_confirmed or is_copy)
            )
            links.append(Link(suspect_index, first, last, shared_terms, score))
        return links

    def _find_similar_sentences(self, query: Sentence) -> list[int]:
        """Return the index of an exact copy, if any, then those with the highest term overlap."""
        copies = self.index.indexes_by_copy_key.get(query.normalized.copy_key, ())
        indexes = list(islice((index for index in copies if index not in self._own_indexes), 1))
        postings, posting_count = dict[str, NDArray[np.int_]](), 0
        terms = filter(self.index.postings.__contains__, query.normalized.terms)
        for term in sorted(terms, key=lambda term: (len(self.index.postings[term]), term)):
            if posting_count < MAX_POSTINGS:
                postings[term] = self.index.postings[term][:MAX_POSTINGS]
                posting_count += len(postings[term])
        if not postings:
            return indexes
        weights = np.repeat([self._weights[t] for t in postings], [*map(len, postings.values())])
        candidates, inverse = np.unique(np.concat([*postings.values()]), return_inverse=True)
        overlaps = np.bincount(inverse, weights)
        overlaps[
            (self._own_indexes.start <= candidates) & (candidates < self._own_indexes.stop)
        ] = 0
        is_similar = overlaps > overlaps.max() / 2
        candidates, overlaps = candidates[is_similar], overlaps[is_similar]
        costs = OMISSION_PENALTY * self.index.sentence_weights[candidates] - overlaps
        return [*indexes, *candidates[np.argsort(costs, kind="stable")[:SHORTLIST_SIZE]].tolist()]

    def _find_windows(self, source_indexes: Iterable[int]) -> list[tuple[int, int]]:
        """Return the inclusive ranges of up to `MAX_SENTENCES` that contain one of the indexes."""
        windows = dict.fromkeys(
            (first, first + offset)
            for source_index in source_indexes
            if source_index not in self._own_indexes
            for offset in range(MAX_SENTENCES)
            for first in range(source_index - offset, source_index + 1)
        )
        return [window for window in windows if self.index.is_contiguous(*window)]


class _TermWeights(dict[str, float]):
    """Computes a term's weight on first use, from its frequency in `index` and in `sentences`."""

    def __init__(self, index: SourceIndex, sentences: Sequence[Sentence]) -> None:
        self._postings, self._sentence_count = index.postings, len(index.sentences) + len(sentences)
        self._frequencies = Counter(
            term for item in sentences if not item.is_excluded for term in item.normalized.terms
        )

    def __missing__(self, term: str) -> float:
        frequency = self._frequencies[term] + len(self._postings.get(term, ()))
        return self.setdefault(term, _compute_weight(frequency, self._sentence_count))


def _compute_weight(frequency: int, sentence_count: int) -> float:
    # The constant 10 smooths the weights of short documents.
    return 1 - math.log(max(1, frequency - 1)) / math.log(sentence_count + 10)
