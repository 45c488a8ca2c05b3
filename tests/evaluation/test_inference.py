from itertools import count, islice
from types import SimpleNamespace

import pytest

from paratypes import Detection, InputError, ModelError
from paratypes.core.requests import TypeRequest
from paratypes.corpora.generation_examples import GenerationExample
from paratypes.corpora.pairs import LabelledPair
from paratypes.evaluation.generation_examples import FAILED_PREDICTION
from paratypes.evaluation.inference import predict_detections, predict_rewrites


class FakeDetector:
    def detect(self, text1, text2):
        if text1 == "invalid":
            raise InputError("text1 is invalid")
        if text1 == "fatal":
            raise ModelError("the model is unavailable")
        return Detection(text1, text2, True, 1.0, ())


class FakeGenerator:
    def generate(self, text, types):
        if text == "invalid":
            raise InputError("text is invalid")
        rewrites = [] if text == "no rewrite" else [text.upper(), text.title()]
        return SimpleNamespace(candidates=[SimpleNamespace(text=rewrite) for rewrite in rewrites])


def test_predict_detections_logs_input_error_and_yields_none(caplog):
    pairs = [LabelledPair(text, "b", True) for text in ("first", "invalid", "third")]
    predictions = predict_detections(FakeDetector(), pairs, workers=2)
    texts = [prediction and prediction.text1 for prediction in predictions]
    assert texts == ["first", None, "third"]
    assert caplog.messages == ["pair 2 failed: text1 is invalid"]


def test_predict_detections_propagates_model_error():
    with pytest.raises(ModelError, match="unavailable"):
        list(predict_detections(FakeDetector(), [LabelledPair("fatal", "b", True)]))


def test_predict_detections_reads_input_lazily():
    infinite_pairs = (LabelledPair(str(index), "b", True) for index in count())
    predictions = islice(predict_detections(FakeDetector(), infinite_pairs, workers=1), 2)
    assert [prediction.text1 for prediction in predictions] == ["0", "1"]


def test_predict_rewrites_distinguishes_failure_from_no_candidate(caplog):
    examples = [
        GenerationExample(text, (TypeRequest("synonym"),), "reference")
        for text in ("valid", "no rewrite", "invalid")
    ]
    assert list(predict_rewrites(FakeGenerator(), examples)) == ["VALID", None, FAILED_PREDICTION]
    assert caplog.messages == ["request 3 failed: text is invalid"]
