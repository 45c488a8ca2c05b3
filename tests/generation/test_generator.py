"""Tests of `Generator` with the shipped model."""

import pytest

from paratypes import TYPES, InputError
from paratypes.core.concurrency import count_batching_workers, count_cores
from paratypes.generation.generator import get_default_worker_count


def generate_rewrites(generator, text, types=()):
    return [candidate.text for candidate in generator.generate(text, types).candidates]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "types", "expected"),
    [
        ("The bill was paid by me.", ["diathesis"], "I paid the bill."),
        ("We met on Monday.", ["order"], "On Monday we met."),
        ("We met on Monday.", ["order=on Monday"], "On Monday we met."),
        ("She does not mind.", ["spelling"], "She doesn't mind."),
        ("They buy a big house.", ["synonym=big", "synonym@5:8"], "They purchase a large house."),
    ],
)
def test_generate_includes_expected_rewrite(generator, text, types, expected):
    rewrites = generate_rewrites(generator, text, types)
    assert expected in [rewrite.replace(",", "") for rewrite in rewrites]


@pytest.mark.slow
def test_stream_rewrites_typology_example_of_nearly_every_type(generator):
    """The examples are short and simple, so a failure indicates a defect in that type."""
    types = [paraphrase_type for paraphrase_type in TYPES if paraphrase_type.slug != "identity"]
    generations = generator.stream(
        (paraphrase_type.example[0], [paraphrase_type.slug]) for paraphrase_type in types
    )
    best_candidates = [
        (paraphrase_type, generation.candidates[0])
        for paraphrase_type, generation in zip(types, generations, strict=True)
        if generation.candidates
    ]
    assert len(best_candidates) >= len(types) - 3
    for paraphrase_type, candidate in best_candidates:
        assert candidate.text != paraphrase_type.example[0]
        assert paraphrase_type.slug in {change.type for change in candidate.changes}


def test_generate_returns_reason_for_inapplicable_type(generator):
    generation = generator.generate("Hello.", ["diathesis"])
    assert generation.candidates == ()
    assert generation.reason.startswith("the type diathesis does not apply")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "expected_substrings"),
    [
        ("NASA hired McAllister in May.", ["NASA", "McAllister", "May"]),
        ("Zoë paid $3.50, up 4.5%.", ["Zoë", "$3.50", "4.5%"]),
        ("# Setup\n\nInstall it first.", ["# Setup\n\n"]),
        (
            "We will begin the big `big_job` test at https://example.org/big soon 🙂",
            ["`big_job`", "org/big", "🙂"],
        ),
    ],
)
def test_generate_preserves_names_amounts_code_and_layout(generator, text, expected_substrings):
    rewrites = generate_rewrites(generator, text)
    assert rewrites
    assert all(substring in rewrite for rewrite in rewrites for substring in expected_substrings)


def test_generate_changes_only_requested_span_in_multiline_text(generator):
    text = "It is a big day.\n\nThey buy a big  house.\r\nWe buy nothing."
    start = text.index("buy")
    generation = generator.generate(text, [{"type": "synonym", "span": [start, start + 3]}])
    assert generation.candidates
    for candidate in generation.candidates:
        assert candidate.text.startswith(text[:start])
        assert candidate.text.endswith(text[start + 3 :])
        (change,) = candidate.changes
        assert change.spans1 == ((start, start + 3),)
        assert change.spans2 == ((start, len(candidate.text) - len(text[start + 3 :])),)


def test_generate_composes_types_with_overlapping_spans(generator):
    text = "The board approved the big plan."
    candidate = generator.generate(text, ["synonym=big", f"diathesis@0:{len(text)}"]).candidates[0]
    assert {change.type for change in candidate.changes} >= {"synonym", "diathesis"}
    assert "big" not in candidate.text
    assert candidate.text.endswith("approved by the board.")


@pytest.mark.parametrize("paraphrase_type", ["entailment", "non-paraphrase"])
def test_generate_changes_meaning_for_meaning_altering_type(generator, paraphrase_type):
    candidate = generator.generate("She bought a poodle in May.", [paraphrase_type]).candidates[0]
    altering_types = {change.type for change in candidate.changes if not change.preserves_meaning}
    assert paraphrase_type in altering_types


def test_generate_rejects_text_and_n_outside_limits(generator):
    with pytest.raises(InputError, match="20,000"):
        generator.generate("word " * 5000)
    with pytest.raises(InputError, match="from 1 to 10"):
        generator.generate("Hello.", n=0)


@pytest.mark.slow
def test_stream_with_batched_decoding_equals_sequential_generate(generator):
    """The comparison includes scores, which expose small differences in log-probabilities."""
    clause = " that the harbour office had printed for the captains of the smaller fishing boats"
    texts = [
        f"{subject} read the notice{suffix}."
        for subject in ("We", "The mayor")
        for suffix in ("", clause)
    ]
    requests = [
        (text, [paraphrase_type])
        for text in texts
        for paraphrase_type in ("diathesis", "discourse", "inflection")
    ]
    generations = list(generator.stream(requests))
    assert sum(bool(generation.candidates) for generation in generations) > len(requests) / 2
    assert generations == [generator.generate(*request) for request in requests]


def test_default_worker_count_exceeds_core_count_only_for_network():
    assert get_default_worker_count(uses_language_model=False) == count_batching_workers()
    assert get_default_worker_count(uses_language_model=True) == count_cores()
