import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paratypes import TYPES, Change, InputError
from paratypes.llm.responses import parse_detection, parse_rewrites

TEXT1, TEXT2 = "The big dog saw Zoë’s big  cat.", "The big dog saw Zoë’s large cat."


@pytest.mark.parametrize(
    "response",
    [
        'Paraphrase: yes\nsynonym: "big" => "large"',
        '**Paraphrase:** Yes\n\n- **Synonym**: “BIG” -> “large”\n- synonym: "big" => "large"',
        'No, wait.\n**Answer:**\n```\nYes.\n1. 5: "big" => "large"\n```',
        '<think>\nParaphrase: no\n</think>\nParaphrase: yes\nsynonym: "big" => "large"',
    ],
)
def test_parse_detection_resolves_ambiguous_quote_to_changed_occurrence(response):
    detection, unusable_count = parse_detection(TEXT1, TEXT2, response)
    expected_changes = (Change("synonym", ((22, 25),), ((22, 27),)),)
    assert (detection.paraphrase, detection.changes, unusable_count) == (True, expected_changes, 0)


@pytest.mark.parametrize(
    "line",
    [
        'synonym: "huge" => "large"',
        'magic: "big" => "large"',
        'synonym: "" => ""',
        "synonym: big => large",
    ],
)
def test_parse_detection_drops_and_counts_unusable_change(line):
    detection, unusable_count = parse_detection(TEXT1, TEXT2, f"Paraphrase: yes\n{line}")
    assert (detection.changes, unusable_count) == ((), 1)


@pytest.mark.parametrize(
    ("line", "expected_type"),
    [
        ('entailment: "big" => "large"', "entailment"),
        ('synonym: "big" => "large" (alters the meaning)', "synonym"),
        ('synonym: "huge" => "large" (alters the meaning)', "non-paraphrase"),
    ],
)
def test_parse_detection_overrides_yes_with_altering_change(line, expected_type):
    detection, _ = parse_detection(TEXT1, TEXT2, f"Paraphrase: yes\n{line}")
    assert not detection.paraphrase
    assert [change.type for change in detection.changes] == [expected_type]


@pytest.mark.parametrize(
    "response",
    ["", "No doubt they agree.", "Paraphrase: yes\nParaphrase: no", "Paraphrase: nothing"],
)
def test_parse_detection_rejects_response_without_unique_verdict(response):
    with pytest.raises(InputError, match="malformed"):
        parse_detection(TEXT1, TEXT2, response)


@pytest.mark.slow
@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.sampled_from(["yes", "no"]),
    st.lists(st.tuples(st.sampled_from(TYPES), *[st.slices(len(TEXT1))] * 2, st.text(max_size=9))),
)
def test_parse_detection_returns_consistent_detection_for_arbitrary_changes(verdict, lines):
    response = f"Paraphrase: {verdict}" + "".join(
        f'\n{paraphrase_type.slug}: "{TEXT1[slice1]}" => "{TEXT2[slice2]}" {suffix!r}'
        for paraphrase_type, slice1, slice2, suffix in lines
    )
    detection, _ = parse_detection(TEXT1, TEXT2, response)
    preserves_meaning = all(change.preserves_meaning for change in detection.changes)
    assert detection.paraphrase == preserves_meaning
    assert verdict == "yes" or not detection.paraphrase
    spans = [span for change in detection.changes for span in change.spans1]
    assert all(TEXT1[start:end].strip() for start, end in spans)


def test_parse_rewrites_strips_only_formatting_absent_from_input():
    assert parse_rewrites("Go home.", 'I think.\nAnswer:\n- "Leave."\n- Leave.') == ["Leave."]
    assert parse_rewrites('"Go home."', '"Leave."') == ['"Leave."']
    assert parse_rewrites("1. Do this:", "1. Try this:") == ["1. Try this:"]
