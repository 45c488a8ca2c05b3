"""A log of a run's completed rows, stored next to the output until the output is written.

Each line is the JSON array `[checksum, [row, result]]`. The checksum covers the job key, the input
row and the payload, so a truncated line or a line for another job or row is never reused.
"""

import glob
import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, islice, tee
from pathlib import Path
from typing import IO

from filelock import FileLock, Timeout

from paratypes.core.errors import InputError
from paratypes.io import Row, RowError
from paratypes.jobs.job import RowExecutor, RowFailure, RowResult, Serializable

_FILE_ID_GLOB = "[0-9a-f]" * 8
_PAYLOAD_SLICE = slice(len(f'["{0:032}",'), -len("]\n"))


class Journal[Result: Serializable]:
    def __init__(self, file: IO[bytes], key: str, parse_result: Callable[[Row], Result]) -> None:
        self._file, self._key, self._parse_result = file, key, parse_result
        self._row_count = 0
        self.reused_row_count = 0
        self.has_successful_row = False

    def process_rows(
        self, rows: Iterable[Row | RowError], executor: RowExecutor[Result]
    ) -> Iterator[RowResult[Result]]:
        """Replay lines until one does not match its row; then execute and append the rest."""
        rows = iter(rows)
        for row in rows:
            offset, line = self._file.tell(), self._file.readline()
            payload = line[_PAYLOAD_SLICE]
            if line != self._format_line(row, payload):
                self._file.truncate(self._file.seek(offset))
                yield from self._execute_and_append(chain([row], rows), executor)
                return
            self.reused_row_count += 1
            yield self._count_result(self._parse_payload(payload))

    def read_results(self) -> Iterator[RowResult[Result]]:
        """Reread every result that `process_rows` has yielded."""
        self._file.seek(0)
        lines = islice(self._file, self._row_count)
        return (self._parse_payload(line[_PAYLOAD_SLICE]) for line in lines)

    def _execute_and_append(
        self, rows: Iterator[Row | RowError], executor: RowExecutor[Result]
    ) -> Iterator[RowResult[Result]]:
        executor_rows, journal_rows = tee(rows)
        for row_result, row in zip(executor(executor_rows), journal_rows, strict=True):
            payload = json.dumps([row_result.row, row_result.result.to_dict()]).encode()
            self._file.write(self._format_line(row, payload))
            self._file.flush()
            yield self._count_result(row_result)

    def _count_result(self, row_result: RowResult[Result]) -> RowResult[Result]:
        self._row_count += 1
        self.has_successful_row |= not isinstance(row_result.result, RowFailure)
        return row_result

    def _parse_payload(self, payload: bytes) -> RowResult[Result]:
        row, fields = json.loads(payload)
        if "error" in fields:
            return RowResult(row, RowFailure(fields["error"]))
        return RowResult(row, self._parse_result(fields))

    def _format_line(self, row: Row | RowError, payload: bytes) -> bytes:
        request = json.dumps([self._key, [str(row), row.row] if isinstance(row, RowError) else row])
        checksum = hashlib.blake2b(request.encode() + payload, digest_size=16).hexdigest()
        return b'["%s",%s]\n' % (checksum.encode(), payload)


@contextmanager
def open_journal[Result: Serializable](
    output_path: Path, key: str, parse_result: Callable[[Row], Result]
) -> Iterator[Journal[Result]]:
    """Lock `output_path` and open its journal for `key`; the `with` body writes the output.

    If the body succeeds, all journals of `output_path` are deleted. If it raises, the journal
    remains for the next run. Each key has its own file, so a run with different options does not
    discard earlier results.
    """
    output_path = output_path.resolve()
    path = Path(f"{output_path}.{hashlib.sha256(key.encode()).hexdigest()[:8]}.journal")
    with _lock_output(output_path):
        _remove_temporary_files(output_path, "partial")  # left by a run killed while writing
        path.touch(0o600)
        with path.open("r+b") as file:
            journal = Journal(file, key, parse_result)
            try:
                yield journal
            except BaseException:
                if not journal.has_successful_row and file.tell() >= path.stat().st_size:
                    with suppress(OSError):  # must not replace the original error
                        file.close()  # Windows cannot delete an open file
                        path.unlink()
                raise
        _remove_temporary_files(output_path, "journal")


@contextmanager
def _lock_output(output_path: Path) -> Iterator[None]:
    """Hold an exclusive file lock, which the operating system releases if the process dies."""
    lock = FileLock(lock_path := Path(f"{output_path}.run.lock"), blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(
            f"another run is writing {output_path}; wait for it, or choose a different output"
        ) from None
    try:
        yield
    finally:
        with suppress(PermissionError):  # on Windows, `release` deletes the file
            lock_path.unlink(missing_ok=True)
        lock.release()


def _remove_temporary_files(output_path: Path, suffix: str) -> None:
    pattern = f"{glob.escape(output_path.name)}.{_FILE_ID_GLOB}.{suffix}"
    for path in output_path.parent.glob(pattern):
        path.unlink()
