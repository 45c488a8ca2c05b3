"""Console output: results go to standard output, messages and log records to standard error."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import override

from rich.console import Console, RenderableType

from paratypes.views.formatting import escape_control_characters


def print_result(renderable: RenderableType) -> None:
    """Print `renderable` on standard output, without trailing spaces."""
    console = Console(highlight=False, emoji=False)
    with console.capture() as capture:
        console.print(renderable)
    print("\n".join(line.rstrip(" ") for line in capture.get().split("\n")), end="")


def print_message(message: str) -> None:
    """Print `message` on standard error as one line, with control characters escaped."""
    print(escape_control_characters(" ".join(message.splitlines())), file=sys.stderr)


@contextmanager
def log_to_stderr() -> Iterator[None]:
    """Print the `paratypes` logger's records of level INFO and above while the context is open."""
    logger, handler = logging.getLogger("paratypes"), _MessageHandler()
    previous_level, previous_propagate = logger.level, logger.propagate
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    logger.propagate = False  # a root handler installed by a dependency would repeat each record
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(previous_level)
        logger.propagate = previous_propagate


class _MessageHandler(logging.Handler):
    """Looks up `sys.stderr` for each record, because a progress bar redirects it."""

    @override
    def emit(self, record: logging.LogRecord) -> None:
        prefix = f"{record.levelname.lower()}: " if record.levelno >= logging.WARNING else ""
        print_message(prefix + record.getMessage())
