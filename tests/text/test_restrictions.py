import pytest

from paratypes.text.restrictions import find_restriction_conflicts


@pytest.mark.parametrize(
    ("text1", "text2", "expected"),
    [
        ("Sign only after you read it.", "Sign after you read it.", [("only after", "after")]),
        ("Only staff can enter.", "Staff can enter.", [("Only staff", "Staff")]),
        ("We have little hope left.", "We have a little hope left.", [("little", "a little")]),
        ("Sign only if you agree.", "Do not sign if you disagree.", []),
        ("It is only a scratch.", "It is a scratch.", []),
        ("Only a few guests came.", "Few guests came.", []),
        ("It rained in the last few days.", "It rained for a few days.", []),
    ],
)
def test_find_restriction_conflicts_returns_differing_phrases(text1, text2, expected):
    conflicts = list(find_restriction_conflicts(text1, text2))
    assert [(text1[slice(*span1)], text2[slice(*span2)]) for span1, span2 in conflicts] == expected
    assert list(find_restriction_conflicts(text2, text1)) == [spans[::-1] for spans in conflicts]
