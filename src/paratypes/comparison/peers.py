"""An index of the suspects themselves, for comparing them with each other."""

from collections.abc import Sequence
from dataclasses import replace

from paratypes.comparison.chains import select_links
from paratypes.comparison.exclusions import find_exclusions
from paratypes.comparison.index import LinkScorer, SourceIndex
from paratypes.comparison.sentences import Sentence, split_sentences
from paratypes.results import Document, Match


class PeerIndex:
    """Indexes the sentences of `suspects` that are neither excluded nor linked to a source.

    Building it needs no detector, so the first result does not wait for the other suspects.
    """

    def __init__(
        self, suspects: Sequence[Document], source_index: SourceIndex, sources: Sequence[Document]
    ) -> None:
        source_names = {source.name for source in sources}
        used_names = source_names | {suspect.name for suspect in suspects}
        self._peers_by_name: dict[str, Document] = {}
        self._indexes_by_suspect_name: dict[str, range] = {}
        sentences: list[Sentence] = []
        for suspect in suspects:
            name = suspect.name  # `Match.source` must identify one document
            while name in (source_names if name == suspect.name else used_names):
                name += " (peer)"
            used_names.add(name)
            self._peers_by_name[name] = peer = replace(suspect, name=name)
            start = len(sentences)
            sentences += _exclude_linked_sentences(peer, source_index)
            self._indexes_by_suspect_name[suspect.name] = range(start, len(sentences))
        self._index = SourceIndex(sentences)

    def create_scorer(
        self, suspect: Document, sentences: Sequence[Sentence], source_matches: Sequence[Match]
    ) -> LinkScorer:
        """Return a scorer that links the `sentences` outside `source_matches` to other suspects."""
        is_matched = bytearray(len(suspect.text))
        for start, end in (match.span2 for match in source_matches):
            is_matched[start:end] = b"\1" * (end - start)
        sentences = [
            replace(sentence, is_excluded=True)
            if 1 in is_matched[slice(*sentence.span)]
            else sentence
            for sentence in sentences
        ]
        return LinkScorer(self._index, sentences, self._indexes_by_suspect_name[suspect.name])

    def get_matched_peers(self, matches: Sequence[Match]) -> tuple[Document, ...]:
        return tuple(self._peers_by_name[name] for name in sorted({m.source for m in matches}))


def _exclude_linked_sentences(peer: Document, source_index: SourceIndex) -> list[Sentence]:
    sentences = split_sentences(peer, [item.span2 for item in find_exclusions(peer.text)])
    scorer = LinkScorer(source_index, sentences)
    for link in select_links(list(scorer.generate_shortlists()), scorer):
        sentences[link.suspect_index] = replace(sentences[link.suspect_index], is_excluded=True)
    return sentences
