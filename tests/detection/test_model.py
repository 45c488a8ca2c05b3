from pathlib import Path

import numpy as np
import pytest

from paratypes import Detector
from paratypes.corpora.labelled import read_labelled
from paratypes.detection import model
from paratypes.detection.encoding import encode_pair
from paratypes.runtime.model_directory import locate_model

ROOT_DIRECTORY = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def run_cuda_graph_on_cpu(monkeypatch):
    create_session = model.create_session
    monkeypatch.setattr(model, "validate_device", lambda _: None)
    monkeypatch.setattr(model, "create_session", lambda graph, _: create_session(graph, "cpu"))


@pytest.mark.slow
def test_dequantized_batches_agree_with_int8_verdicts(detector, monkeypatch):
    batch_sizes, create_batch = [], model.create_batch
    monkeypatch.setattr(
        model, "create_batch", lambda pairs: batch_sizes.append(len(pairs)) or create_batch(pairs)
    )
    pairs = [(pair.text1, pair.text2) for pair in read_labelled(ROOT_DIRECTORY / "corpus/dev")]
    pairs = pairs[::13]
    float_results = list(Detector(device="cuda").stream(pairs))
    assert max(batch_sizes) > 4
    agreements = [
        expected.paraphrase == actual.paraphrase
        for expected, actual in zip(detector.stream(pairs), float_results, strict=True)
    ]
    assert np.mean(agreements) >= 0.98


@pytest.mark.slow
def test_padding_does_not_change_dequantized_logits():
    float_model = model.DetectorModel(locate_model(None, "detector"), "cuda")
    short_pair, long_pair = (
        encode_pair(float_model.tokenizer, *texts)
        for texts in (("We left.", "We went."), ("It rained all day in Oslo.", "Oslo was wet."))
    )
    alone, padded = (
        vars(float_model._run_batch(pairs)[0]) for pairs in ([short_pair], [short_pair, long_pair])
    )
    for name, expected in alone.items():
        np.testing.assert_allclose(padded[name], expected, atol=1e-3, strict=True, err_msg=name)


def test_dequantized_format1_detector_matches_int8():
    directory = ROOT_DIRECTORY / "tests/regression/format1/detector"
    pairs = [("We met on Monday.", "On Monday, we met."), ("It is big.", "It is large.")]
    int8_scores, float_scores = (
        [result.score for result in Detector(directory, device=device).stream(pairs)]
        for device in ("cpu", "cuda")
    )
    assert float_scores == pytest.approx(int8_scores, abs=0.02)
