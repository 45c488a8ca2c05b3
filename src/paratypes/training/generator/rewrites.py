"""Generator training examples: rewrites of whole sentences."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import permutations
from pathlib import Path

from paratypes.core.requests import GOALS, RewriteRequest
from paratypes.core.spans import Span, spans_overlap
from paratypes.corpora.labelled import read_labelled
from paratypes.corpora.pairs import LabelledPair
from paratypes.corpora.versions import read_goal_versions, read_variants
from paratypes.generation.network.prompts import format_rewrite_prompt, format_rewrite_target
from paratypes.generation.protection import find_protected_spans
from paratypes.generation.strength import classify_distance
from paratypes.text.distance import compute_word_distance
from paratypes.text.tokenization import find_word_spans
from paratypes.training.detector.nli import add_nli_labels
from paratypes.training.detector.parallel_text import read_parallel_pairs, select_equivalent_pairs
from paratypes.training.detector.weak_pairs import is_equivalent
from paratypes.training.generator.combinations import combine_changes
from paratypes.training.generator.examples import TextExample
from paratypes.training.recipe import RewriteSource

_FROZEN_PHRASE_PROBABILITY = 0.2
_SPAN_PROBABILITY = 0.3
_EXTRA_STRENGTH_PROBABILITY = 0.3
"""The probability that a prompt with a goal or with types also has a strength."""
_MIN_PARALLEL_DISTANCE = 0.1
_GOAL_DIRECTIONS = (
    ("original", "rewrite", 4),
    ("rewrite", "original", 1),
    *(("original", goal, 2) for goal in GOALS),
    ("rewrite", "formal", 1),
    ("formal", "simpler", 1),
    ("rewrite", "shorter", 1),
)
"""The input field, the target field and the sampling weight of each example from a line."""


@dataclass(frozen=True)
class RewriteExample:
    request: RewriteRequest
    """It has no strength, which follows from `rewrite`."""
    rewrite: str
    is_noisy: bool = False

    def sample_text_example(self, rng: random.Random) -> TextExample:
        """Format a prompt and its target, with a random subset of the request's constraints."""
        request = replace(self.request, frozen_spans=self._sample_frozen_spans(rng))
        types = list(request.types)
        if not (request.goal or types) or rng.random() < _EXTRA_STRENGTH_PROBABILITY:
            distance = compute_word_distance(request.text, self.rewrite)
            request = replace(request, strength=classify_distance(distance))
            types = rng.sample(types, min(len(types), rng.randint(0, 2)))
        if rng.random() >= _SPAN_PROBABILITY:
            types = [replace(item, span=None) for item in types]
        prompt = format_rewrite_prompt(replace(request, types=tuple(types)), is_noisy=self.is_noisy)
        return prompt, format_rewrite_target(self.rewrite)

    def _sample_frozen_spans(self, rng: random.Random) -> tuple[Span, ...]:
        """Return the slots, the protected spans and at times a phrase, if the rewrite has them."""
        text = self.request.text
        candidates = [*self.request.frozen_spans, *find_protected_spans(text)]
        if rng.random() < _FROZEN_PHRASE_PROBABILITY:
            words = find_word_spans(text)
            phrase = words[rng.randrange(len(words)) :][: rng.randint(1, 3)]
            candidates.append((phrase[0][0], phrase[-1][1]))
        spans: list[Span] = []
        for span in candidates:
            is_disjoint = not any(spans_overlap(span, other) for other in spans)
            if is_disjoint and text[slice(*span)] in self.rewrite:
                spans.append(span)
        return tuple(spans)


def read_rewrite_examples(
    source: RewriteSource, nli_model: str | None, cache_directory: Path, rng: random.Random
) -> Iterator[RewriteExample]:
    """Yield the examples of `source`, except those that would teach careless typography."""
    for example in _read_examples(source, nli_model, cache_directory, rng):
        text, rewrite = example.request.text, example.rewrite
        is_careless = _is_full_sentence(text) and not _is_full_sentence(rewrite)
        if not is_careless and compute_word_distance(text, rewrite) <= source.max_distance:
            yield example


def _is_full_sentence(text: str) -> bool:
    return not text[0].islower() and not text[-1].isalnum()


def _read_examples(
    source: RewriteSource, nli_model: str | None, cache_directory: Path, rng: random.Random
) -> Iterator[RewriteExample]:
    path = Path(source.path)
    match source.format:
        case "labelled":
            for pair in _read_equivalent_pairs(path):
                yield from _pair_both_ways(pair.text1, pair.text2)
        case "typed":
            for text, types, rewrite in combine_changes(_read_equivalent_pairs(path), rng):
                yield RewriteExample(RewriteRequest(text, types), rewrite)
        case "goals":
            yield from _read_goal_examples(path)
        case "variants":
            for variants in read_variants(path):
                for (text, slot_spans), (rewrite, _) in permutations(variants, 2):
                    yield RewriteExample(
                        RewriteRequest(
                            text, frozen_spans=slot_spans, is_utterance=bool(slot_spans)
                        ),
                        rewrite,
                    )
        case "parallel":
            yield from _read_parallel_examples(source, nli_model, cache_directory)


def _read_equivalent_pairs(path: Path) -> list[LabelledPair]:
    return list(filter(is_equivalent, read_labelled(path)))


def _pair_both_ways(text1: str, text2: str, is_noisy: bool = False) -> Iterator[RewriteExample]:
    for text, rewrite in permutations((text1, text2)):
        yield RewriteExample(RewriteRequest(text), rewrite, is_noisy)


def _read_goal_examples(path: Path) -> Iterator[RewriteExample]:
    for versions in read_goal_versions(path):
        for source, target, weight in _GOAL_DIRECTIONS:
            text, rewrite = getattr(versions, source), getattr(versions, target)
            goal = next((goal for goal in GOALS if goal == target), None)
            if text and rewrite and text != rewrite:
                yield from [RewriteExample(RewriteRequest(text, goal=goal), rewrite)] * weight


def _read_parallel_examples(
    source: RewriteSource, nli_model: str | None, cache_directory: Path
) -> Iterator[RewriteExample]:
    pairs = read_parallel_pairs(Path(source.path), source.columns)
    if nli_model:
        labelled_pairs = add_nli_labels(pairs, nli_model, cache_directory)
        pairs = [
            pair
            for pair, labelled in zip(pairs, labelled_pairs, strict=True)
            if is_equivalent(labelled)
        ]
    for pair in select_equivalent_pairs(pairs):
        if compute_word_distance(pair.text1, pair.text2) < _MIN_PARALLEL_DISTANCE:
            continue
        if source.goal:
            yield RewriteExample(RewriteRequest(pair.text1, goal=source.goal), pair.text2, True)
        else:
            yield from _pair_both_ways(pair.text1, pair.text2, is_noisy=True)
