"""Read pairs from two line-aligned text files: references, and a system's outputs."""

import warnings
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from paratypes.core.errors import InputError
from paratypes.io.rows import Row, RowError
from paratypes.io.source import STANDARD_STREAM, TextSource, get_encoding_warning, open_binary


def read_aligned_rows(
    reference_path: Path, output_path: Path, encoding: str | None = None
) -> Iterator[Row | RowError]:
    """Stream rows with the line number as `id`, the reference as `text1` and the output as `text2`.

    Raises:
        InputError: The line counts differ. This precedes the first row unless `output_path` is a
            pipe.
    """
    if reference_path == STANDARD_STREAM or reference_path.is_fifo():
        raise InputError(f"the reference {reference_path} is read twice, so it cannot be a pipe")
    if output_path != STANDARD_STREAM and output_path.is_file():
        for _ in _pair_lines(reference_path, output_path, encoding):
            pass
    yield from _pair_lines(reference_path, output_path, encoding)


def _pair_lines(
    reference_path: Path, output_path: Path, encoding: str | None
) -> Iterator[Row | RowError]:
    line_pairs = zip_longest(
        *(_read_lines(path, encoding) for path in (reference_path, output_path))
    )
    for line_number, (reference, output) in enumerate(line_pairs, 1):
        if reference is None or output is None:
            counts = [line_number - 1, line_number + sum(1 for _ in line_pairs)]
            reference_count, output_count = counts if reference is None else reversed(counts)
            raise InputError(
                f"the files are not line-aligned: {reference_path} has {reference_count:,} lines, "
                f"and {output_path} has {output_count:,}"
            )
        (text1, error1), (text2, error2) = reference, output
        row = {"id": line_number, "text1": text1, "text2": text2}
        if error := error1 or error2:
            path = reference_path if error1 else output_path
            yield RowError(f"line {line_number} of {path} {error}", row)
        else:
            yield row


def _read_lines(path: Path, encoding: str | None) -> Iterator[tuple[str, str | None]]:
    """Yield each line without its terminator, and its error message if it is invalid."""
    with open_binary(path) as binary:
        source = TextSource.from_binary(binary, encoding)
        if not encoding and (warning := get_encoding_warning(source.file.encoding)):
            name = "standard input" if path == STANDARD_STREAM else path
            warnings.warn(f"{name} {warning}", stacklevel=1)
        for line in source.iter_lines():
            yield line.rstrip("\r\n"), source.get_row_error(line)
