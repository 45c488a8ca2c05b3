import pytest

from paratypes.generation.rules.request_frames import propose_request_frames


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Book a table for two.", "Could you book a table for two?"),
        ("can you please add jazz to it", "add jazz to it"),
        ("Show me the map, please!", "I'd like you to show me the map."),
        ("I’d like to hear Bach.", "I want to hear Bach."),
    ],
)
def test_propose_request_frames_replaces_frame_and_final_punctuation(text, expected):
    rewrites = propose_request_frames(text)
    assert expected in rewrites
    assert text not in rewrites


@pytest.mark.parametrize(
    "text",
    [
        "Do I have an alarm",
        "Book prices in Oslo",
        "Need a taxi to Oslo",
        "Would you like a table?",
        "Order 12 has not arrived.",
        "Add Bach, will you",
        "Stop",
    ],
)
def test_propose_request_frames_ignores_questions_and_fragments(text):
    assert propose_request_frames(text) == []
