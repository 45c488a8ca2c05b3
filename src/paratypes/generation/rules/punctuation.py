"""Add, remove or replace optional punctuation."""

from collections.abc import Iterator
from itertools import pairwise

from paratypes.generation.edits import Edit
from paratypes.generation.rules.sentence import Sentence

_CLAUSE_START = "SUBJ|there|this|PRONOUNVERB"


def propose_punctuation_edits(sentence: Sentence) -> Iterator[Edit]:
    for rule in (
        _replace_parenthetical_delimiters,
        _replace_clause_separators,
        _toggle_serial_commas,
        _toggle_clause_commas,
        _toggle_introductory_commas,
        _replace_exclamation_marks,
    ):
        yield from rule(sentence)


def _replace_separator(sentence: Sentence, index: int, text: str) -> Edit:
    """Replace the punctuation token at `index`, including the whitespace around it."""
    return Edit(sentence.tokens[index - 1].end, sentence.tokens[index + 1].start, text)


def _toggle_comma(sentence: Sentence, index: int) -> Edit:
    """Add a comma before the token at `index`, or remove the existing one."""
    preceding = sentence.tokens[index - 1]
    if preceding.text == ",":
        return Edit(preceding.start, preceding.end, "")
    return Edit(preceding.end, preceding.end, ",")


def _replace_parenthetical_delimiters(sentence: Sentence) -> Iterator[Edit]:
    """Convert between parentheses, paired dashes and paired commas around a parenthetical."""
    tokens = sentence.tokens
    dashes = list(sentence.find_indices("DASH", "!^|NUMBER _"))
    commas = list(sentence.find_indices(","))
    delimiter_pairs = [
        *pairwise(sorted([*sentence.find_indices("("), *sentence.find_indices(")")])),
        *([(dashes[0], dashes[1])] if len(dashes) == 2 else []),
        *(
            (left, right)
            for left, right in pairwise(commas)
            if sentence.matches_context("_ which|who|whose|a|an|the|including|such", left, left + 1)
            and sentence.matches_context("SG|PL _ AUX|PAST|THIRD", left, right + 1)
        ),
    ]
    for first, last in delimiter_pairs:
        if tokens[first].text == ")" or tokens[last].text == "(" or last - first < 3:
            continue
        if not sentence.matches_context("WORD|NUMBER _", first, last + 1):
            continue
        content = sentence.text[tokens[first + 1].start : tokens[last - 1].end]
        start, ends_clause = tokens[first - 1].end, "END" in tokens[last + 1].tags
        end = tokens[last].end if ends_clause else tokens[last + 1].start
        if tokens[first].text != "(":
            yield Edit(start, end, f" ({content}){'' if ends_clause else ' '}")
        elif "," not in content and sentence.matches_context(
            "_ which|who|a|an|PREP|including", first, first + 1
        ):
            yield Edit(start, end, f", {content}{'' if ends_clause else ', '}")
        if not dashes and sentence.matches_context("_ !END / _ . $ / _ $", first, last + 1):
            yield Edit(start, end, f" – {content}{'' if ends_clause else ' – '}")


def _replace_clause_separators(sentence: Sentence) -> Iterator[Edit]:
    """Replace a colon, dash or semicolon: It rained; we left. → It rained. We left."""
    separator_context = "~(|DASH WORD|FUNCTION|NUMBER _ WORD|FUNCTION|NUMBER|CURRENCY ~DASH"
    for index in sentence.find_indices(":", separator_context):
        if index > 2 and sentence.matches_context("!PREP|BE _", index, index + 1):
            yield _replace_separator(sentence, index, " – ")
    for index in sentence.find_indices("DASH", separator_context):
        if sentence.matches_context("NUMBER _ NUMBER / NAME _ NAME", index, index + 1):
            continue  # a range or a route
        if sentence.matches_context(
            "_ and|but|or|so|which|not|especially|though", index, index + 1
        ):
            yield _replace_separator(sentence, index, ", ")
        elif sentence.matches_context("~: _ !PREP|START ~:", index, index + 1):
            starts_clause = sentence.matches_context(f"_ {_CLAUSE_START}", index, index + 1)
            yield _replace_separator(sentence, index, "; " if starts_clause else ": ")
    for index in sentence.find_indices(";", "~;|:|( _ WORD|FUNCTION!and|or ~;"):
        word = sentence.tokens[index + 1]
        capitalized = sentence.text[word.start].upper() + sentence.text[word.start + 1 : word.end]
        if word.text[1:] == word.text[1:].lower():
            yield Edit(sentence.tokens[index].start, word.end, f". {capitalized}")
        if sentence.matches_context("~DASH _ ~DASH", index, index + 1):
            yield _replace_separator(sentence, index, " – ")


def _toggle_serial_commas(sentence: Sentence) -> Iterator[Edit]:
    """red, white and blue ↔ red, white, and blue"""
    item = "WORD|DET|NUMBER!PAST* WORD|NUMBER!PAST|ADV"
    # The first comma must follow a list item, not an introductory phrase: "In May, Al and Bo".
    for word in ("and", "or"):
        for index in sentence.find_indices(
            word, f"WORD!ADV , {item} ,* _ !{_CLAUSE_START} ~and|or"
        ):
            has_introduction = sentence.matches_context("^ PREP|START|ADV|ING _", 2, 2)
            comma_count = sum(token.text == "," for token in sentence.tokens[: index - 1])
            if not has_introduction or comma_count > 1:
                yield _toggle_comma(sentence, index)


def _toggle_clause_commas(sentence: Sentence) -> Iterator[Edit]:
    """It rained, but we left. ↔ It rained but we left."""
    clause_end = "WORD|NUMBER|OBJECT|ADV ,*"
    contexts = {
        "but": f"{clause_end} _ {_CLAUSE_START}|DET|AUX|PAST",
        "and": f"~, WORD|NUMBER!NAME ,* _ {_CLAUSE_START}!you|it|this"
        f" / ~, {clause_end} _ it|you AUX",
        "so": f"{clause_end} , _ {_CLAUSE_START}|DET",
        "yet": f"{clause_end} , _ {_CLAUSE_START}",
        "although": f"{clause_end} _",
        "whereas": f"{clause_end} _",
        "too": "WORD|OBJECT ,* _ .",
    }
    for word, context in contexts.items():
        for index in sentence.find_indices(word, context):
            if index > 3:
                yield _toggle_comma(sentence, index)


def _toggle_introductory_commas(sentence: Sentence) -> Iterator[Edit]:
    """In May, we left. ↔ In May we left."""
    introduction = "^ PREP|last|next|every DET|WORD|NUMBER!PAST|ING* WORD|NUMBER ,* _"
    for index in range(2, min(8, len(sentence.tokens))):
        subject_context = "_ SUBJ|there|PRONOUNVERB / , _ the|a|an|our|my / NUMBER|MONTH _ the"
        if sentence.matches_context(subject_context, index, index) and sentence.matches_context(
            f"{introduction} / ^ OPENER ,* _", index, index
        ):
            yield _toggle_comma(sentence, index)


def _replace_exclamation_marks(sentence: Sentence) -> Iterator[Edit]:
    """Thanks! → Thanks."""
    for index in sentence.find_indices("BANG", "WORD|FUNCTION _ $"):
        yield sentence.replace_tokens(index, index + 1, ".")
