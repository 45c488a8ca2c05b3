"""The contextual criteria that decide whether two different values contradict each other."""

from collections.abc import Container
from itertools import product

from paratypes.text.quantities.mentions import Mention, score_context
from paratypes.text.quantities.qualifiers import has_negated_bound, is_negation
from paratypes.text.quantities.quantity import Scalar
from paratypes.text.quantities.relations import Relation, relate_values
from paratypes.text.quantities.tokens import split_words

_INVERTING_WORDS = split_words(
    """nobody nowhere none nothing neither nor without unless until except only otherwise ban bans
    banned barred prohibited forbidden excluded exempt ineligible illegal denied refused rejected
    fail fails failed avoid prevent stop limit limited if when once rarely seldom
    hardly scarcely few"""
)
_DECREASE_PREFIXES = (
    *("fall", "fell", "drop", "down", "declin", "decreas", "reduc", "shr", "contract", "cut"),
    *("lower", "less", "slip", "slid", "plung", "dip", "sank", "discount"),
)
_NEGATIVE_PREFIXES = (
    *("deficit", "below", "minus", "negativ", "frost", "los", "overdr", "debt", "owe", "under"),
)
_EXCLUSION_WORDS = split_words("other others another besides including else apart excluding")
_TIME_ZONES = split_words("gmt utc bst cet cest et est edt ct cst cdt pt pst pdt ist time")
_DISTRIBUTIVE_WORDS = split_words("apiece combined together altogether both pair")
_WEEKDAY_MARKERS = split_words("said says told announced reported stated midnight overnight")
_ROLE_PREPOSITIONS = {"by", "from", "to"}
_CLAUSE_RADIUS = 12
_SENTENCE_RADIUS = 40
_TOKENS_PER_CONTEXT_WORD = 30
"""A longer text states more facts, so it requires more shared context words."""


def relate_mentions(mention1: Mention, mention2: Mention) -> Relation:
    """Return the relation between the values, adjusted for their qualifiers and context."""
    first, second = mention1.quantity, mention2.quantity
    relation = relate_values(first, second)
    if relation is Relation.EQUAL:
        if {first.is_difference, second.is_difference} == {True, False}:
            return Relation.INCOMPATIBLE
        if {first.bound, second.bound} == {"lower", "upper"}:
            is_inverted = _can_invert_bound(mention1) or _can_invert_bound(mention2)
            return Relation.COMPATIBLE if is_inverted else Relation.INCOMPATIBLE
    elif relation is Relation.INCOMPATIBLE:
        if _is_offset_explained(mention1, mention2) or _is_offset_explained(mention2, mention1):
            return Relation.COMPATIBLE
        if _has_different_role(mention1, mention2):
            return Relation.UNRELATED
    return relation


def has_same_role(mention1: Mention, mention2: Mention, is_unique: bool) -> bool:
    """Whether both mentions state the same fact. If `is_unique`, neither has another candidate."""
    first, second = mention1.quantity, mention2.quantity
    has_same_noun = mention1.next_word == mention2.next_word != ""
    is_unitless = not {first.dimension, second.dimension}.isdisjoint(("number", "ordinal"))
    if first.is_idiomatic or second.is_idiomatic:
        return is_unique and (
            has_same_noun if is_unitless else mention1.has_same_neighbor(mention2)
        )
    if not is_unitless:
        token_count = max(len(mention.tokens.matches) for mention in (mention1, mention2))
        min_score = min(2, token_count // _TOKENS_PER_CONTEXT_WORD)
        return mention1.has_same_neighbor(mention2) or (
            is_unique and score_context(mention1, mention2) >= min_score
        )
    if has_same_noun:
        return True
    if not isinstance(first.value, float) or not isinstance(second.value, float):
        return False
    smaller, larger = sorted((abs(first.value), abs(second.value)))
    # A different noun can be an unknown unit: "6 couples" and "12 people".
    has_noun = mention1.next_word or mention2.next_word
    is_comparable = larger < 2 * smaller or (
        not has_noun and mention1.previous_token == mention2.previous_token
    )
    return is_comparable and (
        mention1.has_same_neighbor(mention2)
        or (is_unique and score_context(mention1, mention2) >= 2)
    )


def is_derived(mention1: Mention, mention2: Mention, values: Container[object]) -> bool:
    """Whether a third of `values` relates the two: "15 people, 2 of them children", "13 adults"."""
    for first, second in product(
        mention1.quantity.interpretations, mention2.quantity.interpretations
    ):
        is_comparable = first.unit.dimension == second.unit.dimension
        if is_comparable and isinstance(first, Scalar) and isinstance(second, Scalar):
            smaller, larger = sorted((first.value, second.value))
            results = (
                {larger + smaller, larger - smaller, larger / smaller} if smaller > 0 else set()
            )
            if any(round(result, 9) in values for result in results - {0, 1, smaller, larger}):
                return True
    return False


def _has_different_role(mention1: Mention, mention2: Mention) -> bool:
    """Whether a word marks different facts: "by 3" and "from 25", "$5 apiece" and "$10"."""
    if len({mention1.previous_token, mention2.previous_token} & _ROLE_PREPOSITIONS) == 2:
        return True
    markers = _WEEKDAY_MARKERS if mention1.quantity.dimension == "weekday" else _DISTRIBUTIVE_WORDS
    return markers.isdisjoint(mention1.get_window(5)) != markers.isdisjoint(mention2.get_window(5))


def _can_invert_bound(mention: Mention) -> bool:
    """Whether a word can invert the bound: "must be over 18", "nobody under 18 is admitted"."""
    words = mention.get_window(_SENTENCE_RADIUS)
    inversion_count = sum(is_negation(word) or word in _INVERTING_WORDS for word in words)
    return inversion_count > has_negated_bound(mention.tokens.words, mention.start)


def _is_offset_explained(mention1: Mention, mention2: Mention) -> bool:
    """Whether the context of `mention1` explains the difference from the value of `mention2`."""
    first, second = mention1.quantity.interpretations[0], mention2.quantity.interpretations[0]
    if first.unit.dimension == "clock":
        zones = [_TIME_ZONES.intersection(m.get_window(2)) for m in (mention1, mention2)]
        return zones[0] != zones[1] or "time" in zones[0]
    if not isinstance(first, Scalar) or not isinstance(second, Scalar):
        return False
    if first.number == -second.number > 0:  # "fell 2%" and "-2%"
        is_level = mention1.previous_token == "to"  # "fell to 5" does not mean -5.
        prefixes = _NEGATIVE_PREFIXES + (() if is_level else _DECREASE_PREFIXES)
        return any(word.startswith(prefixes) for word in mention1.get_window(_CLAUSE_RADIUS))
    # "Yale and two other universities" and "three universities"
    return second.value - first.value == 1 and not _EXCLUSION_WORDS.isdisjoint(
        mention1.get_window(3)
    )
