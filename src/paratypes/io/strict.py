"""Readers that raise on the first invalid row or line, for files such as gold data."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from paratypes.core.errors import InputError
from paratypes.io.rows import Row
from paratypes.io.source import open_source


@contextmanager
def require_valid_row(path: Path, row_number: int, row: Row | InputError) -> Iterator[Row]:
    """Yield `row`. If it is an error or the block fails, raise with `path` and `row_number`."""
    try:
        if isinstance(row, InputError):
            raise row
        yield row
    except (LookupError, TypeError, ValueError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise InputError(f"{path}, row {row_number}: {cause}") from None


def read_lines(path: Path) -> Iterator[str]:
    """Yield lines without their terminators. An oversized or undecodable line raises."""
    with open_source(path) as source:
        for line_number, line in enumerate(source.iter_lines(), 1):
            if message := source.get_row_error(line):
                raise InputError(f"line {line_number} {message}")
            yield line.rstrip("\r\n")


def parse_lines[Item](path: Path, parse_line: Callable[[str], Item]) -> Iterator[Item]:
    """Parse each line except blank lines and `#` comments. Errors name the file and the line."""
    for line_number, line in enumerate(read_lines(path), 1):
        if line.strip() and not line.startswith("#"):
            try:
                yield parse_line(line)
            except ValueError as error:
                raise InputError(f"{path}, line {line_number}: {error}") from None
