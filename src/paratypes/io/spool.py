"""A disk buffer for rows, needed because a table's header depends on all of its rows."""

import json
from collections.abc import Iterable, Iterator
from typing import IO

from paratypes.io.rows import Row


class RowSpool:
    """Stores `rows` in `file` for repeated iteration. `header` is the union of their keys."""

    def __init__(self, rows: Iterable[Row], file: IO[bytes]) -> None:
        self._file = file
        column_names: dict[str, None] = {}
        for row in rows:
            column_names |= dict.fromkeys(row)
            # Replace lone surrogates, which no table format can store.
            file.write(json.dumps(row, ensure_ascii=False).encode(errors="replace") + b"\n")
        self.header = list(column_names)

    def __iter__(self) -> Iterator[Row]:
        self._file.seek(0)
        return map(json.loads, self._file)
