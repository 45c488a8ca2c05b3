"""`paratypes reproduce` on synthetic pairs, with tiny models of the paper's architectures."""

import json
import shutil

import pytest
from support.experiments import (
    ENCODER_ARCHITECTURES,
    ETPC_ROWS,
    SEQ2SEQ_ARCHITECTURES,
    read_table,
    run_reproduce_command,
    save_tiny_model,
    write_corpora,
)

from paratypes.experiments.common import rewriter
from paratypes.experiments.common.pair_classifier import PairClassifier
from paratypes.experiments.common.rewriter import Rewriter


@pytest.fixture(scope="module")
def data_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("data")
    return write_corpora(directory, ETPC_ROWS[:32], ETPC_ROWS[32:], ["qqp", "paws"])


@pytest.fixture(scope="module")
def model_paths(tmp_path_factory):
    return {
        architecture: save_tiny_model(architecture, tmp_path_factory.mktemp(architecture))
        for architecture in ENCODER_ARCHITECTURES + SEQ2SEQ_ARCHITECTURES
    }


@pytest.fixture
def output_directory(tmp_path):
    return tmp_path / "output"


@pytest.fixture
def run_experiment(cli, data_directory, output_directory, tmp_path):
    def run_command(
        name, overrides="", output_directory=output_directory, data_directory=data_directory
    ):
        return run_reproduce_command(
            cli, name, overrides, tmp_path, data_directory, output_directory
        )

    return run_command


def format_transfer_config(model_paths, seeds, priors):
    return f"""seeds = {seeds}
        priors = {json.dumps(priors)}
        rewriting = {{rank = 8, beams = 1, output_pieces = 8}}
        [detection]
        model = {json.dumps(model_paths["Deberta"])}
        corpora = ["qqp", "turl"]
        prior = {{learning_rate = 0.002, epochs = 20, batch_pieces = 130}}
        training = {{learning_rate = 1e-6, pairs = 4}}
        [generation]
        model = {json.dumps(model_paths["Bart"])}
        corpora = ["qqp"]
        prior = {{learning_rate = 0.02, epochs = 30}}
        training = {{learning_rate = 0.01, epochs = 3, pairs = 4}}"""


@pytest.mark.parametrize(
    ("name", "overrides", "expected_message"),
    [
        ("detect", "", "choose from corpus, detection"),
        ("detection", "epoch = 3", "epoch: no such setting"),
        ("detection", "training = {learning_rate = 0.1, epochs = 0}", "training.epochs"),
        ("detection", 'encoders = "one"', "encoders"),
        ("detection", "seed = ", "is not TOML"),
        ("transfer", "seeds = [1, 1]", "seeds must be distinct"),
    ],
)
def test_reproduce_with_invalid_config_fails_before_writing_output(
    run_experiment, output_directory, name, overrides, expected_message
):
    result = run_experiment(name, overrides)
    assert result.exit_code == 1
    assert expected_message in result.stderr
    assert not output_directory.exists()


def test_reproduce_without_data_names_missing_file(run_experiment, tmp_path):
    result = run_experiment("corpus", data_directory=tmp_path)
    assert "train.jsonl does not exist; create it with" in result.stderr


