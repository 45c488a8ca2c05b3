"""Validate a generation request, and split it into passages. This needs no model."""

from collections.abc import Iterable
from dataclasses import dataclass

from paratypes.core.errors import InputError
from paratypes.core.requests import TypeRequest
from paratypes.core.spans import spans_overlap
from paratypes.core.typology import MEANING_ALTERING_TYPES
from paratypes.generation.options import GenerationOptions
from paratypes.generation.passages import MAX_PASSAGE_CHARACTERS, Passage, split_passages
from paratypes.generation.protection import find_protected_spans
from paratypes.generation.requests import (
    SlotSpec,
    TypeSpecs,
    expand_to_words,
    parse_requests,
    parse_slots,
)
from paratypes.results import Slot
from paratypes.text.language import is_english
from paratypes.text.validation import validate_text

MAX_CHARACTERS = 20_000


@dataclass(frozen=True)
class GenerationTask:
    text: str
    requests: list[TypeRequest]
    options: GenerationOptions
    slots: list[Slot]
    passages: list[Passage]
    """The passages that may change."""

    def get_requests(self, passage: Passage) -> list[TypeRequest]:
        """Return the requests that apply to `passage`, with spans relative to its start."""
        return list(filter(None, map(passage.localize_request, self.requests)))

    def find_obstacle(self) -> str | None:
        """Return the reason why no model can rewrite the text, if there is one."""
        if not is_english(self._get_free_text()):
            return "the text does not seem to be English"
        if not self.passages:
            return "every word is frozen, or is in a quotation, name, heading, signature or code"
        return None

    def _get_free_text(self) -> str:
        """Slot values, such as song titles, may be in any language."""
        characters = list(self.text)
        for start, end in (slot.span for slot in self.slots):
            characters[start:end] = " " * (end - start)
        return "".join(characters)


def create_task(
    text: str, types: TypeSpecs, options: GenerationOptions, slot_specs: Iterable[SlotSpec] = ()
) -> GenerationTask:
    """Parse the arguments of `Generator.generate`, or raise `InputError`."""
    validate_text(text, "text", MAX_CHARACTERS)
    requests, frozen_spans = parse_requests(text, types)
    slots = parse_slots(text, slot_specs)
    is_free = bool(options.strength or options.goal)
    for request in requests:
        _validate_request(request, is_free)
    requested_spans = [request.span for request in requests if request.span]
    slot_spans = [expand_to_words(text, slot.span) for slot in slots]
    frozen_spans += slot_spans
    frozen_spans += (
        span
        for span in find_protected_spans(text, {request.type for request in requests})
        if not any(spans_overlap(span, requested) for requested in requested_spans)
    )
    spans = split_passages(
        text, requested_spans + slot_spans, pair_sentences=TypeRequest("coordination") in requests
    )
    passages = [Passage(span, text[slice(*span)]).freeze_spans(frozen_spans) for span in spans]
    passages = [
        passage
        for passage in passages
        if not passage.is_frozen
        and (is_free or not requests or any(map(passage.localize_request, requests)))
    ]
    return GenerationTask(text, requests, options, slots, passages)


def _validate_request(request: TypeRequest, is_free: bool) -> None:
    start, end = request.span or (0, 0)
    if end - start > MAX_PASSAGE_CHARACTERS:
        raise InputError(
            f"span {start}:{end} for type {request.type!r} has {end - start} characters; "
            f"the maximum is {MAX_PASSAGE_CHARACTERS}"
        )
    if is_free and request.type in MEANING_ALTERING_TYPES:
        raise InputError(
            f"type {request.type!r} changes the meaning, so it excludes strength and goal"
        )
