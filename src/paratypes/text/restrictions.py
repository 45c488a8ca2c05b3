"""Find a restriction that only one of two texts has, where one small word makes the difference."""

from collections.abc import Iterator

import regex

from paratypes.core.spans import Span

_ONLY = regex.compile(  # "only if it rains", "Only members may", but not "only a scratch"
    r"""(?:\b(?i:only)(?=\s(?:if|when|after|before|while|for|with|to|in|on|by|during|between)\b)
    | (?<=^|[.!?]\s)Only(?!\s(?:an?|one|two|three|about|\d+)\b))
    \s(\w+)(?=(\s\w+|))""",
    regex.VERBOSE,
)
_EXCLUSIVE_WORD = regex.compile(
    r"(?i)\b(?:only|just|sole(?:ly)?|exclusively|alone|unless|until|except|provided|not?|never|nobody"
    r"|none|but|long as|limited|restricted|reserved)\b|n['’]t\b"
)
_PAUCAL = regex.compile(
    r"(?i)(?<!\b(?:only|just|but|quite|not|a|the|last|past|next|first|those|these|every) )\b(a )?"
    r"(few|little(?= (?:of|doubt|hope|time|money|chance|evidence|progress|interest)\b))(?=( \w+))"
)
_COMPARISON = regex.compile(r"\b(\w++) ?([!<>]=|==?|[<>≠≤≥]) ?(?=(-?\w+))")
_OPERATOR_ALIASES = {"==": "=", "!=": "≠", "<=": "≤", ">=": "≥"}


def find_restriction_conflicts(text1: str, text2: str) -> Iterator[tuple[Span, Span]]:
    """Yield the spans of conflicts: "only if" / "if", "few" / "a few", "x < 1" / "x > 1"."""
    yield from _find_operator_conflicts(text1, text2)
    yield from _find_conflicts(text1, text2)
    yield from ((span1, span2) for span2, span1 in _find_conflicts(text2, text1))


def _find_conflicts(text: str, other: str) -> Iterator[tuple[Span, Span]]:
    """Find a word of `text` that is missing from the same phrase in `other`."""
    for match in () if _EXCLUSIVE_WORD.search(other) else _ONLY.finditer(text):
        if counterpart := regex.search(rf"(?i)\b{match[1]}(?={match[2]}\b)", other):
            yield match.span(), counterpart.span()
    match list(_PAUCAL.finditer(text)), list(_PAUCAL.finditer(other)):
        case [first], [second] if first[1] and (first[2].lower(), first[3]) == (
            second[0].lower(),
            second[3],
        ):
            yield first.span(), second.span()


def _find_operator_conflicts(text1: str, text2: str) -> Iterator[tuple[Span, Span]]:
    """Compare the operators between operands that each text compares exactly once."""
    comparisons1, comparisons2 = map(_index_comparisons, (text1, text2), strict=True)
    for operands, matches in comparisons1.items():
        match matches, comparisons2.get(operands):
            case [first], [second]:
                if len({_OPERATOR_ALIASES.get(item[2], item[2]) for item in (first, second)}) > 1:
                    yield first.span(2), second.span(2)


def _index_comparisons(text: str) -> dict[tuple[str, str], list[regex.Match[str]]]:
    comparisons: dict[tuple[str, str], list[regex.Match[str]]] = {}
    for match in _COMPARISON.finditer(text):
        comparisons.setdefault((match[1], match[3]), []).append(match)
    return comparisons
