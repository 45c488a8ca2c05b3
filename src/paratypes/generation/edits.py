"""Text edits: computing them from two texts, and applying them with local grammar fixes."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate, pairwise, takewhile

from paratypes.core.spans import Span
from paratypes.text.tokenization import find_word_spans

_TRAILING_ARTICLE = re.compile(r"\b([Aa])n?(\s+)$")
# An initial vowel sound, including exceptions to the spelling: an hour, a unit, an 8, an MRI.
_VOWEL_SOUND = re.compile(
    r"(?i:hour|hono|hones|heir|8|1[18]\b|(?!uni(?![mnd])|us[aeu]|ut[io]|ur[aio]|eu|once|one\b)"
    r"[aeiou])(?<!U(?=[A-Z.]))|[FHLMNRSX](?=[A-Z]{1,2}\b)"
)


@dataclass(frozen=True)
class Edit:
    """The replacement of the characters from `start` to `end` with `text`."""

    start: int
    end: int
    text: str

    def apply(self, text: str) -> str:
        """Replace the span verbatim. `apply_edit` also fixes the surrounding grammar."""
        return text[: self.start] + self.text + text[self.end :]

    def map_span(self, span: Span) -> Span:
        """Map `span` to the edited text. An overlapping span grows to cover the replacement."""
        start, end = span
        length_delta = len(self.text) - (self.end - self.start)
        if end <= self.start:
            return span
        if start >= self.end:
            return start + length_delta, end + length_delta
        return min(start, self.start), max(end, self.end) + length_delta


def compute_edit(original: str, rewrite: str) -> Edit:
    """Return the smallest edit of whole words that turns `original` into `rewrite`."""
    old_tokens, new_tokens = _split_at_word_boundaries(original), _split_at_word_boundaries(rewrite)
    prefix_count = _count_common_prefix(old_tokens, new_tokens)
    old_rest, new_rest = old_tokens[prefix_count:], new_tokens[prefix_count:]
    suffix_count = _count_common_prefix(old_rest[::-1], new_rest[::-1])
    start = sum(map(len, old_tokens[:prefix_count]))
    end = start + sum(map(len, old_rest[: len(old_rest) - suffix_count]))
    return Edit(start, end, "".join(new_rest[: len(new_rest) - suffix_count]))


def compute_word_edits(original: str, rewrite: str) -> list[Edit]:
    """Return separate edits of whole words that turn `original` into `rewrite`, in text order."""
    old_tokens, new_tokens = _split_at_word_boundaries(original), _split_at_word_boundaries(rewrite)
    offsets = list(accumulate(map(len, old_tokens), initial=0))
    opcodes = SequenceMatcher(str.isspace, old_tokens, new_tokens, autojunk=False).get_opcodes()
    return [
        Edit(offsets[start], offsets[end], "".join(new_tokens[new_start:new_end]))
        for tag, start, end, new_start, new_end in opcodes
        if tag != "equal"
    ]


def apply_edit(text: str, edit: Edit) -> str:
    """Apply `edit`, keep the line breaks it covers, and fix the initial capital and a/an."""
    prefix, replaced, suffix = text[: edit.start], text[edit.start : edit.end], text[edit.end :]
    remainder = _restore_line_breaks(replaced, edit.text) + suffix
    if prefix[-1:].isalnum() and replaced[:1] in ("'", "’") and edit.text[:1].isalpha():
        remainder = f" {remainder}"  # I'd / I had
    if not re.search(r"\w", prefix) and re.match(r"\W*[A-Z]", text):
        remainder = re.sub(
            r"^(\W*)([a-z])(?![A-Z])", lambda match: match[1] + match[2].upper(), remainder
        )
    article = _TRAILING_ARTICLE.search(prefix)
    is_next_word_changed = (
        remainder[:1].isalnum() and remainder.split()[:1] != (replaced + suffix).split()[:1]
    )
    # A capital "A" inside the sentence is not an article: "Vitamin A".
    if article and (article[1] == "a" or article.start() == 0) and is_next_word_changed:
        ending = "n" if _VOWEL_SOUND.match(remainder) else ""
        prefix = prefix[: article.start()] + article[1] + ending + article[2]
    return prefix + remainder


def _split_at_word_boundaries(text: str) -> list[str]:
    """Split `text` into words and the separators between them, without dropping a character."""
    boundaries = {0, len(text), *(offset for span in find_word_spans(text) for offset in span)}
    return [text[start:end] for start, end in pairwise(sorted(boundaries))]


def _count_common_prefix(tokens1: list[str], tokens2: list[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, tokens1, tokens2, strict=False)))


def _restore_line_breaks(replaced: str, replacement: str) -> str:
    """Substitute each line break of `replaced` for the nearest single space in `replacement`."""
    for line_break in re.finditer(r"\s*\n\s*", replaced):
        if offsets := [space.start() for space in re.finditer(r"(?<!\s) (?!\s)", replacement)]:
            nearest = min(offsets, key=lambda offset: abs(offset - line_break.start()))
            replacement = replacement[:nearest] + line_break[0] + replacement[nearest + 1 :]
    return replacement
