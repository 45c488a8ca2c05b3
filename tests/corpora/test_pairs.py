from paratypes.corpora.marked import parse_marked_pair
from paratypes.corpora.pairs import concatenate_pairs


def test_concatenate_pairs_shifts_spans_of_second_pair():
    pair = parse_marked_pair("order, entity! || Go [1|in [2|May]]. || [1|In [2|June]], go.")
    assert concatenate_pairs(pair, pair).changes[3] == pair.changes[1].shift_spans(11, 13)
