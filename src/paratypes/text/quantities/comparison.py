"""Alignment of the quantities of two texts, and detection of conflicts between them."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from itertools import product

from paratypes.text.quantities.conflicts import has_same_role, is_derived, relate_mentions
from paratypes.text.quantities.mentions import Mention, find_mentions, score_context
from paratypes.text.quantities.quantity import Quantity
from paratypes.text.quantities.relations import Relation

_MAX_CANDIDATE_COUNT = 2500
"""Above this number of pairs without an exact match, the quadratic search is skipped."""

type _Pair = tuple[Mention, Mention]


@dataclass(frozen=True, slots=True)
class QuantityComparison:
    """A partition of the quantities of two texts.

    Compatible but unequal quantities ("about 300" and "297", "May 2024" and "5 May 2024") are
    unmatched.
    """

    equal: list[tuple[Quantity, Quantity]]
    conflicts: list[tuple[Quantity, Quantity]]
    unmatched1: list[Quantity]
    unmatched2: list[Quantity]

    @property
    def is_equal(self) -> bool:
        """Whether each quantity of either text has an equal in the other."""
        return not (self.conflicts or self.unmatched1 or self.unmatched2)


def compare_quantities(text1: str, text2: str) -> QuantityComparison:
    """Match the quantities of two English texts by value. Swapping the texts mirrors the result.

    A conflict is a pair of otherwise unmatched quantities that have the same role and either
    incompatible values or opposite bounds. The criteria favor precision over recall.
    """
    mentions1, mentions2 = find_mentions(text1), find_mentions(text2)
    if text1 <= text2:
        equal, conflicts = _align_mentions(mentions1, mentions2)
    else:  # A canonical argument order breaks ties symmetrically.
        mirrored = _align_mentions(mentions2, mentions1)
        equal, conflicts = (
            [(mention2, mention1) for mention1, mention2 in pairs] for pairs in mirrored
        )
    return QuantityComparison(
        _sort_quantities(equal),
        _sort_quantities(conflicts),
        [mention.quantity for mention in _exclude_paired(mentions1, equal + conflicts)],
        [mention.quantity for mention in _exclude_paired(mentions2, equal + conflicts)],
    )


def _align_mentions(left: list[Mention], right: list[Mention]) -> tuple[list[_Pair], list[_Pair]]:
    """Return the equal pairs and the conflicting pairs."""
    values = {mention.quantity.value for mention in left + right}
    equal = _match_exactly(left, right)
    left, right = _exclude_paired(left, equal), _exclude_paired(right, equal)
    if not 0 < len(left) * len(right) <= _MAX_CANDIDATE_COUNT:
        return equal, []
    relations = {pair: relate_mentions(*pair) for pair in product(left, right)}
    equal += _select_pairs(pair for pair in relations if relations[pair] is Relation.EQUAL)
    compatible = [pair for pair in relations if relations[pair] >= Relation.COMPATIBLE]
    candidates = [
        pair
        for pair in product(_exclude_paired(left, compatible), _exclude_paired(right, compatible))
        if relations[pair] is Relation.INCOMPATIBLE
    ]
    counts = Counter(mention for pair in candidates for mention in pair)
    return equal, _select_pairs(
        (mention1, mention2)
        for mention1, mention2 in candidates
        if has_same_role(mention1, mention2, is_unique=counts[mention1] == counts[mention2] == 1)
        and not is_derived(mention1, mention2, values)
    )


def _match_exactly(left: list[Mention], right: list[Mention]) -> list[_Pair]:
    """Pair identical values in linear time, preferring those with the same adjacent words."""
    pairs: list[_Pair] = []
    for uses_context in (True, False):
        queues: defaultdict[Hashable, deque[Mention]] = defaultdict(deque)
        for mention in _exclude_paired(right, pairs):
            queues[_get_match_key(mention, uses_context)].append(mention)
        for mention in _exclude_paired(left, pairs):
            if queue := queues.get(_get_match_key(mention, uses_context)):
                pairs.append((mention, queue.popleft()))
    return pairs


def _get_match_key(mention: Mention, uses_context: bool) -> Hashable:
    quantity = mention.quantity
    return (
        (quantity.dimension, quantity.interpretations[0].unit.denomination, quantity.value),
        (quantity.bound, quantity.is_difference),
        uses_context and mention.next_word,
    )


def _select_pairs(candidates: Iterable[_Pair]) -> list[_Pair]:
    """Select disjoint pairs greedily, by descending similarity of context."""
    pairs: list[_Pair] = []
    used: set[Mention] = set()
    for pair in sorted(candidates, key=lambda pair: -score_context(*pair)):
        if used.isdisjoint(pair):
            pairs.append(pair)
            used.update(pair)
    return pairs


def _exclude_paired(mentions: list[Mention], pairs: list[_Pair]) -> list[Mention]:
    paired = {mention for pair in pairs for mention in pair}
    return [mention for mention in mentions if mention not in paired]


def _sort_quantities(pairs: list[_Pair]) -> list[tuple[Quantity, Quantity]]:
    quantities = ((mention1.quantity, mention2.quantity) for mention1, mention2 in pairs)
    return sorted(quantities, key=lambda pair: pair[0].span)
