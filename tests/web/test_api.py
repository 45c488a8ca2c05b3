"""The JSON API, tested through a server on the loopback interface."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.web import BINARY_HEADERS, JSON_HEADERS, PAIR, create_client, detect_row

from paratypes import compare
from paratypes.web import schemas
from paratypes.web.api import MAX_ROWS

DOCUMENTS_DIRECTORY = Path(__file__).parents[1] / "documents"


def test_detect_response_matches_library_and_schema(client, detector):
    row = {"text1": "😀 Zoë can't  go.", "text2": "😀 Zoë cannot go."}
    result = client.post("/api/detect", json=row | {"id": 7, "other": "ignored"}).json()
    assert result == {"id": 7} | detect_row(detector, row)
    assert schemas.Detection.model_validate(result).changes


def test_compare_response_matches_library_and_schema(client, detector):
    source, essay = (
        (DOCUMENTS_DIRECTORY / name).read_text("utf-8") for name in ("source.txt", "reworded.txt")
    )
    rows = [{"text1": source, "text2": essay}, {"text1": {"a.txt": essay}, "text2": essay}]
    reworded, copied = client.post("/api/compare", json=rows).json()
    assert reworded == compare(source, essay, detector=detector).to_dict()
    assert schemas.Comparison.model_validate(reworded).matches
    assert {(match["source"], match["kind"]) for match in copied["matches"]} == {("a.txt", "copy")}


def test_compare_many_streams_one_line_per_suspect(client):
    text = "Owls hunt voles by ear in complete darkness."
    body = {"sources": {}, "suspects": {"a": text, "b": "", "c": text}, "peers": True}
    first, failed, last = map(json.loads, client.post("/api/compare-many", json=body).iter_lines())
    assert schemas.Comparison.model_validate(first).source_shares == {"c": 1}
    assert (schemas.FailedComparison.model_validate(failed).suspect, last["peers"]) == ("b", ["a"])
    assert client.post("/api/compare-many", json=body | {"peers": False}).status_code == 422


def test_generate_response_matches_library_and_schema(serve, detector, generator):
    row = {"text": "😀 They buy a house.", "types": [{"type": "synonym", "span": [7, 10]}], "n": 2}
    with create_client(serve(detector, lambda: generator)) as client:
        assert client.get("/health").json()["generator"] == "unloaded"
        result = client.post("/api/generate", json=row).json()
        assert client.get("/health").json()["generator"] == "ready"
    assert result == generator.generate(row["text"], row["types"], n=2).to_dict()
    assert schemas.Generation.model_validate(result).candidates


def test_generate_accepts_type_as_alias_of_types(client):
    response = client.post("/api/generate", json={"text": "Hi.", "type": "synonim"})
    assert response.status_code == 422
    assert "synonim" in response.json()["error"]


def test_batch_with_invalid_rows_returns_errors_at_their_indices(client, detector):
    rows = [PAIR, {"id": "b", "text1": " ", "text2": "Hi."}, 3, PAIR | {"text2": "\ud83d"}, PAIR]
    results = client.post("/api/detect", content=json.dumps(rows), headers=JSON_HEADERS).json()
    assert results[0] == results[4] == detect_row(detector, PAIR)
    assert results[1] == {"id": "b", "error": "text1 is empty"}
    assert results[2] == {"id": None, "error": "a row must be a JSON object, not int"}
    assert "text2" in results[3]["error"]
    assert client.post("/api/detect", json=[]).json() == []


@pytest.mark.parametrize(
    ("endpoint", "body", "expected_status", "expected_message"),
    [
        ("detect", {"text1": "Hi."}, 422, "text2"),
        ("detect", PAIR | {"text1": 5}, 422, "text1"),
        ("detect", PAIR | {"text1": "a" * 100_001}, 422, "100,000"),
        ("detect", [PAIR] * (MAX_ROWS + 1), 413, "1,000"),
        ("generate", {"text": "a" * 20_001}, 422, "20,000"),
        ("generate", {"text": "Hi.", "n": 11}, 422, "10"),
        ("generate", {"text": "Hi.", "types": ["synonim"]}, 422, "did you mean synonym"),
        ("generate", {"text": "Hi.", "types": [{"type": 5, "span": [0, 9]}]}, 422, "outside"),
        ("generate", {"text": "Hi."}, 503, "model directory"),
        ("generate", [{"text": "Hi."}] * 9, 503, "model directory"),
        ("compare", {"text1": {}, "text2": "Hi."}, 422, "no source"),
        ("nothing", PAIR, 404, "Not Found"),
    ],
)
def test_failed_request_returns_status_and_cause(
    client, endpoint, body, expected_status, expected_message
):
    response = client.post(f"/api/{endpoint}", json=body)
    assert response.status_code == expected_status
    assert expected_message in response.json()["error"]


@pytest.mark.parametrize("body", [b"", b"{", b"null", b"\xff", b"[" * 100_000], ids=len)
def test_malformed_json_body_is_rejected(client, body):
    response = client.post("/api/detect", content=body, headers=JSON_HEADERS)
    assert response.status_code in (400, 422)
    assert re.search("body|JSON", response.json()["error"])


FIELD_NAMES = st.sampled_from(
    ["id", "text", "text1", "text2", "types", "type", "span", "n", "seed"]
)
JSON_VALUES = st.recursive(
    st.sampled_from([None, True, -1, 2, 1.5, "", "Hi.", "synonym", "\ud83d"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(FIELD_NAMES, inner, max_size=3),
    max_leaves=6,
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.sampled_from(["detect", "generate", "compare"]), st.dictionaries(FIELD_NAMES, JSON_VALUES)
)
def test_arbitrary_json_causes_no_internal_error(client, endpoint, fields):
    row = {"text": "Hi.", "text1": "Hi.", "text2": "Hi."} | fields
    response = client.post(f"/api/{endpoint}", content=json.dumps(row), headers=JSON_HEADERS)
    assert response.status_code in (200, 422, 503)


def test_read_returns_text_or_error(client):
    response = client.post(
        "/api/read?name=a.txt", content="Zoë left.".encode("utf-16"), headers=BINARY_HEADERS
    )
    assert schemas.Document.model_validate(response.json()).text == "Zoë left."
    error_response = client.post("/api/read?name=a.pdf", content=b"%PDF-", headers=BINARY_HEADERS)
    assert error_response.status_code == 422
    assert "a.pdf" in error_response.json()["error"]


def test_openapi_document_lists_every_endpoint(client):
    paths = client.get("/openapi.json").json()["paths"]
    assert paths.keys() == {
        "/api/detect",
        "/api/generate",
        "/api/compare",
        "/api/compare-many",
        "/api/diff",
        "/api/read",
        "/health",
    }
    body = paths["/api/detect"]["post"]["requestBody"]["content"]["application/json"]
    assert {"$ref": "#/components/schemas/DetectRow"} in body["schema"]["anyOf"]


def test_detect_with_summary_returns_support_per_row(client, detector):
    rows = [PAIR | {"summary": True}, PAIR, PAIR | {"summary": "yes"}]
    summary, plain, invalid = client.post("/api/detect", json=rows).json()
    assert summary == detector.detect(*PAIR.values(), summary=True).to_dict()
    assert schemas.Detection.model_validate(summary).supported is not None
    assert "supported" not in plain
    assert invalid["error"].startswith("summary: ")
