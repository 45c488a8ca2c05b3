"""Shuffle, batch and pad training examples."""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import batched
from typing import Any

import torch
from numpy.typing import NDArray

from paratypes.runtime.padding import pad_arrays

_MIN_POOL_SIZE = 400


def batch_by_length[Example](
    examples: Sequence[Example],
    get_lengths: Callable[[Example], tuple[int, ...]],
    max_tokens: int,
    rng: random.Random,
) -> list[list[Example]]:
    """Return shuffled batches of similar lengths, each within `max_tokens` including padding.

    `get_lengths` returns the length of each sequence of an example; the last is the first sort key.
    """
    shuffled = rng.sample(examples, len(examples))
    batches: list[list[Example]] = []
    for pool in batched(shuffled, max(_MIN_POOL_SIZE, max_tokens // 4), strict=False):
        batches.append([])
        widths: Sequence[int] = ()
        for example in sorted(pool, key=lambda example: get_lengths(example)[::-1]):
            lengths = get_lengths(example)
            widths = list(map(max, widths or lengths, lengths, strict=True))
            if batches[-1] and (len(batches[-1]) + 1) * sum(widths) > max_tokens:
                batches.append([])
                widths = lengths
            batches[-1].append(example)
    rng.shuffle(batches)
    return batches


def batch_epochs[Example](
    examples: Sequence[Example],
    lengths: Sequence[tuple[int, ...]],
    epoch_count: int,
    max_tokens: int,
    seed: int,
) -> list[list[Example]]:
    """Batch each epoch by the corresponding `lengths`, which may be those of other examples."""
    rng, indices = random.Random(seed), range(len(examples))
    return [
        [examples[index] for index in batch]
        for _ in range(epoch_count)
        for batch in batch_by_length(indices, lengths.__getitem__, max_tokens, rng)
    ]


def pad_batch(arrays: Sequence[NDArray[Any]], padding: float, device: torch.device) -> torch.Tensor:
    return torch.from_numpy(pad_arrays(arrays, padding)).to(device)


def cycle_shuffled[Item](items: list[Item], rng: random.Random) -> Iterator[Item]:
    """Yield `items` endlessly, reshuffled on each pass."""
    while True:
        yield from rng.sample(items, len(items))
