import pytest

from paratypes import InputError
from paratypes.core.requests import TypeRequest
from paratypes.generation.requests import parse_requests

TEXT = "They buy a big house, a big start."


@pytest.mark.parametrize(
    "type_spec",
    [
        "synonym=buy",
        "SYNONYM='buy'",
        "5@5:8",
        "synonym@6:7",
        {"type": "Same polarity substitution (habitual)", "span": [5, 8]},
        {"type": 5, "phrase": "buy"},
    ],
)
def test_parse_requests_accepts_every_type_and_span_syntax(type_spec):
    assert parse_requests(TEXT, [type_spec]) == ([TypeRequest("synonym", (5, 8))], [])


@pytest.mark.parametrize(
    ("type_specs", "message"),
    [
        (["synonim"], "did you mean synonym"),
        (["synonym@30:99"], "span 30:99 is outside the text"),
        (["synonym@4:5"], "span 4:5 contains no word"),
        (["synonym@x"], "START:END"),
        (["synonym=art"], "not in the text"),
        (["synonym=big"], "occurs 2 times: choose from @11:14, @24:27"),
        (["identity=They buy", "synonym=buy"], "inside the frozen span 'They buy'"),
        ([{"type": "synonym", "span": "5:8"}], r"span='5:8' is invalid.*\[start, end\]"),
        ([{"type": "synonym", "spam": [5, 8]}], '"span" or "phrase"'),
    ],
)
def test_parse_requests_reports_cause_of_invalid_request(type_specs, message):
    with pytest.raises(InputError, match=message):
        parse_requests(TEXT, type_specs)


@pytest.mark.parametrize(("word", "phrase"), [("don’t", "don't"), ("Zoe\u0308", "Zoë")])
def test_parse_requests_matches_phrase_with_equivalent_code_points(word, phrase):
    (request,), _ = parse_requests(f"So {word} go.", [f"spelling={phrase}"])
    assert request.span == (3, 3 + len(word))
