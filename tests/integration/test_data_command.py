import json

import pytest

from paratypes.corpora.labelled import read_labelled


@pytest.mark.parametrize(
    ("corpus_name", "content", "expected_pairs", "expected_message"),
    [
        (
            "qqp",
            "id\tqid1\tqid2\tquestion1\tquestion2\tis_duplicate\n"
            '0\t1\t2\t"Why is it so?\tWhy so?\t1\n1\t3\t4\tWhy?\t\t0\n2\t5\t6\tIs it 5"?\tNA\t0\n',
            [('"Why is it so?', "Why so?", True), ('Is it 5"?', "NA", False)],
            "skipped: row 2 has an empty text",
        ),
        (
            "paws",
            "id\tsentence1\tsentence2\tlabel\n"
            "1\tBo 's `` Rain '' ( 1990 ) sold .\tIt sold , at .5 % .\t0\n2\ta\tb\t?\n",
            [('Bo\'s "Rain" (1990) sold.', "It sold, at .5%.", False)],
            "skipped: row 2 has the label '?'",
        ),
        (
            "turl",
            '"a\t" Tea " & amp ; b , too ! \t(4,6)\turl\n'
            'c\td\t(3,6)\turl\ne"\tf\t(2, 6)\turl\ng\th\n',
            [('"a', '"Tea" & b, too!', True), ('e"', "f", False)],
            "skipped: line 4 is not two sentences",
        ),
    ],
    ids=["qqp", "paws", "turl"],
)
def test_data_converts_binary_corpus_and_reports_invalid_rows(
    cli, tmp_path, corpus_name, content, expected_pairs, expected_message
):
    (input_path := tmp_path / "published.tsv").write_text(content)
    output_path = tmp_path / "new" / corpus_name / "pairs.jsonl"
    result = cli("data", corpus_name, input_path, "-o", output_path)
    pairs = [(pair.text1, pair.text2, pair.paraphrase) for pair in read_labelled(output_path)]
    assert pairs == expected_pairs
    assert expected_message in result.stderr


def test_missing_column_error_suggests_column_option_only_if_command_has_it(cli, tmp_path):
    (input_path := tmp_path / "pairs.csv").write_text("text1,after\na,b\n")
    assert "name it with --column text2=NAME" in cli("profile", input_path).stderr
    for command in (("data", "qqp"), ("evaluate", "detector")):
        assert "[text1, after]; add or rename one" in cli(*command, input_path).stderr


def test_data_turl_rejects_paws_file(cli, tmp_path):
    (input_path := tmp_path / "paws.tsv").write_text(
        "id\tsentence1\tsentence2\tlabel\n1\ta\tb\t0\n"
    )
    result = cli("data", "turl", input_path)
    assert result.exit_code == 1
    assert "no usable pair" in result.stderr


def test_data_chats_exports_training_examples(cli, tmp_path):
    (typed_path := tmp_path / "typed.txt").write_text("synonym || They [buy] it. || They [get] it.")
    (untyped_path := tmp_path / "untyped.csv").write_text("text1,text2,paraphrase\nGo.,Stop.,0\n")
    rows = map(json.loads, cli("data", "chats", typed_path, untyped_path).stdout.splitlines())
    chats = [row["messages"] for row in rows]
    for chat in chats:
        assert [message["role"] for message in chat] == ["system", "user", "assistant"]
    assert [chat[-1]["content"] for chat in chats] == [
        'Paraphrase: yes\nsynonym: "buy" => "get"',
        "They get it.",
        "Paraphrase: no",
    ]
