"""TOML settings files, validated against a dataclass."""

import tomllib
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from paratypes.core.errors import InputError


def read_settings[Settings](settings_class: type[Settings], *paths: Path) -> Settings:
    """Merge the files at `paths` into a `settings_class`. Later files override top-level keys."""
    values: dict[str, Any] = {}
    for path in paths:
        try:
            values |= tomllib.loads(path.read_text("utf-8-sig"))
        except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
            raise InputError(f"{path} is not TOML in UTF-8: {error}") from None
    try:
        return TypeAdapter(settings_class).validate_python(values, extra="forbid")
    except ValidationError as error:
        details = error.errors()[0]
        key = ".".join(str(part) for part in details["loc"] if part != "[key]") or "settings"
        cause = "no such setting" if details["type"].startswith("unexpected") else details["msg"]
        raise InputError(f"{paths[-1]}: {key}: {cause.removeprefix('Value error, ')}") from None
