import json

import pytest
from support.etpc import build_etpc_row
from support.experiments import read_table, run_reproduce_command

from paratypes import find_type

ENCODER_NAME = "sentence-transformers/all-MiniLM-L6-v2"
# Each entry has a type, two text templates and the words that are labelled with the type.
PAIR_TEMPLATES = [
    ("synonym", "{} will buy a house.", "{} will purchase a house.", {"buy", "purchase"}),
    ("order", "On Monday {} left the town.", "{} left the town on Monday.", {"on", "monday"}),
    ("modal", "{} may come to the party.", "{} could come to the party.", {"may", "could"}),
]


@pytest.fixture
def run_analysis(cli, tmp_path):
    rows = [
        build_etpc_row(
            text1.format(name), text2.format(name), dict.fromkeys(words, find_type(slug).etpc_id)
        )
        for slug, text1, text2, words in PAIR_TEMPLATES
        for name in ("Ana", "Bo", "Eve", "Max", "Tom", "Zoë")
    ]
    rows.append(rows[0] | {"id": 1000, "types": [6]})  # ETPC's coarse label
    rows.append(rows[0] | {"paraphrase": False})
    (tmp_path / "pairs.jsonl").write_text("\n".join(map(json.dumps, rows)))

    def run_command(min_pairs):
        overrides = f'files = ["pairs.jsonl"]\nencoder = "{ENCODER_NAME}"\n{min_pairs = }'
        return run_reproduce_command(cli, "analysis", overrides, tmp_path, tmp_path, tmp_path)

    return run_command


@pytest.mark.network
@pytest.mark.slow
def test_analysis_writes_tables_and_heatmaps_and_resumes(run_analysis, tmp_path):
    def index_by_first_column(table_name):
        return {next(iter(row.values())): row for row in read_table(tmp_path, table_name)}

    result = run_analysis(min_pairs=5)
    assert result.exit_code == 0, result.stderr
    measures, segments = index_by_first_column("measures"), index_by_first_column("segments")
    counts = {name: int(row["pairs"]) for name, row in measures.items()}
    assert (counts["all"], counts["lexicon (group)"], counts["synonym"]) == (19, 7, 6)
    assert "contextual" not in counts
    assert float(measures["order"]["lexical_deviation"]) == 0
    assert float(measures["order"]["position_deviation"]) > 0.3
    assert float(measures["synonym"]["position_deviation"]) == 0
    assert float(segments["lexicon"]["share lower"]) == 1
    assert float(segments["lexicon"]["p"]) < 0.05
    assert segments["changed, but the other text has the word"]["pairs"] == "6"
    assert index_by_first_column("correlations")["types"]["compared"] == "3"
    assert len(list(tmp_path.glob("*.png"))) == 5
    resumed_result = run_analysis(min_pairs=5)
    assert resumed_result.stdout == result.stdout
    assert "pairs, from 1" in result.stderr
    assert "pairs, from 1" not in resumed_result.stderr


def test_analysis_with_too_few_pairs_per_type_fails(run_analysis):
    result = run_analysis(min_pairs=7)
    assert result.exit_code == 1
    assert "fewer than two types or groups" in result.stderr
