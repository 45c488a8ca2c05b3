import json

import pytest

from paratypes import InputError, Utterance, augment

SLOTS = [{"name": "city", "span": [23, 31]}]
ROW = {
    "intent": "Cancel",
    "tags": "old",
    "text": "I do not want to visit San Remo.",
    "slots": SLOTS,
}
ROWS = [
    ROW,
    ROW | {"slots": SLOTS * 2},
    {"text": "Der Hund ist nicht in dem Haus."},
    {"text": ""},
]


@pytest.mark.slow
def test_augment_yields_one_utterance_per_rewrite_with_slots_and_columns(generator, caplog):
    rewrite, *_ = augment(ROWS[::2], "spelling", n=1, generator=generator)
    row = rewrite.to_dict()
    assert rewrite.text[slice(*rewrite.slots[0].span)] == "San Remo"
    assert row["text"] != row["original_text"] == ROW["text"]
    assert (row["intent"], row["input_tags"]) == ("Cancel", "old")
    assert row["tags"][-3:] == ["B-city", "I-city", "O"]
    assert "rows without a rewrite: 1 of 2; row 2" in caplog.text
    with pytest.raises(InputError, match='row 1: expected a mapping with the key "text"'):
        list(augment(["A text."], generator=generator))


@pytest.mark.slow
def test_generate_augment_writes_valid_rows_and_reports_the_others(generator, cli, tmp_path):
    input_path, output_path = tmp_path / "rows.jsonl", tmp_path / "train.conll"
    input_path.write_text("\n".join(map(json.dumps, ROWS)))
    options = "--augment", "--include-originals", "--json", "--type", "spelling", "-n", 1
    result = cli("generate", *options, "--input", input_path, "--output", output_path)
    rows = list(map(json.loads, result.stdout.splitlines()))
    assert [row["score"] is None for row in rows] == [True, False, True]
    assert output_path.read_text().count("San\tB-city\nRemo\tI-city\n.\tO\n\n") == 2
    assert result.exit_code == 1
    for message in (
        "row 2: slots",
        "row 4: text is empty",
        "rewrite: 1 of 4",
        "2 of 4 rows failed",
    ):
        assert message in result.stderr
    assert sorted(tmp_path.iterdir()) == [input_path, output_path]


@pytest.mark.parametrize("option", ["--augment", "--include-originals", "--output=out.conll"])
def test_generate_rejects_incomplete_augmentation_options(cli, option):
    result = cli("generate", "A text.", option)
    assert result.exit_code == 1
    assert "requires --" in result.stderr


def test_to_conll_keeps_each_comment_on_one_line():
    utterance = Utterance("#\n1", (), ("#", "1"), ("O", "O"), "#1", 0.9, {"note": "a\tb\n\nc"})
    assert utterance.to_conll() == "# note = a b c\n# text = # 1\n#\tO\n1\tO\n\n"
