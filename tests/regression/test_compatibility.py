"""Files written by paratypes 0.1.0 (commit 66fe4bb) still load.

`format1/` holds them; see `write_compatibility_fixtures.py`. Never rewrite them with a later
version. There is no job journal among them: a journal is valid for one version and input path only.
"""

import json
import shutil
from pathlib import Path

import pytest
from support.pair_files import read_jsonl

FIXTURE_DIRECTORY = Path(__file__).parent / "format1"
SCORE_TOLERANCE = 0.05
# The checkpoints were saved this many optimizer steps before the end of their runs.
REMAINING_STEP_COUNT = 5
RESULT_SUFFIXES = ["jsonl", "json", "csv", "tsv", "xlsx", "parquet"]
CORPUS_FILES = ["marked.txt", "etpc.jsonl", "paws.jsonl", "qqp.jsonl", "turl.jsonl"]
# These count the detector's changes, not the file's.
MODEL_DEPENDENT_COUNTS = {"changes_correct", "change_calibration_error"}


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    """Work in a copy, because the recipes and the generator's manifest hold relative paths."""
    monkeypatch.chdir(shutil.copytree(FIXTURE_DIRECTORY, tmp_path / "format1"))
    monkeypatch.setenv("PARATYPES_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def run_command(cli):
    """Run a command that must succeed, and return the JSON Lines that it prints."""

    def run_and_parse_output(command):
        result = cli(*command.split())
        assert result.exit_code == 0, result.output
        return [json.loads(line) for line in result.stdout.splitlines()]

    return run_and_parse_output


@pytest.fixture
def optimizer_steps():
    """A list that gains an item at each step of any torch optimizer."""
    from torch.optim.optimizer import register_optimizer_step_post_hook

    steps = []
    with register_optimizer_step_post_hook(lambda *_: steps.append(None)):
        yield steps


def select_fields(row, expected_row):
    """A later version may add fields."""
    return {field: row.get(field) for field in expected_row}


def approximate_score(row):
    return row | {"score": pytest.approx(row["score"], abs=SCORE_TOLERANCE)}


def assert_recorded_detections(run_command, model_directory):
    actual_rows = run_command(f"detect --model {model_directory} --input pairs.csv --json")
    for actual, expected in zip(actual_rows, read_jsonl("results/detections.jsonl"), strict=True):
        for change, expected_change in zip(actual["changes"], expected.pop("changes"), strict=True):
            assert select_fields(change, expected_change) == approximate_score(expected_change)
        assert select_fields(actual, expected) == approximate_score(expected)


def assert_recorded_generation(run_command, model_directory):
    """Compare only the text: scores and changes come from the shipped detector."""
    (actual,) = run_command(
        f"generate --model {model_directory} --input results/requests.jsonl --json"
    )
    (expected,) = read_jsonl("results/generations.jsonl")
    assert expected["candidates"][0]["text"] in [row["text"] for row in actual["candidates"]]


def assert_recorded_counts(report, path):
    (counts,) = (row["counts"] for row in read_jsonl("evaluations.jsonl") if row["path"] == path)
    expected = {name: counts[name] for name in counts.keys() - MODEL_DEPENDENT_COUNTS}
    assert select_fields(report["counts"], expected) == expected


ASSERT_RECORDED_RESULTS = {
    "detector": assert_recorded_detections,
    "generator": assert_recorded_generation,
}


@pytest.mark.parametrize(
    "model_type", ["detector", pytest.param("generator", marks=pytest.mark.slow)]
)
def test_format1_model_directory_returns_recorded_results(run_command, model_type):
    assert json.loads(Path(model_type, "paratypes.json").read_bytes())["format"] == 1
    ASSERT_RECORDED_RESULTS[model_type](run_command, model_type)


@pytest.mark.slow
@pytest.mark.parametrize("model_type", ASSERT_RECORDED_RESULTS)
def test_train_with_same_recipe_resumes_from_checkpoint(run_command, optimizer_steps, model_type):
    run_command(f"train {model_type} --recipe {model_type}.toml -o {model_type}-run")
    assert len(optimizer_steps) == REMAINING_STEP_COUNT
    ASSERT_RECORDED_RESULTS[model_type](run_command, f"{model_type}-run")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model_type", "length_option"), [("detector", "--epochs"), ("generator", "--lessons")]
)
def test_train_with_start_from_loads_checkpoint_weights(run_command, model_type, length_option):
    recipe = Path(f"{model_type}.toml").read_text("utf-8")
    Path("next.toml").write_text(f'start_from = "{model_type}-run"\n{recipe}', "utf-8")
    # One step at learning rate 0 changes no weight, so the results come from the checkpoint.
    run_command(
        f"train {model_type} --recipe next.toml {length_option} 1 --learning-rate 0 -o next"
    )
    ASSERT_RECORDED_RESULTS[model_type](run_command, "next")


@pytest.mark.parametrize("suffix", RESULT_SUFFIXES)
def test_result_file_loads_as_labelled_pairs(run_command, suffix):
    path = f"results/detections.{suffix}"
    (report,) = run_command(
        f"evaluate detector {path} --predictions results/detections.jsonl --json"
    )
    assert_recorded_counts(report, path)
    assert report["binary_accuracy"] == report["changes_found"] == report["changes_correct"] == 100


@pytest.mark.parametrize("suffix", RESULT_SUFFIXES)
def test_result_file_loads_as_detect_input(run_command, suffix):
    rows = run_command(f"detect --model detector --input results/detections.{suffix} --json")
    assert [(row["id"], row["text1"], row["text2"]) for row in rows] == [
        (row["id"], row["text1"], row["text2"]) for row in read_jsonl("results/detections.jsonl")
    ]


@pytest.mark.slow
def test_generation_result_file_loads_as_predictions(run_command):
    (report,) = run_command(
        "evaluate generator corpora/edit.txt --predictions results/generations.jsonl"
        " --bertscore none --json"
    )
    assert report["answered"] == 100


@pytest.mark.parametrize("name", CORPUS_FILES)
def test_corpus_file_loads_with_recorded_label_counts(run_command, name):
    (report,) = run_command(f"evaluate detector corpora/{name} --model detector --json")
    assert_recorded_counts(report, f"corpora/{name}")