def test_corpus_experiment_counts_types_by_subset_and_writes_split(
    run_experiment, output_directory
):
    assert "| lexicon" in run_experiment("corpus").stdout
    counts = {row["type"]: list(row.values())[2:] for row in read_table(output_directory, "types")}
    assert counts["synonym"] == ["20", "0", "20", "14", "6"]
    assert counts["identity"] == ["20", "20", "40", "28", "12"]
    assert read_table(output_directory, "groups")[-1]["all"] == "60"
    pair_ids = [
        json.loads(line)["id"]
        for percentage in (70, 30)
        for line in (output_directory / f"split-{percentage}.jsonl").read_text().splitlines()
    ]
    assert sorted(pair_ids) == list(range(40))
    assert (output_directory / "types.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
def test_detection_experiment_trains_and_compares_every_encoder(
    run_experiment, model_paths, output_directory
):
    encoders = [model_paths[architecture] for architecture in ENCODER_ARCHITECTURES]
    training = "training = {learning_rate = 0.002, epochs = 20, batch_pieces = 130}"
    run_experiment("detection", f"encoders = {json.dumps(encoders)}\n{training}")
    accuracies = {
        (row["system"], row["level"]): float(row["accuracy"])
        for row in read_table(output_directory, "accuracy")
    }
    assert accuracies["majority", "binary"] == 50
    levels = "binary", "type", "group"
    assert {accuracies[encoder, level] for encoder in encoders for level in levels} == {100}
    tests = read_table(output_directory, "wilcoxon")
    assert [row["p"] for row in tests if row["second"] != "word diff"] == ["1.0"] * 6 * 3
    leads = [float(row["lead"]) for row in tests if row["second"] == "word diff"]
    assert len(leads) == 4 * 3
    assert leads[::3] == [50] * 4  # binary accuracy: the word diff accepts every pair


@pytest.mark.slow
def test_detection_experiment_stops_early_and_resumes_with_same_results(
    run_experiment, model_paths, output_directory, tmp_path, monkeypatch
):
    overrides = f"""encoders = [{json.dumps(model_paths["Bert"])}]
        training = {{learning_rate = 0.002, epochs = 4, batch_pieces = 130}}
        early_stopping = {{max_rounds = 20, validation_fraction = 0.25}}"""
    reference_directory = tmp_path / "uninterrupted"
    run_experiment("detection", overrides, reference_directory)
    rounds = read_table(reference_directory, "convergence")
    assert [row["selected"] for row in rounds[-3:]] == ["yes", "no", "no"]
    assert not any(reference_directory.rglob(f"*round {len(rounds)}, evaluation*"))
    assert rounds[-3] == max(rounds, key=lambda row: float(row["validation accuracy"]))

    def interrupt_second_round(model, pairs, detect_pairs=PairClassifier.detect_pairs):
        if any(output_directory.rglob("*round 1.json")):
            raise KeyboardInterrupt
        return detect_pairs(model, pairs)

    with monkeypatch.context() as patch:
        patch.setattr(PairClassifier, "detect_pairs", interrupt_second_round)
        assert run_experiment("detection", overrides).exit_code == 130
    assert "round 1\n" not in run_experiment("detection", overrides).stderr
    for name in ("convergence", "accuracy"):
        assert read_table(output_directory, name) == read_table(reference_directory, name)
    assert not any(output_directory.rglob("checkpoint.pt"))


@pytest.mark.slow
def test_generation_experiment_trains_bart_and_pegasus_above_copy_baseline(
    run_experiment, model_paths, output_directory
):
    models = [model_paths[architecture] for architecture in SEQ2SEQ_ARCHITECTURES]
    run_experiment(
        "generation",
        f"""models = {json.dumps(models)}
        training = {{learning_rate = 0.01, epochs = 80}}
        rewriting = {{beams = 2, output_pieces = 30}}""",
    )
    rouge = {
        (row["part"], row["system"]): float(row["rouge1"])
        for row in read_table(output_directory, "scores")
    }
    assert (rouge["sentences", "copy"], rouge["segments", "copy"]) == (pytest.approx(76.25), 0)
    assert all(rouge["segments", model] > 50 for model in models)
    for line in (output_directory / "outputs.jsonl").read_text().splitlines():
        assert all("will purchase" in json.loads(line)[model] for model in models)
    f1_scores = {
        row["system"]: float(row["type-and-location F1"])
        for row in read_table(output_directory, "types")
    }
    assert f1_scores["copy"] == 0 < f1_scores["reference"]
    gains = {
        (row["system"], row["metric"]): float(row["gain"])
        for row in read_table(output_directory, "gains")
    }
    assert gains[models[0], "type-and-location F1"] == pytest.approx(f1_scores[models[0]])


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::paratypes.NotEnglishWarning")  # the outputs are random
def test_generation_experiment_trains_each_control_with_its_own_tags_in_same_batches(
    run_experiment, model_paths, output_directory, monkeypatch
):
    prompts, target_batches = [], []

    def record_batches(network, groups, batches, *arguments, fit_network=rewriter.fit_network):
        target_batches.append([[target for _, target in batch] for batch in batches])
        fit_network(network, groups, batches, *arguments)

    def record_prompts(model, texts, rewrite_texts=Rewriter.rewrite_texts):
        prompts.append(" ".join(texts))
        return rewrite_texts(model, texts)

    monkeypatch.setattr(Rewriter, "rewrite_texts", record_prompts)
    monkeypatch.setattr(rewriter, "fit_network", record_batches)
    model, additional_model = model_paths["Bart"], model_paths["Pegasus"]
    run_experiment(
        "generation",
        f"""models = [{json.dumps(model)}]
        additional_models = [{json.dumps(additional_model)}]
        tags = ["true", "none", "shuffled"]
        training = {{learning_rate = 0.01, batch_pieces = 80}}
        rewriting = {{beams = 1, output_pieces = 4}}""",
    )
    assert [text.count("<type-5>") for text in prompts] == [4, 0, 4, 4]
    assert target_batches[0] == target_batches[1] == target_batches[2]
    assert prompts[0] != prompts[2]
    comparisons = {(row["system"], row["over"]) for row in read_table(output_directory, "gains")}
    controls = "copy", f"{model}, no tags", f"{model}, shuffled tags"
    assert comparisons == {(additional_model, "copy"), *((model, name) for name in controls)}


@pytest.mark.slow
def test_transfer_experiment_uses_pretraining_and_resumes_with_same_results(
    run_experiment, model_paths, output_directory, tmp_path, monkeypatch
):
    overrides = format_transfer_config(model_paths, [0, 1], ["types", "pairs"])
    reference_directory = tmp_path / "uninterrupted"
    run_experiment("transfer", overrides, reference_directory)
    rows = {
        (row["task"], row["metric"], row["prior"]): row
        for row in read_table(reference_directory, "transfer")
    }
    assert {task for task, _, _ in rows} == {"qqp detection", "qqp generation"}
    assert float(rows["qqp detection", "accuracy", "types"]["mean"]) == 100
    assert float(rows["qqp detection", "accuracy", "types"]["gain"]) > 20
    assert float(rows["qqp generation", "rougeL", "types"]["gain"]) > 0

    def raise_interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Rewriter, "rewrite_texts", raise_interrupt)
        assert run_experiment("transfer", overrides).exit_code == 130
    resumed_log = run_experiment("transfer", overrides).stderr
    assert "generation, qqp" in resumed_log
    assert "detection" not in resumed_log
    assert read_table(output_directory, "runs") == read_table(reference_directory, "runs")


def test_transfer_experiment_includes_turl_when_present(
    run_experiment, model_paths, data_directory, output_directory, tmp_path
):
    extended_directory = shutil.copytree(data_directory, tmp_path / "data")
    shutil.copytree(data_directory / "qqp", extended_directory / "turl")
    overrides = format_transfer_config(model_paths, [3], [])
    run_experiment("transfer", overrides, data_directory=extended_directory)
    assert "turl detection" in {row["task"] for row in read_table(output_directory, "runs")}
