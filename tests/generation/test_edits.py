import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.phrase_spans import find_span

from paratypes.generation.edits import Edit, apply_edit, compute_edit

TEXTS = st.text("ab A,.\n'😀", max_size=30)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(TEXTS, TEXTS)
def test_compute_edit_transforms_original_into_rewrite(original, rewrite):
    assert compute_edit(original, rewrite).apply(original) == rewrite


@pytest.mark.parametrize(
    ("text", "phrase", "replacement", "expected"),
    [
        ("It is a big house.", "big", "enormous", "It is an enormous house."),
        ("It is an odd plan.", "odd", "unique", "It is a unique plan."),
        ("It is an X-ray image.", "X-ray image", "X-ray photo", "It is an X-ray photo."),
        ("A frank man.", "frank", "honest", "An honest man."),
        ("Vitamin A helps.", "helps", "assists", "Vitamin A assists."),
        ("Actually, we won.", "Actually, ", "", "We won."),
        ("Rain\n  delayed us.", "Rain\n  delayed us", "Snow held us up", "Snow\n  held us up."),
    ],
)
def test_apply_edit_fixes_article_capital_and_line_breaks(text, phrase, replacement, expected):
    assert apply_edit(text, Edit(*find_span(text, phrase), replacement)) == expected
