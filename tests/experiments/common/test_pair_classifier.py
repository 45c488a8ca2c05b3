import pytest
from support.experiments import ETPC_ROWS, save_tiny_model
from support.training import create_tiny_encoder, save_with_tokenizer

from paratypes.corpora.labelled import parse_labelled_row
from paratypes.experiments.common.pair_classifier import PairClassifier
from paratypes.experiments.common.training_config import TrainingConfig

PAIRS = list(map(parse_labelled_row, ETPC_ROWS))


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return save_tiny_model("Bert", tmp_path_factory.mktemp("bert"))


@pytest.mark.parametrize("architecture", ["bert", "deberta"])
def test_detect_pairs_score_is_independent_of_batch(architecture, tmp_path):
    encoder = save_with_tokenizer(create_tiny_encoder(architecture), tmp_path / "encoder")
    model = PairClassifier(encoder, PAIRS, TrainingConfig(0.005), 0, tmp_path)
    for pair, expected in zip(PAIRS, model.detect_pairs(PAIRS), strict=True):
        assert model.detect_pairs([pair])[0].score == pytest.approx(expected.score, abs=2e-4)


def test_pair_classifier_scores_are_determined_by_seed(encoder, tmp_path):
    def compute_scores(seed, run_name):
        training = TrainingConfig(0.01, pairs=8)
        model = PairClassifier(encoder, PAIRS, training, seed, tmp_path / run_name)
        return [detection.score for detection in model.detect_pairs(PAIRS)]

    assert compute_scores(0, "a") == compute_scores(0, "b") != compute_scores(1, "c")
