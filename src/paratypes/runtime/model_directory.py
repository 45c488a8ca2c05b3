"""Model directories: model files and a manifest with the format version and file checksums."""

import hashlib
import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from paratypes.core.errors import ModelError

SHIPPED_MODELS_DIRECTORY = Path(__file__).parents[1] / "models"
MANIFEST_FILE = "paratypes.json"
REWRITER_DIRECTORY = "rewriter"
"""A generator's optional subdirectory with a second generator, for whole sentences."""
FORMAT_VERSION = 2
"""Format 2 adds the outputs `effects` and `mismatch` to a detector. Format 1 still loads."""


def split_revision(model: str) -> tuple[str, str | None]:
    """Split `org/model@revision` into the Hub name and the revision. A directory has none."""
    name, _, revision = model.partition("@")
    return (name, revision) if revision and not Path(model).is_dir() else (model, None)


def locate_model(model: str | Path | None, model_kind: str) -> Path:
    """Resolve a path or a Hub name, with an optional `@revision`, to a local model directory.

    `model=None` selects the shipped model of `model_kind`, such as `"detector"`.
    """
    if model is None:
        return SHIPPED_MODELS_DIRECTORY / model_kind
    model_directory = Path(model).expanduser()
    if model_directory.is_dir():
        return model_directory
    name, revision = split_revision(str(model))
    if model_directory.parent.is_dir() or not re.fullmatch(r"\w[\w.-]*/[\w.-]+", name):
        raise ModelError(f"model directory {model} does not exist")
    from huggingface_hub import hf_hub_download, snapshot_download

    try:
        # Fail before the full download if the repository has no manifest.
        hf_hub_download(name, MANIFEST_FILE, revision=revision)
        return Path(snapshot_download(name, revision=revision))
    except Exception as error:  # the Hub client's exceptions have no common base class
        raise ModelError(
            f"model={str(model)!r} is neither a directory nor a {model_kind} repository "
            f"on the Hugging Face Hub ({type(error).__name__})"
        ) from None


def read_manifest(model_directory: Path, model_kind: str) -> dict[str, Any]:
    """Return the manifest after validating its model kind, format version and checksums."""
    subject = f"model directory {model_directory}"
    try:
        manifest: dict[str, Any] = json.loads((model_directory / MANIFEST_FILE).read_bytes())
        if manifest["kind"] != model_kind:
            raise ModelError(f"{subject} contains a {manifest['kind']}, not a {model_kind}")
        if manifest["format"] > FORMAT_VERSION:
            raise ModelError(f"{subject} has format {manifest['format']}: upgrade paratypes")
        for file_name, expected_checksum in manifest["files"].items():
            if compute_checksum(model_directory / file_name) != expected_checksum:
                raise ModelError(
                    f"{subject} is damaged: the checksum of {file_name} does not match the manifest"
                )
    except FileNotFoundError as error:
        file_name = Path(error.filename).name
        raise ModelError(f"{subject} is incomplete: {file_name} is missing") from None
    except ValueError, KeyError, TypeError, AttributeError:
        raise ModelError(f"{subject} is damaged: {MANIFEST_FILE} is invalid") from None
    return manifest


def write_manifest(
    model_directory: Path, model_kind: str, files: Iterable[str], **settings: Any
) -> None:
    """Write a manifest with the checksums of `files`, and `settings` as additional keys."""
    checksums = {file_name: compute_checksum(model_directory / file_name) for file_name in files}
    manifest = {"kind": model_kind, "format": FORMAT_VERSION, "files": checksums, **settings}
    (model_directory / MANIFEST_FILE).write_text(json.dumps(manifest, indent=2) + "\n", "utf-8")


def compute_checksum(path: Path) -> str:
    """Return the SHA-256 hex digest of the file at `path`."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
