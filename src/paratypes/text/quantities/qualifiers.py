"""Parsing of the bounds and hedges around a quantity."""

from paratypes.text.quantities.quantity import Bound, Parse, Quantity
from paratypes.text.quantities.tokens import PhraseTable, Tokens, split_words


def _build_bound_table(lower: str, upper: str) -> PhraseTable[Bound]:
    bounds: dict[str, Bound] = dict.fromkeys(lower.split(","), "lower")
    bounds.update(dict.fromkeys(upper.split(","), "upper"))
    return PhraseTable(bounds)


_PREFIXES = _build_bound_table(
    lower="at least,more than,greater than,higher than,longer than,older than,larger than,over,"
    "above,exceed,exceeds,exceeded,exceeding,in excess of,upwards of,minimum,minimum of,>,>=,≥,"
    "taller than,heavier than,bigger than,wider than,faster than,deeper than",
    upper="at most,less than,fewer than,lower than,shorter than,younger than,smaller than,under,"
    "below,up to,maximum,maximum of,<,<=,≤,lighter than,cheaper than,slower than",
)
_SUFFIXES = _build_bound_table(
    lower="or more,or over,or above,or older,or higher,or longer,or greater,and over,and above,"
    "and older,and up,at least,minimum,+,plus",
    upper="or less,or fewer,or under,or below,or younger,or lower,and under,and below,"
    "and younger,at most,maximum,max",
)
_SUBJECTS: dict[str, Bound] = {"minimum": "lower", "maximum": "upper"}
_OPPOSITES: dict[Bound, Bound] = {"lower": "upper", "upper": "lower"}
_HEDGES = (
    "about,around,approximately,approx,approx .,roughly,nearly,almost,some,circa,close to,near,"
    "estimated,estimated at,~,≈,within,as many as,as much as,just shy of,a good,approaching"
)
_HEDGE_PREFIXES = PhraseTable(dict.fromkeys(_HEDGES.split(","), True))
_HEDGE_SUFFIXES = PhraseTable(dict.fromkeys(("or so", "odd", "ish", "or thereabouts"), True))
_DATE_LIMITS = split_words("before after until till through by since")
_COPULAS = split_words("is are was were be of :")
_CHANGE_VERBS = split_words(
    """rise rises rose risen fall falls fell fallen grow grows grew grown drop drops dropped cut
    increase increases increased decrease decreases decreased reduce reduces reduced raise raised
    climbed jumped declined lowered"""
)
_MAX_SUBJECT_DISTANCE = 12


def is_negation(word: str) -> bool:
    """Whether `word` is a negative particle or a negative contraction."""
    return word in ("no", "not", "never", "cannot") or word.endswith(("n't", "n’t"))


def qualify_parse(tokens: Tokens, parse: Parse) -> Quantity:
    """Create the quantity for `parse`, with the bound and the hedge that adjoin it."""
    words, start, end = tokens.words, parse.start, parse.end
    dimension = parse.interpretations[0].unit.dimension
    is_hedged, index = _HEDGE_PREFIXES.match_backward(words, start)
    is_hedged = is_hedged or _HEDGE_SUFFIXES.match_forward(words, end)[0]
    bound = None
    if dimension in ("date", "weekday"):  # "before May 5" can be rewritten as "by May 4".
        is_hedged = is_hedged or words[start - 1] in _DATE_LIMITS
    elif dimension == "time" and words[index - 1] == "over":  # It can mean "during".
        is_hedged = True
    elif dimension != "clock":
        bound = _find_bound(words, index, end)
    is_change = words[index - 2] in _CHANGE_VERBS
    return Quantity(
        span=(tokens.matches[start].start(), tokens.matches[end - 1].end()),
        interpretations=parse.interpretations,
        bound=bound,
        approximate=bool(is_hedged),
        is_difference={"by": True, "to": False}.get(words[index - 1]) if is_change else None,
        is_idiomatic=parse.is_idiomatic,
    )


def has_negated_bound(words: list[str], start: int) -> bool:
    """Whether a phrase such as "no more than" or "not to exceed" precedes the index `start`."""
    bound, index = _PREFIXES.match_backward(words, start)
    return bool(bound) and is_negation(words[index - 1 - (words[index - 1] in ("be", "to"))])


def _find_bound(words: list[str], start: int, end: int) -> Bound | None:
    index = start - 3 if words[start - 3 : start] == ["the", "age", "of"] else start
    if bound := _PREFIXES.match_backward(words, index)[0]:
        return _OPPOSITES[bound] if has_negated_bound(words, index) else bound
    for index in (end, end + words[end].isalpha()):  # "5 or more", "5 people or more"
        if bound := _SUFFIXES.match_forward(words, index)[0]:
            return bound if words[index + 1][:1].isalpha() or index == end else None
    if words[start - 1] in _COPULAS:  # "the maximum fine is $500"
        for word in reversed(words[max(0, start - _MAX_SUBJECT_DISTANCE) : start]):
            if word in _SUBJECTS or not (word.isalpha() or word == ":") or word == "and":
                return _SUBJECTS.get(word)
    return None
