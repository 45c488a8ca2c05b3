"""`paratypes generate --augment`: write one row or CoNLL block per rewrite."""

import json
import sys
from collections.abc import Generator, Iterable
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from paratypes.augmentation import RowExpander
from paratypes.cli.batch import open_job_run
from paratypes.cli.console import print_message
from paratypes.cli.progress import track_progress
from paratypes.core.errors import InputError
from paratypes.io import STANDARD_STREAM, validate_output_path, write_rows
from paratypes.io.row_writer import write_chunks
from paratypes.jobs.job import Job, RowResult
from paratypes.jobs.run import BatchInput
from paratypes.results import Generation, Utterance

_CONLL_SUFFIXES = (".conll", ".bio")

Augment = Annotated[
    bool,
    typer.Option(
        "--augment",
        help="Write one row per rewrite, with its slots and BIO tags. "
        "A .conll or .bio --output has one token per line.",
    ),
]
IncludeOriginals = Annotated[
    bool, typer.Option("--include-originals", help="With --augment, also write each input row.")
]


def validate_options(
    augment: bool, include_originals: bool, input_path: Path | None, output_path: Path | None
) -> None:
    if augment and input_path is None:
        raise InputError("--augment requires --input FILE")
    if not augment and include_originals:
        raise InputError("--include-originals requires --augment")
    if not augment and output_path and _is_conll(output_path):
        raise InputError(f"--output {output_path} requires --augment")


def run_augmentation(
    job: Job[Generation],
    batch: BatchInput,
    *,
    include_originals: bool,
    output_path: Path | None,
    as_json: bool,
    worker_count: int | None,
    ray_address: str | None,
) -> None:
    """Write the utterances of every row, then exit with status 1 if any row failed.

    The output is training data, so errors go to standard error and not into it.
    """
    destination = output_path or STANDARD_STREAM
    validate_output_path(destination, batch.path)
    expander, failure_count, utterance_count = RowExpander(include_originals), 0, 0

    def expand_rows(row_results: Iterable[RowResult[Generation]]) -> Generator[Utterance]:
        nonlocal failure_count, utterance_count
        for row_result in row_results:
            try:
                utterances = expander.expand_row(row_result)
            except InputError as error:
                failure_count += 1
                print_message(f"error: {error}")
                continue
            utterance_count += len(utterances)
            for utterance in utterances:
                if as_json and destination != STANDARD_STREAM:
                    print(json.dumps(utterance.to_dict()), flush=True)
                yield utterance
        if failure_count == expander.row_count:
            raise InputError("the input has no valid row, so nothing was written")

    with open_job_run(job, [batch], destination, worker_count, ray_address) as run:
        row_results = run.process_batch(batch)
        if not (as_json or destination == STANDARD_STREAM) or not sys.stdout.isatty():
            row_results = track_progress(row_results, batch.reread_rows())
        with closing(expand_rows(row_results)) as utterances:
            if _is_conll(destination):
                write_chunks(destination, map(Utterance.to_conll, utterances))
            else:
                write_rows(destination, map(Utterance.to_dict, utterances))
    if destination != STANDARD_STREAM:
        print_message(f"utterances written to {destination}: {utterance_count:,}")
    if expander.no_rewrite_count:
        print_message(expander.describe_missing_rewrites())
    if failure_count:
        raise InputError(f"{failure_count:,} of {expander.row_count:,} rows failed")


def _is_conll(path: Path) -> bool:
    return path.suffix.lower() in _CONLL_SUFFIXES
