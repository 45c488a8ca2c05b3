"""The words around a quantity, which indicate its role in the sentence."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice, takewhile

from paratypes.text.quantities.parsing import parse_tokens
from paratypes.text.quantities.qualifiers import qualify_parse
from paratypes.text.quantities.quantity import Quantity
from paratypes.text.quantities.tokens import Tokens, split_words

_FUNCTION_WORDS = split_words(
    """a an the of in on at to for from by with as and or but that which who this these those it
    its is are was were be been has have had will would s than more less about around over under
    up nearly almost approximately least most only just some he she they we i you his her their
    our my your there also not no other"""
)
_STEM_LENGTH = 5
_CONTEXT_WORD_COUNT = 3
_CONTEXT_TOKEN_COUNT = 8


@dataclass(frozen=True, slots=True, eq=False)
class Mention:
    """A quantity at the token indexes from `start` to `end`."""

    quantity: Quantity
    tokens: Tokens
    start: int
    end: int

    @property
    def next_word(self) -> str:
        return _stem_word(self.tokens.words[self.end])

    @property
    def previous_word(self) -> str:
        return _stem_word(self.tokens.words[self.start - 1])

    @property
    def previous_token(self) -> str:
        return self.tokens.words[self.start - 1]

    def has_same_neighbor(self, other: Mention) -> bool:
        """Whether both mentions precede, or both follow, the same content word."""
        return (
            self.next_word == other.next_word != ""
            or self.previous_word == other.previous_word != ""
        )

    def get_context(self) -> set[str]:
        """Return the stems of the nearest content words on both sides."""
        words = self.tokens.words
        before = reversed(words[max(0, self.start - _CONTEXT_TOKEN_COUNT) : self.start])
        return _select_stems(before) | _select_stems(
            words[self.end : self.end + _CONTEXT_TOKEN_COUNT]
        )

    def get_window(self, radius: int) -> list[str]:
        """Return the tokens of the quantity and `radius` tokens on both sides."""
        return self.tokens.words[max(0, self.start - radius) : self.end + radius]


def find_mentions(text: str) -> list[Mention]:
    """Return the quantities of `text` with their token indexes."""
    tokens = Tokens(text)
    return [
        Mention(qualify_parse(tokens, parse), tokens, parse.start, parse.end)
        for parse in parse_tokens(tokens)
    ]


def score_context(mention1: Mention, mention2: Mention) -> int:
    """Count the shared context words. A shared adjacent word counts twice."""
    return len(mention1.get_context() & mention2.get_context()) + mention1.has_same_neighbor(
        mention2
    )


def _select_stems(words: Iterable[str]) -> set[str]:
    clause = takewhile(lambda word: word not in (";", "!", "?"), words)
    return set(islice(filter(None, map(_stem_word, clause)), _CONTEXT_WORD_COUNT))


def _stem_word(word: str) -> str:
    """Return a prefix of a content word, and an empty string for any other token."""
    is_content = word.isalpha() and word not in _FUNCTION_WORDS
    return word.removesuffix("s")[:_STEM_LENGTH] if is_content else ""
