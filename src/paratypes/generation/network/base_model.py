"""Merge a generator's adapter into its base model without torch, and cache the result."""

import logging
import os
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from filelock import FileLock
from platformdirs import user_cache_path

from paratypes.core.errors import ModelError
from paratypes.runtime.model_directory import (
    MANIFEST_FILE,
    compute_checksum,
    read_manifest,
    write_manifest,
)
from paratypes.runtime.onnx_session import TOKENIZER_FILE, Device

logger = logging.getLogger(__name__)

ADAPTER_FILE = "adapter.safetensors"
BASE_FILES = ("config.json", TOKENIZER_FILE, "model.safetensors")
_MODEL_KIND = "converted generator"
_GRAPH_VERSION = 1
"""Increment this when `bart` changes the graphs, to invalidate cached conversions."""


def prepare_model_directory(
    model_directory: Path,
    manifest: Mapping[str, Any],
    local_base: str | Path | None,
    device: Device = "cpu",
) -> Path:
    """Return a directory that `NetworkEditor` can load, converting an adapter on first use.

    `local_base` is a directory with a copy of the base model; without it, that is downloaded.
    """
    if "base" not in manifest:
        return model_directory
    cache_directory = Path(os.environ.get("PARATYPES_CACHE") or user_cache_path("paratypes"))
    adapter_checksum = manifest["files"][ADAPTER_FILE][:16]
    output_directory = cache_directory / f"generator-{_GRAPH_VERSION}-{device}-{adapter_checksum}"
    if not _is_converted(output_directory):
        cache_directory.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{output_directory}.lock"):
            if not _is_converted(output_directory):  # another process may have held the lock
                base_directory = _locate_base_model(manifest["base"], local_base)
                adapter_path = model_directory / ADAPTER_FILE
                _convert_model(base_directory, adapter_path, output_directory, device)
    return output_directory


def _is_converted(directory: Path) -> bool:
    try:
        return bool(read_manifest(directory, _MODEL_KIND))
    except ModelError:
        return False


def _locate_base_model(base_spec: Mapping[str, Any], local_base: str | Path | None) -> Path:
    """Return the base model's directory, after verifying the checksums in `base_spec`."""
    model_name = base_spec["name"]
    if local_base:
        directory = Path(local_base).expanduser()
    else:
        directory = _download_base_model(model_name, base_spec["revision"])
    for file_name, expected_checksum in base_spec["files"].items():
        path = directory / file_name
        if not path.is_file():
            raise ModelError(f"{directory} is not a copy of {model_name}: {file_name} is missing")
        if compute_checksum(path) != expected_checksum:
            raise ModelError(
                f"{path} does not match the base model {model_name} that the generator was "
                f"trained on; expected the SHA-256 checksum {expected_checksum}"
            )
    return directory


def _download_base_model(model_name: str, revision: str | None) -> Path:
    from huggingface_hub import hf_hub_download

    if Path(model_name).is_dir():
        return Path(model_name)
    logger.info("Setting up the generator from its base model %s (first use only).", model_name)
    try:
        paths = [hf_hub_download(model_name, name, revision=revision) for name in BASE_FILES]
    except Exception as error:  # the Hub client's exceptions have no common base class
        raise ModelError(
            f"cannot download the generator's base model {model_name} ({type(error).__name__}); "
            "connect to the Hugging Face Hub, or set base (--base) to a directory with a copy"
        ) from None
    return Path(paths[0]).parent


def _convert_model(
    base_directory: Path, adapter_path: Path, output_directory: Path, device: Device
) -> None:
    """Write the manifest last, so that an interrupted conversion is detected as incomplete."""
    from paratypes.generation.network.bart import write_merged_graphs

    (output_directory / MANIFEST_FILE).unlink(missing_ok=True)
    shutil.rmtree(output_directory, ignore_errors=True)
    output_directory.mkdir()
    # The CUDA execution provider does not implement the int8 operator.
    write_merged_graphs(base_directory, adapter_path, output_directory, int8=device == "cpu")
    shutil.copyfile(base_directory / TOKENIZER_FILE, output_directory / TOKENIZER_FILE)
    file_names = sorted(path.name for path in output_directory.iterdir())
    write_manifest(output_directory, _MODEL_KIND, file_names)
