"""Hard constraints on a rewrite, checked without a model."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import batched, chain

from paratypes.core.spans import Span, merge_spans
from paratypes.generation.grammar import has_new_grammar_error
from paratypes.generation.inventions import has_invention, loses_hedge
from paratypes.generation.passages import get_layout
from paratypes.generation.protection import CODE_PATTERN
from paratypes.generation.rules.lexicon import load_word_classes
from paratypes.text.quantities import Quantity, compare_quantities, find_bare_denominations
from paratypes.text.tokenization import find_sentence_spans, find_word_spans, split_words

# Emoji, symbols and other scripts count as code.
_CODE = re.compile(rf"{CODE_PATTERN} | [^\x00-\u052f\u1e00-\u206f]+", re.VERBOSE)
_REPETITION = re.compile(r"[,;:] ?[,;:.]|[,;]$|(?<!\.)\.\.(?!\.)|\b(\w+(?: \w+)?) \1\b")
# The end of a prefix after which any word may be capitalized.
_CAPITALIZING_PREFIX = re.compile(r"""(?:["“‘(\[*:]|(?<!\w)'|^\W*)\s*$""")


def get_normalized_words(text: str) -> list[str]:
    """Return the lowercased words and symbols, without punctuation and with "an" as "a"."""
    words = (word.lower() for word in split_words(text))
    return ["a" if word == "an" else word for word in words if re.search(r"[\w$£€¥%&+=#@]", word)]


def is_well_formed(paraphrase_types: Collection[str], original: str, rewrite: str) -> bool:
    """Check the form, code and grammar of a rewrite that should have all of `paraphrase_types`."""
    only_type = next(iter(paraphrase_types)) if len(paraphrase_types) == 1 else None
    return (
        matches_type_form(only_type, original, rewrite)
        and preserves_code(original, rewrite)
        and not has_new_grammar_error(paraphrase_types, original, rewrite)
    )


def preserves_content(paraphrase_types: Collection[str], original: str, rewrite: str) -> bool:
    """Check that facts and hedges are kept, and that nothing is invented."""
    exempting_type = min({"entity", "format"}.intersection(paraphrase_types), default=None)
    return (
        preserves_facts(original, rewrite, exempting_type)
        and not has_invention(original, rewrite)
        and not loses_hedge(original, rewrite)
    )


def preserves_code(original: str, rewrite: str) -> bool:
    """Check that code, URLs, email addresses, emoji and layout are unchanged."""
    return (
        Counter(_CODE.findall(original)) <= Counter(_CODE.findall(rewrite))
        and original.count("\n") == rewrite.count("\n")
        and get_layout(original) == get_layout(rewrite)
        and rewrite.count("\ufffd") <= original.count("\ufffd")
    )


def preserves_facts(original: str, rewrite: str, paraphrase_type: str | None) -> bool:
    """Check that quantities and names are unchanged.

    Only the type `entity` may convert a quantity to another unit or remove a name.
    """
    if not _preserves_quantities(original, rewrite, allow_conversion=paraphrase_type == "entity"):
        return False
    ignore_case = paraphrase_type == "format"
    if _has_missing_name(rewrite, original, ignore_case):
        return False
    return paraphrase_type == "entity" or not _has_missing_name(original, rewrite, ignore_case)


def _preserves_quantities(original: str, rewrite: str, allow_conversion: bool) -> bool:
    """Check the value and the bound of each quantity, and the currencies without an amount."""
    comparison = compare_quantities(original, rewrite)
    return (
        comparison.is_equal
        and all(
            old.bound == new.bound and (allow_conversion or _have_same_unit(old, new))
            for old, new in comparison.equal
        )
        and find_bare_denominations(original) == find_bare_denominations(rewrite)
    )


def _have_same_unit(old: Quantity, new: Quantity) -> bool:
    """Check that two equal quantities share a unit, under any name: "km" and "kilometres"."""
    old_units, new_units = (
        {interpretation.unit._replace(name="") for interpretation in quantity.interpretations}
        for quantity in (old, new)
    )
    return not old_units.isdisjoint(new_units)


def _has_missing_name(text: str, other_text: str, ignore_case: bool) -> bool:
    """Check whether `text` contains a proper name that is not a word of `other_text`."""
    normalize = str.lower if ignore_case else str
    other_words = set(map(normalize, split_words(other_text)))
    return not other_words.issuperset(map(normalize, _extract_names(text)))


def _extract_names(text: str) -> set[str]:
    """Return the words that contain a capital letter.

    The initial capital of a sentence or quotation counts only for a given name or a non-ASCII word.
    """
    sentence_starts = {start for start, _ in find_sentence_spans(text)}
    given_names = load_word_classes()["GIVEN"]
    names = set()
    for start, end in find_word_spans(text):
        word = text[start:end]
        is_initial = start in sentence_starts or _CAPITALIZING_PREFIX.search(text[:start])
        is_likely_name = (not word.isascii() and "’" not in word) or word.lower() in given_names
        letters = word[1:] if is_initial and not is_likely_name else word
        if letters != letters.lower() and not re.fullmatch(r"I(['’]\w+)?", word):
            names.add(word)
    return names


def matches_type_form(paraphrase_type: str | None, original: str, rewrite: str) -> bool:
    """Check the surface constraints of a type, and that no word or punctuation is duplicated."""
    if len(_REPETITION.findall(rewrite)) > len(_REPETITION.findall(original)):
        return False
    old_words, new_words = get_normalized_words(original), get_normalized_words(rewrite)
    has_word_change = old_words != new_words
    match paraphrase_type:
        case "punctuation":
            old_characters, new_characters = (
                "".join(text.lower().split()) for text in (original, rewrite)
            )
            return not has_word_change and old_characters != new_characters
        case "order":
            old_punctuation, new_punctuation = (
                sorted(re.findall(r"[^\w\s,]", text)) for text in (original, rewrite)
            )
            is_permutation = sorted(old_words) == sorted(new_words)
            return has_word_change and is_permutation and old_punctuation == new_punctuation
        case "addition-deletion":
            shorter, longer = sorted((Counter(old_words), Counter(new_words)), key=Counter.total)
            return shorter < longer
        case "format":
            return original != rewrite
        case _:
            return has_word_change


def stays_in_span(span: Span, paraphrase_type: str, original: str, rewrite: str) -> bool:
    """Check that only `span` changes, apart from a/an and capitalization at its boundaries.

    With the type `order`, the words of `span` may also move as a unit.
    """
    prefix, suffix = original[: span[0]], original[span[1] :]
    if paraphrase_type == "punctuation":  # a punctuation change may alter the adjacent whitespace
        prefix, suffix = prefix.rstrip(), suffix.lstrip()
    if _preserves_context(rewrite, [prefix, suffix]):
        return True
    new_words, context_words = get_normalized_words(rewrite), get_normalized_words(prefix + suffix)
    if new_words == context_words and _preserves_context(
        rewrite, [prefix.rstrip(", "), suffix.lstrip(", ")]
    ):
        return True  # the span is deleted with its adjacent spaces and commas
    span_words = get_normalized_words(original[slice(*span)])
    return paraphrase_type == "order" and any(
        new_words == context_words[:index] + span_words + context_words[index:]
        for index in range(len(context_words) + 1)
    )


def stays_in_spans(spans: Iterable[Span], original: str, rewrite: str) -> bool:
    """Check that only `spans` change, apart from a/an and capitalization at their boundaries."""
    boundaries = [0, *chain.from_iterable(merge_spans(spans)), len(original)]
    gaps = [original[start:end] for start, end in batched(boundaries, 2, strict=True)]
    return _preserves_context(rewrite, gaps)


def _preserves_context(rewrite: str, parts: list[str]) -> bool:
    """Check that `rewrite` consists of `parts` in order, with any text between them.

    Next to such text, a final a/an of a part and the case of its first letter may differ.
    """
    patterns = []
    for index, part in enumerate(parts):
        body = re.sub(r"(?<=\b[Aa])n?\s*$", "", part) if index < len(parts) - 1 else part
        head = re.match(r"\W*\w?", body)[0] if index else ""  # type: ignore[index]
        article_end = r"n?\b\s*" if body != part else ""
        patterns.append(f"(?i:{re.escape(head)}){re.escape(body[len(head) :])}{article_end}")
    first, *middle, last = patterns
    middle_pattern = "".join(f"(?>.*?{pattern})" for pattern in middle)  # atomic, so it is linear
    return bool(re.fullmatch(f"{first}{middle_pattern}.*{last}", rewrite, re.DOTALL))
