from pathlib import Path

import pytest

from paratypes.core.requests import TypeRequest
from paratypes.corpora.labelled import read_labelled
from paratypes.llm.prompts import (
    STYLES,
    build_detection_chat,
    build_rewriting_chat,
    format_detection_response,
)
from paratypes.llm.responses import parse_detection

TRAIN_DIRECTORY = Path(__file__).parents[2] / "corpus" / "train"
TEXT1, TEXT2 = "The big dog saw Zoë’s big  cat.", "The big dog saw Zoë’s large cat."


def test_format_detection_response_round_trips_through_parser():
    for pair in read_labelled(TRAIN_DIRECTORY / "law-4.txt"):
        response = format_detection_response(pair, pair.changes)
        detection, unusable_count = parse_detection(pair.text1, pair.text2, response)
        assert (detection.paraphrase, unusable_count) == (pair.paraphrase, 0), pair
        expected_types = {change.type for change in pair.changes}
        assert {change.type for change in detection.changes} == expected_types


@pytest.mark.parametrize("style", STYLES)
def test_build_detection_chat_includes_definitions_and_parsable_examples_by_style(style):
    system_message, *examples, _ = build_detection_chat(style, TEXT1, TEXT2)
    assert ("contextual-antonym" in system_message["content"]) == (style != "brief")
    assert bool(examples) == (style in ("few-shot", "chain-of-thought"))
    for user_message, response in zip(examples[::2], examples[1::2], strict=True):
        texts = (line.partition(": ")[2] for line in user_message["content"].splitlines())
        detection, unusable_count = parse_detection(*texts, response["content"])
        assert (len(detection.changes) > 1, unusable_count) == (True, 0)
        assert response["content"].startswith("Paraphrase") == (style == "few-shot")


def test_build_rewriting_chat_numbers_occurrence_of_repeated_phrase():
    chat = build_rewriting_chat("brief", TEXT1, [TypeRequest("synonym", (22, 25))])
    assert chat[-1]["content"] == f'Text: {TEXT1}\nChange: synonym at "big", occurrence 2'
