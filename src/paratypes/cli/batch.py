"""Run a job, send its results to the terminal or a file, and print a summary."""

import json
import sys
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer
from rich.console import Group, RenderableType
from rich.text import Text

from paratypes.cli.console import print_message, print_result
from paratypes.cli.extras import require_extra
from paratypes.cli.progress import track_progress
from paratypes.core.errors import InputError
from paratypes.corpora.marked import format_marked_pair
from paratypes.io import STANDARD_STREAM, Row, is_table, validate_output_path, write_rows
from paratypes.io.row_writer import write_chunks
from paratypes.jobs.job import Job, RowFailure, RowResult, Serializable
from paratypes.jobs.run import BatchInput, JobRun, create_thread_executor, open_resumable_run
from paratypes.jobs.serialization import build_file_row, build_json_record
from paratypes.results import Detection, Effect
from paratypes.views.formatting import escape_control_characters
from paratypes.views.verdicts import format_changed_words

if TYPE_CHECKING:
    from paratypes.jobs.journal import Journal

EXIT_EFFECT_FOUND = 3
MARKED_SUFFIX = ".marked.txt"

type Renderer[Result] = Callable[[Result], RenderableType]


@dataclass
class _BatchSummary:
    fail_on: Collection[Effect] = ()
    row_count: int = 0
    failure_count: int = 0
    warning_count: int = 0
    first_error: str = ""
    flagged_row_count: int = 0
    """The number of rows that have a change with an effect in `fail_on`."""
    first_flagged_row: int = 0

    def count_results[Result: Serializable](
        self, row_results: Iterable[RowResult[Result]], output_path: Path
    ) -> Generator[RowResult[Result]]:
        """Yield and count `row_results`, then raise if they must not replace `output_path`."""
        for row_result in row_results:
            self.row_count += 1
            result = row_result.result
            if isinstance(result, RowFailure):
                self.failure_count += 1
                self.first_error = self.first_error or f"row {self.row_count}: {result.message}"
            elif isinstance(result, Detection):
                self.warning_count += result.warning is not None
                if any(change.effect in self.fail_on for change in result.changes):
                    self.flagged_row_count += 1
                    self.first_flagged_row = self.first_flagged_row or self.row_count
            yield row_result
        if not self.row_count:
            raise InputError("the input has no rows")
        if self.failure_count == self.row_count and output_path.is_file():
            raise InputError(f"every row failed, so {output_path} is unchanged; {self.first_error}")


@contextmanager
def open_job_run[Result: Serializable](
    job: Job[Result],
    batches: Sequence[BatchInput],
    output_path: Path,
    worker_count: int | None,
    ray_address: str | None,
) -> Iterator[JobRun[Result]]:
    """Start `job` on threads, or on Ray at `ray_address`. The `with` body writes `output_path`."""
    with ExitStack() as stack:
        if ray_address:
            from paratypes.jobs.ray_executor import open_ray_executor

            with require_extra("ray"):
                executor = stack.enter_context(open_ray_executor(job, ray_address, worker_count))
        else:
            executor = create_thread_executor(job, worker_count)
        run = stack.enter_context(open_resumable_run(job, executor, batches, output_path))
        yield run
    if run.journal and run.journal.reused_row_count:
        print_message(f"rows reused from an earlier run: {run.journal.reused_row_count:,}")


