"""Shorten a person's name to the surname."""

from collections.abc import Iterator

from paratypes.generation.edits import Edit
from paratypes.generation.rules.sentence import Sentence

# Excludes "the Marie Curie Fund", "John Lewis stores", "Mary and John Smith" and longer names.
_PERSON_CONTEXT = "!NAME|DET|and|&|at|in|to|named|called|is|am _ END|FUNCTION|PAST|THIRD|ADV!&"


def propose_surname_edits(sentence: Sentence) -> Iterator[Edit]:
    """Replace "Marie Curie", "Professor Curie" or "Dr. Marie Curie" with "Curie"."""
    tokens = sentence.tokens
    for start, token in enumerate(tokens):
        if token.tags.isdisjoint({"TITLE", "GIVEN"}) or not token.text.istitle():
            continue
        surname_index = start + 1 + ("TITLE" in token.tags and tokens[start + 1].text == ".")
        has_title_and_given_name = "TITLE" in token.tags and "GIVEN" in tokens[surname_index].tags
        surname_index += has_title_and_given_name
        surname, stop = tokens[surname_index], surname_index + 1
        if (
            surname.text[1:2].islower()
            and surname.text[0].isupper()
            and surname.tags.isdisjoint({"FUNCTION", "PLACE", "MONTH", "GIVEN", "TITLE"})
            # A repeated surname may refer to two people.
            and sum(other.text == surname.text for other in tokens) == 1
            and sentence.matches_context(_PERSON_CONTEXT, start, stop)
        ):
            if not sentence.matches_context("TITLE . _", start, stop):
                yield Edit(token.start, surname.end, sentence.text[surname.start : surname.end])
            if has_title_and_given_name:  # Dr. Marie Curie → Dr. Curie
                yield sentence.replace_tokens(surname_index - 1, stop, surname.text)
