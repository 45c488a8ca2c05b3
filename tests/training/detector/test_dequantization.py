import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from support.training import MARKED_PAIRS, create_tiny_encoder, save_with_tokenizer

from paratypes import InputError, ModelError
from paratypes.detection.encoding import encode_pair
from paratypes.detection.model import OUTPUT_NAMES, DetectorModel
from paratypes.runtime.model_directory import locate_model, read_manifest
from paratypes.training.detector.export import (
    Int4Embedding,
    convert_to_inputs,
    round_stochastically,
)
from paratypes.training.detector.initialization import (
    create_adaptation_recipe,
    create_initial_network,
)
from paratypes.training.detector.sampling import split_source
from paratypes.training.detector.trainer import train_detector
from paratypes.training.loop import CHECKPOINT_FILE
from paratypes.training.recipe import Recipe, Source

FORMAT1_DIRECTORY = Path(__file__).parents[2] / "regression/format1"
PAIR = "Zoë takes two antihistamines at noon.", "At noon, Zoë takes four tablets."


def assert_logits_match_export(start_from, model_directory, output_names, tolerance):
    recipe = create_adaptation_recipe((), start_from)
    network, tokenizer = create_initial_network(recipe, Path("unused"))
    with torch.no_grad():
        actual = network(**convert_to_inputs([encode_pair(tokenizer, *PAIR)]))
    _, expected = DetectorModel(model_directory)(*PAIR)
    for name in output_names:
        expected_logits = np.ravel(getattr(expected, name))
        errors = actual[name].flatten().numpy() - expected_logits
        assert np.abs(errors).mean() < tolerance * (1 + np.abs(expected_logits).mean()), name


@pytest.mark.slow
@pytest.mark.network
def test_dequantized_shipped_detector_matches_onnx():
    output_names = [name for name in OUTPUT_NAMES if name != "verdict"]  # it may be averaged
    assert_logits_match_export("shipped", locate_model(None, "detector"), output_names, 0.15)


def test_dequantized_format1_detector_matches_onnx(monkeypatch):
    monkeypatch.chdir(FORMAT1_DIRECTORY)
    assert_logits_match_export("detector", Path("detector"), OUTPUT_NAMES[:-2], 0.02)


@pytest.mark.slow
def test_dequantized_bert_detector_matches_onnx(tmp_path):
    (data_path := tmp_path / "pairs.txt").write_text("\n".join(MARKED_PAIRS))
    encoder = save_with_tokenizer(create_tiny_encoder("bert"), tmp_path / "encoder")
    recipe = Recipe((Source(str(data_path)),), encoder, epochs=20, learning_rate=0.005)
    train_detector(recipe, model_directory := tmp_path / "model")
    (model_directory / CHECKPOINT_FILE).unlink()
    assert_logits_match_export(str(model_directory), model_directory, OUTPUT_NAMES[1:], 0.02)


@pytest.mark.slow
def test_adapted_detector_keeps_calibration_and_is_dequantized_again(tmp_path, monkeypatch):
    monkeypatch.chdir(FORMAT1_DIRECTORY)
    train_detector(create_adaptation_recipe((Source("corpora/marked.txt"),), "detector"), tmp_path)
    original, adapted = (read_manifest(path, "detector") for path in (Path("detector"), tmp_path))
    assert adapted["calibration"] == original["calibration"]
    network, _ = create_initial_network(create_adaptation_recipe((), str(tmp_path)), Path("unused"))
    assert isinstance(network.encoder.get_input_embeddings(), Int4Embedding)


def test_create_initial_network_rejects_other_encoder_and_own_output(tmp_path):
    model_directory = shutil.copytree(FORMAT1_DIRECTORY / "detector", tmp_path / "model")
    encoder = save_with_tokenizer(create_tiny_encoder("deberta"), tmp_path / "encoder")
    recipe = replace(create_adaptation_recipe((), str(model_directory)), encoder=encoder)
    with pytest.raises(ModelError, match="cannot dequantize"):
        create_initial_network(recipe, tmp_path)
    with pytest.raises(InputError, match="is the output directory"):
        create_initial_network(recipe, model_directory)


def test_round_stochastically_preserves_mean_of_small_updates():
    layer = torch.nn.Linear(5000, 1).requires_grad_(False)
    layer.weight[0] = 3.2
    layer.weight[0, :2] = torch.tensor([64, 7])
    round_stochastically(layer)
    assert layer.weight[0].unique().tolist() == [3, 4, 7, 64]
    assert layer.weight[0, 2:].mean().item() == pytest.approx(3.2, abs=0.03)


def test_split_source_reports_and_skips_contradictory_verdicts(tmp_path, caplog):
    change = {"type": "modal", "spans1": [[0, 1]], "spans2": [[0, 1]], "preserves_meaning": False}
    labels = [(True, [change]), (False, [change]), (False, []), (True, None)]
    rows = [
        {"text1": "a", "text2": str(number), "paraphrase": paraphrase, "changes": changes}
        for number, (paraphrase, changes) in enumerate(labels, 1)
    ]
    (path := tmp_path / "pairs.json").write_text(json.dumps(rows))
    source = Source(str(path))
    pairs, _ = split_source(Recipe((source,)), source, tmp_path)
    assert [pair.text2 for pair in pairs] == ["2", "4"]
    assert "row 1 is skipped: paraphrase is true" in caplog.text
    assert "row 3 is skipped: paraphrase is false" in caplog.text
