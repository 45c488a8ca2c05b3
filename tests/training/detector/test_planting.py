import random

import pytest

from paratypes.corpora.marked import parse_marked_pair
from paratypes.training.detector.lexicon import Lexicon
from paratypes.training.detector.perturbation import perturb_pair
from paratypes.training.detector.planting import plant_edit

PAIR = parse_marked_pair(
    "synonym || On Monday he [bought] 12 boats in Oslo, and the small harbour was open."
    " || On Monday he [purchased] 12 boats in Oslo, and the small harbour was open."
)
OTHER_PAIR = parse_marked_pair(
    "contextual-antonym! || The shop in Lima is [open] today. || The shop in Lima is [shut] today."
)


@pytest.fixture(scope="module")
def lexicon():
    return Lexicon([PAIR, OTHER_PAIR], None)


def test_plant_edit_confines_edit_to_planted_span(lexicon):
    rng = random.Random(0)
    planted_pairs = [plant_edit(PAIR, lexicon, rng) for _ in range(300)]
    for pair in planted_pairs:
        assert pair.text1 == PAIR.text1
        assert pair.text2 != PAIR.text2
        assert getattr(pair.mismatch, pair.planted.effect) == 1
        for start, end in pair.planted.spans2:
            assert PAIR.text2.startswith(pair.text2[:start])
            assert PAIR.text2.endswith(pair.text2[end:])
    assert {pair.planted.effect for pair in planted_pairs} == {"adds", "omits", "alters"}
    texts = " ".join(pair.text2 for pair in planted_pairs)
    for error in ("she purchased", "in Lima", "was not open", "was shut", "the harbour"):
        assert error in texts


def test_swap_sides_of_planted_omission_is_addition(lexicon):
    rng = random.Random(0)
    pairs = (plant_edit(PAIR, lexicon, rng) for _ in range(100))
    swapped = next(pair for pair in pairs if pair.planted.effect == "omits").swap_sides()
    assert (swapped.planted.effect, swapped.mismatch.adds, swapped.mismatch.omits) == ("adds", 1, 0)


def test_perturb_pair_edits_second_text_and_drops_labels(lexicon):
    pair = perturb_pair(PAIR, lexicon, random.Random(0))
    assert (pair.text1, pair.has_verdict, pair.changes) == (PAIR.text1, False, None)
    assert pair.text2 != PAIR.text2


def test_lexicon_inflects_wordnet_antonyms(tmp_path):
    for name in ("noun", "adj", "adv"):
        (tmp_path / f"data.{name}").touch()
    (tmp_path / "data.verb").write_text(
        "  1 licence\n"
        "00000001 29 v 01 accept 0 001 ! 00000002 v 0101 | gloss\n"
        "00000002 29 v 01 reject 0 001 ! 00000001 v 0101 | gloss\n"
    )
    pair = parse_marked_pair("modal || We accepted what they [may] have rejected. || [x]")
    assert Lexicon([pair], tmp_path).antonyms["accepted"] == ["rejected"]
