import pytest
from support.etpc import build_etpc_row

from paratypes import Change, Detection
from paratypes.experiments.scaling import compute_group_accuracies

pytestmark = pytest.mark.slow

TEXTS = "They buy it.", "They get it."


def build_detection(paraphrase_type):
    return Detection(*TEXTS, True, 1.0, (Change(paraphrase_type, ((5, 8),), ((5, 8),)),))


def test_compute_group_accuracies_scores_etpc_id_23_as_discourse():
    row = build_etpc_row(*TEXTS, [29, 23, 29, 29], paraphrase=False)
    accuracies = compute_group_accuracies([row], [build_detection("discourse")])
    assert accuracies["discourse"] == (100, 1)


def test_compute_group_accuracies_separates_groups_and_scores_failures_as_zero():
    synonym_row = build_etpc_row(*TEXTS, [29, 5, 29, 29])
    altered_row = build_etpc_row(TEXTS[0], "They sell it.", [29, 30, 29, 29], paraphrase=False)
    accuracies = compute_group_accuracies(
        [synonym_row, synonym_row, altered_row], [build_detection("synonym"), None, None]
    )
    assert accuracies["lexicon"] == (50, 2)
    assert accuracies["extremes"] == (0, 1)
    assert accuracies["syntax"] == (None, 0)
