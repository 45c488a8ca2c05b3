import pytest
from support.phrase_spans import find_span

from paratypes import Change
from paratypes.generation.composition import (
    MergeableEdit,
    compose_changes,
    keeps_earlier_edits,
    map_span,
    merge_edits,
)
from paratypes.generation.hypothesis import Hypothesis


@pytest.mark.parametrize(
    ("rewrite", "expected"),
    [
        ("On Monday, we saw an enormous dog.", True),
        ("We saw a big dog on Monday.", False),
        ("We saw a huge dog on Monday.", False),
        ("We saw a big, enormous dog on Monday.", False),
    ],
)
def test_keeps_earlier_edits_rejects_reverted_or_overwritten_words(rewrite, expected):
    texts = "We saw a big dog on Monday.", "We saw an enormous dog on Monday."
    assert keeps_earlier_edits(*texts, rewrite) == expected


@pytest.mark.parametrize(
    ("phrase", "expected"), [("purchase", "buy"), ("large house", "big house"), ("today", "today")]
)
def test_map_span_stays_narrow_between_several_edits(phrase, expected):
    texts = "We purchase a large house today, I think.", "We buy a big house today, I believe."
    assert map_span(find_span(texts[0], phrase), *texts) == find_span(texts[1], expected)


def test_map_span_covers_words_that_move_and_change_case():
    texts = "We left the old house rapidly.", "Rapidly, we left the old house."
    assert "Rapidly" in texts[1][slice(*map_span(find_span(texts[0], "rapidly"), *texts))]


def test_compose_changes_maps_each_span_to_the_outer_texts():
    texts = "We buy it on Monday.", "We purchase it on Monday.", "On Monday, we purchase it."

    def create_change(slug, text1, phrase1, text2, phrase2):
        return Change(slug, (find_span(text1, phrase1),), (find_span(text2, phrase2),))

    first = create_change("synonym", texts[0], "buy", texts[1], "purchase")
    second = create_change("order", texts[1], "on Monday", texts[2], "On Monday")
    parent = Hypothesis(texts[1], (), changes=(first,))
    assert compose_changes(texts[0], parent, texts[2], (second,)) == (
        create_change("synonym", texts[0], "buy", texts[2], "purchase"),
        create_change("order", texts[0], "on Monday", texts[2], "On Monday"),
    )


@pytest.mark.parametrize(
    ("text", "rewrites", "expected"),
    [
        ("We buy a big dog.", ["We get a big dog.", "We buy an old dog."], "We get an old dog."),
        ("We buy it today.", ["We get it today.", "Today, we buy it."], "Today, we get it."),
        ("We buy\nit today.", ["Today, we buy\nit."], "Today, we buy\nit."),
        ("It is very big now.", ["It is big now.", "It is very big."], None),
        ("It is shut.", ["It is shut now.", "It is shut today."], None),
        ("We buy it.", ["We get it.", "We take it."], None),
        ("It is big if I am big.", ["If I am big, it is big.", "It is large if I am big."], None),
    ],
)
def test_merge_edits_applies_each_edit_unless_it_conflicts_or_is_ambiguous(
    text, rewrites, expected
):
    merged = merge_edits(text, [MergeableEdit.from_rewrite(text, item) for item in rewrites])
    assert (merged and merged.split()) == (expected and expected.split())
    assert merged is None or merged.count("\n") == text.count("\n")
