"""Error reporting for missing optional dependencies."""

from collections.abc import Iterator
from contextlib import contextmanager

from paratypes.core.errors import ParatypesError


@contextmanager
def require_extra(extra: str) -> Iterator[None]:
    """Convert a `ModuleNotFoundError` into an error that explains how to install `extra`."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ParatypesError(
            f"this command requires {error.name}, from the {extra} extra: "
            f"run pip install '.[{extra}]' in the project directory"
        ) from None
