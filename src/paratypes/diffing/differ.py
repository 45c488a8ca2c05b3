"""The entry point of a diff, which loads the documents and locates their edits."""

import os
import re
from bisect import bisect_left, bisect_right
from dataclasses import replace
from pathlib import Path

from paratypes.core.errors import InputError
from paratypes.core.spans import Span
from paratypes.detection.detector import Detector, NormalizedPair
from paratypes.detection.numbering import NumberedText
from paratypes.detection.prediction import sort_changes
from paratypes.detection.segments import Excerpt
from paratypes.diffing.edits import find_edits
from paratypes.io.document_reader import MAX_CHARACTERS, read_document_file
from paratypes.results import Diff, Document, Edit, Location
from paratypes.text.language import get_language_warning
from paratypes.text.normalization import NormalizedString
from paratypes.text.validation import validate_text

type Version = str | Path | Document


def diff_documents(old: Version, new: Version, detector: Detector) -> Diff:
    """Find the edits from `old` to `new`. See `paratypes.diff`."""
    documents = _load_version(old, "old"), _load_version(new, "new")
    first, second = documents
    if not first.text and not second.text:
        raise InputError(f"both documents are {os.devnull}")
    if first.name == second.name:
        first, second = (
            replace(first, name=f"{first.name} (old)"),
            replace(second, name=f"{second.name} (new)"),
        )
    pair = NormalizedPair(first.text, second.text)
    texts = NumberedText(pair.texts[0]), NumberedText(pair.texts[1])
    normalized_edits, score = find_edits(detector.create_scorer(), texts)
    locator1, locator2 = map(_Locator, documents, pair.strings, texts, strict=True)

    def restore_edit(edit: Edit) -> Edit:
        spans1, spans2 = pair.restore_spans(edit.spans1, edit.spans2)
        offset = edit.former_offset
        return replace(
            edit,
            spans1=spans1,
            spans2=spans2,
            changes=sort_changes(map(pair.restore_change, edit.changes)),
            former_offset=offset and pair.strings[1].to_original((0, offset))[1],
            location1=locator1.locate_spans(spans1),
            location2=locator2.locate_spans(spans2),
        )

    edits = tuple(map(restore_edit, normalized_edits))
    # The model reads only edited passages, so the language of the other text does not matter.
    judged_edits = [edit for edit in edits if edit.kind not in ("moved", "renumbered")]
    excerpt1 = Excerpt(first.text, tuple(span for edit in judged_edits for span in edit.spans1))
    excerpt2 = Excerpt(second.text, tuple(span for edit in judged_edits for span in edit.spans2))
    warning = get_language_warning({first.name: excerpt1.text, second.name: excerpt2.text})
    return Diff(
        first.text,
        second.text,
        score >= 0.5,
        score,
        sort_changes(change for edit in edits for change in edit.changes),
        warning,
        name1=first.name,
        name2=second.name,
        edits=edits,
        notes=tuple(filter(None, (first.note, second.note, warning))),
    )


def _load_version(value: object, default_name: str) -> Document:
    if isinstance(value, Path):
        # git passes /dev/null for the missing version of an added or deleted file, on any platform.
        if value.as_posix() in ("/dev/null", os.devnull):
            return Document(value.as_posix(), "")
        value = read_document_file(value)
    if isinstance(value, Document):
        validate_text(value.text, value.name, MAX_CHARACTERS)
        return value
    validate_text(value, default_name, MAX_CHARACTERS)
    return Document(default_name, str(value))


class _Locator:
    """Maps offsets of a document to clauses, pages and lines."""

    def __init__(self, document: Document, string: NormalizedString, text: NumberedText) -> None:
        self._document = document
        labels = [label for label in text.labels if label.number]
        self._clause_offsets = [string.to_original(label.span)[0] for label in labels]
        self._clause_numbers = [None, *(label.number for label in labels)]
        self._newline_offsets = [match.start() for match in re.finditer("\n", document.text)]
        self._has_lines = not document.page_offsets and not document.name.lower().endswith(".docx")

    def locate_spans(self, spans: tuple[Span, ...]) -> Location | None:
        if not spans:
            return None
        offset = spans[0][0]
        return Location(
            self._clause_numbers[bisect_right(self._clause_offsets, offset)],
            self._document.get_page_number(offset),
            bisect_left(self._newline_offsets, offset) + 1 if self._has_lines else None,
        )
