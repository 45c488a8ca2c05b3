"""Whole-sentence rewrites with the shipped model, and their guards."""

import pytest

from paratypes.core.requests import RewriteRequest, TypeRequest
from paratypes.generation.rewriting import passes_rewrite_guards
from paratypes.text.distance import compute_word_distance

SENTENCE = "The council will start to fix the old bridge as soon as the weather gets better."


@pytest.mark.parametrize(
    ("text", "rewrite", "expected"),
    [
        ("The nurse left early.", "The nurse went early.", True),
        ("The nurse left early.", "She left early.", False),
        ("My aunt left early.", "She left early.", True),
        ("The firm will move.", "The firm said it will move.", False),
        ("The firm claims it will move.", "The firm says it will move.", True),
        ("He allegedly took it.", "He took it.", False),
        ("He allegedly took it.", "He is said to have taken it.", True),
        ("Did it work?", "It worked.", False),
        ("It took 4 days.", "It took 5 days.", False),
    ],
)
def test_passes_rewrite_guards_rejects_invented_or_lost_content(text, rewrite, expected):
    assert passes_rewrite_guards(RewriteRequest(text, strength="medium"), rewrite) == expected


def test_passes_rewrite_guards_confines_located_types_to_their_spans():
    types = TypeRequest("synonym", (5, 8)), TypeRequest("synonym", (11, 14))
    request = RewriteRequest("They buy a big house.", types)
    assert passes_rewrite_guards(request, "They get an enormous house.")
    assert not passes_rewrite_guards(request, "They get a large home.")


@pytest.mark.slow
def test_generate_returns_distinct_rewrites_without_effects_for_each_seed(generator):
    results = [generator.generate(SENTENCE, seed=seed).candidates for seed in (0, 1)]
    texts = [{candidate.text for candidate in candidates} for candidates in results]
    assert len(texts[0]) == len(results[0]) > 1
    assert texts[1] - texts[0]
    assert compute_word_distance(SENTENCE, results[0][0].text) >= 0.18
    assert {change.effect for candidate in results[0] for change in candidate.changes} == {"none"}


@pytest.mark.slow
def test_generate_stacks_more_steps_for_heavy_than_for_light_and_keeps_line_breaks(generator):
    text = SENTENCE.replace(" bridge ", " bridge\n")
    light, heavy = (
        generator.generate(text, strength=strength, n=1).candidates[0].text
        for strength in ("light", "heavy")
    )
    assert 0 < compute_word_distance(text, light) < compute_word_distance(text, heavy)
    assert light.count("\n") == heavy.count("\n") == 1


@pytest.mark.slow
def test_generate_meets_goal(generator):
    (shorter,) = generator.generate(SENTENCE, goal="shorter", n=1).candidates
    assert len(shorter.text) < len(SENTENCE)
    (formal,) = generator.generate("We can't fix it before Friday.", goal="formal", n=1).candidates
    assert "can't" not in formal.text


@pytest.mark.slow
def test_generate_reports_best_score_below_min_score(generator):
    assert "below min_score=1" in generator.generate("We need help.", min_score=1, n=1).reason


@pytest.mark.slow
def test_generate_maps_slots_across_sentences(generator):
    text = "Hello!\n\nBook a table for 4 in San Remo. I want to get there by 8pm."
    values = ["8", "San Remo", "4"]
    slots = [{"name": v, "span": [text.index(v), text.index(v) + len(v)]} for v in values]
    candidates = generator.generate(text, slots=slots, n=2).candidates
    assert candidates
    for candidate in candidates:
        assert [candidate.text[slice(*slot.span)] for slot in candidate.slots] == values
        assert type(candidate).from_dict(candidate.to_dict()) == candidate


@pytest.mark.slow
def test_stream_sentences_yields_each_sentence_with_its_span(generator):
    text = "They buy a house. We met on Monday."
    results = list(generator.stream_sentences(text, ["synonym=buy"]))
    assert [(span, result.text) for span, result in results] == [((0, 17), "They buy a house.")]
    assert results[0][1].candidates[0].changes[0].spans1 == ((5, 8),)


def test_passes_rewrite_guards_applies_grammar_guard_of_each_requested_type():
    request = RewriteRequest(
        "We bought it after lunch.", (TypeRequest("synonym"), TypeRequest("order"))
    )
    assert passes_rewrite_guards(request, "After lunch, we purchased it.")
    assert not passes_rewrite_guards(request, "Lunch, we purchased it after.")
