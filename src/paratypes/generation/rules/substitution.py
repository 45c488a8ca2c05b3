"""Table-driven substitutions. The table syntax is:

    [noun] / _ !of                  a section: a part of speech, and a context for all its rules
    car = automobile                a bidirectional rule
    aim > goal, objective / the _   a one-way rule with ranked targets and a context (`sentence`)
    actually > ∅                    a deletion
    {decide} = {make} a decision    a verb in each of its forms; {not go} takes do-support
    don't <SUBJ> > do <SUBJ> not    one rule for each word of a class
    : $1 = not $2 / BE _            a template, instantiated for each row of its section
    absent ~ present                a row; it may add a context if its templates have none

A [verb] section inflects the first word of each phrase, a [noun] section the last, and [mass] none.
A phrase with capitals is case-sensitive. Earlier sections rank higher. No word is replaced inside
a phrase of tables/fixed.txt.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import permutations, product
from typing import NamedTuple

from paratypes.generation.edits import Edit
from paratypes.generation.rules.lexicon import (
    conjugate_verb,
    load_word_classes,
    pluralize_noun,
    read_table,
)
from paratypes.generation.rules.sentence import Sentence, split_tokens

# The contexts in which a word unambiguously has the part of speech of its section.
_NOUN_CONTEXT = (
    "DET|NUMBER|ADJ|PREP!to|this|all|both|each _ END|FUNCTION|PAST|THIRD|ADV"
    " / this|each _ AUX|END / ^|and|or|that _ AUX|of"
)
_PART_OF_SPEECH_CONTEXTS = {
    "": "_",
    "noun": _NOUN_CONTEXT,
    "mass": _NOUN_CONTEXT,
    "adjective": "DET|PREP|NUMBER|DEGREE|^!to|more|most _ WORD!PAST|ADV"
    " / LINK ADV|DEGREE|not!more|most* _ END|and|but|or|because|when|if|enough",
}


class _Inflection(NamedTuple):
    """A verb form, and a context that identifies it."""

    field_name: str  # a field of `lexicon.VerbForms`
    be_form: str
    do_form: str  # empty if the form takes no do-support
    context: str


_INFLECTIONS = (
    _Inflection("base", "be", "", "to|MODAL|DO|please|let's ADV|not* _ / MODAL|DO SUBJ ADV|not* _"),
    _Inflection("base", "be", "", "^ ADV* _ OBJECT / ,|and ADV* _ the|a|an|your|them"),
    _Inflection("base", "am", "do", "!AUX i ADV* _"),
    _Inflection("base", "are", "do", "!AUX PL ADV* _ !AUX|of|PAST / PLURAL that|who|which _"),
    _Inflection(
        "third_person",
        "is",
        "does",
        "he|she|it|which|who ADV* _ / SG|this|that ADV* _ OBJECT|that",
    ),
    _Inflection("third_person", "is", "does", "SG!ADJ ADV* _ !AUX|of|PAST|BASE|and|or|,"),
    _Inflection("past", "was", "did", "!AUX SG|i ADV* _ !by"),
    _Inflection("past", "were", "did", "!AUX PL ADV* _ !by"),
    _Inflection(
        "past", "", "did", "!AUX SUBJ|who ADV* _ / WORD|which|that|this!LINK _ OBJECT|that"
    ),
    _Inflection("participle", "been", "", "HAVE ADV|not* _ / HAVE SUBJ ADV* _"),
    _Inflection("gerund", "", "", "BE ADV|not* _ / PREP|START _ OBJECT"),
)
# Only [verb] sections allow the passive: "was altered", but not "was made changes to".
_PASSIVE = _Inflection("participle", "", "", "BE ADV|not* _ !OBJECT / WORD|, _ by")
_VERB_PLACEHOLDER = re.compile(r"\{(not )?([\w-]+)\}")


class _TableRule(NamedTuple):
    """A rule line after the expansion of templates and class variables."""

    text: str
    rank: tuple[int, int]  # the section index and the template index
    part_of_speech: str
    section_context: str


class _Entry(NamedTuple):
    """One inflected phrase and its replacement."""

    words: tuple[str, ...]
    replacement: str
    contexts: tuple[str, ...]
    rank: tuple[int, ...]


class _EntryMatch(NamedTuple):
    start: int
    stop: int
    entry: _Entry


def propose_substitutions(sentence: Sentence, table_name: str) -> list[Edit]:
    """Return a table's edits outside fixed phrases, ordered by rank, then by decreasing length."""
    fixed_ranges = [(start, stop) for start, stop, _ in _find_matches(sentence, "fixed")]
    matches = sorted(
        _find_matches(sentence, table_name),
        key=lambda match: (match.entry.rank, match.start - match.stop),
    )
    return [
        sentence.replace_tokens(start, stop, entry.replacement)
        for start, stop, entry in matches
        if table_name == "spelling"
        or not any(
            fixed_start <= start and stop <= fixed_stop and stop - start < fixed_stop - fixed_start
            for fixed_start, fixed_stop in fixed_ranges
        )
    ]


