"""Convert rows with slots into training examples: one per rewrite, with BIO tags."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from paratypes.batch import parse_slots_cell, rewrite_row
from paratypes.core.concurrency import count_batching_workers, map_in_order
from paratypes.core.errors import InputError
from paratypes.generation.options import GenerationOptions
from paratypes.generation.requests import TypeSpecs, parse_slots
from paratypes.io import Row, RowError
from paratypes.jobs.job import RowFailure, RowResult, process_row
from paratypes.results import Generation, Slot, Utterance
from paratypes.text.bio import tag_tokens

if TYPE_CHECKING:
    from paratypes.generation.generator import Generator

logger = logging.getLogger(__name__)


@dataclass
class RowExpander:
    """Converts each row's result into utterances, and counts the rows without a rewrite."""

    include_originals: bool
    row_count: int = 0
    no_rewrite_count: int = 0
    first_reason: str = ""

    def expand_row(self, row_result: RowResult[Generation]) -> list[Utterance]:
        """Raise `InputError`, with the row number, if the row failed or its slots overlap."""
        self.row_count += 1
        row, result = row_result
        try:
            if isinstance(result, RowFailure):
                raise InputError(result.message)
            slots = parse_slots(result.text, parse_slots_cell(row.get("slots")))
            original = _build_utterance(row, result.text, slots, None)
        except InputError as error:
            raise InputError(f"row {self.row_count}: {error}") from None
        if not result.candidates:
            self.no_rewrite_count += 1
            self.first_reason = self.first_reason or f"row {self.row_count}: {result.reason}"
        rewrites = [
            _build_utterance(row, candidate.text, candidate.slots, candidate.score)
            for candidate in result.candidates
        ]
        return [original, *rewrites] if self.include_originals else rewrites

    def describe_missing_rewrites(self) -> str:
        counts = f"{self.no_rewrite_count:,} of {self.row_count:,}"
        return f"rows without a rewrite: {counts}; {self.first_reason}"


def augment_rows(
    rows: Iterable[Mapping[str, Any]],
    types: TypeSpecs,
    generator: Generator,
    options: GenerationOptions,
    *,
    include_originals: bool,
    worker_count: int | None,
) -> Iterator[Utterance]:
    """Implement `paratypes.augment`."""
    if isinstance(types, Iterator):  # every row reads it
        types = list(types)
    process = partial(process_row, partial(rewrite_row, generator, types, options))
    worker_count = worker_count or count_batching_workers()
    expander = RowExpander(include_originals)
    for row_result in map_in_order(process, map(_validate_row, rows), worker_count):
        yield from expander.expand_row(row_result)
    if expander.no_rewrite_count:
        logger.warning("%s", expander.describe_missing_rewrites())


def _validate_row(row: object) -> Row | RowError:
    if isinstance(row, Mapping) and "text" in row:
        return dict(row)
    return RowError(f'expected a mapping with the key "text", not {row!r:.80}')


def _build_utterance(row: Row, text: str, slots: Sequence[Slot], score: float | None) -> Utterance:
    tokens, tags = tag_tokens(text, ((slot.span, slot.name) for slot in slots))
    columns = {name: value for name, value in row.items() if name not in ("text", "slots")}
    return Utterance(text, tuple(slots), tokens, tags, row["text"], score, columns)
