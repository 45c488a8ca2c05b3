"""The entry points of document comparison, for one suspect or for many."""

from collections.abc import Generator, Iterable, Sequence
from itertools import chain
from pathlib import Path

from paratypes.comparison.exclusions import find_exclusions
from paratypes.comparison.index import LinkScorer, SourceIndex
from paratypes.comparison.loading import (
    DocumentInput,
    Sources,
    Suspect,
    create_input,
    limit_total_length,
    list_inputs,
    load_sources,
    remove_shared_files,
)
from paratypes.comparison.matching import find_matches
from paratypes.comparison.passages import merge_matches
from paratypes.comparison.peers import PeerIndex
from paratypes.comparison.sentences import split_sentences
from paratypes.core.concurrency import map_in_order
from paratypes.core.errors import InputError
from paratypes.detection.detector import Detector
from paratypes.results import Comparison, Document, FailedComparison
from paratypes.text.language import get_language_warning
from paratypes.text.normalization import get_obfuscation_warning

CONCURRENT_SUSPECTS = 2
"""While the detector runs on one suspect, another thread reads and links the next."""


def compare_documents(text1: Sources, text2: Suspect, detector: Detector) -> Comparison:
    """Find the passages of `text2` that reuse `text1`. See `paratypes.compare`."""
    suspect_input = create_input(text2, "text2")
    suspect = suspect_input.load_document()
    source_inputs = remove_shared_files(list_inputs(text1, "text1", "source"), [suspect_input])
    return _Comparator(source_inputs, detector).compare_suspect(suspect)


class ComparisonBatch:
    """Compares many suspects with the same sources. See `paratypes.compare_many`.

    The constructor validates the input and builds the indexes, so only it raises `InputError`.
    """

    def __init__(
        self, sources: Sources, suspects: Sources, peers: bool, detector: Detector
    ) -> None:
        source_inputs = list_inputs(sources, "source", "source")
        suspect_inputs = list_inputs(suspects, "suspect", "suspect")
        # If one directory contains the other, a file has the role of the inner directory.
        if _is_inside(sources, suspects):
            suspect_inputs = remove_shared_files(suspect_inputs, source_inputs)
        source_inputs = remove_shared_files(source_inputs, suspect_inputs)
        if not suspect_inputs:
            raise InputError("there is no document to check")
        self.suspect_count = len(suspect_inputs)
        self._comparator = _Comparator(source_inputs, detector, allow_no_source=peers)
        self._suspects: Iterable[Document | FailedComparison] = (
            item.try_load_document() for item in suspect_inputs
        )
        self._peer_index = None
        if peers:
            sources = self._comparator.sources
            items = limit_total_length(chain(sources, self._suspects), "the sources and peers")
            self._suspects = list(items)[len(sources) :]
            documents = [item for item in self._suspects if isinstance(item, Document)]
            self._peer_index = PeerIndex(documents, self._comparator.index, sources)

    def stream_results(self) -> Generator[Comparison | FailedComparison]:
        """Yield one result per suspect, in input order. Call this once."""
        yield from map_in_order(self._compute_result, self._suspects, CONCURRENT_SUSPECTS)

    def _compute_result(
        self, suspect: Document | FailedComparison
    ) -> Comparison | FailedComparison:
        if isinstance(suspect, FailedComparison):
            return suspect
        try:
            return self._comparator.compare_suspect(suspect, self._peer_index)
        except InputError as error:
            return FailedComparison(suspect.name, str(error))


class _Comparator:
    """Reads and indexes the sources once. Thread-safe."""

    def __init__(
        self, inputs: Sequence[DocumentInput], detector: Detector, allow_no_source: bool = False
    ) -> None:
        self._detector, self._notes = detector, list[str]()
        documents = load_sources(inputs, self._notes.append)
        self.sources = tuple(limit_total_length(documents, "the sources"))
        if not self.sources and (inputs or not allow_no_source):
            raise InputError("; ".join(["there is no source to compare with", *self._notes[:1]]))
        self._notes += _collect_notes(self.sources)
        self.index = SourceIndex([*chain.from_iterable(map(split_sentences, self.sources))])

    def compare_suspect(self, suspect: Document, peer_index: PeerIndex | None = None) -> Comparison:
        exclusions = find_exclusions(suspect.text)
        sentences = split_sentences(suspect, [exclusion.span2 for exclusion in exclusions])
        matches = find_matches(LinkScorer(self.index, sentences), self._detector)
        peers = tuple[Document, ...]()
        if peer_index:
            scorer = peer_index.create_scorer(suspect, sentences, matches)
            peer_matches = find_matches(scorer, self._detector)
            peers = peer_index.get_matched_peers(peer_matches)
            matches = sorted(matches + peer_matches, key=lambda match: match.span2)
        return Comparison(
            self.sources + peers,
            suspect,
            tuple(matches),
            (*self._notes, *_collect_notes([suspect])),
            passages=merge_matches(matches, len(suspect.text)),
            excluded=exclusions,
            peers=tuple(peer.name for peer in peers),
        )


def _collect_notes(documents: Sequence[Document]) -> list[str]:
    notes = [document.note for document in documents]
    notes += (get_obfuscation_warning(document.text, document.name) for document in documents)
    notes.append(get_language_warning({document.name: document.text for document in documents}))
    return list(filter(None, notes))


def _is_inside(inner: Sources, outer: Sources) -> bool:
    return (
        isinstance(inner, Path)
        and isinstance(outer, Path)
        and outer.resolve() in inner.resolve().parents
    )
