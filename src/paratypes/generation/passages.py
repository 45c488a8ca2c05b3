"""Split a text into passages that are rewritten independently. Markup between them is preserved."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from paratypes.core.requests import TypeRequest
from paratypes.core.spans import Span, spans_overlap
from paratypes.text.tokenization import find_sentence_spans

MAX_PASSAGE_CHARACTERS = 600
_LAYOUT = re.compile(
    r"""^[ \t]*(```|~~~)(?s:.*?)(?:^[ \t]*\1|\Z)           # fenced code
    | ^[ \t]*(?:(?:[-*+•>]|\#{1,6}|\d{1,3}[.)])[ \t]+)+    # list, block quote or heading marker
    | \r?\n[ \t]*\r?\n | [|\t] | ^[-=]{3,}                 # blank line, cell delimiter, underline
    | (?P<code>`[^`\n]+`)                                  # inline code, matched to be skipped""",
    re.MULTILINE | re.VERBOSE,
)
_SPEECH_ATTRIBUTION = re.compile(  # "Why?" Hanna asked.
    r"""(?<=[?!]["”'’]) (?:[\w.]+ ){1,3}(?:ask|said|says|shout|cried|call|wonder|whisper|repl)"""
)
_GREETING = re.compile(  # its other words are names, or address a group
    r"(?i:dear|hi|hello|hey|good (?:morning|afternoon|evening)|to whom it may concern)\b"
    r"(?:[ ,]+(?:[^\Wa-z][^\s,?]*|all|there|everyone|team|colleagues|friends|and|or)){0,6}"
    r"[,:!]?[ \r]*\n"
)
_SIGNATURE = re.compile(  # a closing phrase on its own line, and short lines that are no sentences
    r"""(?<=\n)[ \t]*(?:(?:\w+[ ]){0,2}(?:regards|wishes|sincerely|faithfully|thanks|best)
    |yours(?:[ ]truly)?|thank[ ]you|cheers|love|warmly|respectfully|--)[,.!]?[ \t\r]*
    (?:\n\s*(?!(?:\S+[ ]){3,}\S+[.?!]\r?$)\S.{0,60}){1,6}\s*\Z""",
    re.MULTILINE | re.VERBOSE | re.IGNORECASE,
)
_CHUNK = re.compile(rf"\S.{{0,{MAX_PASSAGE_CHARACTERS - 1}}}(?<=\S)(?!\S)", re.DOTALL)


@dataclass(frozen=True)
class Passage:
    """A part of a text that is rewritten independently. Only `span` indexes the whole text."""

    span: Span
    text: str
    frozen_spans: tuple[Span, ...] = ()

    def localize_span(self, span: Span) -> Span | None:
        """Clip `span` to the passage, with offsets relative to its start; `None` if disjoint."""
        start, end = self.span
        if not spans_overlap(self.span, span):
            return None
        return max(span[0], start) - start, min(span[1], end) - start

    def localize_request(self, request: TypeRequest) -> TypeRequest | None:
        """Return `request` with a relative span, or `None` if it applies to another passage."""
        if request.span is None:
            return request
        return (span := self.localize_span(request.span)) and TypeRequest(request.type, span)

    def freeze_spans(self, spans: Iterable[Span]) -> Self:
        """Return a copy in which the parts of `spans` inside the passage are frozen."""
        return replace(self, frozen_spans=tuple(filter(None, map(self.localize_span, spans))))

    @property
    def is_frozen(self) -> bool:
        """Whether every word is frozen."""
        words = re.finditer(r"\w+", self.text)
        return all(
            any(spans_overlap(word.span(), span) for span in self.frozen_spans) for word in words
        )


def split_passages(
    text: str, requested_spans: Sequence[Span], *, pair_sentences: bool
) -> list[Span]:
    """Return the sentence spans, merged where one of `requested_spans` crosses a boundary.

    With `pair_sentences`, adjacent sentences of a block are also merged in pairs.
    """
    passages: list[Span] = []
    for block_start, block_end in _split_blocks(text, requested_spans):
        is_previous_unpaired = False
        for sentence in _split_sentences(text, block_start, block_end):
            gap_start, gap_end = (passages[-1][1], sentence[0]) if passages else (0, 0)
            if (
                any(start < gap_start and gap_end < end for start, end in requested_spans)
                or (passages and _SPEECH_ATTRIBUTION.match(text, gap_start))
                or (pair_sentences and is_previous_unpaired)
            ):
                passages[-1] = passages[-1][0], sentence[1]
                is_previous_unpaired = False
            else:
                passages.append(sentence)
                is_previous_unpaired = True
    return [passage for passage in passages if re.search(r"\w", text[slice(*passage)])]


def get_layout(text: str) -> list[str]:
    """Return the layout markup of `text` in order: code fences, list markers, delimiters."""
    return [match[0] for match in _LAYOUT.finditer(text) if not match["code"]]


def _split_blocks(text: str, requested_spans: Sequence[Span]) -> Iterator[Span]:
    """Yield the spans between markup. Skip a heading line unless a requested span overlaps it."""
    start, body_end = _find_letter_body(text, requested_spans)
    text = text[:body_end]
    for match in _LAYOUT.finditer(text + "\n\n", start):
        if match["code"]:
            continue
        end = min(match.start(), len(text))
        if text[:start].rstrip(" \t").endswith("#"):
            heading = start, start + len(text[start:end].partition("\n")[0])
            if any(spans_overlap(heading, span) for span in requested_spans):
                yield heading
            start = heading[1]
        yield start, end
        start = match.end()


def _find_letter_body(text: str, requested_spans: Sequence[Span]) -> Span:
    """Exclude a greeting and a signature, unless a requested span overlaps them."""
    greeting, signature = (
        match and not any(spans_overlap(match.span(), span) for span in requested_spans) and match
        for match in (_GREETING.match(text), _SIGNATURE.search(text))
    )
    return greeting.end() if greeting else 0, signature.start() if signature else len(text)


def _split_sentences(text: str, block_start: int, block_end: int) -> Iterator[Span]:
    """Yield the sentences of a block, in chunks of at most `MAX_PASSAGE_CHARACTERS`."""
    for start, end in find_sentence_spans(text[block_start:block_end]):
        for chunk in _CHUNK.finditer(text, block_start + start, block_start + end):
            yield chunk.span()
