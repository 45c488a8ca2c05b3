"""Word classes and inflection, from the tables and from regular spelling rules."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import NamedTuple


class VerbForms(NamedTuple):
    base: str
    third_person: str
    past: str
    participle: str
    gerund: str


# The names that contexts in the tables use for the verb forms.
_VERB_FORM_TAGS = VerbForms("BASE", "THIRD", "PAST", "PARTICIPLE", "ING")


def read_table(table_name: str) -> Iterator[str]:
    """Return the lines of `tables/<table_name>.txt`, without comments and blank lines."""
    text = (files(__package__) / "tables" / f"{table_name}.txt").read_text(encoding="utf-8")
    return filter(None, (line.partition("#")[0].strip() for line in text.splitlines()))


@cache
def load_word_classes() -> Mapping[str, tuple[str, ...]]:
    """Return the words of each class. The name of an earlier class expands to its words."""
    classes: dict[str, tuple[str, ...]] = {}
    for name, entries in re.findall(r"\[(\w+)\]([^[]*)", " ".join(read_table("classes"))):
        classes[name] = tuple(
            word for entry in entries.split() for word in classes.get(entry, [entry])
        )
    return classes


@cache
def _load_irregular_forms() -> Mapping[str, list[str]]:
    """Map a noun to `[plural]`, and a verb to `[past, participle]`."""
    return {word: forms for word, *forms in map(str.split, read_table("irregular"))}


def _add_s_suffix(word: str) -> str:
    if re.search(r"(s|x|z|ch|sh|^go|do|rgo)$", word):
        return word + "es"
    return re.sub(r"(?<=[^aeiou])y$", "ie", word) + "s"


def pluralize_noun(noun: str) -> str:
    irregular_forms = _load_irregular_forms().get(noun, [])
    return irregular_forms[0] if len(irregular_forms) == 1 else _add_s_suffix(noun)


@cache
def conjugate_verb(base: str) -> VerbForms:
    # A monosyllable or a stressed final syllable doubles its consonant: stopped, referred.
    is_short_monosyllable = re.fullmatch(r"(qu|[^aeiou])*[aeiou][^aeiouwxy]", base)
    doubles_consonant = is_short_monosyllable or base in load_word_classes()["STRESSED"]
    stem = base + base[-1] if doubles_consonant else base
    past = re.sub(r"(?<=[^aeiou])y$", "i", stem).removesuffix("e") + "ed"
    gerund = re.sub(r"(?<=..)(?<![eoy])e$", "", re.sub(r"ie$", "y", stem)) + "ing"
    irregular_forms = _load_irregular_forms().get(base, [])
    past, participle = irregular_forms if len(irregular_forms) == 2 else (past, past)
    third_person = {"have": "has", "be": "is"}.get(base, _add_s_suffix(base))
    return VerbForms(base, third_person, past, participle, gerund)


@cache
def load_verb_forms() -> Mapping[str, VerbForms]:
    """Map each inflected form of the class VERB to all forms of its verb."""
    verbs = map(conjugate_verb, load_word_classes()["VERB"])
    return {form: verb for verb in verbs for form in verb}


@cache
def load_word_tags() -> Mapping[str, set[str]]:
    """Map each word to its classes, and each verb form to its tag in `_VERB_FORM_TAGS`."""
    tags = defaultdict(set)
    for class_name, words in load_word_classes().items():
        for word in words:
            tags[word].add(class_name)
    for verb in map(conjugate_verb, load_word_classes()["VERB"]):
        for tag, form in zip(_VERB_FORM_TAGS, verb, strict=True):
            tags[form].add(tag)
    for noun in load_word_classes()["NOUN"]:
        tags[pluralize_noun(noun)].add("NOUN")
    return dict(tags)
