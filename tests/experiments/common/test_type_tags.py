from collections import Counter

from support.etpc import build_etpc_row
from support.experiments import ETPC_ROWS

from paratypes.corpora.labelled import parse_labelled_row
from paratypes.experiments.common.type_tags import apply_tag_condition, insert_type_tags


def test_insert_type_tags_puts_each_tag_before_leading_space():
    row = build_etpc_row("Ana will buy pens.", "Ana will purchase pens.", [29, 29, 5, 29, 29])
    pair = parse_labelled_row(row)
    assert insert_type_tags(pair, tag_identity=False) == "Ana will<type-5> buy pens."
    expected = "<type-29>Ana<type-29> will<type-5> buy<type-29> pens<type-29>."
    assert insert_type_tags(pair, tag_identity=True) == expected


def test_apply_tag_condition_removes_labels_or_shuffles_them_across_pairs():
    def count_labels(pairs):
        return Counter(label for pair in pairs for _, label in pair.labels1)

    pairs = list(map(parse_labelled_row, ETPC_ROWS))
    assert apply_tag_condition(pairs, "true", 0) == pairs
    assert insert_type_tags(apply_tag_condition(pairs, "none", 0)[0], True) == pairs[0].text1
    shuffled = apply_tag_condition(pairs, "shuffled", 0)
    assert count_labels(shuffled) == count_labels(pairs)
    assert count_labels(shuffled[::2]) != count_labels(pairs[::2])
