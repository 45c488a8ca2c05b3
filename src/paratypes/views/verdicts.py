"""The wording of verdicts and effects, shared by the terminal and HTML output."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from paratypes.core.spans import Span
from paratypes.core.typology import find_type
from paratypes.views.formatting import format_excerpt, format_percent
from paratypes.views.protocols import ChangeLike, DetectionLike

type Severity = Literal["major", "minor", "neutral", "expected"]

_MAX_QUOTATIONS_PER_VERB = 2
_UNSUPPORTED_EFFECTS = ("adds", "alters")
_SEVERITY_ORDER: tuple[Severity, ...] = ("major", "minor", "neutral", "expected")
_MIN_CERTAIN_SCORE = 0.5


@dataclass(frozen=True)
class Verdict:
    """The headline of a detection: `label`, `separator`, `explanation` and `confidence`."""

    status: Literal["positive", "qualified", "negative", "uncertain"]
    label: str
    explanation: str
    confidence: str | None = None
    separator: str = ": "


def describe_verdict(detection: DetectionLike) -> Verdict:
    """Describe whether text 2 is a paraphrase or, for a summary, whether it is supported."""
    is_summary = detection.supported is not None
    is_positive = detection.supported if is_summary else detection.paraphrase
    predicate = ("" if is_positive else "not ") + ("supported" if is_summary else "a paraphrase")
    if detection.warning:
        return Verdict("uncertain", f"Perhaps {predicate}", detection.warning)
    score = detection.score if detection.support_score is None else detection.support_score
    # A language model's score is exactly 0 or 1, not a probability.
    confidence = f"{format_percent(max(score, 1 - score))} confidence" if 0 < score < 1 else None
    if not is_positive:
        causes = [item for item in detection.changes if get_severity(item, is_summary) == "major"]
        effects = _describe_effects(detection, causes)
        explanation = f"text 2 {effects}" if effects else "the meaning differs"
        return Verdict("negative", predicate.capitalize(), explanation, confidence)
    if is_summary:
        return Verdict("positive", "Supported", "text 2 adds and alters nothing", confidence)
    if changes := [change for change in detection.changes if change.effect != "none"]:
        effects = _describe_effects(detection, changes) or "differs in a detail"
        return Verdict("qualified", "A paraphrase", f"that {effects}", confidence, separator=" ")
    return Verdict("positive", "Paraphrase", "the same meaning", confidence)


def get_severity(change: ChangeLike, is_summary: bool = False) -> Severity:
    """Return `major` for a cause of a negative verdict, and `expected` for a summary's omission."""
    if change.effect == "none":
        return "neutral"
    if is_summary:
        return "major" if change.effect in _UNSUPPORTED_EFFECTS else "expected"
    return "minor" if change.preserves_meaning else "major"


def sort_changes(changes: Sequence[ChangeLike], is_summary: bool = False) -> list[ChangeLike]:
    """Return `changes` in display order: by decreasing severity, then in their given order."""
    return sorted(
        changes, key=lambda change: _SEVERITY_ORDER.index(get_severity(change, is_summary))
    )


def is_uncertain(change: ChangeLike) -> bool:
    """Return whether the type or the spans of `change` are more likely wrong than right."""
    return change.score < _MIN_CERTAIN_SCORE


def describe_type(slug: str) -> str:
    """Return the description of a paraphrase type for the legend of a result."""
    return find_type(slug).meaning


def format_changed_words(detection: DetectionLike) -> str:
    """List the changes for a table cell, as in `synonym: "buy" → "purchase"; ...`."""

    def quote_spans(text: str, spans: Sequence[Span]) -> str:
        return '"' + " ... ".join(text[start:end] for start, end in spans) + '"'

    return "; ".join(
        f"{change.type}{'' if change.effect == 'none' else f' ({change.effect})'}: "
        f"{quote_spans(detection.text1, change.spans1)} → "
        f"{quote_spans(detection.text2, change.spans2)}"
        for change in sort_changes(detection.changes, detection.supported is not None)
    )


def _describe_effects(detection: DetectionLike, changes: Sequence[ChangeLike]) -> str:
    """Return a predicate such as `omits "a" and adds "b"`, or `""` if no change has a span."""
    quotations_by_verb = defaultdict[str, list[str]](list)
    for change in changes:
        excerpt1 = format_excerpt(detection.text1, change.spans1)
        excerpt2 = format_excerpt(detection.text2, change.spans2)
        if excerpt1 or excerpt2:
            verb, quotation = _describe_change(change.effect, excerpt1, excerpt2)
            quotations_by_verb[verb].append(quotation)
    clauses = []
    for verb, quotations in quotations_by_verb.items():
        shown = quotations[:_MAX_QUOTATIONS_PER_VERB]
        if remaining_count := len(quotations) - len(shown):
            shown.append(f"{remaining_count:,} more")
        clauses.append(f"{verb} {_join_phrases(shown)}")
    return _join_phrases(clauses)


def _describe_change(effect: str, excerpt1: str, excerpt2: str) -> tuple[str, str]:
    """Return a verb and its object. At least one excerpt must be non-empty."""
    if effect == "omits" and excerpt1:
        return "omits", f'"{excerpt1}"' + (f' (now "{excerpt2}")' if excerpt2 else "")
    if effect == "adds" and excerpt2:
        return "adds", f'"{excerpt2}"' + (f' (was "{excerpt1}")' if excerpt1 else "")
    if not excerpt1:
        return "inserts", f'"{excerpt2}"'
    if not excerpt2:
        return "removes", f'"{excerpt1}"'
    if excerpt1 == excerpt2:
        return "moves", f'"{excerpt1}"'
    return "changes", f'"{excerpt1}" to "{excerpt2}"'


def _join_phrases(phrases: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(phrases[:-1]), *phrases[-1:])))
