"""The training loop. Each step is seeded, so a resumed run equals an uninterrupted one."""

import hashlib
import json
import logging
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from pickle import UnpicklingError
from statistics import fmean
from typing import Any

import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader

from paratypes.core.concurrency import count_cores
from paratypes.core.errors import InputError
from paratypes.training.distributed import (
    average_gradients,
    broadcast_weights,
    is_equal_across_processes,
    open_process_group,
)

logger = logging.getLogger(__name__)

CHECKPOINT_FILE = "checkpoint.pt"
CHECKPOINT_SECONDS = 120
WARMUP_FRACTION = 0.05
_MAX_LOADER_WORKERS = 8


def load_weights(network: nn.Module, checkpoint_path: Path) -> dict[str, Any]:
    """Load a checkpoint's trained weights into `network`, and return the whole checkpoint."""
    try:
        state: dict[str, Any] = torch.load(checkpoint_path, map_location="cpu", weights_only=True)
        is_compatible = not network.load_state_dict(state["weights"], strict=False).unexpected_keys
    except RuntimeError, UnpicklingError:
        is_compatible = False
    if not is_compatible:
        raise InputError(
            f"{checkpoint_path} is damaged or does not match the network's architecture"
        )
    return state


def create_parameter_group(network: nn.Module, learning_rate: float) -> dict[str, Any]:
    """Return an optimizer parameter group of all parameters that are not frozen."""
    parameters = [parameter for parameter in network.parameters() if parameter.requires_grad]
    return {"params": parameters, "lr": learning_rate}


def compute_fingerprint(data: object) -> str:
    """Return a hash of training data that is equal in every process."""
    return hashlib.sha256(json.dumps(data, default=_serialize_value).encode()).hexdigest()


def _serialize_value(value: object) -> object:
    if isinstance(value, frozenset):
        return sorted(value)
    # Format-1 checkpoints hash a change without its effect.
    return {name: field for name, field in vars(value).items() if name != "effect"}


def use_mixed_precision(device: torch.device) -> AbstractContextManager[object]:
    """Return a context that computes in bfloat16 if `device` is a GPU that supports it."""
    if device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False):
        return torch.autocast("cuda", torch.bfloat16)
    return nullcontext()


def fit_network[Batch](
    network: nn.Module,
    parameter_groups: list[dict[str, Any]],
    batches: Sequence[Batch],
    compute_loss: Callable[[Any], Tensor],
    checkpoint_path: Path,
    seed: int,
    run_description: str,
    collate: Callable[[Batch], object] | None = None,
) -> None:
    """Take one AdamW step per batch, resuming from `checkpoint_path` if it exists.

    `compute_loss` receives each batch, after `collate` if that is set. A checkpoint with another
    `run_description` is rejected. Under `torchrun`, a step averages one batch per process, and
    only rank 0 returns.
    """
    optimizer = torch.optim.AdamW(parameter_groups, weight_decay=0.01, fused=True)
    peak_rates = [group["lr"] for group in optimizer.param_groups]
    optimized = {parameter for group in optimizer.param_groups for parameter in group["params"]}
    trainable = {name: value for name, value in network.named_parameters() if value in optimized}
    parameters = list(trainable.values())
    device, batch_count = parameters[0].device, len(batches)
    run_id = hashlib.sha256(f"{run_description} {batch_count}".encode()).hexdigest()
    completed = _resume_run(network, optimizer, checkpoint_path, run_id)

    network.train()
    last_save_time, losses = time.monotonic(), []
    with open_process_group(device) as (rank, process_count):
        if process_count > 1:
            if not is_equal_across_processes(completed, device):
                raise InputError(
                    f"every machine must see the same {checkpoint_path}: share its directory"
                )
            broadcast_weights(parameters)
        inputs = _load_batches(batches[completed + rank :: process_count], collate, device)
        for start in range(completed, batch_count, process_count):
            completed = min(start + process_count, batch_count)
            progress = (start + completed) / 2 / batch_count
            scale = min(progress / WARMUP_FRACTION, (1 - progress) / (1 - WARMUP_FRACTION))
            for group, peak_rate in zip(optimizer.param_groups, peak_rates, strict=True):
                group["lr"] = peak_rate * scale
            if start + rank < completed:
                torch.manual_seed(seed * batch_count + start + rank)
                loss = compute_loss(next(inputs))
                loss.backward()
                losses.append(loss.item())
            if process_count > 1:
                average_gradients(parameters, completed - start)
            nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
            is_save_due = time.monotonic() - last_save_time >= CHECKPOINT_SECONDS
            if rank == 0 and (is_save_due or completed == batch_count):
                state = {"run": run_id, "done": completed, "optimizer": optimizer.state_dict()}
                torch.save(state | {"weights": trainable}, checkpoint_path.with_suffix(".partial"))
                checkpoint_path.with_suffix(".partial").replace(checkpoint_path)
                logger.info("step %d/%d, loss %.3f", completed, batch_count, fmean(losses))
                last_save_time, losses = time.monotonic(), []
    network.eval()


def _resume_run(
    network: nn.Module, optimizer: torch.optim.Optimizer, checkpoint_path: Path, run_id: str
) -> int:
    """Restore the checkpoint, if there is one, and return the number of completed batches."""
    if not checkpoint_path.exists():
        return 0
    state = load_weights(network, checkpoint_path)
    if state["run"] != run_id:
        raise InputError(
            f"{checkpoint_path} was written with other settings or data: use another output"
        )
    saved_groups = state["optimizer"]["param_groups"]  # a format-1 detector lacks the last group
    saved_groups += optimizer.state_dict()["param_groups"][len(saved_groups) :]
    optimizer.load_state_dict(state["optimizer"])
    return int(state["done"])


def _load_batches[Batch](
    batches: Sequence[Batch], collate: Callable[[Batch], object] | None, device: torch.device
) -> Iterator[object]:
    """Collate in forked workers where an accelerator would otherwise wait for the CPU."""
    if collate is None:
        return iter(batches)
    if device.type == "cpu" or sys.platform != "linux":
        return map(collate, batches)
    options: dict[str, Any] = {"dataset": batches, "batch_size": None, "collate_fn": collate}
    worker_count = min(_MAX_LOADER_WORKERS, count_cores())
    return iter(DataLoader(**options, num_workers=worker_count, multiprocessing_context="fork"))
