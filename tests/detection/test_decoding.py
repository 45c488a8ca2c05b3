import numpy as np
import pytest

from paratypes.core.typology import IDENTITY_INDEX, TYPE_INDEX, TYPES
from paratypes.detection.decoding import Calibration, decode_prediction
from paratypes.detection.encoding import encode_pair
from paratypes.detection.model import MIN_LOGIT, OMITS, UNMATCHED, DetectorLogits
from paratypes.runtime.model_directory import locate_model
from paratypes.runtime.onnx_session import load_tokenizer

TEXTS = "They set up shops.", "They open shops."
SET_INDEX, UP_INDEX, OPEN_INDEX = 1, 2, 6


@pytest.mark.parametrize(
    ("is_omission", "expected"),
    [(False, [("set up", "none")]), (True, [("set", "none"), ("up", "omits")])],
)
def test_decode_prediction_merges_fragment_unless_it_has_effect(is_omission, expected):
    pair = encode_pair(load_tokenizer(locate_model(None, "detector")), *TEXTS)
    word_count, type_count = len(pair.words), len(TYPES)
    shapes = {
        "verdict": (),
        "types": type_count,
        "links": (word_count, word_count),
        "effects": (word_count, 2),
        "mismatch": 4,
        **dict.fromkeys(("labels", "cover"), (word_count, type_count)),
        **dict.fromkeys(("breaks", "flaws", "implied"), word_count),
    }
    logits = DetectorLogits(**{name: np.full(shape, MIN_LOGIT) for name, shape in shapes.items()})
    logits.verdict[...], logits.labels[:, IDENTITY_INDEX], logits.links[UP_INDEX] = 5, 0, -3
    synonym, words = TYPE_INDEX["synonym"], [SET_INDEX, OPEN_INDEX]
    logits.labels[words, synonym] = logits.cover[words, synonym] = logits.types[synonym] = 5
    logits.labels[UP_INDEX, TYPE_INDEX["addition-deletion"]] = 0
    if is_omission:
        logits.mismatch[OMITS] = logits.effects[UP_INDEX, UNMATCHED] = 5
    changes = decode_prediction(pair, logits, Calibration()).changes
    assert [(TEXTS[0][slice(*change.spans1[0])], change.effect) for change in changes] == expected