def _find_matches(sentence: Sentence, table_name: str) -> Iterator[_EntryMatch]:
    words = tuple(token.text for token in sentence.tokens)
    # A non-initial capital indicates a name, which a lowercase phrase must not match: Labour.
    normalized_words = tuple(
        word.lower() if _can_ignore_case(sentence, index) else word
        for index, word in enumerate(words)
    )
    for start, word in enumerate(words):
        for entry in _load_entry_index(table_name).get(word.lower(), ()):
            stop = start + len(entry.words)
            if entry.words in (
                words[start:stop],
                normalized_words[start:stop],
                normalized_words[start : start + 1] + words[start + 1 : stop],
            ) and all(sentence.matches_context(context, start, stop) for context in entry.contexts):
                yield _EntryMatch(start, stop, entry)


def _can_ignore_case(sentence: Sentence, index: int) -> bool:
    """Check whether a token's capitals are due to its position or to an all-uppercase sentence."""
    if sentence.text.isupper():
        return True
    token = sentence.tokens[index]
    return (
        token.text[1:] == token.text[1:].lower()
        and sentence.is_initial_position(index)
        and sentence.matches_context("_ !NAME" if "WORD" in token.tags else "_", 0, index + 1)
    )


@cache
def _load_entry_index(table_name: str) -> Mapping[str, list[_Entry]]:
    """Index the entries of a table by their lowercased first word."""
    index = defaultdict(list)
    for rule in _read_rules(table_name):
        mapping, _, rule_context = rule.text.partition(" / ")
        for target_rank, source, target in _parse_pairs(mapping):
            inflected_pairs = _inflect_pair(source, target, rule.part_of_speech)
            for phrase, replacement, form_context in inflected_pairs:
                words = split_tokens(phrase)
                contexts = tuple(filter(None, (rule_context, rule.section_context, form_context)))
                entry = _Entry(words, replacement.strip("∅"), contexts, (target_rank, *rule.rank))
                index[words[0].lower()].append(entry)
    return dict(index)


def _read_rules(table_name: str) -> Iterator[_TableRule]:
    section_index, part_of_speech, section_context = 0, "", ""
    templates: list[str] = []
    for line in read_table(table_name):
        if heading := re.fullmatch(r"\[(\w*)\](?: / (.*))?", line):
            section_index += 1
            part_of_speech, section_context, templates = heading[1], heading[2] or "", []
        elif line.startswith(": "):
            templates.append(line[2:])
        else:
            for template_index, text in _expand_line(line, templates):
                rank = section_index, template_index
                yield _TableRule(text, rank, part_of_speech, section_context)


def _expand_line(line: str, templates: list[str]) -> Iterator[tuple[int, str]]:
    """Yield the rules that `line` defines, each after its template's index (0 without one)."""
    if " ~ " in line:
        row, separator, context = line.partition(" / ")
        first, second = row.split(" ~ ")
        for index, template in enumerate(templates):
            yield index, template.replace("$1", first).replace("$2", second) + separator + context
    elif variable := re.search(r"<(\w+)>", line):
        for word in load_word_classes()[variable[1]]:
            yield 0, line.replace(variable[0], "I" if word == "i" else word)
    else:
        yield 0, line


def _parse_pairs(mapping: str) -> Iterator[tuple[int, str, str]]:
    """Yield `(target_rank, source, target)` for `a = b` or `a, b > c, d`."""
    if " = " in mapping:
        yield from ((0, *pair) for pair in permutations(mapping.split(" = "), 2))
        return
    sources, _, targets = mapping.partition(" > ")
    for source, (rank, target) in product(sources.split(", "), enumerate(targets.split(", "))):
        yield rank, source, target


def _inflect_pair(source: str, target: str, part_of_speech: str) -> Iterator[tuple[str, str, str]]:
    """Yield both phrases in each form that they share, with the context that identifies it."""
    if part_of_speech == "verb":
        source, target = (re.sub(r"^[\w-]+", r"{\g<0>}", phrase) for phrase in (source, target))
    if "{" in source:
        for inflection in (*_INFLECTIONS, _PASSIVE) if part_of_speech == "verb" else _INFLECTIONS:
            inflected_source = _conjugate_phrase(source, inflection)
            inflected_target = _conjugate_phrase(target, inflection)
            if inflected_source and inflected_target:
                yield inflected_source, inflected_target, inflection.context
        return
    yield source, target, _PART_OF_SPEECH_CONTEXTS[part_of_speech]
    if part_of_speech == "noun":
        plural_source, plural_target = (
            re.sub(r"\w+$", lambda match: pluralize_noun(match[0]), phrase)
            for phrase in (source, target)
        )
        if plural_source != source:  # the number of "sheep" is ambiguous
            yield plural_source, plural_target, _NOUN_CONTEXT


def _conjugate_phrase(phrase: str, inflection: _Inflection) -> str | None:
    """Fill the phrase's verb placeholder; return `None` if the verb lacks this inflection."""
    match = _VERB_PLACEHOLDER.search(phrase)
    if not match:
        return phrase
    negation, base = match.groups()
    if negation:
        verb = inflection.do_form and f"{inflection.do_form} not {base}"
    elif base == "be":
        verb = inflection.be_form
    else:
        verb = getattr(conjugate_verb(base), inflection.field_name)
    return phrase.replace(match[0], verb) if verb else None
