from dataclasses import replace

import pytest
from support.detections import PARAPHRASE_WITH_OMISSION, UNSUPPORTED_SUMMARY

from paratypes import Change, Detection
from paratypes.views.verdicts import describe_verdict

FIRST, SECOND = ((0, 1),), ((2, 3),)


@pytest.mark.parametrize(
    ("spans1", "spans2", "effect", "expected"),
    [
        (FIRST, FIRST, "alters", 'text 2 changes "a" to "x"'),
        (SECOND, SECOND, "alters", 'text 2 moves "b"'),
        ((), FIRST, "alters", 'text 2 inserts "x"'),
        (FIRST, (), "alters", 'text 2 removes "a"'),
        (FIRST, FIRST, "omits", 'text 2 omits "a" (now "x")'),
        (FIRST, FIRST, "adds", 'text 2 adds "x" (was "a")'),
        ((), (), "alters", "the meaning differs"),
    ],
)
def test_describe_verdict_names_only_cause_of_non_paraphrase(spans1, spans2, effect, expected):
    cause = Change("semantic", spans1, spans2, preserves_meaning=False, effect=effect)
    detail = Change("addition-deletion", SECOND, (), effect="omits")
    verdict = describe_verdict(Detection("a b", "x b", False, 0.1, (detail, cause)))
    assert (verdict.label, verdict.explanation) == ("Not a paraphrase", expected)


def test_describe_verdict_limits_quotations_per_effect():
    omissions = [Change("ellipsis", ((i, i + 1),), (), effect="omits") for i in range(5)]
    addition = Change("addition-deletion", (), FIRST, effect="adds")
    verdict = describe_verdict(Detection("abcde", "x", True, 0.9, (*omissions, addition)))
    assert verdict.explanation == 'that omits "a", "b" and 3 more and adds "x"'


def test_describe_verdict_without_effects_reports_same_meaning():
    detection = replace(PARAPHRASE_WITH_OMISSION, changes=PARAPHRASE_WITH_OMISSION.changes[:1])
    assert describe_verdict(detection).explanation == "the same meaning"


def test_describe_verdict_for_summary_ignores_omissions_and_uses_support_score():
    omissions = UNSUPPORTED_SUMMARY.changes[:1]
    summary = replace(UNSUPPORTED_SUMMARY, changes=omissions, supported=True, support_score=0.95)
    verdict = describe_verdict(summary)
    assert (verdict.label, verdict.confidence) == ("Supported", "95% confidence")
    assert describe_verdict(replace(summary, warning="not English")).label == "Perhaps supported"
