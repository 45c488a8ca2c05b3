"""A progress bar on standard error, shown only on a terminal."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from paratypes.core.errors import InputError

_COUNT_CHUNK_SIZE = 1_000


def track_progress[Item](
    items: Iterable[Item], items_to_count: Iterable[object] | None
) -> Iterator[Item]:
    """Yield `items` while advancing a progress bar.

    The bar's total is the length of `items_to_count`, which is consumed only if the bar is shown.
    """
    if not sys.stderr.isatty():
        yield from items
        return
    from rich import progress
    from rich.console import Console

    columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
    with progress.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task("", total=None)
        totals = iter(()) if items_to_count is None else _count_in_chunks(iter(items_to_count))
        for item in items:
            yield item
            bar.update(task, advance=1, total=next(totals, None))


def _count_in_chunks(items: Iterator[object]) -> Iterator[int | None]:
    """Yield `None` after each full chunk, then the total, so that counting delays no result."""
    total = 0
    with suppress(InputError):  # the job raises the same error when it reaches that row
        while (count := sum(1 for _ in islice(items, _COUNT_CHUNK_SIZE))) == _COUNT_CHUNK_SIZE:
            total += count
            yield None
        yield total + count
