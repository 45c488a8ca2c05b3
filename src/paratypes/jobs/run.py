"""Run a job over row files: in input order, in constant memory, and resumably."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from paratypes.core.concurrency import count_device_workers, map_in_order
from paratypes.core.errors import InputError, ModelError, ParatypesError
from paratypes.io import STANDARD_STREAM, Row, RowError, read_rows
from paratypes.io.aligned_lines import read_aligned_rows
from paratypes.jobs.job import Job, RowExecutor, RowFailure, RowResult, Serializable, process_row

if TYPE_CHECKING:
    from paratypes.jobs.journal import Journal

OUTAGE_ROW_COUNT = 5
"""This many consecutive retryable failures abort the run."""


class OutputWriteError(ParatypesError):
    """The output file or its journal cannot be written."""


@dataclass(frozen=True)
class BatchInput:
    """An input file, with the arguments for `read_rows`."""

    path: Path
    columns: tuple[str, ...]
    column_mapping: Mapping[str, str] = field(default_factory=dict)
    optional_columns: tuple[str, ...] = ()
    encoding: str | None = None
    reference_path: Path | None = None
    """If set, `path` has one `text2` per line, and this file has each `text1`."""

    def __post_init__(self) -> None:
        if self.reference_path and self.column_mapping:
            raise InputError("--column does not apply to the line-aligned files of --reference")

    @property
    def paths(self) -> list[Path]:
        return [self.path, self.reference_path] if self.reference_path else [self.path]

    @property
    def is_file(self) -> bool:
        return self.path != STANDARD_STREAM and self.path.is_file()

    @property
    def journal_key(self) -> object:
        """The resolved path (`None` for any pipe) and the column mapping."""
        path = str(self.path.resolve()) if self.is_file else None
        return path, sorted(self.column_mapping.items())

    def read_rows(self) -> Iterator[Row | RowError]:
        if self.reference_path:
            return read_aligned_rows(self.reference_path, self.path, self.encoding)
        return read_rows(
            self.path, self.columns, self.column_mapping, self.optional_columns, self.encoding
        )

    def reread_rows(self) -> Iterator[Row | RowError] | None:
        """Return an independent iterator over the rows, or `None` if the input is a pipe."""
        return self.read_rows() if self.is_file else None


@dataclass(frozen=True)
class JobRun[Result: Serializable]:
    """A job's executor, with a journal if the run is resumable."""

    executor: RowExecutor[Result]
    journal: Journal[Result] | None

    def process_batch(self, batch: BatchInput) -> Iterator[RowResult[Result]]:
        rows = batch.read_rows()
        if self.journal:
            return self.journal.process_rows(rows, self.executor)
        return self.executor(rows)


def create_thread_executor[Result: Serializable](
    job: Job[Result], worker_count: int | None
) -> RowExecutor[Result]:
    """Load the job's models, and return an executor that runs on a thread pool."""
    process = partial(process_row, job.load_handler())
    worker_count = worker_count or count_device_workers(job.device)
    return lambda rows: _abort_on_outage(map_in_order(process, rows, worker_count))


@contextmanager
def open_resumable_run[Result: Serializable](
    job: Job[Result],
    executor: RowExecutor[Result],
    batches: Sequence[BatchInput],
    output_path: Path,
) -> Iterator[JobRun[Result]]:
    """Start a run whose `with` body writes `output_path`. Only a regular file gets a journal."""
    if not _supports_resume(output_path):
        yield JobRun(executor, None)
        return
    from paratypes.jobs.journal import open_journal

    key = ascii([job.compute_fingerprint(), *(batch.journal_key for batch in batches)])
    with (
        _translate_write_errors(output_path),
        open_journal(output_path, key, job.parse_result) as journal,
    ):
        yield JobRun(executor, journal)


def _supports_resume(output_path: Path) -> bool:
    """Whether `output_path` is a regular file or can be created as one."""
    if output_path in (STANDARD_STREAM, Path("/dev/stdout")):
        return False
    return output_path.is_file() or (
        not output_path.exists() and output_path.resolve().parent.is_dir()
    )


def _abort_on_outage[Result: Serializable](
    row_results: Iterable[RowResult[Result]],
) -> Iterator[RowResult[Result]]:
    """Buffer retryable failures until another result arrives, so an outage is never journaled."""
    buffer: list[RowResult[Result]] = []
    for row_result in row_results:
        buffer.append(row_result)
        result = row_result.result
        if not (isinstance(result, RowFailure) and result.is_retryable):
            yield from buffer
            buffer = []
        elif len(buffer) == OUTAGE_ROW_COUNT:
            raise ModelError(
                f"stopped before {OUTAGE_ROW_COUNT} consecutive rows that failed: {result.message}"
            )
    yield from buffer


@contextmanager
def _translate_write_errors(output_path: Path) -> Iterator[None]:
    """Convert an `OSError` whose `filename` is unset or starts with `output_path`."""
    try:
        yield
    except OSError as error:
        prefix = str(output_path.resolve())
        is_other_file = error.filename and not str(error.filename).startswith(prefix)
        if is_other_file or isinstance(error, BrokenPipeError) or not error.strerror:
            raise
        raise OutputWriteError(
            f"cannot write {output_path}: {error.strerror}; rerun the same command to resume"
        ) from None
