import json
from xml.etree import ElementTree

import numpy as np
import pytest

from paratypes import InputError, measure_robustness
from paratypes.evaluation.robustness import parse_label


@pytest.mark.slow
def test_measure_robustness_counts_flips_by_type_and_overall(generator, caplog):
    texts = ["I do not like <b>.", None, "We do not mind.", "Der Hund ist nicht in dem Haus."]
    batches = []

    def predict(batch):
        batches.append(batch)
        return np.array([text == texts[0] for text in batch])

    result = measure_robustness(
        predict, iter(texts), ["spelling", "SPELLING"], batch_size=3, generator=generator
    )
    statistics = result.types["spelling"]
    assert (result.texts, result.failed, list(result.types)) == (3, 1, ["spelling"])
    assert "texts[1] is missing" in caplog.text
    assert list(map(len, batches)) == [3, 1]
    assert (statistics.rewritten, statistics.rate.count, result.overall) == (2, 1, statistics)
    assert statistics.rate.low < statistics.rate.value == 0.5 < statistics.rate.high
    (flip,) = statistics.examples
    assert (flip.text, flip.label, flip.rewrite_label) == (texts[0], True, False)
    assert json.loads(json.dumps(result.to_dict())) == result.to_dict()
    assert "50.0% (1 of 2)" in "".join(ElementTree.fromstring(result.chart()).itertext())
    assert "&lt;b&gt;" in result._repr_html_()
    with pytest.raises(InputError, match="for 2 texts; expected one label per text"):
        measure_robustness(lambda _: [1], texts[:1], "spelling", generator=generator)


@pytest.mark.slow
def test_measure_robustness_has_no_rate_without_rewrites(generator):
    result = measure_robustness(list, ["Der Hund ist nicht in dem Haus."], generator=generator)
    assert [statistics.rate for statistics in result.types.values()] == [None] * 4
    assert result.chart().count("no rewrites") == 5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"texts": "A text."}, "expected a list of strings"),
        ({"types": ["entailment"]}, "keep its meaning"),
        ({"types": []}, "types is empty"),
        ({"predict": None}, "not callable"),
        ({"batch_size": 0}, "batch_size is 0"),
    ],
)
def test_measure_robustness_rejects_invalid_arguments(arguments, message):
    with pytest.raises(InputError, match=message):
        measure_robustness(**{"predict": list, "texts": ["A text."]} | arguments)


@pytest.mark.parametrize(
    ("prediction", "expected"),
    [
        (np.float32(1), 1),
        ({"label": "spam", "score": 0.9}, "spam"),
        (np.array([0, 1]), (0, 1)),
        ({"b", "a"}, ("a", "b")),
    ],
)
def test_parse_label_returns_builtin_values(prediction, expected):
    assert repr(parse_label(prediction)) == repr(expected)


@pytest.mark.parametrize("prediction", [0.7, np.array([0.3, 0.7]), [{"label": "a", "score": 1}]])
def test_parse_label_rejects_scores(prediction):
    with pytest.raises(InputError, match="not scores"):
        parse_label(prediction)
