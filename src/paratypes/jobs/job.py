"""The definition of a batch job and its per-row results, independent of the executor."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Protocol

from paratypes.core.errors import InputError, RetryableError
from paratypes.io import Row, RowError
from paratypes.runtime.model_directory import REWRITER_DIRECTORY, locate_model, read_manifest


class Serializable(Protocol):
    def to_dict(self) -> Row:
        """Return JSON values. The key `error` is reserved for `RowFailure`."""


@dataclass(frozen=True)
class RowFailure:
    """The result of a row that could not be read or processed."""

    message: str
    is_retryable: bool = False
    """Whether the cause is a transient service failure."""

    def to_dict(self) -> Row:
        return {"error": self.message}


class RowResult[Result: Serializable](NamedTuple):
    """An input row with its result."""

    row: Row
    result: Result | RowFailure


type RowHandler[Result: Serializable] = Callable[[Row], Result]
"""Computes the result of one row. It must be thread-safe, and may raise `InputError`."""

type RowExecutor[Result: Serializable] = Callable[
    [Iterable[Row | RowError]], Iterator[RowResult[Result]]
]
"""Yields one result per row, lazily and in input order."""


@dataclass(frozen=True)
class Job[Result: Serializable]:
    load_handler: Callable[[], RowHandler[Result]]
    """Loads the models. Each worker process calls it once."""
    parse_result: Callable[[Row], Result]
    """The inverse of `Result.to_dict`, for reading the journal."""
    settings: tuple[object, ...]
    """The operation's name and the options that affect its results."""
    models: Mapping[str, str | None] = field(default_factory=dict)
    """The directory or Hub name for each model type. `None` selects the shipped model."""
    device: str = "cpu"
    language_model: str | None = None
    extra_columns: tuple[str, ...] = ()
    """The result columns that only this job has. An input column of that name is renamed."""

    def compute_fingerprint(self) -> str:
        """Hash everything that affects results: jobs with equal hashes give equal results."""
        from importlib.metadata import version

        directories = {kind: locate_model(name, kind) for kind, name in self.models.items()}
        manifests = [
            read_manifest(directory, kind)
            for kind, parent in directories.items()
            for directory in (parent, parent / REWRITER_DIRECTORY)
            if directory.is_dir()
        ]
        language_model = self.language_model and (
            self.language_model,
            _list_file_metadata(Path(self.language_model)),
        )
        parts = version("paratypes"), self.settings, manifests, self.device, language_model
        return hashlib.sha256(ascii(parts).encode()).hexdigest()


def process_row[Result: Serializable](
    handler: RowHandler[Result], row: Row | RowError
) -> RowResult[Result]:
    """Apply `handler` to `row`, converting an `InputError` into a `RowFailure`."""
    if isinstance(row, RowError):
        return RowResult(row.row, RowFailure(str(row)))
    try:
        return RowResult(row, handler(row))
    except InputError as error:
        return RowResult(row, RowFailure(str(error), isinstance(error, RetryableError)))


def _list_file_metadata(directory: Path) -> list[tuple[str, int, int]]:
    """List names, sizes and mtimes; checksums would take minutes for a large language model."""
    return sorted(
        (path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in directory.glob("*")
    )
