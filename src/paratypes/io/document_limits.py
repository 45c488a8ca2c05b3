"""The size limits that the readers of all document formats share."""

from paratypes.core.errors import InputError

MAX_CHARACTERS = 5_000_000


def validate_character_count(character_count: int, name: str) -> None:
    """Raise if the document `name` has more than `MAX_CHARACTERS` characters."""
    if character_count > MAX_CHARACTERS:
        raise InputError(f"{name} is over the limit of {MAX_CHARACTERS:,} characters")
