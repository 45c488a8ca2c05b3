"""Check the typed corpus against the statements in its data card."""

from collections import Counter
from pathlib import Path

import pytest

from paratypes import TYPES
from paratypes.corpora.labelled import read_labelled

CORPUS_DIRECTORY = Path(__file__).parents[2] / "corpus"


@pytest.fixture(scope="module")
def train_pairs():
    return list(read_labelled(CORPUS_DIRECTORY / "train"))


def test_train_split_covers_all_types_multiple_changes_and_non_paraphrases(train_pairs):
    type_counts = Counter(change.type for pair in train_pairs for change in pair.changes)
    slugs = {paraphrase_type.slug for paraphrase_type in TYPES} - {"identity"}
    assert min(type_counts[slug] for slug in slugs) >= 150
    assert sum(len(pair.changes) > 1 for pair in train_pairs) >= 800
    assert sum(not pair.paraphrase for pair in train_pairs) >= 800


def test_dev_split_has_no_text_of_train_split(train_pairs):
    def collect_texts(pairs):
        return {text.lower() for pair in pairs for text in (pair.text1, pair.text2)}

    assert not collect_texts(train_pairs) & collect_texts(read_labelled(CORPUS_DIRECTORY / "dev"))
