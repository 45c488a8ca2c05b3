"""Validation of input texts."""

import regex

from paratypes.core.errors import InputError

_SURROGATE = regex.compile(r"\p{Cs}")


def validate_text(text: object, name: str, max_length: int) -> None:
    """Raise unless `text` is a non-blank, valid Unicode string of up to `max_length` characters."""
    if not isinstance(text, str):
        raise InputError(f"{name} is {'missing' if text is None else 'not text'}")
    if len(text) > max_length:
        raise InputError(f"{name} has {len(text):,} characters; the limit is {max_length:,}")
    if not text.strip():
        raise InputError(f"{name} is empty")
    if _SURROGATE.search(text):
        raise InputError(f"{name} is not valid Unicode")
