import json
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from paratypes import InputError
from paratypes.corpora.etpc import read_etpc
from paratypes.corpora.labelled import read_labelled


def format_xml(tag, records):
    def format_fields(record):
        return "".join(f"<{name}>{value}</{name}>" for name, value in record.items())

    body = "".join(f"<{tag}>{format_fields(record)}</{tag}>" for record in records)
    return f"<?xml version='1.0' encoding='utf-8'?><xml>{body}</xml>"


def build_pair(pair_id, label):
    return {
        "pair_id": pair_id,
        "sent1_raw": 'Zoë\x12s cat said "hi".',
        "sent1_tokenized": "Zoë \x12s cat said `` hi '' .",
        "sent2_raw": "The cat spoke!",
        "sent2_tokenized": "The cat spoke !\n",
        "mrpc_label": label,
        "etpc_label": label,
    }


def build_relation(pair_id, type_id, scope1, scope2, keys=("", ""), sense_preserving="yes"):
    fields = "pair_id", "type_id", "s1_scope", "s2_scope", "key_s1", "key_s2", "sense_preserving"
    values = pair_id, type_id, scope1, scope2, *keys, sense_preserving
    return dict(zip(fields, values, strict=True))


@pytest.fixture
def corpus_directory(tmp_path):
    whole_sentence = "whole sentence"
    relations = {
        "textual_paraphrases.xml": [
            build_relation(4076, 25, "4, 5, 6", ""),
            build_relation(4076, 5, "3", "2"),
            build_relation(4076, 23, whole_sentence, whole_sentence),
            build_relation(4076, 29, "2", "1"),
            build_relation(4076, 21, whole_sentence, whole_sentence, keys=(", 7", "3")),
        ],
        "textual_np_pos.xml": [
            build_relation(4077, 29, "2, 3", "1"),
            build_relation(4078, 5, "99", "2"),
        ],
        "textual_np_neg.xml": [build_relation(4077, 6, "0, 1, 2", "0, 1", sense_preserving="no")],
    }
    (directory := tmp_path / "Corpus").mkdir()
    pairs = [build_pair(4076, 1), build_pair(4077, 0), build_pair(4078, 0)]
    (directory / "text_pairs.xml").write_text(format_xml("text_pair", pairs), "utf-8")
    for file_name, records in relations.items():
        (directory / file_name).write_text(format_xml("relation", records), "utf-8")
    return directory


@pytest.fixture
def corpus_url(corpus_directory):
    handler = partial(SimpleHTTPRequestHandler, directory=corpus_directory)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_read_etpc_keeps_scopes_and_labels_tokens_with_narrowest_relation(corpus_directory):
    row = read_etpc(corpus_directory).rows[0]
    tokens = [row["text1"][start:end] for start, end in row["tokens1"]]
    assert tokens == ["Zoë", "'s", "cat", "said", '"', "hi", '"', "."]
    assert [
        (relation["type"], relation["scope1"], relation["scope2"])
        for relation in row["relations"][:2]
    ] == [(25, [4, 5, 6], []), (5, [3], [2])]
    assert row["labels1"] == [24, 24, 29, 5, 25, 25, 25, 21]
    assert row["labels2"] == [24, 29, 5, 21]


def test_read_etpc_merges_both_relation_files_of_non_paraphrase(corpus_directory):
    row = read_etpc(corpus_directory.parent).rows[1]
    relations = [(relation["type"], relation["preserves_meaning"]) for relation in row["relations"]]
    assert relations == [(29, True), (6, False)]
    assert row["labels1"] == [6, 6, 6, 29, None, None, None, None]


def test_read_etpc_keeps_only_types_when_scope_is_out_of_range(corpus_directory):
    row = read_etpc(corpus_directory).rows[2]
    assert (row["types"], row["labels1"], row["relations"]) == ([5], None, None)


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [("<xml><pair>", "cannot read"), ("<xml><pair/></xml>", "a record has no 'pair_id'")],
)
def test_read_etpc_reports_cause_of_invalid_xml(corpus_directory, content, expected_message):
    (corpus_directory / "text_pairs.xml").write_text(content)
    with pytest.raises(InputError, match=expected_message):
        read_etpc(corpus_directory)


def test_read_etpc_raises_when_url_lacks_relation_file(corpus_directory, corpus_url):
    (corpus_directory / "textual_paraphrases.xml").unlink()
    with pytest.raises(InputError, match=r"textual_paraphrases\.xml: HTTP Error 404"):
        read_etpc(corpus_url)


def test_data_etpc_reports_relation_file_missing_from_directory(cli, corpus_directory, tmp_path):
    (corpus_directory / "textual_paraphrases.xml").unlink()
    result = cli("data", "etpc", corpus_directory, "-o", tmp_path / "etpc")
    assert "no relations: 1; textual_paraphrases.xml is missing" in result.stderr


def test_data_etpc_splits_download_by_id_into_labelled_files(cli, corpus_url, tmp_path):
    output_directory = tmp_path / "etpc"
    assert cli("data", "etpc", corpus_url, "-o", output_directory).exit_code == 0
    ids = {path.stem: json.loads(path.read_text())["id"] for path in output_directory.iterdir()}
    assert ids == {"train": 4076, "dev": 4077, "test": 4078}
    (pair,) = read_labelled(output_directory / "dev.jsonl")
    assert [change.type for change in pair.changes] == ["contextual"]
