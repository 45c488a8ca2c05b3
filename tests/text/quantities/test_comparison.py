import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.text_strategies import HYPOTHESIS_SETTINGS

from paratypes.text.quantities import compare_quantities, find_quantities

FRAGMENTS = (
    "0 5 12 2020 3.5 one a half million km miles % $ - / : to and May pm over about not cats"
)
TEXTS = st.lists(st.sampled_from(FRAGMENTS.split()), max_size=12).map(" ".join)


@pytest.mark.parametrize(
    ("notation1", "notation2"),
    [
        ("5 miles", "8 km"),
        ("4.20 m", "420 centimetres"),
        ("20 °C", "68 degrees Fahrenheit"),
        ("£3m", "three million pounds"),
        ("2 pounds", "32 oz"),
        ("50 cents", "$0.50"),
        ("a quarter", "25 per cent"),
        ("2/3", "two thirds"),
        ("50 basis points", "0.5 percentage points"),
        ("a year", "365 days"),
        ("45 minutes", "three quarters of an hour"),
        ("two and a half hours", "150 min"),
        ("6 foot 2", "188 cm"),
        ("2h15", "135 minutes"),
        ("four euros twenty", "€4.20"),
        ("1.5 GB", "1,500 megabytes"),
        ("60 mph", "97 km per hour"),
        ("twice daily", "every 12 hours"),
        ("$100 a month", "$1,200 per year"),
        ("03/05/2024", "3 May 2024"),
        ("03/05/2024", "March 5th, 2024"),
        ("nineteen eighty-four", "1984"),
        ("'68", "1968"),
        ("2019-20", "2019 to 2020"),
        ("15:00", "3 p.m."),
        ("noon", "12 pm"),
        ("half past two", "14:30"),
        ("2-1", "1-2"),
        ("at least 12", "12 or more"),
        ("between 30 and 80 pounds", "14 to 36 kg"),
    ],
)
def test_compare_quantities_matches_equal_values(notation1: str, notation2: str) -> None:
    assert compare_quantities(f"It says {notation1}.", f"It says {notation2}.").is_equal


@pytest.mark.parametrize(
    ("notation1", "notation2"),
    [
        ("3.5 m", "3.6 m"),
        ("5 miles", "5 km"),
        ("-4 °C", "4 °C"),
        ("7 billion euros", "7 euros"),
        ("$40", "€40"),
        ("3%", "3 percentage points"),
        ("20²", "202"),
        ("a fortnight", "three weeks"),
        ("once a week", "twice a week"),
        ("one ticket", "two tickets"),
        ("1,200 animals", "2,100 animals"),
        ("about 300 guests", "about 400 guests"),
        ("at least 9 kg", "no more than 9 kg"),
        ("sales fell by 8%", "sales fell to 8%"),
        ("June 2020", "4 July 2020"),
        ("03/05/2024", "4 May 2024"),
        ("Monday", "Friday"),
        ("9 am", "21:00"),
        ("the 1960s", "the seventies"),
        ("3-1", "2-1"),
        ("12345678901234567890", "12345678901234567891"),
    ],
)
def test_compare_quantities_reports_conflict(notation1: str, notation2: str) -> None:
    assert len(compare_quantities(f"It says {notation1}.", f"It says {notation2}.").conflicts) == 1


@pytest.mark.parametrize(
    ("text1", "text2"),
    [
        ("About 300 guests came.", "297 guests came."),
        ("Over 4 million people voted.", "4,178,027 people voted."),
        ("It costs a few hundred dollars.", "It costs $400."),
        ("Take 3 pills twice a day.", "Take 6 pills a day in two doses."),
        ("Queues rarely exceed 40 m.", "Queues are usually under 40 m."),
        ("It lasted a year.", "It lasted 13 months."),
        ("It opened in May 2024.", "It opened on 5 May 2024."),
        ("Pay before May 5.", "Pay by May 4."),
        ("We meet at 6 pm EDT.", "We meet at 3 pm PDT."),
        ("She is 25 years old.", "She is aged 25."),
        ("Output fell 2%.", "Output growth was -2%."),
        ("30% of them failed.", "70% of them passed."),
        ("Players must be over 18.", "Players under 18 are not admitted."),
        ("It is for children under 12.", "It is for children 11 or younger."),
        ("It costs $100.", "It costs €92."),
        ("We invited 6 couples.", "We invited 12 people."),
        ("Fees rose by $300 to $2,800.", "Fees rose from $2,500 to $2,800."),
        ("It hurt 15 people, 2 of them children.", "It hurt 13 adults and 2 children."),
        ("Yale and two other schools agreed.", "Three schools agreed."),
        ("First, call one of us.", "Call us within 2 days."),
        ("The box weighs 3 kg.", "The box is 4 m long."),
    ],
)
def test_compare_quantities_leaves_compatible_values_unmatched(text1: str, text2: str) -> None:
    comparison = compare_quantities(text1, text2)
    assert not comparison.conflicts
    assert not comparison.is_equal


def test_compare_quantities_pairs_conflicts_by_context() -> None:
    text1, text2 = "We saw 4 cats and 9 dogs.", "There were 7 dogs and 30 cats."
    conflicts = compare_quantities(text1, text2).conflicts
    assert [(first.value, second.value) for first, second in conflicts] == [(4, 30), (9, 7)]


@HYPOTHESIS_SETTINGS
@given(TEXTS, TEXTS)
def test_compare_quantities_mirrors_result_for_swapped_texts(text1: str, text2: str) -> None:
    forward, backward = compare_quantities(text1, text2), compare_quantities(text2, text1)
    assert set(forward.equal) == {(quantity2, quantity1) for quantity1, quantity2 in backward.equal}
    assert set(forward.conflicts) == {
        (quantity2, quantity1) for quantity1, quantity2 in backward.conflicts
    }
    assert forward.unmatched1 == backward.unmatched2


@HYPOTHESIS_SETTINGS
@given(TEXTS, TEXTS)
def test_compare_quantities_partitions_all_quantities(text1: str, text2: str) -> None:
    comparison = compare_quantities(text1, text2)
    paired = [first for first, _ in comparison.equal + comparison.conflicts]
    quantities = sorted(paired + comparison.unmatched1, key=lambda quantity: quantity.span)
    assert quantities == find_quantities(text1)


@HYPOTHESIS_SETTINGS
@given(TEXTS)
def test_compare_quantities_matches_identical_texts(text: str) -> None:
    assert compare_quantities(text, text).is_equal


@pytest.mark.slow
@pytest.mark.parametrize("fragment", ["9", "1,", "1.", "1 000 ", "9^", "one hundred and ", "²"])
def test_compare_quantities_handles_long_repetitive_text(fragment: str) -> None:
    text = fragment * (100_000 // len(fragment))
    start = time.process_time()
    compare_quantities(text, "It costs $5.")
    assert time.process_time() - start < 10
