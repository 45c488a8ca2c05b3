"""Input streams from files or standard input, and text decoding with encoding detection."""

import codecs
import io
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Self, TextIO

from paratypes.core.errors import InputError
from paratypes.io.rows import MAX_ROW_CHARACTERS, ROW_TOO_LONG_MESSAGE

STANDARD_STREAM = Path("-")
_HEAD_BYTES = 1 << 20
_UNICODE_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
_LEGACY_ENCODINGS = ("cp1252", "mac-roman")
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")
_BYTE_ORDER_MARK = "\ufeff"


def detect_encoding(data: bytes) -> str | None:
    """Return the encoding of `data`, or `None` if it is not text in a supported encoding.

    UTF-8 with stray bytes is `utf-8`, so that those bytes fail instead of garbling the rest.
    """
    import chardet  # slow to import, and only needed for file input

    encoding = chardet.detect(
        data,
        max_bytes=len(data) or 1,
        include_encodings=_UNICODE_ENCODINGS + _LEGACY_ENCODINGS,
        no_match_encoding=None,
        compat_names=False,
    )["encoding"]
    if encoding == "ascii" or (encoding in _LEGACY_ENCODINGS and _contains_utf8(data)):
        return "utf-8"
    return encoding


def get_encoding_warning(detected_encoding: str) -> str | None:
    """Return a warning for an encoding that only statistics distinguish from another."""
    if detected_encoding in _LEGACY_ENCODINGS:
        return f"is read as {detected_encoding}; if that is wrong, save it as UTF-8"
    return None


def _contains_utf8(data: bytes) -> bool:
    from ftfy.fixes import decode_inconsistent_utf8  # also registers the codec below

    text = data.decode("sloppy-windows-1252")
    return decode_inconsistent_utf8(text) != text


@dataclass(frozen=True)
class TextSource:
    """A decoded input stream."""

    file: TextIO
    head: str
    """A prefix of the text, for format detection."""
    has_utf8_bom: bool

    @classmethod
    def from_binary(cls, binary: io.BufferedReader, encoding: str | None = None) -> Self:
        """Decode `binary` with `encoding`, or else with the detected encoding."""
        head = binary.peek()
        if not (encoding := encoding or detect_encoding(head)):
            raise InputError("it is not text in a supported encoding: save it as UTF-8")
        try:
            file = io.TextIOWrapper(binary, encoding, "surrogateescape", newline="")
        except LookupError:
            raise InputError(
                f"encoding={encoding!r} is unknown; use a name such as utf-8, cp1252 or mac-roman"
            ) from None
        head_text = head.decode(encoding, "replace").removeprefix(_BYTE_ORDER_MARK)
        return cls(file, head_text, head.startswith(codecs.BOM_UTF8))

    def iter_lines(self) -> Iterator[str]:
        """Yield lines with terminators. Oversized lines are truncated; see `get_row_error`."""
        while line := self.file.readline(MAX_ROW_CHARACTERS + 1):
            # Concatenated files have a byte order mark on any line.
            is_oversized = len(line) > MAX_ROW_CHARACTERS
            yield line if is_oversized else line.lstrip(_BYTE_ORDER_MARK)
            while len(line) > MAX_ROW_CHARACTERS and line[-1] not in "\r\n":
                line = self.file.readline(MAX_ROW_CHARACTERS + 1)

    def get_row_error(self, row_text: str) -> str | None:
        """Return an error message if `row_text` is too long or has undecodable bytes."""
        if len(row_text) > MAX_ROW_CHARACTERS:
            return ROW_TOO_LONG_MESSAGE
        if _UNDECODED_BYTE.search(row_text):
            return f"is not {self.file.encoding} text: save the whole file as UTF-8"
        return None


@contextmanager
def open_binary(path: Path) -> Iterator[io.BufferedReader[Any]]:
    """Open a file, or standard input for `-`. Adds the file name to errors in the block."""
    is_stdin = path == STANDARD_STREAM
    name = "standard input" if is_stdin else path
    try:
        raw_file = io.FileIO(sys.stdin.fileno(), closefd=False) if is_stdin else io.FileIO(path)
        with io.BufferedReader(raw_file, _HEAD_BYTES) as binary:
            yield binary
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None
    except UnicodeError as error:
        raise InputError(f"{name}: the text is truncated or damaged ({error})") from None
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


@contextmanager
def open_source(path: Path) -> Iterator[TextSource]:
    """Open a text file, with the same error handling as `open_binary`."""
    with open_binary(path) as binary:
        source = TextSource.from_binary(binary)  # keep the wrapper alive until `binary` closes
        yield source


@contextmanager
def make_seekable(binary: IO[bytes]) -> Iterator[IO[bytes]]:
    """Copy a non-seekable stream to a temporary file. xlsx and Parquet need random access."""
    if binary.seekable():
        yield binary
    else:
        with tempfile.TemporaryFile() as temporary_file:
            shutil.copyfileobj(binary, temporary_file)
            yield temporary_file
