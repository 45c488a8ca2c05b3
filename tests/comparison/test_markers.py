import pytest

from paratypes.comparison.markers import mask_markers


@pytest.mark.parametrize(
    ("text", "expected_words"),
    [
        ("Owls hunt [2, 4-6] voles¹ (see Ito et al., 2001; Moss 1999).", "Owls hunt voles ."),
        ("Owls hunt voles.12 They nest (pp. 3-4).", "Owls hunt voles. They nest ."),
        (
            "4.1 Pay under clause 7.2(b):\n(a) now; or\niv. later",
            "Pay under clause : now; or later",
        ),
        ("Owls\nPage 2 of 9\n- hunt", "Owls hunt"),
    ],
)
def test_mask_markers_replaces_markers_and_preserves_length(text, expected_words):
    masked_text = mask_markers(text)
    assert (len(masked_text), masked_text.split()) == (len(text), expected_words.split())


@pytest.mark.parametrize(
    "text",
    [
        "Pay within thirty (30) days or [14] working days (March 2020).",
        "Set x[1] in the range [1, 5] on 9 km² with a table 6 feet long.",
        "It rose to\n45. Then it fell. 3.5 million left. 2.4 GHz is slow.",
        "The level is\n> 50 or\n-3 degrees.",
        "Deaths in the mill fire: 12. The inquiry blamed the owner.",
        "Deaths in the mill fire:\n12. The inquiry blamed the owner.",
        "Magnitude: 6.5 Richter (deaths: 12) and approx. 40. The rest left.",
        "The fee (USD 1500) for the office (Room 2001) is due (Spring 2020).",
    ],
)
def test_mask_markers_keeps_quantities(text):
    assert mask_markers(text) == text
