"""Options shared by several subcommands."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option
from typer.core import TyperCommand

from paratypes.core.errors import InputError
from paratypes.io import validate_output_path
from paratypes.io.row_writer import is_known_format

Input = Annotated[
    Path | None,
    Option("--input", "-i", metavar="FILE", help="CSV, TSV, JSON, xlsx or Parquet; - is stdin."),
]
Output = Annotated[
    Path | None,
    Option(
        "--output",
        "-o",
        metavar="FILE",
        help="A .jsonl, .json, .csv, .tsv, .xlsx or .parquet file.",
    ),
]
Reference = Annotated[
    Path | None,
    Option(
        "--reference",
        metavar="FILE",
        help="Read line-aligned text files: text1 from this file, and text2 from the input.",
    ),
]
Json = Annotated[bool, Option("--json", help="Print only JSON Lines.")]
Columns = Annotated[
    list[str] | None,
    Option("--column", metavar="COLUMN=NAME", help="The input's name for a column. Repeatable."),
]
Encoding = Annotated[
    str | None,
    Option("--encoding", metavar="NAME", help="The input's text encoding. Default: detected."),
]
Model = Annotated[
    str | None,
    Option(
        "--model",
        metavar="MODEL",
        help="A model directory or Hub name. Default: the shipped model.",
    ),
]
Base = Annotated[
    str | None,
    Option("--base", metavar="DIR", help="A local copy of the generator's base model."),
]
Workers = Annotated[
    int | None,
    Option(
        "--workers",
        metavar="N",
        min=1,
        max=1024,
        help="The number of threads or Ray workers. Default: enough to use every core.",
    ),
]
Device = Annotated[
    Literal["cpu", "cuda"], Option("--device", help="The device for the detector and generator.")
]
Ray = Annotated[
    str | None,
    Option(
        "--ray", metavar="[ADDRESS]", help="Run on the Ray cluster at ADDRESS, or a new local one."
    ),
]


class RayCommand(TyperCommand):
    """Rewrites a bare `--ray` to `--ray=local`, because Typer has no optional option values."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        expanded_args = [
            "--ray=local"
            if arg == "--ray" and (next_arg.startswith("-") or os.path.exists(next_arg))  # noqa: PTH110
            else arg
            for arg, next_arg in zip(args, [*args[1:], "-"], strict=False)
        ]
        return super().parse_args(ctx, expanded_args)


def validate_ray_options(
    ray_address: str | None, input_path: Path | None, llm_name: str | None
) -> None:
    if ray_address and input_path is None:
        raise InputError("--ray requires --input FILE")
    if ray_address and llm_name:
        raise InputError("--llm does not run on Ray: serve it, and use --endpoint with --workers")


def validate_report_path(report_path: Path, *input_paths: Path) -> None:
    """Reject a value of `--html` that is unwritable or has the suffix of another format."""
    validate_output_path(report_path, *input_paths)
    suffix = report_path.suffix.lower()
    if suffix not in (".html", ".htm") and is_known_format(suffix):
        raise InputError(f"--html takes a name like report.html, not {report_path}")


def reject_file_names(*texts: str | None, hint: str) -> None:
    """Raise if a text argument is the name of a file, which would be processed as a text."""
    for text in filter(None, texts):
        if Path(text).suffix[1:].isalnum() and Path(text).is_file():
            raise InputError(f"{text} is a file, but the argument must be a text; {hint}")


def parse_column_mapping(assignments: list[str] | None) -> dict[str, str]:
    """Parse the values of `--column` into a map from column names to the input's names."""
    column_mapping = {}
    for assignment in assignments or ():
        column, _, input_name = assignment.partition("=")
        if not input_name.strip():
            raise InputError(f"--column takes COLUMN=NAME, as in id=key, not {assignment!r}")
        column_mapping[column.strip().lower()] = input_name
    return column_mapping
