"""Text extraction from .txt, .md, .docx and .pdf files."""

import math
from pathlib import Path, PurePath

from paratypes.core.documents import Document
from paratypes.core.errors import InputError
from paratypes.io.document_limits import MAX_CHARACTERS as MAX_CHARACTERS
from paratypes.io.document_limits import validate_character_count
from paratypes.io.office import ZIP_SIGNATURE, reject_legacy_office_file
from paratypes.io.source import detect_encoding, get_encoding_warning

SUFFIXES = (".txt", ".md", ".markdown", ".docx", ".pdf")
MAX_BYTES = 200_000_000


def read_document(data: bytes, name: str) -> Document:
    """Extract the text from the content of a .txt, .md, .docx or .pdf file.

    Args:
        data: The file content.
        name: The file name. Its suffix selects the format, unless `data` has a PDF signature.

    Returns:
        A document with this `name`. Its `note` reports PDF pages without text, hidden text in
        a Word file, and a guessed encoding.

    Raises:
        InputError: The file is empty, damaged, encrypted, in an unsupported format or over a
            size limit, or it is a PDF without text.
    """
    suffix = PurePath(name).suffix.lower()
    if len(data) > MAX_BYTES:
        raise InputError(f"{name} is over the limit of {MAX_BYTES:,} bytes")
    if not data:
        raise InputError(f"{name} is empty")
    if data.startswith(b"%PDF-") or suffix == ".pdf":
        from paratypes.io.pdf.reader import read_pdf

        return read_pdf(data, name)
    reject_legacy_office_file(data, name, ".docx")
    if suffix == ".docx" or (not suffix and data.startswith(ZIP_SIGNATURE)):
        from paratypes.io.docx import read_docx

        return read_docx(data, name)
    if suffix and suffix not in SUFFIXES:
        raise InputError(f"cannot read {suffix} files: save {name} as .txt, .md, .docx or .pdf")
    return _read_plain_text(data, name)


def read_document_file(path: Path, name: str | None = None) -> Document:
    """Read the document at `path`. `name` defaults to the file name."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    return read_document(data, name or path.name)


def list_document_files(directory: Path) -> list[Path]:
    """List the files under `directory` recursively, except hidden files and Word lock files."""
    return sorted(
        path
        for path in directory.rglob("*")
        if path.is_file()
        and not any(part.startswith((".", "~$")) for part in path.relative_to(directory).parts)
    )


def _read_plain_text(data: bytes, name: str) -> Document:
    # All supported encodings use at most 4 bytes per character.
    validate_character_count(math.ceil(len(data) / 4), name)
    if not (encoding := detect_encoding(data)):
        raise InputError(f"{name} is not text in a supported encoding: save it as UTF-8")
    warning = get_encoding_warning(encoding)
    try:
        return Document(name, data.decode(encoding), warning and f"{name} {warning}")
    except UnicodeError:
        raise InputError(
            f"{name} is truncated, or is not all {encoding} text: save it as UTF-8"
        ) from None
