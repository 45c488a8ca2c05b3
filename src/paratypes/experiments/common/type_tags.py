"""The paper's input format for a rewriter: a sentence with a type tag before each token."""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from paratypes.core.errors import InputError
from paratypes.core.typology import find_type
from paratypes.corpora.generation_examples import build_generation_example
from paratypes.corpora.pairs import LabelledPair
from paratypes.training.generator.examples import TextExample

type TagCondition = Literal["true", "none", "shuffled"]


def select_taggable_paraphrases(pairs: Sequence[LabelledPair]) -> list[LabelledPair]:
    """Return the paraphrases that have token labels and at least one typed change."""
    paraphrases = [pair for pair in pairs if pair.labels1 and build_generation_example(pair)]
    if not paraphrases:
        raise InputError(
            f"an ETPC split with {len(pairs):,} pairs contains no paraphrase with token labels"
        )
    return paraphrases


def apply_tag_condition(
    pairs: Sequence[LabelledPair], condition: TagCondition, seed: int
) -> list[LabelledPair]:
    """Keep, remove or shuffle the token labels of the first texts.

    Shuffling is across all pairs: tags keep their frequencies, and say nothing about a pair.
    """
    if condition == "true":
        return list(pairs)
    if condition == "none":
        return [replace(pair, labels1=()) for pair in pairs]
    labels = [label for pair in pairs for _, label in pair.labels1]
    random.Random(seed).shuffle(labels)
    return [
        replace(pair, labels1=tuple((span, labels.pop()) for span, _ in pair.labels1))
        for pair in pairs
    ]


def build_tagged_examples(pairs: Sequence[LabelledPair], tag_identity: bool) -> list[TextExample]:
    """Return each pair's tagged first text as the prompt, and its second text as the target."""
    return [(insert_type_tags(pair, tag_identity), pair.text2) for pair in pairs]


def insert_type_tags(pair: LabelledPair, tag_identity: bool) -> str:
    """Tag the tokens of `pair.text1`, as in `They<type-5> buy a house.`

    A tag precedes the word's leading space, so that the word's subwords do not change.
    Unchanged tokens are tagged only if `tag_identity` is true.
    """
    text = pair.text1
    for (start, _), allowed_types in reversed(pair.labels1):
        # A coarse label allows three types; the first alphabetically has ETPC's original ID.
        paraphrase_type = find_type(min(allowed_types))
        offset = len(text[:start].rstrip())
        if tag_identity or paraphrase_type.slug != "identity":
            text = f"{text[:offset]}<type-{paraphrase_type.etpc_id}>{text[offset:]}"
    return text
