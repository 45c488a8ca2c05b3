import pytest
from support.phrase_spans import find_span

from paratypes.generation.edits import Edit
from paratypes.generation.network.prompts import (
    format_target,
    is_copy,
    is_invalid_move,
    parse_deviation,
    parse_output,
)


@pytest.mark.parametrize("phrase", ["storm", "The storm hit two old towns that", "towns"])
@pytest.mark.parametrize("has_span", [True, False])
def test_parse_output_round_trips_format_target(phrase, has_span):
    text = "The storm hit two old towns that weren’t ready."
    edit = Edit(*find_span(text, phrase), "it’s new")
    span = (edit.start, edit.end) if has_span else None
    assert parse_output(text, span, format_target(text, span, edit)) == [edit]


@pytest.mark.parametrize(
    ("slug", "span", "output", "expected"),
    [
        ("synonym", None, " big => big", True),
        ("synonym", None, " big =>", False),
        ("synonym", None, " big => bigger", False),
        ("synonym", (2, 5), " big", True),
        ("synonym", (2, 9), " big", False),
        ("addition-deletion", None, " big => big", False),
    ],
)
def test_is_copy_detects_repeated_text_unless_the_type_inserts(slug, span, output, expected):
    assert is_copy("A big dog.", slug, span, output) == expected


def test_parse_deviation_keeps_the_typography_outside_the_edit():
    text = "It’s  a\xa0shame\nthat he is late."
    edit = parse_deviation(text, " It's  a shame that he's late.")
    assert edit.apply(text) == "It’s  a\xa0shame\nthat he’s late."


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        (" We met on", False),
        (" We met on Monday => On Mon", False),
        (" We met on Monday => On Monday, we met", False),
        (" We met on Monday => On Tues", True),
        (" We met on Monday => On Monday, on", True),
        (" We sat => We", True),
    ],
)
def test_is_invalid_move_detects_new_or_repeated_words(output, expected):
    assert is_invalid_move("We met on Monday.", output) == expected
