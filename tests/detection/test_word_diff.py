from paratypes import Change
from paratypes.detection.word_diff import detect_by_word_diff


def test_detect_by_word_diff_finds_substitution_and_insertion_ignoring_case():
    assert detect_by_word_diff("They buy a house.", "they get a big house.").changes == (
        Change("contextual", ((5, 8),), ((5, 8),)),
        Change("addition-deletion", (), ((11, 14),)),
    )
