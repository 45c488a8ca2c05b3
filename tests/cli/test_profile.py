import csv
import json
from xml.etree import ElementTree

import pytest
from support.pair_files import PROFILE_PAIRS, write_pairs_csv

import paratypes

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture
def pairs_path(tmp_path):
    return write_pairs_csv(tmp_path / "pairs.csv", PROFILE_PAIRS)


def test_profile_with_json_prints_library_result_per_file(cli, detector, pairs_path, tmp_path):
    other_path = write_pairs_csv(
        tmp_path / "other.csv", PROFILE_PAIRS[:1], ("Question1", "Question2")
    )
    result = cli("profile", pairs_path, other_path, "--json")
    expected = [
        paratypes.profile(path, detector=detector).to_dict() for path in (pairs_path, other_path)
    ]
    assert (result.exit_code, list(map(json.loads, result.stdout.splitlines()))) == (0, expected)


def test_profile_with_two_files_shows_both_in_table_output_and_chart(cli, pairs_path, tmp_path):
    other_path = write_pairs_csv(tmp_path / "other.csv", PROFILE_PAIRS[:1])
    output_path, chart_path, markup_name = (
        tmp_path / "out.csv",
        tmp_path / "chart.svg",
        "[red]<b>&\x1b",
    )
    result = cli(
        "profile",
        pairs_path,
        other_path,
        "--name",
        "mixed",
        "--name",
        markup_name,
        "-o",
        output_path,
        "--chart",
        chart_path,
    )
    lines = [line.split() for line in result.stdout.splitlines()]
    assert lines[:2] == [["mixed", r"[red]<b>&\x1b"], ["pairs", "4", "1"]]
    assert next(line for line in lines if line[:1] == ["synonym"])[2] == "100.0%"
    rows = list(csv.DictReader(output_path.read_text("utf-8-sig").splitlines()))
    assert [(row["pairs"], row["synonym"]) for row in rows] == [("4", "1"), ("1", "1")]
    image = ElementTree.parse(chart_path)
    assert {r"[red]<b>&\x1b", "synonym"} <= {text.text for text in image.iter(f"{SVG}text")}
    bar_widths = {
        group.findtext(f"{SVG}text"): float(group.find(f"{SVG}rect").get("width"))
        for group in image.iter(f"{SVG}g")
    }
    fraction = 1 / int(rows[0]["changes"])
    assert bar_widths[f"{fraction:.1%}"] == pytest.approx(fraction * bar_widths["100.0%"], abs=0.1)


def test_profile_with_invalid_rows_counts_and_reports_them(cli, tmp_path):
    path = tmp_path / "pairs.jsonl"
    path.write_text('{"text1": "Hi.", "text2": "Hello."}\n{"text1": "Hi.", "text2": ""}\n{oops\n')
    result = cli("profile", path, "--json")
    profile = json.loads(result.stdout)
    assert (result.exit_code, profile["pairs"], profile["failed"]) == (1, 1, 2)
    assert "2 of 3 rows failed and were skipped; row 2: text2 is empty" in result.stderr


@pytest.mark.filterwarnings("ignore::paratypes.NotEnglishWarning")
def test_profile_with_non_english_pairs_counts_and_reports_them(cli, tmp_path):
    german = "Wir haben uns am Montag in der Stadt getroffen.", "Wir trafen uns in der Stadt."
    result = cli(
        "profile", write_pairs_csv(tmp_path / "mixed.csv", [PROFILE_PAIRS[0], german]), "--json"
    )
    assert (result.exit_code, json.loads(result.stdout)["not_english"]) == (0, 1)
    assert "1 of 2 pairs do not seem to be English" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        (["missing.csv"], "missing.csv"),
        (["columns.csv"], "no column text1"),
        (["--name", "a", "--name", "b"], "one for each"),
        (["--output", "pairs.csv"], "is the input"),
        (["--output", "no/out.csv"], "directory no does not exist"),
        (["--chart", "chart.png"], "chart.svg"),
        (["--chart", "no/chart.svg"], "directory no does not exist"),
        (["pairs.csv"] * 8 + ["--chart", "chart.svg"], "at most 8"),
    ],
)
def test_profile_with_invalid_arguments_fails_before_processing(
    cli, pairs_path, monkeypatch, arguments, expected_message
):
    monkeypatch.chdir(pairs_path.parent)
    write_pairs_csv(pairs_path.with_name("columns.csv"), PROFILE_PAIRS, ("a", "b"))
    result = cli("profile", "pairs.csv", *arguments, "--json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert expected_message in result.stderr


def test_profile_without_valid_rows_preserves_existing_output(cli, tmp_path):
    output_path = tmp_path / "out.jsonl"
    output_path.write_text("earlier")
    result = cli("profile", write_pairs_csv(tmp_path / "bad.csv", [("Hi.", "")]), "-o", output_path)
    assert (result.exit_code, output_path.read_text()) == (1, "earlier")
    assert "every row failed; row 1: text2 is empty" in result.stderr
