import json
from dataclasses import replace

import pytest
import torch
from support.training import MARKED_PAIRS, create_tiny_encoder, save_with_tokenizer

from paratypes import Detector, InputError
from paratypes.corpora.marked import parse_marked_pair
from paratypes.training.detector.trainer import fit_detector, train_detector
from paratypes.training.loop import CHECKPOINT_FILE
from paratypes.training.recipe import Recipe, Source


@pytest.mark.slow
@pytest.mark.parametrize("architecture", ["bert", "deberta"])
def test_train_detector_command_fits_training_pairs(cli, tmp_path, architecture):
    (data_path := tmp_path / "pairs.txt").write_text("\n".join(MARKED_PAIRS))
    encoder = save_with_tokenizer(create_tiny_encoder(architecture), tmp_path / "encoder")
    model_directory = tmp_path / "model"
    options = ["--encoder", encoder, "--epochs", "250", "--learning-rate", "0.005"]
    cli("train", "detector", "--data", data_path, "--output", model_directory, *options)
    (model_directory / CHECKPOINT_FILE).unlink()
    detector = Detector(model_directory)
    for pair in map(parse_marked_pair, MARKED_PAIRS):
        detection = detector.detect(pair.text1, pair.text2)
        assert detection.paraphrase == pair.paraphrase
        assert {change.type for change in detection.changes} == {pair.changes[0].type}


def test_fit_detector_rejects_checkpoint_after_label_change(tmp_path):
    encoder = save_with_tokenizer(create_tiny_encoder("bert"), tmp_path / "encoder")
    pair = parse_marked_pair(MARKED_PAIRS[0])
    recipe = Recipe((Source("pairs"),), encoder, epochs=1)
    for _ in range(2):
        _, tokenizer = fit_detector(recipe, [[pair]], tmp_path)
    assert tokenizer.token_to_id("</s>") not in tokenizer.encode("a </s> b").ids[:-1]
    with pytest.raises(InputError, match="other settings or data"):
        fit_detector(recipe, [[replace(pair, paraphrase=False)]], tmp_path)


@pytest.mark.slow
def test_train_detector_with_teacher_learns_from_unlabelled_pairs(tmp_path):
    pairs = list(map(parse_marked_pair, MARKED_PAIRS))
    (labelled_path := tmp_path / "pairs.txt").write_text("\n".join(MARKED_PAIRS))
    (unlabelled_path := tmp_path / "versions.jsonl").write_text(
        "\n".join(json.dumps({"a": pair.text1, "b": pair.text2}) for pair in pairs)
    )
    encoder = save_with_tokenizer(create_tiny_encoder("bert"), tmp_path / "encoder")
    recipe = Recipe((Source(str(labelled_path)),), encoder, epochs=200, learning_rate=0.005)
    train_detector(recipe, tmp_path / "teacher")
    sources = (Source(str(unlabelled_path), columns=("a", "b")),)
    student = replace(recipe, sources=sources, teacher=str(tmp_path / "teacher"))
    train_detector(student, tmp_path / "student")
    detector = Detector(tmp_path / "student")
    for pair in pairs:
        (change,) = detector.detect(pair.text1, pair.text2).changes
        assert (change.type, change.effect) == (pair.changes[0].type, pair.changes[0].effect)


def test_fit_detector_with_frozen_layers_keeps_and_saves_their_weights(tmp_path):
    initial = create_tiny_encoder("bert", layer_count=2)
    encoder = save_with_tokenizer(initial, tmp_path / "encoder")
    recipe = Recipe((Source("pairs"),), encoder, epochs=3, frozen_layers=6, dropout=False)
    fit_detector(recipe, [list(map(parse_marked_pair, MARKED_PAIRS))], tmp_path)
    weights = torch.load(tmp_path / CHECKPOINT_FILE)["weights"]
    names = (f"encoder.layer.{index}.output.dense.weight" for index in (0, 1))
    is_frozen = [weights[f"encoder.{name}"].equal(initial.state_dict()[name]) for name in names]
    assert is_frozen == [True, False]
    assert weights["effect_heads.word.2.weight"].any()
