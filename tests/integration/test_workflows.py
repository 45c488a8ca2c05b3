"""Evaluate a system, correct detections for training, and use data frames."""

import csv
import json
from pathlib import Path

import pytest

import paratypes
from paratypes import InputError
from paratypes.corpora.labelled import read_labelled

REFERENCES = ["Take two pills [1].", "We met on Monday.", "It rained."]
OUTPUTS = ["Take four pills [1].", "We met on Monday.", ""]


@pytest.fixture(autouse=True)
def aligned_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("reference.txt").write_text("\r\n".join(REFERENCES), "utf-8-sig")
    Path("copy.txt").write_text("\n".join(REFERENCES))
    Path("system.txt").write_text("\n".join(OUTPUTS) + "\n")


def read_csv(path):
    return list(csv.DictReader(Path(path).read_text("utf-8-sig").splitlines()))


def test_profile_with_reference_counts_empty_output_as_omission(cli):
    arguments = "--reference", "reference.txt", "copy.txt", "system.txt", "-o", "out.csv"
    result = cli("profile", *arguments)
    baseline, system = read_csv("out.csv")
    assert (baseline["alters_rate"], baseline["omits_rate"]) == ("0.0", "0.0")
    for column in ("alters_rate", "omits_rate", "alters_difference", "omits_difference"):
        assert float(system[column]) == pytest.approx(1 / 3, abs=0.001)
    assert "33.3% [6.1, 79.2]" in result.stdout
    assert "p=1.000" in result.stdout
    assert (result.exit_code, system["omits_difference_pairs"]) == (0, "3")


def test_detect_with_reference_reports_blank_lines_as_omitted_or_added(cli):
    Path("reference.txt").write_text(" It rained.\n\n\n")
    Path("system.txt").write_text(" \nIt snowed.\n\n")
    result = cli("detect", "--reference", "reference.txt", "-i", "system.txt", "--fail-on", "omits")
    rows = list(map(json.loads, result.stdout.splitlines()))
    assert (result.exit_code, [row["paraphrase"] for row in rows]) == (3, [False, False, True])
    assert [
        [(change["effect"], change["spans1"], change["spans2"]) for change in row["changes"]]
        for row in rows
    ] == [[("omits", [[1, 11]], [])], [("adds", [], [[0, 10]])], []]


def test_profile_with_reference_warns_about_guessed_encoding(detector):
    Path("legacy.txt").write_text("Zoë’s café – “€3”.\n\n\n", "cp1252")
    with pytest.warns(UserWarning, match="legacy.txt is read as cp1252"):
        paratypes.profile("system.txt", reference="legacy.txt", detector=detector)


def test_compare_rates_with_other_inputs_raises(detector):
    first, second = (paratypes.profile([(text, text)], detector=detector) for text in OUTPUTS[:2])
    with pytest.raises(InputError, match="differ in text1"):
        first.compare_rates(second)


def test_profile_with_summary_reports_unsupported_rate(detector):
    profile = paratypes.profile(
        "system.txt", reference="reference.txt", summary=True, detector=detector
    )
    assert (profile.rates["unsupported"].count, profile.pairs) == (1, 3)


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        (["-i", "short.txt"], "reference.txt has 3 lines, and short.txt has 1"),
        (["-i", "system.txt", "-o", "reference.txt"], "is the input"),
        (["-i", "system.txt", "--column", "id=key"], "--column does not apply"),
        (["a", "b"], "requires --input"),
    ],
)
def test_detect_with_invalid_reference_fails_before_first_row(cli, arguments, expected_message):
    Path("short.txt").write_text("One line.\n")
    result = cli("detect", "--reference", "reference.txt", *arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    assert expected_message in result.stderr


def test_detect_writes_changed_words_to_table(cli):
    cli("detect", "--reference", "reference.txt", "-i", "system.txt", "-o", "out.csv")
    altered, unchanged, _ = read_csv("out.csv")
    assert all(part in altered["changed_words"] for part in ("(alters)", '"two', '"four'))
    assert (unchanged["id"], unchanged["changed_words"]) == ("2", "")


def test_detect_writes_marked_text_that_reads_as_labels(cli):
    cli("detect", "--reference", "reference.txt", "-i", "system.txt", "-o", "out.marked.txt")
    pairs = list(read_labelled(Path("out.marked.txt")))
    assert [(pair.text2, pair.paraphrase) for pair in pairs] == [
        (OUTPUTS[0], False),
        (OUTPUTS[1], True),
    ]
    assert "# row 3, id 3 skipped: a text is empty" in Path("out.marked.txt").read_text()


def test_profile_uses_labels_or_reports_that_it_does_not(cli):
    change = {"type": "modal", "spans1": [[0, 2]], "spans2": [], "preserves_meaning": False}
    row = {"text1": "Go on.", "text2": "Go on.", "paraphrase": False, "changes": [change]}
    Path("gold.jsonl").write_text(json.dumps(row))
    detected, labelled = (
        cli("profile", "gold.jsonl", "--json", *flags) for flags in ([], ["--labels"])
    )
    assert "labels are not used" in detected.stderr
    assert (json.loads(detected.stdout)["changes"], labelled.stderr) == (0, "")
    profile = json.loads(labelled.stdout)
    assert (profile["source"], profile["types"]["modal"]) == ("labels", 1)
    assert profile["rates"]["alters"]["count"] == 1


def test_detect_columns_keeps_positions_of_invalid_rows(detector):
    columns = paratypes.detect_columns(REFERENCES, OUTPUTS, detector=detector)
    assert columns["alters"] == [True, False, None]
    assert columns["error"] == ["", "", "text2 is empty"]
    with pytest.raises(InputError, match="batched=True"):
        paratypes.detect_columns("Go.", "Go.", detector=detector)


def test_stream_rejects_dictionary_rows(detector):
    with pytest.raises(InputError, match="detect_columns"):
        next(detector.stream([{"text1": "Go.", "text2": "Stop."}]))
