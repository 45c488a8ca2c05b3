"""The result of comparing many suspect documents with the same sources."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

from paratypes.results.comparison import MATCH_KINDS, Comparison
from paratypes.results.notebook import NotebookDisplayMixin


@dataclass(frozen=True)
class FailedComparison:
    """A suspect that could not be read.

    Attributes:
        suspect: Its name.
        error: The cause, in one line.
    """

    suspect: str
    error: str

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON form of a failed row, whose `id` is the suspect's name."""
        return {"id": self.suspect} | vars(self)


@dataclass(frozen=True)
class Ranking(NotebookDisplayMixin):
    """One comparison per suspect.

    Attributes:
        comparisons: The comparisons, by descending `matched_share`.
        failures: The suspects that could not be read.
    """

    comparisons: tuple[Comparison, ...]
    failures: tuple[FailedComparison, ...] = ()

    @classmethod
    def from_results(cls, results: Iterable[Comparison | FailedComparison]) -> Self:
        """Rank `results`. Suspects with equal shares stay in input order."""
        results = list(results)
        comparisons = (result for result in results if isinstance(result, Comparison))
        return cls(
            tuple(sorted(comparisons, key=lambda comparison: -comparison.matched_share)),
            tuple(result for result in results if isinstance(result, FailedComparison)),
        )

    @property
    def notes(self) -> tuple[str, ...]:
        """The distinct notes of all comparisons."""
        return tuple(dict.fromkeys(note for item in self.comparisons for note in item.notes))

    def to_dicts(self) -> list[dict[str, Any]]:
        """Return the JSON form of each comparison, then of each failure."""
        return [
            *map(Comparison.to_dict, self.comparisons),
            *map(FailedComparison.to_dict, self.failures),
        ]

    def to_table(self) -> list[dict[str, Any]]:
        """Return one flat row per suspect, with a column `from NAME` for each source."""
        return [
            *map(_build_table_row, self.comparisons),
            *(vars(item).copy() for item in self.failures),
        ]


def _build_table_row(comparison: Comparison) -> dict[str, Any]:
    shares = comparison.source_shares
    # Peers share one column, because a column for each would grow with the square of the batch.
    peer_shares = {name: share for name, share in shares.items() if name in comparison.peers}
    source_names = (item.name for item in comparison.sources if item.name not in peer_shares)
    return {
        "suspect": comparison.suspect.name,
        "matched_share": comparison.matched_share,
        "coverage": comparison.coverage,
        **{match_kind: comparison.share(match_kind) for match_kind in MATCH_KINDS},
        "excluded_share": comparison.excluded_share,
        **{f"from {name}": shares.get(name, 0.0) for name in source_names},
        "peer_share": round(sum(peer_shares.values(), 0.0), 4),
        "peers": "; ".join(f"{name} {share:.1%}" for name, share in peer_shares.items()),
        "notes": "; ".join(comparison.notes),
        "error": None,
    }
