"""Atomic file output. The file suffix selects the row format."""

import json
import mimetypes
import os
import secrets
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from paratypes.core.errors import InputError
from paratypes.io.delimited import write_delimited
from paratypes.io.rows import Row
from paratypes.io.source import STANDARD_STREAM
from paratypes.io.spool import RowSpool

_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")
_WRITABLE_SUFFIXES = (".jsonl", ".json", *_TABLE_SUFFIXES, ".ndjson", ".txt", ".log")
# Formats that `mimetypes` does not know.
_OTHER_FORMAT_SUFFIXES = (
    *(".arrow", ".db", ".feather", ".npy", ".npz", ".onnx", ".pickle", ".pkl", ".pt", ".sqlite"),
    *(".docm", ".ipynb", ".numbers", ".pages", ".toml", ".xlsb", ".xlsm", ".zst"),
    *(".bib", ".bio", ".conll", ".key"),
)


def is_table(path: Path) -> bool:
    return path.suffix.lower() in _TABLE_SUFFIXES


def write_rows(path: Path, rows: Iterable[Row]) -> None:
    """Write a table, a JSON array or, for an unknown suffix, JSON Lines. `-` is standard output."""
    validate_row_format(path)
    suffix = path.suffix.lower()
    if path in (STANDARD_STREAM, Path("/dev/stdout")):
        for row in rows:
            sys.stdout.write(f"{json.dumps(row)}\n")
            sys.stdout.flush()
        return
    with _open_atomic(path) as file:
        if is_table(path):
            with tempfile.TemporaryFile(dir=path.parent) as spool_file:  # /tmp may be a tmpfs
                _write_table(file, RowSpool(rows, spool_file), suffix)
        elif suffix == ".json":
            file.write(b"[")
            for index, row in enumerate(rows):
                file.write(f"{',' if index else ''}\n{json.dumps(row)}".encode())
            file.write(b"\n]\n")
        else:
            file.writelines(f"{json.dumps(row)}\n".encode() for row in rows)


def write_text(path: Path, text: str) -> None:
    """Write `text` to `path` atomically, as UTF-8."""
    write_chunks(path, [text])


def write_chunks(path: Path, chunks: Iterable[str]) -> None:
    """Stream the concatenation of `chunks` to `path` atomically, as UTF-8."""
    with _open_atomic(path) as file:
        file.writelines(chunk.encode(errors="backslashreplace") for chunk in chunks)


def validate_output_path(output_path: Path, *input_paths: Path) -> None:
    """Raise if `output_path` cannot be a file, or is the same file as one of `input_paths`."""
    if output_path.is_dir():
        raise InputError(f"cannot write {output_path}: it is a directory")
    if not (output_path.exists() or output_path.resolve().parent.is_dir()):
        raise InputError(
            f"cannot write {output_path}: directory {output_path.parent} does not exist"
        )
    for path in input_paths:
        input_path = Path("/dev/stdin") if path == STANDARD_STREAM else path
        if output_path.is_file() and input_path.exists() and output_path.samefile(input_path):
            raise InputError(f"{output_path} is the input: choose another output")


def validate_row_format(path: Path) -> None:
    """Raise if the suffix of `path` names a format that `write_rows` cannot write."""
    suffix = path.suffix.lower()
    if suffix not in _WRITABLE_SUFFIXES and is_known_format(suffix):
        table_suffixes = ", ".join(_TABLE_SUFFIXES)
        raise InputError(f"cannot write {suffix} files: use .jsonl, .json, {table_suffixes}")


def is_known_format(suffix: str) -> bool:
    """Return whether the lowercase `suffix` names a file format."""
    # A new `MimeTypes` has only Python's own table, so the result is the same on every machine.
    mime_type, compression = mimetypes.MimeTypes().guess_file_type(f"name{suffix}")
    return bool(mime_type or compression) or suffix in _OTHER_FORMAT_SUFFIXES + _WRITABLE_SUFFIXES


def _write_table(file: IO[bytes], rows: RowSpool, suffix: str) -> None:
    if suffix == ".xlsx":
        from paratypes.io.xlsx import write_xlsx  # openpyxl is slow to import

        write_xlsx(file, rows)
    elif suffix == ".parquet":
        from paratypes.io.parquet import write_parquet  # pyarrow is slow to import

        write_parquet(file, rows)
    else:
        write_delimited(file, rows, "," if suffix == ".csv" else "\t")


@contextmanager
def _open_atomic(path: Path) -> Iterator[IO[bytes]]:
    """Open a temporary file that replaces `path` if the block succeeds."""
    validate_output_path(path)
    if path.exists() and not path.is_file():  # write directly to a pipe or a device
        with path.open("wb") as file:
            yield file
    else:
        target_path = path.resolve()
        partial_path = target_path.with_name(f"{target_path.name}.{secrets.token_hex(4)}.partial")
        try:
            with partial_path.open("wb") as file:
                if target_path.exists():
                    shutil.copymode(target_path, partial_path)
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial_path.replace(target_path)
        finally:
            partial_path.unlink(missing_ok=True)
