import pytest

from paratypes import InputError
from paratypes.evaluation.text_metrics import TextMetrics
from paratypes.experiments.analysis.similarity import TokenEncoder

pytestmark = pytest.mark.network

ENCODER_NAME = "sentence-transformers/all-MiniLM-L6-v2"


@pytest.fixture(scope="module")
def encoder():
    return TokenEncoder(ENCODER_NAME, 6)


@pytest.mark.slow
def test_compare_pairs_f1_equals_bert_score_library(encoder):
    pairs = [
        ("Zoë will buy a house.", "McAllister will purchase a house."),
        ("On Monday Zoë left the town.", "McAllister left the town on Monday."),
        ("Zoë may come to the party.", "McAllister could come to the party."),
    ]
    metrics = TextMetrics(ENCODER_NAME)
    for pair, similarity in zip(pairs, encoder.compare_pairs(pairs), strict=True):
        assert 100 * similarity.f1 == pytest.approx(metrics([pair])["bertscore"], abs=1e-3)
        assert similarity.cosines.shape == tuple(map(len, similarity.spans))
        tokens = [pair[1][start:end] for start, end in similarity.spans[1]]
        assert "".join(tokens) == pair[1].replace(" ", "")


@pytest.mark.parametrize(
    ("text", "expected_message"), [("word " * 600, "tokens"), (" ", "empty")], ids=["long", "empty"]
)
def test_compare_pairs_rejects_overlong_or_empty_text(encoder, text, expected_message):
    with pytest.raises(InputError, match=expected_message):
        next(encoder.compare_pairs([(text, "word")]))
