import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.document_files import SOURCE
from support.text_strategies import HYPOTHESIS_SETTINGS

import paratypes
from paratypes.text.homoglyphs import replace_homoglyphs
from paratypes.text.normalization import get_obfuscation_warning

CYRILLIC = str.maketrans("aeopcsBT", "аеорсѕВТ")
GREEK = str.maketrans("aovBT", "αονΒΤ")


@pytest.mark.parametrize("table", [CYRILLIC, GREEK, {ord("a"): "а"}, {ord("e"): "ｅ"}])
def test_replace_homoglyphs_restores_latin_text(table):
    text = "The Board sees a copse as a severe hazard."
    assert replace_homoglyphs(text.translate(table)) == text


@pytest.mark.parametrize(
    "text",
    [
        "He wrote «мусор и сор» on it.",
        "Он сказал, а она нет.",
        "TNFα rose by 5 μm at α = 0.05, and E = hν.",
        "The phrase ο λόγος is Greek.",
        "\ufeffZoë’s co\xadoperative 👩\u200d🚀 in می\u200cخواهم",
    ],
)
def test_legitimate_letters_are_not_replaced_or_reported(text):
    assert replace_homoglyphs(text) == text
    assert get_obfuscation_warning(text, "a.txt") is None


@HYPOTHESIS_SETTINGS
@given(st.text("ab аоαжλⅰ𝐚\u200b.", max_size=20))
def test_replace_homoglyphs_preserves_offsets(text):
    pairs = zip(text, replace_homoglyphs(text), strict=True)
    assert all(original == replaced or replaced.isascii() for original, replaced in pairs)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "expected_note"),
    [
        (SOURCE.translate(CYRILLIC), "look-alike letters"),
        ("\u200b".join(SOURCE.replace("\n", " ")), "invisible characters"),
        (SOURCE.replace("e", "\u2062е"), "look-alike letters"),
    ],
    ids=["homoglyphs", "zero-width", "both"],
)
def test_compare_finds_obfuscated_copy_and_reports_it(detector, text, expected_note):
    result = paratypes.compare(SOURCE, text, detector=detector)
    assert result.share("copy") > 0.95
    (note,) = result.notes
    assert expected_note in note
