"""Measure how often a classifier's prediction changes when its input is paraphrased."""

import logging
import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import batched
from typing import TYPE_CHECKING, Any

from paratypes.core.errors import InputError
from paratypes.core.proportions import estimate_rate
from paratypes.core.typology import ParaphraseType, find_type
from paratypes.generation.options import GenerationOptions
from paratypes.generation.task import MAX_CHARACTERS
from paratypes.results import Flip, FlipStatistics, Generation, Robustness
from paratypes.results.robustness import Label
from paratypes.text.validation import validate_text

if TYPE_CHECKING:
    from paratypes.generation.generator import Generator

logger = logging.getLogger(__name__)

type Predict = Callable[[list[str]], Iterable[Any]]
type TypeName = str | int | ParaphraseType


@dataclass
class _FlipCounter:
    max_examples: int
    rewritten_count: int = 0
    flip_count: int = 0
    examples: list[Flip] = field(default_factory=list)

    def count_text(self, text: str, rewrites: Sequence[str], labels: Mapping[str, Label]) -> None:
        """Count `text` once if it has `rewrites`, and as a flip if any has another label."""
        self.rewritten_count += bool(rewrites)
        if flipped := [rewrite for rewrite in rewrites if labels[rewrite] != labels[text]]:
            self.flip_count += 1
            if len(self.examples) < self.max_examples:
                self.examples.append(Flip(text, flipped[0], labels[text], labels[flipped[0]]))

    def build_statistics(self) -> FlipStatistics:
        total = self.rewritten_count
        rate = estimate_rate(self.flip_count, total) if total else None
        return FlipStatistics(total, rate, tuple(self.examples))


@dataclass
class _TextValidator:
    valid_count: int = 0
    failure_count: int = 0
    first_error: str | None = None

    def filter_texts(self, texts: Iterable[str]) -> Iterator[str]:
        for index, text in enumerate(texts):
            try:
                validate_text(text, f"texts[{index}]", MAX_CHARACTERS)
            except InputError as error:
                self.failure_count += 1
                self.first_error = self.first_error or str(error)
            else:
                self.valid_count += 1
                yield text


def measure_flip_rates(
    predict: Predict,
    texts: Iterable[str],
    types: TypeName | Iterable[TypeName],
    load_generator: Callable[[], Generator],
    *,
    min_score: float,
    batch_size: int,
    max_examples: int,
) -> Robustness:
    """Implement `paratypes.measure_robustness`. Arguments are validated before the model loads."""
    slugs = _parse_types(types)
    if not callable(predict):
        raise InputError(f"predict={reprlib.repr(predict)} is not callable")
    if isinstance(texts, str | Mapping) or getattr(texts, "ndim", 1) != 1:
        raise InputError(f"texts is a {type(texts).__name__}; expected a list of strings")
    for name, value in (("batch_size", batch_size), ("max_examples", max_examples)):
        if value < 1:
            raise InputError(f"{name} is {value}; it must be at least 1")
    # One rewrite per text and type keeps the trials independent, as the interval assumes.
    options = GenerationOptions(n=1, min_score=min_score)
    validator, overall = _TextValidator(), _FlipCounter(max_examples)
    counters = {slug: _FlipCounter(max_examples) for slug in slugs}
    requests = ((text, slug) for text in validator.filter_texts(texts) for slug in slugs)
    generations = load_generator().stream(requests, **vars(options))
    for groups in batched(batched(generations, len(slugs), strict=True), batch_size, strict=False):
        labels = _predict_labels(predict, (item for group in groups for item in group), batch_size)
        for group in groups:
            text = group[0].text
            for counter, generation in zip(counters.values(), group, strict=True):
                counter.count_text(text, _get_rewrites(generation), labels)
            overall.count_text(text, _get_rewrites(*group), labels)
    if not validator.valid_count:
        raise InputError(validator.first_error or "texts is empty")
    if validator.failure_count:
        logger.warning("invalid texts: %d; %s", validator.failure_count, validator.first_error)
    return Robustness(
        validator.valid_count,
        {slug: counter.build_statistics() for slug, counter in counters.items()},
        overall.build_statistics(),
        validator.failure_count,
        validator.first_error,
    )


def _parse_types(types: TypeName | Iterable[TypeName]) -> list[str]:
    names = [types] if isinstance(types, str | int | ParaphraseType) else types
    entries = [name if isinstance(name, ParaphraseType) else find_type(name) for name in names]
    if not entries:
        raise InputError("types is empty")
    for entry in entries:
        if entry.group == "extremes":
            raise InputError(
                f"type {entry.slug!r} cannot test robustness: "
                "a rewrite must change the text and keep its meaning"
            )
    return list(dict.fromkeys(entry.slug for entry in entries))


def _get_rewrites(*generations: Generation) -> list[str]:
    return [candidate.text for generation in generations for candidate in generation.candidates]


def _predict_labels(
    predict: Predict, generations: Iterable[Generation], batch_size: int
) -> dict[str, Label]:
    """Predict each distinct rewrite and each rewritten text once."""
    texts = dict.fromkeys(
        text
        for generation in generations
        for rewrite in _get_rewrites(generation)
        for text in (generation.text, rewrite)
    )
    labels: dict[str, Label] = {}
    for batch in batched(texts, batch_size, strict=False):
        output = predict(list(batch))
        is_list = isinstance(output, Iterable) and not isinstance(output, str | Mapping)
        if not is_list or len(output := list(output)) != len(batch):
            raise InputError(
                f"predict returned {reprlib.repr(output)} for {len(batch)} texts; "
                "expected one label per text"
            )
        labels.update(zip(batch, map(parse_label, output), strict=True))
    return labels


def parse_label(prediction: Any) -> Label:
    """Convert one prediction to a JSON value. Reject scores, which differ for every rewrite."""
    match prediction.tolist() if hasattr(prediction, "tolist") else prediction:  # NumPy, torch
        case str() | int() | None as label:
            return label
        case float() as number if number.is_integer():
            return int(number)
        case {"label": label}:  # a transformers pipeline
            return parse_label(label)
        case set() | frozenset() as labels:
            return tuple(sorted(map(parse_label, labels), key=repr))
        case [*labels] if not any(isinstance(label, Mapping) for label in labels):
            return tuple(map(parse_label, labels))
    raise InputError(
        f"predict returned {reprlib.repr(prediction)} for a text; expected a class label such as "
        "a string or an integer, not scores"
    )
