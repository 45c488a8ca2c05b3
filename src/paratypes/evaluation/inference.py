"""Run a detector or generator over gold data, logging failures instead of raising them."""

import logging
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Protocol

from paratypes.core.concurrency import map_in_order
from paratypes.core.errors import InputError
from paratypes.corpora.generation_examples import GenerationExample
from paratypes.corpora.pairs import LabelledPair
from paratypes.evaluation.generation_examples import FAILED_PREDICTION
from paratypes.results import Detection

if TYPE_CHECKING:
    from paratypes.generation.generator import Generator

logger = logging.getLogger(__name__)


class PairDetector(Protocol):
    """The interface common to `Detector` and `LanguageModel`."""

    def detect(self, text1: str, text2: str) -> Detection: ...


def predict_detections(
    detector: PairDetector, pairs: Iterable[LabelledPair], workers: int | None = None
) -> Iterator[Detection | None]:
    """Yield a detection for each pair, lazily and in order, using `workers` threads.

    A pair that raises `InputError` is logged as a warning and yields `None`.
    """

    def detect_pair(pair: LabelledPair) -> Detection | None:
        return detector.detect(pair.text1, pair.text2)

    return _map_with_fallback(detect_pair, pairs, "pair", workers, fallback=None)


def predict_rewrites(
    generator: Generator, examples: Iterable[GenerationExample], workers: int | None = None
) -> Iterator[str | None]:
    """Yield each example's first candidate or `None`, lazily and in order, using `workers` threads.

    An example that raises `InputError` is logged as a warning and yields `FAILED_PREDICTION`.
    """

    def generate_rewrite(example: GenerationExample) -> str | None:
        candidates = generator.generate(**example.to_row()).candidates
        return candidates[0].text if candidates else None

    return _map_with_fallback(
        generate_rewrite, examples, "request", workers, fallback=FAILED_PREDICTION
    )


def _map_with_fallback[Item, Result](
    function: Callable[[Item], Result],
    items: Iterable[Item],
    item_name: str,
    workers: int | None,
    fallback: Result,
) -> Iterator[Result]:
    def process_item(indexed_item: tuple[int, Item]) -> Result:
        index, item = indexed_item
        try:
            return function(item)
        except InputError as error:
            logger.warning("%s %d failed: %s", item_name, index + 1, error)
            return fallback

    return map_in_order(process_item, enumerate(items), workers)
