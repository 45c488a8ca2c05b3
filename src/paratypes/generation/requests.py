"""Parse the requested slots and paraphrase types, each with an optional span or phrase."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from paratypes.core.errors import InputError
from paratypes.core.requests import TypeRequest
from paratypes.core.spans import Span, spans_overlap
from paratypes.core.typology import ParaphraseType, find_type
from paratypes.results import Slot
from paratypes.text.phrases import find_phrase_spans
from paratypes.text.tokenization import find_word_spans

type TypeSpec = str | int | ParaphraseType | Mapping[str, Any]
"""`"synonym"`, `"synonym=big"`, `"synonym@5:8"`, or `{"type": ..., "span" or "phrase": ...}`."""
type TypeSpecs = TypeSpec | Iterable[TypeSpec]
type SlotSpec = Slot | Mapping[str, Any]
"""A `Slot`, or `{"name": "city", "span": [14, 20]}`."""
_find_cached_word_spans = lru_cache(maxsize=1)(find_word_spans)
MAX_TYPES = 50
MAX_FROZEN_SPANS = 1000


def parse_requests(text: str, type_specs: TypeSpecs) -> tuple[list[TypeRequest], list[Span]]:
    """Return the distinct change requests, and the spans that `identity` requests freeze."""
    if isinstance(type_specs, str | Mapping) or not isinstance(type_specs, Iterable):
        type_specs = [type_specs]
    requests = list(dict.fromkeys(_parse_request(text, type_spec) for type_spec in type_specs))
    frozen_spans = [
        request.span for request in requests if request.type == "identity" and request.span
    ]
    change_requests = [request for request in requests if request.type != "identity"]
    if len(change_requests) > MAX_TYPES:
        raise InputError(f"{len(change_requests)} types are requested; the limit is {MAX_TYPES}")
    if len(frozen_spans) > MAX_FROZEN_SPANS:
        raise InputError(f"{len(frozen_spans)} spans are frozen; the limit is {MAX_FROZEN_SPANS}")
    for request in change_requests:
        for start, end in frozen_spans:
            if request.span and start <= request.span[0] and request.span[1] <= end:
                raise InputError(
                    f"span {request.span[0]}:{request.span[1]} for type {request.type!r} "
                    f"is inside the frozen span {text[start:end]!r}"
                )
    return change_requests, frozen_spans


def parse_slots(text: str, slot_specs: Iterable[SlotSpec]) -> list[Slot]:
    """Validate slots against `text`."""
    if isinstance(slot_specs, str | Mapping) or not isinstance(slot_specs, Iterable):
        raise InputError(f"slots={slot_specs!r} is invalid; expected a list")
    slot_specs, slots = list(slot_specs), []
    if len(slot_specs) > MAX_FROZEN_SPANS:
        raise InputError(f"{len(slot_specs)} slots are given; the limit is {MAX_FROZEN_SPANS}")
    for slot_spec in slot_specs:
        fields = vars(slot_spec) if isinstance(slot_spec, Slot) else slot_spec
        if not (isinstance(fields, Mapping) and isinstance(fields.get("name"), str)):
            raise InputError(f'slot {slot_spec!r} is invalid; expected "name" and "span"')
        expand_to_words(text, fields.get("span"))
        start, end = fields["span"]
        value = text[start:end]  # whitespace at its ends is not part of a slot
        start += len(value) - len(value.lstrip())
        slots.append(Slot(fields["name"], (start, start + len(value.strip()))))
    return slots


def _parse_request(text: str, type_spec: TypeSpec) -> TypeRequest:
    if isinstance(type_spec, ParaphraseType):
        return TypeRequest(type_spec.slug)
    fields = type_spec if isinstance(type_spec, Mapping) else _parse_type_string(str(type_spec))
    if "type" not in fields or fields.keys() - {"type", "span", "phrase"}:
        raise InputError(
            f"a type request has the keys {list(fields)}; "
            'expected "type" and, optionally, "span" or "phrase"'
        )
    paraphrase_type = find_type(fields["type"]).slug
    span, phrase = fields.get("span"), fields.get("phrase")
    if span is not None and phrase is not None:
        raise InputError(
            f"type {paraphrase_type!r} has both a span and a phrase (span={span!r}, "
            f"phrase={phrase!r}); specify only one"
        )
    if phrase is not None:
        span = _find_unique_phrase(text, str(phrase))
    return TypeRequest(paraphrase_type, None if span is None else expand_to_words(text, span))


def _parse_type_string(type_spec: str) -> dict[str, Any]:
    """Convert `TYPE`, `TYPE=PHRASE` or `TYPE@START:END` to the mapping form of `TypeSpec`."""
    name, delimiter, argument = re.findall(r"([^=@]*)([=@]?)(.*)", type_spec, re.DOTALL)[0]
    if delimiter != "@":
        return {"type": name, "phrase": argument if delimiter else None}
    if not (match := re.fullmatch(r"(-?\d{1,9}):(-?\d{1,9})", argument)):
        raise InputError(f"type {type_spec!r} has invalid offsets; expected {name}@START:END")
    return {"type": name, "span": [int(offset) for offset in match.groups()]}


def _find_unique_phrase(text: str, phrase: str) -> Span:
    if phrase not in text and len(phrase) > 2 and phrase[0] == phrase[-1] in "'\"":
        phrase = phrase[1:-1]
    if not phrase.strip():
        raise InputError(f"the phrase {phrase!r} is empty")
    spans = find_phrase_spans(text, phrase)
    if not spans:
        raise InputError(f"the phrase {phrase!r} is not in the text")
    if len(spans) > 1:
        choices = ", ".join(f"@{start}:{end}" for start, end in spans[:5])
        raise InputError(f"the phrase {phrase!r} occurs {len(spans)} times: choose from {choices}")
    return spans[0]


def expand_to_words(text: str, span: Any) -> Span:
    """Validate `span` and align it with the boundaries of the words that it overlaps."""
    if not isinstance(span, list | tuple) or [type(offset) for offset in span] != [int, int]:
        raise InputError(f"span={span!r} is invalid; expected two integers, [start, end]")
    start, end = span
    if start < 0 or end > len(text):
        raise InputError(f"span {start}:{end} is outside the text of {len(text)} characters")
    word_spans = [
        word for word in _find_cached_word_spans(text) if spans_overlap(word, (start, end))
    ]
    if start >= end or not word_spans:
        raise InputError(f"span {start}:{end} contains no word")
    return word_spans[0][0], word_spans[-1][1]
