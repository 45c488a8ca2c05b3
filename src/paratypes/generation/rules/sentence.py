"""Tagged tokens, and the context patterns that constrain rules without a syntactic parser.

Contexts use the notation of phonological rules: `BE ADV* _ END|PREP` matches a target (`_`) after
a form of "be" and any adverbs, and before the end of a clause or a preposition. Each element of a
context tests one token:

    a|B     the word a, or a word of class B        a|B*    any number of such tokens
    !a|B    any other token                         ~a|B    no such token anywhere on this side
    B!a     of class B, but not a                   ^ $     the sentence boundaries

Contexts joined by ` / ` are alternatives. The classes are those of tables/classes.txt, the verb
forms of `lexicon.load_word_tags`, the tags of `_infer_tags`, and SG or PL on the last word of a
subject.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from paratypes.generation.edits import Edit
from paratypes.generation.rules.lexicon import load_word_tags

_TOKEN = re.compile(
    r"""(?P<code>`[^`]*`|(?<!\S)\S*?(?:://|www\.|\w[@_\\=]\w|\w/\w+[/.]\w)\S*[\w/])
    |(?:[^\W\d]\.){2,}                              # U.S., a.m.
    |\w+(?:(?:['.&/-]|(?<=\d)[,:](?=\d))\w+)*       # don't, well-known, 1,500, 3:30
    |--|\S""",
    re.VERBOSE,
)


class Token(NamedTuple):
    text: str
    start: int
    end: int
    tags: set[str]


class _TokenPattern(NamedTuple):
    """One element of a context."""

    allowed_tags: frozenset[str]  # empty to allow every token
    excluded_tags: frozenset[str]
    operator: str  # "~", "*" or ""

    def matches_token(self, token: Token) -> bool:
        is_allowed = not self.allowed_tags or not self.allowed_tags.isdisjoint(token.tags)
        return is_allowed and self.excluded_tags.isdisjoint(token.tags)


def split_tokens(phrase: str) -> tuple[str, ...]:
    return tuple(match[0] for match in _TOKEN.finditer(phrase))


class Sentence:
    """Tagged tokens between two empty sentinels, ^ and $, so that every word has neighbours.

    The parameters `start` and `stop` of its methods are token indices; `stop` is exclusive.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = [Token("", 0, 0, {"^", "START"})]
        for match in _TOKEN.finditer(text.replace("’", "'")):
            is_initial = self.is_initial_position(len(self.tokens))
            tags = {"CODE"} if match["code"] else _infer_tags(match[0], is_initial)
            self.tokens.append(Token(match[0], match.start(), match.end(), tags))
        self.tokens.append(Token("", len(text), len(text), {"$", "END"}))
        self._boundaries = {offset for token in self.tokens for offset in (token.start, token.end)}
        for index in range(1, len(self.tokens) - 1):
            self.tokens[index].tags.update(self._infer_subject_number(index))

    def is_initial_position(self, index: int) -> bool:
        """Check whether token `index` starts a sentence or quotation, and so may be capitalized."""
        return self.tokens[index - 1].text in ("", *'.!?:"“‘(*#-')

    def matches_context(self, context: str, start: int, stop: int) -> bool:
        """Check whether the tokens around `start:stop` match `context`."""
        return any(
            self._matches_patterns(left_patterns, range(start - 1, -1, -1))
            and self._matches_patterns(right_patterns, range(stop, len(self.tokens)))
            for left_patterns, right_patterns in _parse_context(context)
        )

    def find_indices(self, tag: str, context: str = "_") -> Iterator[int]:
        """Yield the indices of the tokens that have `tag` and match `context`."""
        for index, token in enumerate(self.tokens):
            if tag in token.tags and self.matches_context(context, index, index + 1):
                yield index

    def replace_tokens(self, start: int, stop: int, text: str) -> Edit:
        """Return an edit of `start:stop`, with `text` in the sentence's case and apostrophes."""
        if not text:
            return self._delete_tokens(start, stop)
        first, last, following = self.tokens[start], self.tokens[stop - 1], self.tokens[stop]
        if self.text.isupper():
            text = text.upper()
        elif first.text[0].isupper() and self.is_initial_position(start):
            text = text[0].upper() + text[1:]
        if following.text == ".":
            text = text.removesuffix(".")  # one period ends both "U.S." and the sentence
        elif not following.text and last.text.endswith(".") and not text.endswith("."):
            text += "."
        return Edit(first.start, last.end, text.replace("'", "’") if "’" in self.text else text)

    def is_valid_edit(self, edit: Edit) -> bool:
        """Check that `edit` changes the text, splits no token, and overlaps no URL or code."""
        return (
            {edit.start, edit.end} <= self._boundaries
            and edit.text != self.text[edit.start : edit.end]
            and not any(
                "CODE" in token.tags and token.start < edit.end and edit.start < token.end
                for token in self.tokens
            )
        )

    def _delete_tokens(self, start: int, stop: int) -> Edit:
        preceding, following = self.tokens[start - 1], self.tokens[stop]
        if following.text == "," and preceding.text == ",":  # it is[, in fact,] free
            return Edit(preceding.start, following.end, "")
        if following.text == "," and self.is_initial_position(start):  # [In fact, ]it is free
            return Edit(self.tokens[start].start, self.tokens[stop + 1].start, "")
        if "END" in following.tags:  # it is free[, of course].
            start_offset = preceding.start if preceding.text == "," else preceding.end
            return Edit(start_offset, self.tokens[stop - 1].end, "")
        return Edit(self.tokens[start].start, following.start, "")

    def _matches_patterns(self, patterns: Sequence[_TokenPattern], indices: range) -> bool:
        """Match `patterns` against the tokens at `indices`, greedily and without backtracking."""
        for pattern in patterns:
            if pattern.operator == "~":
                if any(pattern.matches_token(self.tokens[index]) for index in indices):
                    return False
            elif pattern.operator == "*":
                while indices and pattern.matches_token(self.tokens[indices[0]]):
                    indices = indices[1:]
            elif indices and pattern.matches_token(self.tokens[indices[0]]):
                indices = indices[1:]
            else:
                return False
        return True

    def _infer_subject_number(self, end_index: int) -> set[str]:
        """Return SG or PL if a simple subject extends from the clause start to `end_index`."""
        head = self.tokens[end_index]
        if head.tags.isdisjoint({"WORD", "NUMBER"}) or "ADV" in head.tags:
            return set()
        for index in range(end_index - 1, max(end_index - 10, -1), -1):
            token = self.tokens[index]
            if "START" in token.tags:
                has_number = "WORD" in head.tags and head.tags.isdisjoint({"COLLECTIVE", "ADV"})
                return {"PL" if "PLURAL" in head.tags else "SG"} if has_number else set()
            if "PREP" in token.tags:  # the *owner* of the shops
                head = self.tokens[index - 1]
            elif token.tags.isdisjoint({"WORD", "DET", "NUMBER"}) or (
                "WORD" in token.tags and "DET" in self.tokens[index + 1].tags  # *sold* the shops
            ):
                break
        return set()


def _infer_tags(text: str, is_initial: bool) -> set[str]:
    """Return a token's lowercase form, its lexicon tags, and tags from its case and suffix."""
    word = text.lower()
    tags = {word, *load_word_tags().get(word, ())}
    if word[0].isdigit():
        tags.add("NUMBER")
    elif word[0].isalpha() and "FUNCTION" not in tags:
        if text[0].isupper() and (not is_initial or len(tags) == 1):
            tags.add("NAME")
        if word.endswith("'s"):
            return tags | {"DET", "OBJECT"}
        tags.add("WORD")
        if re.search(r"[^sui]s$", word) and "ADV" not in tags:
            tags.add("PLURAL")
        if re.search(r"..[^e]ed$", word):
            tags |= {"PAST", "PARTICIPLE"}
        if re.search(r"[aeiouy].*ing$", word) and "NOUN" not in tags:
            tags.add("ING")
        if word.endswith("ly") and tags.isdisjoint({"ADJ", "NOUN", "VERB", "NAME"}):
            tags.add("ADV")
    return tags


@cache
def _parse_context(context: str) -> list[tuple[list[_TokenPattern], list[_TokenPattern]]]:
    """Return the left and right patterns of each alternative, ordered outwards from the target."""
    alternatives = (alternative.split("_") for alternative in context.split(" / "))
    return [
        ([*map(_parse_pattern, reversed(left.split()))], [*map(_parse_pattern, right.split())])
        for left, right in alternatives
    ]


def _parse_pattern(text: str) -> _TokenPattern:
    allowed, _, excluded = text.strip("~*").partition("!")
    operator = "~" if text.startswith("~") else "*" if text.endswith("*") else ""
    return _TokenPattern(
        frozenset(allowed.split("|")) - {""}, frozenset(excluded.split("|")), operator
    )
