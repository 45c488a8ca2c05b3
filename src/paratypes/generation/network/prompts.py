"""The network's input and output formats, shared by training and inference.

Trained models depend on the exact formats. For one type, the network outputs an edit instead of the
whole sentence, which needs fewer decoder steps and cannot corrupt the remaining text:

    synonym: They « buy » a house.             purchase
    synonym: They buy a big house.             big => large
    diathesis: The storm hit two old towns.    The storm ... old towns => Two old towns were ...

For anything else it outputs the whole sentence, and keeps the text in guillemets:

    rewrite formal: We can't fix « Blue Lake ».        We cannot repair Blue Lake.
    rewrite synonym = big, order: It is big today.    Today it is large.
"""

import re
from collections import Counter
from collections.abc import Iterable

from paratypes.core.requests import RewriteRequest
from paratypes.core.spans import Span, merge_spans
from paratypes.core.typology import TYPE_INDEX
from paratypes.generation.edits import Edit, compute_edit
from paratypes.text.phrases import find_phrase_spans

_ARROW = " =>"
_ELLIPSIS = " ... "
_MAX_QUOTED_WORDS = 5
_REPLACING_TYPES = {"modal", "synonym", "contextual", "antonym", "contextual-antonym", "converse"}
_REPLACING_TYPES |= {"diathesis", "order", "semantic"}
"""An edit of another type may repeat the replaced text, and then add a suffix or more words."""
_MOVED_WORD = re.compile(r"\b(?!an?\b)\w+")  # a move may change "a" to "an"
# One character maps to one character, so spans remain valid.
_ASCII_TRANSLATION = str.maketrans("‘’“”\n\r\t\xa0", "''\"\"    ")


def format_prompt(sentence: str, paraphrase_type: str, span: Span | None) -> str:
    """Format the encoder's input, with `span` enclosed in guillemets."""
    return f"{paraphrase_type}: {_mark_spans(sentence, [span] if span else [])}"


def format_rewrite_prompt(request: RewriteRequest, *, is_noisy: bool = False) -> str:
    """Format the input for a whole sentence. `is_noisy` tags training data not to be imitated."""
    types = sorted(request.types, key=lambda item: (TYPE_INDEX[item.type], item.span or ()))
    type_tags = [
        f"{item.type} = {_quote_span(request.text, item.span)}" if item.span else item.type
        for item in types
    ]
    genre = "utterance" * request.is_utterance
    tags = filter(None, ["loosely" * is_noisy, genre, request.goal, request.strength, *type_tags])
    return f"rewrite {', '.join(tags)}: {_mark_spans(request.text, request.frozen_spans)}"


def format_target(sentence: str, span: Span | None, edit: Edit) -> str:
    """Format `edit` as a training target. The replaced text is omitted if it equals `span`."""
    replacement = edit.text.translate(_ASCII_TRANSLATION)
    if span == (edit.start, edit.end):
        return f" {replacement}"
    return f" {_quote_span(sentence, (edit.start, edit.end))}{_ARROW} {replacement}"


def format_rewrite_target(rewrite: str) -> str:
    return f" {_mark_spans(rewrite, ())}"


def format_copy(sentence: str) -> str:
    """Format `sentence` like a target. After the leading space, its offsets are unchanged."""
    return f" {sentence.translate(_ASCII_TRANSLATION)}"


def parse_deviation(sentence: str, output: str) -> Edit:
    """Return the edit by which `output` differs from the copy of `sentence`."""
    output = output.removeprefix(" ")
    edit = compute_edit(format_copy(sentence)[1:], output)
    replacement = match_quote_style(sentence, output)[edit.start : edit.start + len(edit.text)]
    return Edit(edit.start, edit.end, replacement)


def _mark_spans(sentence: str, spans: Iterable[Span]) -> str:
    """Enclose `spans` in guillemets, and normalize quotes and whitespace."""
    sentence = sentence.translate(_ASCII_TRANSLATION)
    for start, end in reversed(merge_spans(spans)):
        sentence = f"{sentence[:start]} « {sentence[start:end]} »{sentence[end:]}"
    return " ".join(sentence.split())


def _quote_span(sentence: str, span: Span) -> str:
    words = sentence[slice(*span)].translate(_ASCII_TRANSLATION).split()
    if len(words) <= _MAX_QUOTED_WORDS:
        return " ".join(words)
    return " ".join(words[:2]) + _ELLIPSIS + " ".join(words[-2:])


def parse_output(sentence: str, span: Span | None, output: str) -> list[Edit]:
    """Return one edit for each occurrence in `sentence` of the text that `output` replaces."""
    replaced, arrow, replacement = output.partition(_ARROW)
    if arrow:
        spans = find_phrase_spans(sentence, *replaced.split(_ELLIPSIS))
    else:
        replacement, spans = output, [span] if span else []
    replacement = match_quote_style(sentence, replacement.strip())
    return [Edit(start, end, replacement) for start, end in spans if replacement and start < end]


def is_copy(sentence: str, paraphrase_type: str, span: Span | None, output: str) -> bool:
    """Check whether a partial `output` repeats the text that it should replace."""
    replaced, arrow, replacement = output.partition(_ARROW)
    if not arrow and span and paraphrase_type != "order":  # a move may quote more than `span`
        replaced, replacement = sentence[slice(*span)].translate(_ASCII_TRANSLATION), output
    is_repeated = bool(replacement) and replaced.split() == replacement.split()
    return is_repeated and paraphrase_type in _REPLACING_TYPES


def is_invalid_move(sentence: str, output: str) -> bool:
    """Check whether a partial `output` has a word that the text that it reorders lacks."""
    replaced, _, replacement = output.partition(_ARROW)
    if not (new_words := _MOVED_WORD.findall(replacement.lower())):
        return False
    new, partial_word = Counter(new_words[:-1]), new_words[-1]
    for start, end in find_phrase_spans(sentence, *replaced.split(_ELLIPSIS)):
        old = Counter(_MOVED_WORD.findall(sentence[start:end].lower()))
        if new <= old and any(word.startswith(partial_word) for word in old - new):
            return False
    return True


def match_quote_style(sentence: str, replacement: str) -> str:
    """Convert straight quotes in `replacement` to curly ones if `sentence` uses those."""
    for straight, opening, closing in ("'‘’", '"“”'):
        if closing in sentence:
            replacement = re.sub(rf"(?<![^\s(\[]){straight}(?=\w)", opening, replacement)
            replacement = replacement.replace(straight, closing)
    return replacement
