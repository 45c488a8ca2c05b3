import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paratypes.text.quantities.numbers import (
    CARDINAL,
    ORDINAL,
    format_ordinal,
    parse_number,
    spell_cardinal,
    spell_ordinal,
)


@settings(derandomize=True, database=None, deadline=None)
@given(st.integers(0, 10**14))
def test_parse_number_inverts_spell_cardinal(number: int) -> None:
    assert re.fullmatch(CARDINAL, spell_cardinal(number))
    assert parse_number(spell_cardinal(number)) == number


def test_parse_number_inverts_spell_ordinal_below_100() -> None:
    for number in range(1, 100):
        assert re.fullmatch(ORDINAL, spell_ordinal(number))
        assert parse_number(spell_ordinal(number)) == number


@pytest.mark.parametrize("expected", ["1st", "2nd", "3rd", "11th", "12th", "20th", "101st"])
def test_format_ordinal_appends_suffix(expected: str) -> None:
    assert format_ordinal(int(expected[:-2])) == expected
