import pytest

from paratypes import InputError, ModelError
from paratypes.evaluation.text_metrics import TextMetrics


@pytest.fixture(scope="module")
def metrics_with_bertscore():
    return TextMetrics("sentence-transformers/all-MiniLM-L6-v2")


def test_bleu_and_rouge_match_manual_calculation():
    metrics = TextMetrics()([("a b c d e", "a b c d x")])
    bleu = 100 * (4 / 5 * 3 / 4 * 2 / 3 * 1 / 2) ** 0.25
    assert metrics == pytest.approx({"bleu": bleu, "rouge1": 80, "rouge2": 75, "rougeL": 80})


@pytest.mark.network
@pytest.mark.slow
def test_bertscore_ranks_by_meaning_and_scores_empty_output_as_zero(metrics_with_bertscore):
    def compute_bertscore(*outputs):
        pairs = [(output, "They buy a house.") for output in outputs]
        return metrics_with_bertscore(pairs)["bertscore"]

    assert compute_bertscore("They buy a house.") == pytest.approx(100, abs=0.01)
    assert (
        100 > compute_bertscore("They purchase a house.") > compute_bertscore("They burn a house.")
    )
    assert compute_bertscore("They buy a house.", "") == pytest.approx(50, abs=0.01)
    assert compute_bertscore("") == 0
    assert "all-MiniLM-L6-v2_L6" in metrics_with_bertscore.get_signatures()["bertscore"]


@pytest.mark.network
def test_bertscore_rejects_text_above_encoder_limit(metrics_with_bertscore):
    with pytest.raises(InputError, match="602 tokens"):
        metrics_with_bertscore([("word " * 600, "word")])


def test_text_metrics_raises_model_error_for_directory_without_encoder(tmp_path):
    with pytest.raises(ModelError, match="for BERTScore"):
        TextMetrics(str(tmp_path))
