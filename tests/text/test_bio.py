from itertools import batched

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paratypes import InputError
from paratypes.text.bio import tag_tokens


@pytest.mark.parametrize(
    ("text", "slots", "expected"),
    [
        ("Hi!", [], "Hi/O !/O"),
        ("at 8pm", [((3, 4), "hour")], "at/O 8/B-hour pm/O"),
        ("to San Remo.", [((3, 11), "end city")], "to/O San/B-end_city Remo/I-end_city ./O"),
        ("rock jazz", [((5, 9), "genre"), ((0, 4), "genre")], "rock/B-genre jazz/B-genre"),
    ],
)
def test_tag_tokens_returns_iob2_tags(text, slots, expected):
    assert " ".join(map("/".join, zip(*tag_tokens(text, slots), strict=True))) == expected


def test_tag_tokens_rejects_overlapping_slots():
    with pytest.raises(InputError, match="'city' and 'saint' overlap"):
        tag_tokens("San Remo", [((0, 8), "city"), ((4, 8), "saint")])


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.text("ab8 .'-\né😀", min_size=1), st.data())
def test_tag_tokens_preserves_text_and_slot_values(text, data):
    offsets = sorted(data.draw(st.sets(st.integers(0, len(text)))))
    spans = [span for span in batched(offsets, 2, strict=False) if len(span) == 2]
    tokens, tags = tag_tokens(text, [(span, "slot") for span in spans])
    values = []
    for token, tag in zip(tokens, tags, strict=True):
        if tag != "O":
            values.append(token if tag == "B-slot" else values.pop() + token)
    assert "".join(tokens) == "".join(text.split())
    assert values == list(filter(None, ("".join(text[slice(*span)].split()) for span in spans)))
