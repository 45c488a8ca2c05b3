"""Read a recipe's sources, hold out calibration pairs and sample each epoch's training pairs."""

import random
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from paratypes.core.errors import InputError
from paratypes.corpora.labelled import read_training_pairs
from paratypes.corpora.pairs import LabelledPair, concatenate_pairs
from paratypes.training.batches import cycle_shuffled
from paratypes.training.detector.grammar_errors import corrupt_fluency, corrupt_grammar
from paratypes.training.detector.lexicon import Lexicon
from paratypes.training.detector.nli import add_nli_labels
from paratypes.training.detector.parallel_text import read_parallel_pairs, select_equivalent_pairs
from paratypes.training.detector.perturbation import perturb_pair
from paratypes.training.detector.planting import plant_edit
from paratypes.training.detector.treebank_edits import read_treebank_edits
from paratypes.training.detector.weak_pairs import (
    Mismatch,
    WeakPair,
    is_equivalent,
)
from paratypes.training.recipe import Recipe, Source

type Pairs = list[LabelledPair]
_MAX_ROW_DISTANCE = 12
"""Pairs this close in a source often share a topic, and so make hard unrelated pairs."""


def split_source(recipe: Recipe, source: Source, cache_directory: Path) -> tuple[Pairs, Pairs]:
    """Return the training and the held-out pairs. Pairs that share a first text stay together."""
    pairs = _read_source(source, has_labelling_model=bool(recipe.nli or recipe.teacher))
    if recipe.nli:
        pairs = add_nli_labels(pairs, recipe.nli, cache_directory)
    texts = sorted({pair.text1 for pair in pairs})
    held_out = set(random.Random(recipe.seed).sample(texts, int(recipe.held_out * len(texts))))
    return (
        [pair for pair in pairs if pair.text1 not in held_out],
        [pair for pair in pairs if pair.text1 in held_out],
    )


def _read_source(source: Source, has_labelling_model: bool) -> Pairs:
    path = Path(source.path)
    if source.columns:
        parallel_pairs = read_parallel_pairs(path, source.columns)
        pairs: Pairs = list(
            parallel_pairs if has_labelling_model else select_equivalent_pairs(parallel_pairs)
        )
    else:
        pairs = list(
            read_treebank_edits(path) if path.suffix == ".conllu" else read_training_pairs(path)
        )
    if not pairs:
        raise InputError(f"{path} yields no training pairs")
    return pairs


def sample_epochs(recipe: Recipe, training_pairs: list[Pairs]) -> Iterator[Pairs]:
    """Yield each epoch's pairs, half of them with their sides swapped."""
    rng = random.Random(recipe.seed)
    wordnet = Path(recipe.wordnet) if recipe.wordnet else None
    lexicon = Lexicon(list(chain.from_iterable(training_pairs)), wordnet)
    streams = [
        _cycle_balanced(pairs, rng) if source.balanced else cycle_shuffled(pairs, rng)
        for source, pairs in zip(recipe.sources, training_pairs, strict=True)
    ]
    for _ in range(recipe.epochs):
        epoch: Pairs = []
        for source, pairs, stream in zip(recipe.sources, training_pairs, streams, strict=True):
            epoch += islice(stream, source.per_epoch or len(pairs))
            epoch += _augment_source(source, pairs, lexicon, rng)
        yield [_swap_randomly(pair, rng) for pair in epoch]


def _augment_source(
    source: Source, pairs: Pairs, lexicon: Lexicon, rng: random.Random
) -> Iterator[LabelledPair]:
    exact_pairs = [pair for pair in pairs if pair.changes is not None]
    equivalent_pairs = list(filter(is_equivalent, pairs))
    if source.joined_per_epoch and not exact_pairs:
        raise InputError(f"joined_per_epoch needs pairs with exact changes; {source.path} has none")
    if (source.planted_per_epoch or source.misspelled_per_epoch) and not equivalent_pairs:
        raise InputError(
            "planted_per_epoch and misspelled_per_epoch need pairs with the same meaning, by exact"
            f" changes or by the recipe's nli model; {source.path} has none"
        )

    def draw_pairs(population: Pairs, count: int) -> Iterator[LabelledPair]:
        return (_swap_randomly(rng.choice(population), rng) for _ in range(count))

    for _ in range(source.joined_per_epoch):
        yield concatenate_pairs(*rng.choices(exact_pairs, k=2))
    for pair in draw_pairs(pairs, source.flawed_per_epoch):
        yield corrupt_grammar(pair, rng)
    for pair in draw_pairs(equivalent_pairs, source.planted_per_epoch):
        yield plant_edit(pair, lexicon, rng)
    for pair in draw_pairs(equivalent_pairs, source.misspelled_per_epoch):
        yield corrupt_fluency(pair, rng)
    paraphrases = [pair for pair in pairs if pair.paraphrase]
    for pair in draw_pairs(paraphrases or pairs, source.perturbed_per_epoch):
        yield perturb_pair(pair, lexicon, rng)
    for _ in range(source.unrelated_per_epoch):
        yield _draw_unrelated_pair(pairs, rng)


def _draw_unrelated_pair(pairs: Pairs, rng: random.Random) -> WeakPair:
    """Pair a text with one from a nearby row. A row has at most three pairs in a usual source."""
    index = rng.randrange(len(pairs))
    other = pairs[(index + rng.randint(3, _MAX_ROW_DISTANCE)) % len(pairs)]
    return WeakPair(
        pairs[index].text1, other.text2, has_verdict=True, mismatch=Mismatch(unrelated=1)
    )


def _cycle_balanced(pairs: Pairs, rng: random.Random) -> Iterator[LabelledPair]:
    """Alternate between the pairs with the same meaning and the others."""
    groups = [[pair for pair in pairs if is_equivalent(pair) == value] for value in (True, False)]
    streams = [cycle_shuffled(group, rng) for group in groups if group]
    return chain.from_iterable(zip(*streams, strict=False))


def _swap_randomly(pair: LabelledPair, rng: random.Random) -> LabelledPair:
    return pair.swap_sides() if rng.random() < 0.5 else pair
