"""Device selection and model loading for PyTorch. Requires the `train` extra."""

import os
from typing import Any

import torch

from paratypes.core.errors import ModelError
from paratypes.runtime.model_directory import split_revision


def select_device() -> torch.device:
    """Return the accelerator, or else the CPU. Under `torchrun`, `LOCAL_RANK` is its index."""
    device = torch.accelerator.current_accelerator(check_available=True)
    if device and (local_rank := os.environ.get("LOCAL_RANK")):
        return torch.device(device.type, int(local_rank))
    return device or torch.device("cpu")


def load_pretrained(loader: Any, name: str, **options: Any) -> Any:
    """Load the model or tokenizer `name` with `loader`, a transformers `Auto` class.

    `name` is a directory, or a Hub name with an optional `@revision`.
    """
    repository, revision = split_revision(name)
    try:
        return loader.from_pretrained(repository, **{"revision": revision} | options)
    except (OSError, ValueError) as error:
        raise ModelError(f"cannot load {name}: {str(error).splitlines()[0]}") from None
