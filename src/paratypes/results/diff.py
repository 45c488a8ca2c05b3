"""The result of comparing two versions of a document."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal, Self, get_args

from paratypes.core.spans import Span
from paratypes.results.detection import Change, Detection

EditKind = Literal["altered", "added", "deleted", "reworded", "moved", "renumbered"]
EDIT_KINDS: tuple[EditKind, ...] = get_args(EditKind)


@dataclass(frozen=True)
class Location:
    """The position of a passage for a reader. A field that does not apply is `None`.

    Attributes:
        clause: The number of the last numbered clause that starts at or before the passage.
        page: The 1-based page of a PDF.
        line: The 1-based line of a plain text.
    """

    clause: str | None
    page: int | None
    line: int | None


@dataclass(frozen=True)
class Edit:
    """One or more sentences that differ between the versions.

    Attributes:
        kind: `"altered"`, `"added"` or `"deleted"` if the content changes, else `"reworded"`,
            `"moved"` or `"renumbered"`. The first that applies is used.
        spans1: The sentences in the old text. Empty if they are new.
        spans2: The sentences in the new text. Empty if they are removed.
        changes: The typed changes, whose spans index the whole texts.
        moved: Whether the sentences changed their position. This can occur with any `kind`.
        former_offset: For removed or moved sentences, their former position as an offset of the
            new text. Else `None`.
        location1: The location of `spans1`, or `None` if it is empty.
        location2: The same for `spans2`.
    """

    kind: EditKind
    spans1: tuple[Span, ...]
    spans2: tuple[Span, ...]
    changes: tuple[Change, ...]
    moved: bool = False
    former_offset: int | None = None
    location1: Location | None = None
    location2: Location | None = None

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON form."""
        return asdict(self) | {
            "spans1": [list(span) for span in self.spans1],
            "spans2": [list(span) for span in self.spans2],
            "changes": [change.to_dict() for change in self.changes],
        }

    @classmethod
    def from_dict(cls, row: Mapping[str, Any]) -> Self:
        """Parse the output of `to_dict`."""
        fields: dict[str, Any] = dict(row, changes=tuple(map(Change.from_dict, row["changes"])))
        fields |= {key: tuple(map(tuple, row[key])) for key in ("spans1", "spans2")}
        fields |= {key: Location(**row[key]) for key in ("location1", "location2") if row[key]}
        return cls(**fields)


@dataclass(frozen=True, kw_only=True)
class Diff(Detection):
    """A detection of two documents' texts, with its changes grouped by passage.

    Attributes:
        name1: The name of the old document.
        name2: The name of the new document.
        edits: The passages that differ, in the order of the new text.
        notes: Warnings about parts of the files that were not read, and about non-English text.
    """

    name1: str
    name2: str
    edits: tuple[Edit, ...]
    notes: tuple[str, ...] = ()

    @property
    def counts(self) -> dict[EditKind, int]:
        """The number of edits of each kind."""
        counts = Counter(edit.kind for edit in self.edits)
        return {edit_kind: counts[edit_kind] for edit_kind in EDIT_KINDS}

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON form of a detection, with the further attributes and `counts`."""
        edits = [edit.to_dict() for edit in self.edits]
        return super().to_dict() | {"edits": edits, "notes": [*self.notes], "counts": self.counts}

    @classmethod
    def from_dict(cls, row: Mapping[str, Any]) -> Self:
        """Parse the output of `to_dict`."""
        return cls(
            **vars(Detection.from_dict(row)),
            name1=row["name1"],
            name2=row["name2"],
            edits=tuple(map(Edit.from_dict, row["edits"])),
            notes=tuple(row["notes"]),
        )
