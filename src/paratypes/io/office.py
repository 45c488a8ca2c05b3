"""Validation shared by Word and Excel files, which are zip archives of XML parts."""

from typing import IO

from paratypes.core.errors import InputError

ZIP_SIGNATURE = b"PK\x03\x04"
MAX_COMPRESSION_RATIO = 100
"""The limit for parts over `_LARGE_PART_BYTES`. Real documents have ratios of about 5 to 30."""
_LARGE_PART_BYTES = 10_000_000
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"  # .doc and .xls files, and encrypted .docx and .xlsx files


def reject_legacy_office_file(head: bytes, name: str, suffix: str) -> None:
    """Raise if `head` starts an OLE container. The message recommends the format `suffix`."""
    if head.startswith(_OLE_SIGNATURE):
        raise InputError(
            f"{name} is encrypted or in an old Office format: save it as plain {suffix}"
        )


def validate_uncompressed_size(
    file: IO[bytes], name: str, max_bytes: int, streamed_prefix: str | None = None
) -> None:
    """Raise if the XML parts exceed `max_bytes`, or a part exceeds `MAX_COMPRESSION_RATIO`.

    Parts whose names start with `streamed_prefix` do not count towards `max_bytes`. The sizes
    that the archive declares can be trusted, because `zipfile` never decompresses more than that.
    """
    from zipfile import ZipFile

    with ZipFile(file) as archive:
        parts = archive.infolist()
    xml_bytes = sum(
        part.file_size
        for part in parts
        if part.filename.endswith((".xml", ".rels"))
        and not (streamed_prefix and part.filename.startswith(streamed_prefix))
    )
    if xml_bytes > max_bytes:
        raise InputError(f"{name} decompresses to over the limit of {max_bytes:,} bytes")
    if any(
        part.file_size > max(_LARGE_PART_BYTES, MAX_COMPRESSION_RATIO * part.compress_size)
        for part in parts
    ):
        raise InputError(
            f"{name} decompresses to over the limit of {MAX_COMPRESSION_RATIO} times its size"
        )
