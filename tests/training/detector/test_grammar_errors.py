import random
from itertools import islice
from pathlib import Path

from paratypes.corpora.labelled import read_labelled
from paratypes.training.detector.grammar_errors import corrupt_grammar

TRAIN_DIRECTORY = Path(__file__).parents[3] / "corpus" / "train"


def test_corrupt_grammar_records_span_of_modified_text():
    rng = random.Random(0)
    pairs = list(islice(read_labelled(TRAIN_DIRECTORY), 0, None, 50))
    corrupted_pairs = [corrupt_grammar(pair, rng) for pair in pairs]
    assert sum(bool(corrupted.flaws2) for corrupted in corrupted_pairs) > 0.8 * len(pairs)
    for pair, corrupted in zip(pairs, corrupted_pairs, strict=True):
        for start, end in corrupted.flaws2:
            assert corrupted.text2 != pair.text2
            assert pair.text2.startswith(corrupted.text2[:start])
            assert pair.text2.endswith(corrupted.text2[end:])
