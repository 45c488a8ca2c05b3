"""Parse a language model's responses. A detection response has this format:

Paraphrase: no
synonym: "buy" => "purchase"
entity: "40" => "Sixty" (alters the meaning)
"""

import re
from collections.abc import Sequence

from paratypes.core.errors import InputError
from paratypes.core.spans import Span, spans_overlap
from paratypes.core.typology import MEANING_ALTERING_TYPES, find_type
from paratypes.detection.word_diff import detect_by_word_diff
from paratypes.llm.chat import ResponseError
from paratypes.llm.effects import infer_effect
from paratypes.results import Change, Detection
from paratypes.text.phrases import find_phrase_spans

ANSWER_HEADER = "Answer:"
ALTERS_MEANING_SUFFIX = "(alters the meaning)"
SPAN_SEPARATOR = " ... "
_REASONING = re.compile(rf"(?ism).*(?:</think>|^[*# ]*{ANSWER_HEADER}\**)")
_BULLET = re.compile(r"^(?:[-*•]|\d+[.)]) +")
_VERDICT = re.compile(r"(?i)\W*(?:paraphrase\W*(yes|no)\b|(yes|no)\b(?= *(?:[.,!*]|$)))")
_ARROW = re.compile("=>|->|→")
_CHANGE = re.compile(r"""([^:]+):\W*?["“](.*)["”] *(?:=>|->|→) *["“](.*)["”](.*)""")


def parse_detection(text1: str, text2: str, response: str) -> tuple[Detection, int]:
    """Return the detection and the number of unusable change lines, which are dropped.

    A line is unusable if it is malformed, has an unknown type or misquotes a text. A line that
    alters the meaning overrides a positive verdict, even if it is unusable.
    """
    lines = _extract_result_lines(response)
    verdicts = {
        (match[1] or match[2]).lower() == "yes" for line in lines if (match := _VERDICT.match(line))
    }
    if len(verdicts) != 1:
        problem = "conflicting verdicts" if verdicts else "no verdict"
        raise ResponseError("malformed", f"the response contains {problem}")
    paraphrase = verdicts.pop()
    diff_changes = detect_by_word_diff(text1, text2).changes
    changes: list[Change] = []
    unusable_count = 0
    for line in filter(_ARROW.search, lines):
        change = _parse_change(text1, text2, line, diff_changes, changes)
        if change is None:
            unusable_count += 1
            paraphrase &= ALTERS_MEANING_SUFFIX not in line.lower()
        elif change not in changes and change.type != "identity":
            changes.append(change)
            paraphrase &= change.preserves_meaning
    if not paraphrase and all(change.preserves_meaning for change in changes):
        # A negative verdict requires a meaning-altering change; its spans are unknown.
        changes.append(Change("non-paraphrase", (), (), preserves_meaning=False))
    return Detection(text1, text2, paraphrase, float(paraphrase), tuple(changes)), unusable_count


def parse_rewrites(text: str, response: str) -> list[str]:
    """Return the distinct rewrites of `text`, without bullets or quotes that the model added."""
    lines = _extract_result_lines(response)
    if not _BULLET.match(text):
        lines = [_BULLET.sub("", line) for line in lines]
    if not text.startswith(('"', "“")):
        lines = [re.sub(r'^["“]([^"“”]+)["”]$', r"\1", line) for line in lines]
    if not text.endswith(":"):  # drop preambles such as "Here are three rewrites:"
        lines = [line for line in lines if not line.endswith(":")]
    if not lines:
        raise ResponseError("malformed", "the response contains no rewrite")
    return list(dict.fromkeys(lines))


def _extract_result_lines(response: str) -> list[str]:
    """Return the non-empty lines after any reasoning, without code fences."""
    reasoning = _REASONING.match(response)
    lines = map(str.strip, response[reasoning.end() if reasoning else 0 :].splitlines())
    return [line for line in lines if line and not line.startswith("```")]


def _parse_change(
    text1: str,
    text2: str,
    line: str,
    diff_changes: Sequence[Change],
    previous_changes: Sequence[Change],
) -> Change | None:
    if not (match := _CHANGE.match(_BULLET.sub("", line))):
        return None
    type_name, quote1, quote2, suffix = match.groups()
    try:
        paraphrase_type = find_type(type_name.strip("*` ")).slug
    except InputError:
        return None
    spans1 = _locate_quote(
        text1,
        quote1,
        diff_spans=[span for change in diff_changes for span in change.spans1],
        used_spans=[span for change in previous_changes for span in change.spans1],
    )
    spans2 = _locate_quote(
        text2,
        quote2,
        diff_spans=[span for change in diff_changes for span in change.spans2],
        used_spans=[span for change in previous_changes for span in change.spans2],
    )
    if spans1 is None or spans2 is None or not (spans1 or spans2):
        return None
    alters_meaning = paraphrase_type in MEANING_ALTERING_TYPES or "alters" in suffix.lower()
    change = Change(paraphrase_type, spans1, spans2, preserves_meaning=not alters_meaning)
    return infer_effect(change, text1, text2)


def _locate_quote(
    text: str, quote: str, diff_spans: Sequence[Span], used_spans: Sequence[Span]
) -> tuple[Span, ...] | None:
    """Return the span of each phrase of `quote`, or `None` if one is not in `text`.

    Among several occurrences, prefer one that overlaps `diff_spans`, then one outside `used_spans`.
    """

    def rank_occurrence(span: Span) -> tuple[bool, bool]:
        is_changed = any(spans_overlap(span, diff_span) for diff_span in diff_spans)
        is_used = any(spans_overlap(span, used_span) for used_span in used_spans)
        return not is_changed, is_used

    spans: list[Span] = []
    for phrase in filter(str.strip, quote.split(SPAN_SEPARATOR)):
        occurrences = [
            span
            for span in find_phrase_spans(text, phrase, ignore_case=True)
            if not spans or span[0] >= spans[-1][1]
        ]
        if not occurrences:
            return None
        spans.append(min(occurrences, key=rank_occurrence))
    return tuple(spans)
