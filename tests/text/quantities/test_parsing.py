from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.text_strategies import HYPOTHESIS_SETTINGS

from paratypes.text.quantities import find_quantities
from paratypes.text.quantities.numbers import spell_cardinal


@pytest.mark.parametrize(
    ("text", "dimension", "value"),
    [
        ("−7", "number", -7),
        ("minus seven", "number", -7),
        ("8 degrees below zero", "temperature", -8),
        ("1,234,567.5", "number", 1_234_567.5),
        ("12 000", "number", 12_000),
        ("3,5", "number", 3.5),
        ("two point five million", "number", 2_500_000),
        ("half a dozen", "number", 6),
        ("3 lakh", "number", 300_000),
        ("10³", "number", 1000),
        ("3 × 10⁻²", "number", 0.03),
        ("2½", "number", 2.5),
        ("three quarters", "ratio", 0.75),
        ("one in five", "ratio", 0.2),
        ("twenty-first", "ordinal", 21),
        ("-$4.2bn", "money", -4.2e9),
        ("2 km²", "area", 2e6),
        ("a fortnight", "time", 14 * 86_400),
        ("2 hours and 15 minutes", "time", 8100),
        ("36 km/h", "length/time", 10),
        ("3rd of June, 2021", "date", (2021, 6, 3)),
        ("Sept. 9", "date", (None, 9, 9)),
        ("a quarter to six in the evening", "clock", (17, 45)),
    ],
)
def test_find_quantities_parses_notation(text: str, dimension: str, value: object) -> None:
    (quantity,) = find_quantities(f"We noted {text} there.")
    assert (quantity.dimension, quantity.value) == (dimension, value)
    assert quantity.span == (9, 9 + len(text))


@pytest.mark.parametrize(
    ("text", "bound"),
    [
        ("at least 9", "lower"),
        ("9 people or more", "lower"),
        ("≥ 9", "lower"),
        ("no fewer than 9", "lower"),
        ("must not exceed 9", "upper"),
        ("cannot be more than 9", "upper"),
        ("under the age of 9", "upper"),
        ("the maximum load of the lift is 9", "upper"),
        ("paid over 9 months", None),
    ],
)
def test_find_quantities_parses_bound(text: str, bound: str | None) -> None:
    assert [quantity.bound for quantity in find_quantities(text)] == [bound]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("5-10 km", [5000, 10_000]),
        ("2 to 3 million", [2e6, 3e6]),
        ("from 500 to 2 million", [500, 2e6]),
        ("two hundred and three hundred", [200, 300]),
        ("won 3-1", [3, 1]),
    ],
)
def test_find_quantities_returns_each_endpoint_of_range(text: str, values: list[float]) -> None:
    assert [quantity.value for quantity in find_quantities(text)] == values


@pytest.mark.parametrize(
    "text", ["", "No one may march.", "May I wait a second?", "Once, they helped one another."]
)
def test_find_quantities_ignores_non_numeric_uses(text: str) -> None:
    assert find_quantities(text) == []


@HYPOTHESIS_SETTINGS
@given(st.integers(0, 10**14))
def test_find_quantities_parses_spelled_and_grouped_integers(number: int) -> None:
    for text in (spell_cardinal(number), f"{number:,}"):
        assert [quantity.value for quantity in find_quantities(text)] == [number]


@HYPOTHESIS_SETTINGS
@given(st.text("0123456789 .,:/-$%²½^aem", max_size=40))
def test_find_quantities_returns_ordered_disjoint_spans(text: str) -> None:
    spans = [quantity.span for quantity in find_quantities(text)]
    assert all(0 <= start < end <= len(text) for start, end in spans)
    assert all(first[1] <= second[0] for first, second in pairwise(spans))
