import json
import re

import pytest
from support.web import create_client

TEXT = "We met. They buy a big house."


def parse_rows(response):
    return [json.loads(line) for line in response.text.splitlines()]


@pytest.fixture(scope="module")
def request_rewrites(serve, detector, generator):
    with create_client(serve(detector, lambda: generator)) as client:
        yield lambda **fields: parse_rows(
            client.post("/view/generate", json={"text": TEXT, **fields})
        )


@pytest.mark.slow
def test_selected_word_is_the_only_word_that_changes(request_rewrites):
    header, sentence, footer = request_rewrites(selection=[20, 21], strength="heavy")
    assert (header, footer) == ({"spans": [[8, 29]]}, {"failures": []})
    assert sentence["texts"]
    assert all(re.fullmatch(r"They buy an? .+ house\.", text) for text in sentence["texts"])


@pytest.mark.slow
def test_failure_names_only_the_inapplicable_request(request_rewrites):
    [failure] = request_rewrites(types=["synonym=big", "direct-indirect=house"])[-1]["failures"]
    assert failure.startswith("Reported speech at “house” gave no rewrite. Select a statement")


def test_long_selection_excludes_other_sentences_and_model_error_ends_stream(client):
    response = client.post("/view/generate", json={"text": TEXT, "selection": [8, 29]})
    header, last_row = parse_rows(response)
    assert header == {"spans": [[8, 29]]}
    assert "no such directory" in last_row["error"]


def test_selection_outside_text_is_rejected_before_streaming(client):
    response = client.post("/view/generate", json={"text": TEXT, "selection": [8, 99]})
    assert response.status_code == 422
    assert "outside the text" in response.json()["error"]
