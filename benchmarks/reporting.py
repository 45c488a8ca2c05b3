"""Command-line parsing and Markdown output for the benchmark scripts."""

import sys
from collections.abc import Callable, Iterable, Sequence

from typer import Typer

from paratypes.core.errors import ParatypesError


def run_cli(description: str | None, **commands: Callable[..., None]) -> None:
    """Run a CLI with one subcommand per keyword argument. A single command needs no name."""
    usage = (description or "").replace("\n\n", "\n\n\b\n")  # \b disables paragraph rewrapping
    app = Typer(
        help=usage, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
    )
    for name, command in commands.items():
        app.command(name, help=usage if len(commands) == 1 else None)(command)
    try:
        app()
    except (ParatypesError, OSError) as error:
        sys.exit(f"error: {error}")


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print a Markdown table, flushing after each row because `rows` may be computed lazily."""
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
    print()


def format_rate(outcomes: Iterable[bool]) -> str:
    """Format the fraction of true values with its counts, such as `75.0% (3/4)`."""
    values = list(outcomes)
    true_count, total = sum(values), len(values)
    return f"{true_count / total:.1%} ({true_count}/{total})" if total else "none"
