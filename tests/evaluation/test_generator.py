import random

import pytest

from paratypes import Change, Detection
from paratypes.core.requests import TypeRequest
from paratypes.corpora.generation_examples import GenerationExample
from paratypes.evaluation.generator import compute_type_location_f1, extract_changed_segments
from paratypes.text.tokenization import find_word_spans


@pytest.mark.parametrize(
    ("rewrite", "expected_segments"),
    [
        ("They buy a big house.", "buy"),
        ("They purchase a big house.", "purchase"),
        ("Today they buy a large house.", "Today buy large"),
        ("They a big house.", ""),
    ],
)
def test_extract_changed_segments_keeps_requested_spans_and_new_words(rewrite, expected_segments):
    example = GenerationExample("They buy a big house.", (TypeRequest("synonym", (5, 8)),), "")
    assert extract_changed_segments(example, rewrite) == expected_segments


def test_extract_changed_segments_returns_replacement_of_requested_span():
    rng = random.Random(0)
    for _ in range(200):
        text = " ".join(f"w{index}" for index in rng.sample(range(50), rng.randint(1, 12)))
        replacement = " ".join(rng.choices("xyz", k=rng.randint(1, 3)))
        (start, _), (_, end) = sorted(rng.choices(find_word_spans(text), k=2))
        example = GenerationExample(text, (TypeRequest("semantic", (start, end)),), "")
        rewrite = text[:start] + replacement + text[end:]
        assert extract_changed_segments(example, text) == text[start:end]
        assert extract_changed_segments(example, rewrite) == replacement


@pytest.mark.parametrize(
    ("requested_span", "detected_changes", "expected_f1"),
    [
        ((5, 8), [("synonym", (5, 8))], 100),
        ((5, 8), [("synonym", (11, 14))], 0),
        ((5, 8), [("contextual", (5, 8))], 0),
        ((5, 8), [], 0),
        ((5, 14), [("synonym", (5, 8)), ("synonym", (11, 14))], 200 / 3),
        (None, [("synonym", (11, 14))], 100),
        (None, [("synonym", None)], 100),
    ],
)
def test_compute_type_location_f1_requires_same_type_and_overlapping_span(
    requested_span, detected_changes, expected_f1
):
    requests = (TypeRequest("synonym", requested_span),)
    example = GenerationExample("They buy a big house.", requests, "")
    changes = tuple(
        Change(paraphrase_type, (span,) if span else (), ((5, 8),))
        for paraphrase_type, span in detected_changes
    )
    detection = Detection(example.text, "They get a large house.", True, 1.0, changes)
    assert compute_type_location_f1([example], [detection]) == pytest.approx(expected_f1)