def run_batch[Result: Serializable](
    job: Job[Result],
    batch: BatchInput,
    *,
    output_path: Path | None,
    as_json: bool,
    renderer: Renderer[Result],
    worker_count: int | None = None,
    ray_address: str | None = None,
    fail_on: Collection[Effect] = (),
) -> None:
    """Process every row of `batch`, then exit with status 1 if any row failed.

    Otherwise, exit with status 3 if a detected change has an effect in `fail_on`.

    Results go to `output_path` if it is set, and to standard output if it is unset or `as_json` is
    true. `renderer` formats them only for a terminal, without `output_path` and `as_json`.
    """
    destination = output_path or STANDARD_STREAM
    validate_output_path(destination, *batch.paths)
    prints_to_terminal = (as_json or destination == STANDARD_STREAM) and sys.stdout.isatty()
    summary = _BatchSummary(fail_on)
    with open_job_run(job, [batch], destination, worker_count, ray_address) as run:
        row_results = run.process_batch(batch)
        if not prints_to_terminal:  # printed results already show the progress
            row_results = track_progress(row_results, batch.reread_rows())
        with closing(summary.count_results(row_results, destination)) as counted_results:
            if prints_to_terminal and output_path is None and not as_json:
                for row_number, row_result in enumerate(counted_results, 1):
                    print_result(_render_row(row_result, row_number, renderer))
            else:
                _write_results(
                    counted_results, destination, as_json, run.journal, job.extra_columns
                )
    total = f"{summary.row_count:,}"
    if destination != STANDARD_STREAM:
        print_message(f"rows written to {destination}: {total}")
    if summary.warning_count:
        print_message(
            f"warning: {summary.warning_count:,} of {total} rows do not seem to be English"
        )
    if summary.flagged_row_count:
        print_message(
            f"--fail-on {','.join(fail_on)} matches {summary.flagged_row_count:,} of {total} rows; "
            f"the first is row {summary.first_flagged_row}"
        )
    if summary.failure_count:
        print_message(
            f"error: {summary.failure_count:,} of {total} rows failed; {summary.first_error}"
        )
        raise typer.Exit(1)
    if summary.flagged_row_count:
        raise typer.Exit(EXIT_EFFECT_FOUND)


def output_result[Result: Serializable](
    result: Result, *, output_path: Path | None, as_json: bool, renderer: Renderer[Result]
) -> None:
    """Print or write the single result for texts passed as arguments."""
    if output_path is not None or as_json:
        _write_results([RowResult({}, result)], output_path or STANDARD_STREAM, as_json)
    else:
        print_result(renderer(result))


def _write_results(
    row_results: Iterable[RowResult[Any]],
    destination: Path,
    as_json: bool,
    journal: Journal[Any] | None = None,
    extra_columns: Collection[str] = (),
) -> None:
    """Open `destination` before processing the first row, so that an invalid path fails early."""

    def iterate_results() -> Iterator[RowResult[Any]]:
        for row_result in row_results:
            if as_json and destination != STANDARD_STREAM:
                print(json.dumps(build_json_record(row_result)), flush=True)
            if not journal:
                yield row_result
        if journal:
            yield from journal.read_results()

    def build_row(row_result: RowResult[Any]) -> Row:
        row = build_file_row(row_result, destination, extra_columns)
        if is_table(destination) and isinstance(row_result.result, Detection):
            row["changed_words"] = format_changed_words(row_result.result)
        return row

    if destination.name.lower().endswith(MARKED_SUFFIX):
        write_chunks(destination, map(_format_marked_row, iterate_results(), count(1)))
    else:
        write_rows(destination, map(build_row, iterate_results()))


def _format_marked_row(row_result: RowResult[Any], row_number: int) -> str:
    """Return a comment line that identifies the row, then its marked text unless it failed."""
    row, result = row_result
    comment = f"# row {row_number}" + (f", id {row['id']!r}" if "id" in row else "")
    if isinstance(result, RowFailure):
        return f"{comment} failed: {' '.join(result.message.split())}\n"
    if not isinstance(result, Detection):
        raise InputError(f"only detect writes {MARKED_SUFFIX} files")
    if not (result.text1.strip() and result.text2.strip()):
        return f"{comment} skipped: a text is empty\n"
    return f"{comment}\n{format_marked_pair(result.text1, result.text2, result.changes)}\n"


def _render_row[Result: Serializable](
    row_result: RowResult[Result], row_number: int, renderer: Renderer[Result]
) -> RenderableType:
    row, result = row_result
    title = f"Row {row_number}" + (f" (id {row['id']})" if "id" in row else "")
    body = (
        Text(escape_control_characters(f"error: {result.message}"), "red")
        if isinstance(result, RowFailure)
        else renderer(result)
    )
    return Group(Text(escape_control_characters(title), "underline"), body, "")
