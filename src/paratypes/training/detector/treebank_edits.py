"""Pairs made by rule from parsed sentences (CoNLL-U): real text with one sure change."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import conllu

from paratypes.corpora.marked import parse_marked
from paratypes.corpora.pairs import LabelledPair

_EMPTY_ADVERBS = {"actually", "really", "indeed", "basically", "simply", "definitely", "certainly"}
_CONTRACTIONS = {"'re": "are", "'ve": "have", "'ll": "will", "'m": "am"}
_NAME_PARTS = ("compound", "amod", "flat", "nummod")
_NEGATABLE = {"is", "are", "was", "were", "will", "should", "would", "could", "must"}


@dataclass(frozen=True)
class _Word:
    text: str
    start: int
    end: int
    tag: str
    role: str
    head: int


@dataclass(frozen=True)
class _Sentence:
    text: str
    words: list[_Word]

    def dependents(self, head: int, *roles: str) -> list[int]:
        return [i for i, word in enumerate(self.words) if word.head == head and word.role in roles]

    def phrase(self, head: int) -> tuple[int, int]:
        """The characters of a word and all that depends on it."""
        spans = [self.phrase(i) for i, word in enumerate(self.words) if word.head == head]
        spans.append((self.words[head].start, self.words[head].end))
        return min(start for start, _ in spans), max(end for _, end in spans)

    def replaced(self, kind: str, start: int, end: int, new: str) -> str:
        before, old, after = self.text[:start], self.text[start:end], self.text[end:]
        edited = f"{before}[{new}]{after}" if new else before + after.lstrip()
        return f"{kind} || {before}[{old}]{after} || {edited}"


def read_treebank_edits(path: Path) -> Iterator[LabelledPair]:
    """At most one edit by each rule for each sentence."""
    chance = random.Random(0)
    for tokens in conllu.parse(path.read_text("utf-8")):
        if sentence := _usable(tokens):
            for rule in (_wording, _facts, _fronting, _swaps):
                if lines := list(rule(sentence)):
                    yield parse_marked(chance.choice(lines))


def _usable(tokens: conllu.TokenList) -> _Sentence | None:
    text, words, cursor = tokens.metadata["text"], [], 0
    for token in tokens.filter(id=lambda number: isinstance(number, int)):
        start = text.find(token["form"], cursor)
        if start < 0:
            return None
        cursor = start + len(token["form"])
        parse = token["upos"], token["deprel"], token["head"] - 1
        words.append(_Word(token["form"], start, cursor, *parse))
    usable = 6 <= len(words) <= 28 and not set("[]|") & set(text)
    return _Sentence(text, words) if usable else None


def _wording(sentence: _Sentence) -> Iterator[str]:
    for last, word in pairwise(sentence.words):
        if word.text in _CONTRACTIONS:  # we're / we are
            full = f"{last.text} {_CONTRACTIONS[word.text]}"
            yield sentence.replaced("spelling", last.start, word.end, full)
        elif word.text in _EMPTY_ADVERBS and last.tag in ("AUX", "PRON"):  # it is actually free
            yield sentence.replaced("addition-deletion", word.start, word.end, "")


def _facts(sentence: _Sentence) -> Iterator[str]:
    negated = any(word.text.lower() in ("not", "n't", "n’t", "never") for word in sentence.words)
    for word in sentence.words[1:]:
        if word.text.isdecimal():  # 12 / 15
            other = str(int(word.text) + 1 + word.start % 7)
            yield sentence.replaced("entity!", word.start, word.end, other)
        elif word.text in _NEGATABLE and word.tag == "AUX" and not negated:  # is / is not
            yield sentence.replaced("negation!", word.start, word.end, f"{word.text} not")


def _fronting(sentence: _Sentence) -> Iterator[str]:
    """In May, we met. / We met in May."""
    text, words = sentence.text, sentence.words
    for index in sentence.dependents(sentence.dependents(-1, "root")[0], "obl", "advcl"):
        start, end = sentence.phrase(index)
        phrase, rest = text[:end].rstrip(","), text[end:].lstrip(", ")
        opens = start == 0 and words[0].tag in ("ADP", "SCONJ")
        if opens and rest.endswith(".") and "," not in rest and '"' not in text:
            moved = f"{rest[0].upper()}{rest[1:-1]} [{phrase[0].lower()}{phrase[1:]}]."
            yield f"order || [{phrase}]{text[len(phrase) :]} || {moved}"


def _swaps(sentence: _Sentence) -> Iterator[str]:
    """Ana paid Bo / Bo paid Ana alters the meaning; Ana and Bo / Bo and Ana does not."""
    text, words = sentence.text, sentence.words
    swaps = []
    for index, word in enumerate(words):
        for subject in sentence.dependents(index, "nsubj"):
            for target in sentence.dependents(index, "obj"):
                if {words[subject].tag, words[target].tag} <= {"NOUN", "PROPN"}:
                    swaps.append(("order!", subject, target))
        conjuncts = sentence.dependents(index, "conj")
        joined = conjuncts == [index + 2] and words[index + 1].text in ("and", "or")
        if joined and word.tag == words[index + 2].tag in ("NOUN", "PROPN", "ADJ"):
            swaps.append(("order", index, index + 2))
    for kind, *places in swaps:
        a, b = (words[place] for place in sorted(places))
        bare = not any(sentence.dependents(place, *_NAME_PARTS) for place in places)
        if bare and a.text != b.text and (a.start > 0 or a.tag == b.tag == "PROPN"):
            before, between, after = text[: a.start], text[a.end : b.start], text[b.end :]
            yield (
                f"{kind} || {before}[{a.text}]{between}[{b.text}]{after}"
                f" || {before}[{b.text}]{between}[{a.text}]{after}"
            )
