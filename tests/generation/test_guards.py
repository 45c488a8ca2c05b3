import pytest
from support.phrase_spans import find_span

from paratypes.generation.guards import (
    matches_type_form,
    preserves_code,
    preserves_facts,
    stays_in_span,
)


@pytest.mark.parametrize(
    ("paraphrase_type", "rewrite", "expected"),
    [
        ("diathesis", "In May, McAllister was paid twelve percent by NASA.", True),
        ("synonym", "NASA paid McAllister 13% in May.", False),
        ("synonym", "NASA paid McAllister 12 in May.", False),
        ("synonym", "Nasa paid McAllister 12% in May.", False),
        ("synonym", "NASA paid McAllister 12% in June.", False),
        ("contextual", "NASA paid him 12% in May.", False),
        ("entity", "NASA paid Tom McAllister 12% in May.", False),
    ],
)
def test_preserves_facts_rejects_changed_names_and_numbers(paraphrase_type, rewrite, expected):
    original = "NASA paid McAllister 12% in May."
    assert preserves_facts(original, rewrite, paraphrase_type) == expected


@pytest.mark.parametrize(
    ("original", "rewrite", "expected_types"),
    [
        ("5 km", "five kilometres", {"format", "entity"}),
        ("$3.5 million", "3,500,000 dollars", {"format", "entity"}),
        ("15:00", "3 pm", {"format", "entity"}),
        ("at least 5 kg", "5 kg or more", {"format", "entity"}),
        ("an annual fee", "a yearly fee", {"format", "entity"}),
        ("14 days", "two weeks", {"entity"}),
        ("14 days", "14 weeks", set()),
        ("-20 degrees", "20 degrees", set()),
        ("3 am", "3 pm", set()),
        ("950 million dollars", "950 dollars", set()),
        ("$5", "5 euros", set()),
        ("$5", "5", set()),
        ("at least 5 kg", "5 kg", set()),
        ("at least 5 kg", "at most 5 kg", set()),
        ("about 300", "about 297", set()),
        ("paid in dollars", "paid in euros", set()),
        ("paid in dollars", "paid in cash", set()),
        ("a gentle rub", "a gentle massage", {"format", "entity"}),
    ],
)
def test_preserves_facts_compares_quantities_by_value(original, rewrite, expected_types):
    texts = f"It was {original}.", f"It was {rewrite}."
    accepted_types = {name for name in ("format", "entity") if preserves_facts(*texts, name)}
    assert accepted_types == expected_types


def test_preserves_facts_distinguishes_initial_name_from_initial_common_word():
    assert not preserves_facts("Zoë paid.", "Zoe paid.", "spelling")
    assert preserves_facts("'Big dogs bark,' he said.", "'Large dogs bark,' he said.", "synonym")


@pytest.mark.parametrize("code", ["`make all`", "https://a.org/big", "big_file", "--big", "🙂"])
def test_preserves_code_accepts_moved_and_rejects_changed_code(code):
    assert preserves_code(f"Use {code} now.", f"Now use {code}.")
    assert not preserves_code(f"Use {code} now.", f"Use {code[:-2]} now.")


@pytest.mark.parametrize(
    ("paraphrase_type", "phrase", "rewrite", "expected"),
    [
        ("synonym", "big", "We saw an enormous dog on Monday.", True),
        ("synonym", "big", "We noticed a large dog on Monday.", False),
        ("synonym", "big", "We saw a large dog on Monday!", False),
        ("synonym", "big", "We saw another large dog on Monday.", False),
        ("addition-deletion", "big", "We saw a dog on Monday.", True),
        ("order", "on Monday", "On Monday, we saw a big dog.", True),
        ("order", "on Monday", "A big dog we saw on Monday.", False),
    ],
)
def test_stays_in_span_rejects_changes_outside_span(paraphrase_type, phrase, rewrite, expected):
    text = "We saw a big dog on Monday."
    assert stays_in_span(find_span(text, phrase), paraphrase_type, text, rewrite) == expected


@pytest.mark.parametrize(
    "paraphrase_type", ["synonym", "order", "punctuation", "format", "ellipsis"]
)
def test_matches_type_form_rejects_unchanged_text(paraphrase_type):
    text = "They buy a big house, a big start."
    assert not matches_type_form(paraphrase_type, text, text)
