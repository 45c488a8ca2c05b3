import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paratypes import Change, InputError
from paratypes.corpora.marked import format_marked_pair, parse_marked_pair


def test_parse_marked_pair_supports_nested_spans():
    pair = parse_marked_pair("order, entity! || Go [1|in [2|May]]. || [1|In [2|June]], go.")
    assert (pair.text1, pair.text2, pair.paraphrase) == ("Go in May.", "In June, go.", False)
    assert pair.changes == (
        Change("order", ((3, 9),), ((0, 7),)),
        Change("entity", ((6, 9),), ((3, 7),), preserves_meaning=False),
    )


@pytest.mark.parametrize(
    ("line", "expected_effect", "expected_paraphrase"),
    [
        ("addition-deletion || It is [actually] free || It is free", "none", True),
        ("addition-deletion~ || A [tall] man left || A man left", "omits", True),
        ("addition-deletion~ || A man left || A [tall] man left", "adds", True),
        ("addition-deletion! || It is free [for members] || It is free", "omits", False),
        ("entailment! || I saw [a poodle] || I saw [a dog]", "omits", False),
        ("semantic!adds || I saw [a dog] || I saw [a poodle]", "adds", False),
        ("negation! || It is safe || It is [not] safe", "alters", False),
    ],
)
def test_parse_marked_pair_derives_effect_from_suffix(line, expected_effect, expected_paraphrase):
    pair = parse_marked_pair(line)
    assert (pair.changes[0].effect, pair.paraphrase) == (expected_effect, expected_paraphrase)


@pytest.mark.parametrize(
    "line", ["synonym || [a] b", "synonym || [a || b", "synonym, order || [a] || [b]"]
)
def test_parse_marked_pair_rejects_malformed_line(line):
    with pytest.raises(InputError):
        parse_marked_pair(line)


@st.composite
def draw_text_and_changes(draw):
    fragments = ["a", " ", "1|", "||", "[", "]", "\n", "\r", "\t", "&#91;", "&", "\\", "😀"]
    text = "<" + "".join(draw(st.lists(st.sampled_from(fragments), max_size=8))) + ">"
    bounds = st.lists(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted).map(tuple)
    spans = st.lists(bounds, max_size=2).map(tuple)
    change = st.builds(
        Change,
        st.sampled_from(["synonym", "entailment", "addition-deletion"]),
        spans,
        spans,
        preserves_meaning=st.booleans(),
        effect=st.sampled_from(["none", "adds", "omits", "alters"]),
    )
    return text, draw(st.lists(change, max_size=12))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(draw_text_and_changes())
def test_parse_marked_pair_inverts_format_marked_pair(text_and_changes):
    def describe_change(change):
        indexes = [
            {index for span in spans for index in range(*span)}
            for spans in (change.spans1, change.spans2)
        ]
        return change.type, change.preserves_meaning, change.effect, indexes

    text, changes = text_and_changes
    line = format_marked_pair(text, text, changes)
    pair = parse_marked_pair(line)
    assert set(line).isdisjoint("\n\r\t")
    assert (pair.text1, pair.text2) == (text, text)
    assert list(map(describe_change, pair.changes)) == list(map(describe_change, changes))
