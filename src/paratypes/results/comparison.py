"""The result of comparing a suspect document with its sources."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, get_args

from paratypes.core.documents import Document
from paratypes.core.spans import Span
from paratypes.results.detection import Detection
from paratypes.results.notebook import NotebookDisplayMixin

MatchKind = Literal["copy", "paraphrase", "altered"]
MATCH_KINDS: tuple[MatchKind, ...] = get_args(MatchKind)
ExclusionReason = Literal["quotation", "references"]


@dataclass(frozen=True)
class Match:
    """A passage of the suspect document and the source passage that it reuses.

    Attributes:
        span1: The character span in the source document.
        span2: The character span in the suspect document.
        kind: `"copy"` for the same words; `"paraphrase"` for a rewording, which may add or omit
            details; `"altered"` if one of the changes has the effect `alters`.
        detection: The two passages and their changes, whose spans index the passages.
        source: The name of the document that `span1` indexes.
        page1: The page on which `span1` starts, or `None` if the source has no pages.
        page2: The same for `span2` and the suspect.
    """

    span1: Span
    span2: Span
    kind: MatchKind
    detection: Detection
    source: str
    page1: int | None = None
    page2: int | None = None

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON form."""
        spans = {"span1": list(self.span1), "span2": list(self.span2)}
        return vars(self) | spans | {"detection": self.detection.to_dict()}


@dataclass(frozen=True)
class Passage:
    """Neighboring matches with one source, merged with the text between them.

    Attributes:
        source: The name of the document that `span1` indexes.
        span1: The character span in the source document.
        span2: The character span in the suspect document.
    """

    source: str
    span1: Span
    span2: Span

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON form."""
        return {"source": self.source, "span1": list(self.span1), "span2": list(self.span2)}


@dataclass(frozen=True)
class Exclusion:
    """A part of the suspect document that is not compared with the sources.

    Attributes:
        reason: `"quotation"` for a marked quotation with a citation, or `"references"`.
        span2: The character span in the suspect document.
    """

    reason: ExclusionReason
    span2: Span

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON form."""
        return {"reason": self.reason, "span2": list(self.span2)}


@dataclass(frozen=True)
class Comparison(NotebookDisplayMixin):
    """The passages that a suspect document reuses from its sources.

    Attributes:
        sources: The source documents, followed by the peers that have a match.
        suspect: The suspect document.
        matches: The matches, sorted by `span2`. They may overlap in a source, but never in
            the suspect.
        notes: Warnings about scanned pages, unreadable files and non-English text.
        passages: The longer runs of matches, sorted by `span2`.
        excluded: The cited quotations and reference lists, which overlap no match.
        peers: The names in `sources` that are other suspects of the same batch.
    """

    sources: tuple[Document, ...]
    suspect: Document
    matches: tuple[Match, ...]
    notes: tuple[str, ...] = ()
    passages: tuple[Passage, ...] = ()
    excluded: tuple[Exclusion, ...] = ()
    peers: tuple[str, ...] = ()

    @property
    def matched_share(self) -> float:
        """The fraction of the suspect in any match, including `altered` ones."""
        return self.share(*MATCH_KINDS)

    @property
    def excluded_share(self) -> float:
        """The fraction of the suspect in cited quotations and reference lists."""
        return self._compute_share(exclusion.span2 for exclusion in self.excluded)

    @property
    def source_shares(self) -> dict[str, float]:
        """The fraction of the suspect matched by each source with a match, highest first."""
        spans_by_source = defaultdict[str, list[Span]](list)
        for match in self.matches:
            spans_by_source[match.source].append(match.span2)
        shares = ((name, self._compute_share(spans)) for name, spans in spans_by_source.items())
        return dict(sorted(shares, key=lambda item: -item[1]))

    @property
    def coverage(self) -> float:
        """The fraction of the suspect that is copied or paraphrased."""
        return self.share("copy", "paraphrase")

    @property
    def profile(self) -> dict[str, int]:
        """The number of changes per paraphrase type in all matches, most frequent first."""
        counts = Counter(
            change.type for match in self.matches for change in match.detection.changes
        )
        return dict(counts.most_common())

    def share(self, *kinds: MatchKind) -> float:
        """Compute the fraction of the suspect that matches cover.

        Args:
            *kinds: The values of `Match.kind` to count.

        Returns:
            The fraction of non-whitespace characters, rounded to four decimals.
        """
        return self._compute_share(match.span2 for match in self.matches if match.kind in kinds)

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON form, in which documents appear by name only."""
        return {
            "sources": [source.name for source in self.sources],
            "suspect": self.suspect.name,
            "peers": list(self.peers),
            "matched_share": self.matched_share,
            "coverage": self.coverage,
            "shares": {match_kind: self.share(match_kind) for match_kind in MATCH_KINDS},
            "source_shares": self.source_shares,
            "excluded_share": self.excluded_share,
            "profile": self.profile,
            "matches": [match.to_dict() for match in self.matches],
            "passages": [passage.to_dict() for passage in self.passages],
            "excluded": [exclusion.to_dict() for exclusion in self.excluded],
            "notes": list(self.notes),
        }

    @cached_property
    def _character_count(self) -> int:
        return _count_non_whitespace(self.suspect.text)

    def _compute_share(self, spans: Iterable[Span]) -> float:
        text = "".join(self.suspect.text[start:end] for start, end in spans)
        return round(_count_non_whitespace(text) / self._character_count, 4)


def _count_non_whitespace(text: str) -> int:
    return sum(map(len, text.split()))
