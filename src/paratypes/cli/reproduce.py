"""`paratypes reproduce`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from paratypes.cli.console import print_message
from paratypes.cli.extras import require_extra
from paratypes.core.errors import InputError
from paratypes.experiments import (
    EXPERIMENT_NAMES,
    ExperimentSize,
    format_run_name,
    load_experiment,
    read_config,
)


def run_reproduce(
    name: Annotated[str, Argument(metavar="NAME", help=f"One of {', '.join(EXPERIMENT_NAMES)}.")],
    full: Annotated[bool, Option("--full", help="Use the paper's models and sizes.")] = False,
    medium: Annotated[
        bool, Option("--medium", help="Use base-size models, and enough pairs for significance.")
    ] = False,
    config_path: Annotated[
        Path | None,
        Option("--config", metavar="FILE", help="A TOML file that overrides the default settings."),
    ] = None,
    data_directory: Annotated[
        Path,
        Option("--data", metavar="DIR", help="Contains etpc/, qqp/, paws/ and optionally turl/."),
    ] = Path("data"),
    output_directory: Annotated[
        Path | None,
        Option("--output", "-o", metavar="DIR", help="Default: runs/NAME[-medium|-full]."),
    ] = None,
) -> None:
    """Run an experiment from the paper, and write its tables and figures.

    Rerun the same command to resume.
    """
    if full and medium:
        raise InputError("--medium conflicts with --full: give one of them")
    size: ExperimentSize = "full" if full else "medium" if medium else "small"
    with require_extra("reproduce"):
        from paratypes.experiments.common.experiment_run import ExperimentRun

        config = read_config(name, size, config_path)
    output_directory = output_directory or Path("runs", format_run_name(name, size))
    run = ExperimentRun(config, data_directory, output_directory)
    load_experiment(name).run_experiment(config, run)
    for title, table in run.tables.items():
        print(f"## {title}\n\n{table}\n")
    print_message(f"the tables and figures are in {run.output_directory}")
