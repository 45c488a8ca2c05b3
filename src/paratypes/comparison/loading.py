"""Conversion of texts, files and directories to validated documents."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from paratypes.core.errors import InputError
from paratypes.io.document_reader import MAX_CHARACTERS, list_document_files, read_document_file
from paratypes.results import Document, FailedComparison
from paratypes.text.validation import validate_text

MAX_SOURCE_CHARACTERS = 20_000_000
"""The limit on the total length of all indexed documents."""

type Suspect = str | Path | Document
type Sources = Suspect | Mapping[str, str] | Sequence[Document]


@dataclass(frozen=True)
class DocumentInput:
    """A document that has not been read or validated yet."""

    name: str
    value: object
    is_in_directory: bool = False

    def load_document(self) -> Document:
        value = (
            read_document_file(self.value, self.name)
            if isinstance(self.value, Path)
            else self.value
        )
        validate_text(
            value.text if isinstance(value, Document) else value, self.name, MAX_CHARACTERS
        )
        return value if isinstance(value, Document) else Document(self.name, str(value))

    def try_load_document(self) -> Document | FailedComparison:
        try:
            return self.load_document()
        except InputError as error:
            return FailedComparison(self.name, str(error))


def create_input(value: object, default_name: str) -> DocumentInput:
    return DocumentInput(value.name if isinstance(value, Path | Document) else default_name, value)


def list_inputs(documents: Sources, default_name: str, noun: str) -> list[DocumentInput]:
    """List one or several documents. `noun` names their role in error messages."""
    if isinstance(documents, Mapping):
        inputs = [create_input(text, name) for name, text in documents.items()]
    elif isinstance(documents, list | tuple):
        inputs = [
            create_input(item, f"{noun} {number}") for number, item in enumerate(documents, 1)
        ]
    elif isinstance(documents, Path) and documents.is_dir():
        inputs = [
            DocumentInput(path.relative_to(documents).as_posix(), path, is_in_directory=True)
            for path in list_document_files(documents)
        ]
    else:
        inputs = [create_input(documents, default_name)]
    for name, name_count in Counter(item.name for item in inputs).most_common(1):
        if name_count > 1:
            raise InputError(f"{name_count} {noun}s are named {name}: rename one")
    return inputs


def remove_shared_files(
    inputs: Iterable[DocumentInput], other_inputs: Collection[DocumentInput]
) -> list[DocumentInput]:
    """Return `inputs` without the files of a directory that are also in `other_inputs`."""
    file_ids = set(map(_get_file_id, other_inputs)) - {None}
    return [
        item for item in inputs if not (item.is_in_directory and _get_file_id(item) in file_ids)
    ]


def load_sources(
    inputs: Iterable[DocumentInput], add_note: Callable[[str], None]
) -> Iterator[Document]:
    """Yield the source documents. An unreadable file in a directory is skipped with a note."""
    for item in inputs:
        try:
            yield item.load_document()
        except InputError as error:
            if not item.is_in_directory:
                raise
            add_note(f"skipped a source: {error}")


def limit_total_length[Item](items: Iterable[Item], subject: str) -> Iterator[Item]:
    """Yield `items`, and raise as soon as the documents among them exceed the index's limit."""
    character_count = 0
    for item in items:
        character_count += len(item.text) if isinstance(item, Document) else 0
        if character_count > MAX_SOURCE_CHARACTERS:
            raise InputError(f"{subject} exceed the limit of {MAX_SOURCE_CHARACTERS:,} characters")
        yield item


def _get_file_id(item: DocumentInput) -> tuple[int, int] | None:
    if not (isinstance(item.value, Path) and item.value.exists()):
        return None
    status = item.value.stat()
    return status.st_dev, status.st_ino
