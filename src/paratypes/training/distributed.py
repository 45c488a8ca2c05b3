"""Data-parallel training across the processes that `torchrun` starts."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import torch
from torch import Tensor, distributed


@contextmanager
def open_process_group(device: torch.device) -> Iterator[tuple[int, int]]:
    """Yield this process's rank and the world size, which are `(0, 1)` without `torchrun`.

    Processes other than rank 0 raise `SystemExit` when the block ends.
    """
    if int(os.environ.get("WORLD_SIZE", 1)) == 1:
        yield 0, 1
        return
    if device.type != "cpu":
        torch.accelerator.set_device_index(device)
    distributed.init_process_group(distributed.get_default_backend_for_device(device))
    rank = distributed.get_rank()
    try:
        yield rank, distributed.get_world_size()
    finally:
        distributed.destroy_process_group()
    if rank:
        raise SystemExit(0)


def is_equal_across_processes(value: int, device: torch.device) -> bool:
    """Return whether every process passed the same `value`."""
    max_and_negated_min = torch.tensor([value, -value], device=device)
    distributed.all_reduce(max_and_negated_min, distributed.ReduceOp.MAX)
    return bool(max_and_negated_min.sum() == 0)


def broadcast_weights(weights: Sequence[Tensor]) -> None:
    """Overwrite `weights` in every process with the values of rank 0."""
    for weight in weights:
        distributed.broadcast(weight.detach(), 0)


def average_gradients(weights: Sequence[Tensor], batch_count: int) -> None:
    """Sum the gradients over all processes and divide them by `batch_count`.

    A weight without a gradient in any process keeps `grad=None`, so the optimizer skips it.
    Unlike `DistributedDataParallel`, this allows a last step in which some ranks have no batch.
    """
    has_gradient = torch.tensor([w.grad is not None for w in weights], device=weights[0].device)
    gradients = [(torch.zeros_like(w) if w.grad is None else w.grad).flatten() for w in weights]
    buffer = torch.cat([*gradients, has_gradient.float()])
    distributed.all_reduce(buffer)
    *sums, process_counts = buffer.split([*map(len, gradients), len(weights)])
    for weight, total, process_count in zip(weights, sums, process_counts.tolist(), strict=True):
        mean = (total / batch_count).view_as(weight).to(weight.dtype)
        weight.grad = mean if process_count else None
