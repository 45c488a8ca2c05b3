"""`paratypes profile`"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from paratypes.batch import build_profile, create_profiling_job
from paratypes.cli import options
from paratypes.cli.batch import open_job_run
from paratypes.cli.console import print_message, print_result
from paratypes.cli.progress import track_progress
from paratypes.cli.terminal.profiles import render_profile_table
from paratypes.core.errors import InputError
from paratypes.core.proportions import RateDifference
from paratypes.io import (
    STANDARD_STREAM,
    Row,
    is_table,
    validate_output_path,
    write_rows,
    write_text,
)
from paratypes.jobs.run import BatchInput
from paratypes.results import Profile
from paratypes.views.profiles import validate_chart_size


def run_profile(
    input_paths: Annotated[
        list[Path],
        Argument(
            metavar="FILE...", help="Pairs in the columns text1 and text2, or see --reference."
        ),
    ],
    reference_path: options.Reference = None,
    summary: Annotated[
        bool, Option("--summary", help="Read each text2 as a summary of its text1.")
    ] = False,
    uses_labels: Annotated[
        bool, Option("--labels", help="Count the files' own labels instead of running a detector.")
    ] = False,
    names: Annotated[
        list[str] | None, Option("--name", metavar="NAME", help="A title for each file, in order.")
    ] = None,
    chart_path: Annotated[
        Path | None,
        Option("--chart", metavar="FILE.svg", help="Write a bar chart that compares the files."),
    ] = None,
    output_path: options.Output = None,
    as_json: options.Json = False,
    column_assignments: options.Columns = None,
    encoding: options.Encoding = None,
    model: options.Model = None,
    worker_count: options.Workers = None,
    ray_address: options.Ray = None,
    device: options.Device = "cpu",
) -> None:
    """Measure the change types and the rates of altered, added and omitted content in files.

    A file with the same first texts as the first file is also compared with it, row by row.
    --json and --output write one row per file.
    """
    names = names or list(map(str, input_paths))
    if len(names) != len(input_paths):
        raise InputError(
            f"got {len(names)} --name values; pass one for each of the {len(input_paths)} files, "
            "or none"
        )
    column_mapping = options.parse_column_mapping(column_assignments)
    batches = [
        BatchInput(
            path, ("text1", "text2"), column_mapping, ("paraphrase",), encoding, reference_path
        )
        for path in input_paths
    ]
    for path in filter(None, (output_path, chart_path)):
        validate_output_path(path, *input_paths, *batches[0].paths)
    if chart_path:
        _validate_chart(chart_path, len(input_paths))

    if uses_labels:
        from paratypes.profiling.summary import profile_labels  # imports the inference libraries

        if any((reference_path, summary, column_mapping, encoding, model, ray_address)):
            raise InputError(
                "--labels excludes --reference, --summary, --column, --encoding, --model and --ray"
            )
        lazy_profiles = map(profile_labels, input_paths, names, strict=True)
        profiles = _output_profiles(lazy_profiles, output_path, as_json)
    else:
        _validate_inputs(batches)
        job = create_profiling_job(model, device, summary=summary, is_aligned=bool(reference_path))
        destination = output_path or STANDARD_STREAM
        with open_job_run(job, batches, destination, worker_count, ray_address) as run:
            row_results = (
                track_progress(run.process_batch(batch), batch.reread_rows()) for batch in batches
            )
            lazy_profiles = map(
                partial(build_profile, summary=summary), row_results, names, strict=True
            )
            profiles = _output_profiles(lazy_profiles, output_path, as_json)
    if chart_path:
        write_text(chart_path, Profile.chart(*profiles))
        print_message(f"wrote {chart_path}")
    for profile in profiles:
        _print_diagnostics(profile, profiles[0])
    if any(profile.failed for profile in profiles):
        raise Exit(1)


def _validate_inputs(batches: Sequence[BatchInput]) -> None:
    """Read each file's first row, so that an invalid file fails before any file is processed."""
    for batch in batches:
        is_pipe = batch.path == STANDARD_STREAM or batch.path.is_fifo()
        if not is_pipe and next(batch.read_rows(), None) is None:
            raise InputError(f"{batch.path}: there are no rows")


def _validate_chart(chart_path: Path, profile_count: int) -> None:
    validate_chart_size(profile_count)
    if chart_path.suffix.lower() != ".svg":
        raise InputError(f"--chart takes a name like chart.svg, not {chart_path}")


def _output_profiles(
    lazy_profiles: Iterable[Profile], output_path: Path | None, as_json: bool
) -> list[Profile]:
    """Open `output_path` before computing the first profile, so an invalid path fails early."""
    profiles: list[Profile] = []
    differences: list[Mapping[str, RateDifference]] = []
    destination = output_path or STANDARD_STREAM
    writes_file = destination != STANDARD_STREAM

    def iterate_rows() -> Iterator[Row]:
        for profile in lazy_profiles:
            is_paired = profiles and profile.has_same_inputs(profiles[0])
            differences.append(profile.compare_rates(profiles[0]) if is_paired else {})
            profiles.append(profile)
            row = profile.to_dict()
            if differences[-1]:
                row["differences"] = {key: asdict(value) for key, value in differences[-1].items()}
            if as_json and writes_file:
                print(json.dumps(row), flush=True)
            if as_json or output_path:
                yield _flatten_row(row) if is_table(destination) else row

    write_rows(destination, iterate_rows())
    if not as_json and output_path != STANDARD_STREAM:
        print_result(render_profile_table(profiles, differences))
    if writes_file:
        print_message(f"wrote {output_path}")
    return profiles


def _print_diagnostics(profile: Profile, baseline: Profile) -> None:
    has_same_size = profile.pairs + profile.failed == baseline.pairs + baseline.failed
    if has_same_size and not profile.has_same_inputs(baseline):
        print_message(
            f"{profile.name} is not compared with {baseline.name} row by row, because text1 differs"
        )
    if profile.not_english:
        pairs = f"{profile.not_english:,} of {profile.pairs:,} pairs"
        print_message(f"warning: {profile.name}: {pairs} do not seem to be English")
    if profile.failed:
        rows = f"{profile.failed:,} of {profile.failed + profile.pairs:,} rows"
        print_message(
            f"error: {profile.name}: {rows} failed and were skipped; {profile.first_error}"
        )


def _flatten_row(row: Row) -> Row:
    """Return the scalar fields, one column per type, and columns such as `omits_rate_low`."""
    scalars = {key: value for key, value in row.items() if not isinstance(value, dict)}
    statistics = {
        f"{effect}_{statistic}_{key}".removesuffix("_value" if key == "value" else ""): value
        for statistic in ("rate", "difference")
        for effect, fields in row.get(f"{statistic}s", {}).items()
        for key, value in fields.items()
    }
    return scalars | dict(row["types"]) | statistics
