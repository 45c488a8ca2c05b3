import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.text_strategies import HYPOTHESIS_SETTINGS

from paratypes.text.normalization import normalize_typography


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("co\xadoperate", "cooperate"),
        ("\ufeffa\u200bb\u200c\u200d \u202ec\u2066", "ab c"),
        ("❤\ufe0f", "❤"),
        ("oﬃce ﬂoor", "office floor"),
        ("e\u2011mail", "e-mail"),
        ("rein-\nforced", "reinforced"),
        ("rein- \r\n\t forced", "reinforced"),
        ("rein\xad\nforced", "reinforced"),
        ("REIN-\nFORCED", "REINFORCED"),
        ("COVID-\n19 anti-\nFrench 10-\n20", "COVID-19 anti-French 10-20"),
        ("well-\nknown, Well-known", "well-known, Well-known"),
    ],
)
def test_normalize_typography_removes_artifacts(text: str, expected: str) -> None:
    assert normalize_typography(text).text == expected


@pytest.mark.parametrize(
    "text",
    ["", "10² ½ café", "👩\u200d🚀", "a -\nb", "end-\n\nNext", "pre-\nand post-war", "a\n- b"],
)
def test_normalize_typography_keeps_text_without_artifacts(text: str) -> None:
    normalized = normalize_typography(text)
    assert (normalized.text, normalized.replacements) == (text, ())


def test_normalize_typography_keeps_emoji_joiner_after_variation_selector() -> None:
    assert normalize_typography("❤\ufe0f\u200d🔥").text == "❤\u200d🔥"


@pytest.mark.parametrize(
    ("reference", "expected"),
    [("A Well\u2011deﬁned term", "well-defined"), ("a term", "welldefined")],
)
def test_normalize_typography_keeps_hyphen_if_reference_has_it(
    reference: str, expected: str
) -> None:
    assert normalize_typography("well-\ndeﬁned", reference).text == expected


@pytest.mark.parametrize(
    ("span", "expected"),
    [((0, 4), "ﬁrm"), ((1, 2), "ﬁ"), ((5, 15), "rein-\n forced"), ((5, 9), "rein"), ((9, 9), "")],
)
def test_to_original_returns_smallest_containing_span(span: tuple[int, int], expected: str) -> None:
    text = "\ufeffﬁrm\u200b rein-\n forced\u200b"
    assert text[slice(*normalize_typography(text).to_original(span))] == expected


@HYPOTHESIS_SETTINGS
@given(st.text("ab1 -\n\r\xad\u200b\u2011ﬁﬃ", max_size=30))
def test_to_original_maps_each_character_to_its_source(text: str) -> None:
    normalized = normalize_typography(text)
    spans = [normalized.to_original((index, index + 1)) for index in range(len(normalized.text))]
    assert spans == sorted(spans)
    for character, span in zip(normalized.text, spans, strict=True):
        assert character in normalize_typography(text[slice(*span)]).text
