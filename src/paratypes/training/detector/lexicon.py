"""Replacement words and phrases for synthetic edits, collected from the training data."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

import regex
from simplemma import lemmatize

from paratypes.core.spans import Span
from paratypes.corpora.pairs import LabelledPair

_PREPOSITIONS = """of in on at by for from with without during after before since until near under
    over through against about into than among despite between"""
_FUNCTION_WORDS = f"""{_PREPOSITIONS} a an the this that these those and or but so if as to not no
    is are was were be been being has have had do does did will would can could may might must
    should shall it its he she him his her they them their we us our you your i me my who whom whose
    which what when where while how why there then also just very said says because"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())
_FUNCTION = rf"(?:{'|'.join(sorted(FUNCTION_WORDS))})\b"
_PREPOSITION = rf"(?:{'|'.join(_PREPOSITIONS.split())})"
_PHRASE_END = rf"(?=[,.;:?!](?!\w)|$| {_FUNCTION})"

CONTENT_WORD = regex.compile(rf"(?<![\w'’-])(?!{_FUNCTION})[a-z]{{3,}}(?![\w'’-])")
NAME = regex.compile(rf"(?<![\w'’-])(?!(?i:{_FUNCTION}))\p{{Lu}}[\w-]+(?: \p{{Lu}}[\w-]+)*")
MODIFIER = regex.compile(  # the [small] boat
    rf"(?<=\b(?:[Tt]he|an?|his|her|their|its|of|in|with) )(?!{_FUNCTION})[a-z-]{{3,}} "
    rf"(?=(?!{_FUNCTION})[a-z]{{3,}}(?<!ed|ly){_PHRASE_END})"
)
PREPOSITIONAL_PHRASE = regex.compile(  # left[ on a small boat]
    rf"(?<=\w) {_PREPOSITION}(?: (?:the|an?|his|her|their|its))?"
    rf"(?: (?!{_FUNCTION})[\w-]+(?<!ed)){{1,3}}{_PHRASE_END}"
)
_MAX_PHRASE_WORDS = 4
_WORDNET_FILES = {"n": "data.noun", "v": "data.verb", "a": "data.adj", "r": "data.adv"}


class Lexicon:
    """Lazily built tables over `pairs`. `wordnet` is a directory with WordNet's data files."""

    def __init__(self, pairs: Sequence[LabelledPair], wordnet: Path | None) -> None:
        self._pairs, self._wordnet = pairs, wordnet
        self.texts = sorted({pair.text1 for pair in pairs})

    @cached_property
    def names(self) -> list[str]:
        return sorted({name for text in self.texts for name in NAME.findall(text, pos=3)})

    @cached_property
    def modifiers(self) -> list[str]:
        return [word for text in self.texts for word in MODIFIER.findall(text)]

    @cached_property
    def phrases(self) -> list[str]:
        return [phrase for text in self.texts for phrase in PREPOSITIONAL_PHRASE.findall(text)]

    @cached_property
    def words_by_context(self) -> dict[tuple[str, str], list[str]]:
        """Content words by `get_context`, which approximates their part of speech."""
        words = defaultdict(list)
        for text in self.texts:
            for match in CONTENT_WORD.finditer(text):
                words[get_context(match)].append(match[0])
        return words

    @cached_property
    def substitutions(self) -> dict[str, list[str]]:
        """The short phrases that labelled changes replace by each other, with any effect."""
        return self._collect_substitutions()

    @cached_property
    def antonyms(self) -> dict[str, list[str]]:
        """Opposites in the same inflection, from labelled changes and from WordNet."""
        antonyms = self._collect_substitutions("contextual-antonym")
        forms = {
            (lemmatize(word, "en"), _get_suffix(word)): word
            for word in sorted({word for words in self.words_by_context.values() for word in words})
        }
        for lemmas in _read_wordnet_antonyms(self._wordnet) if self._wordnet else ():
            for suffix in ("", "s", "ed", "ing"):
                word, antonym = (forms.get((lemma, suffix)) for lemma in lemmas)
                if word and antonym:
                    antonyms.setdefault(word, []).append(antonym)
        return antonyms

    def _collect_substitutions(self, altering_type: str | None = None) -> dict[str, list[str]]:
        substitutions = defaultdict(set)
        for pair in self._pairs:
            for change in pair.changes or ():
                if altering_type and (change.type != altering_type or change.preserves_meaning):
                    continue
                old = _get_short_phrase(pair.text1, change.spans1)
                new = _get_short_phrase(pair.text2, change.spans2)
                if old and new and old != new:
                    substitutions[old].add(new)
                    substitutions[new].add(old)
        return {phrase: sorted(options) for phrase, options in substitutions.items()}


def get_context(match: regex.Match[str]) -> tuple[str, str]:
    """The function word before a matched word, if any, and the word's inflectional suffix."""
    previous = match.string[: match.start()].rstrip().rpartition(" ")[2].lower()
    return previous if previous in FUNCTION_WORDS else "", _get_suffix(match[0])


def _get_suffix(word: str) -> str:
    suffixes = ("ing", "ed", "ly", "s")
    return next((s for s in suffixes if word.endswith(s) and not word.endswith("ss")), "")


def _get_short_phrase(text: str, spans: Sequence[Span]) -> str | None:
    phrase = text[slice(*spans[0])] if len(spans) == 1 else ""
    is_short = regex.fullmatch(rf"[A-Za-z]+(?: [a-z]+){{0,{_MAX_PHRASE_WORDS - 1}}}", phrase)
    return phrase.lower() if is_short and (phrase.islower() or spans[0][0] == 0) else None


def _read_wordnet_antonyms(directory: Path) -> Iterator[tuple[str, str]]:
    """The first lemmas of synsets that an antonym pointer (`!`) links; see WordNet's wndb(5)."""
    for file_name in _WORDNET_FILES.values():
        lines = (directory / file_name).read_text("utf-8").splitlines()
        synsets = [line.partition("|")[0].split() for line in lines if line[0].isdigit()]
        lemmas = {fields[0]: fields[4].partition("(")[0] for fields in synsets}
        for fields in synsets:
            for index in (index for index, field in enumerate(fields) if field == "!"):
                yield lemmas[fields[0]], lemmas[fields[index + 1]]
