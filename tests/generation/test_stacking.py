import pytest

from paratypes.core.requests import RewriteRequest
from paratypes.generation.composition import MergeableEdit
from paratypes.generation.hypothesis import Hypothesis, select_distinct
from paratypes.generation.stacking import StackLimits, stack_steps
from paratypes.generation.steps import Step

TEXT = "I am sure that we can't buy the big house."


def create_step(phrase, replacement, score=0.9):
    rewrite = TEXT.replace(phrase, replacement)
    edit = MergeableEdit.from_rewrite(TEXT, rewrite)
    return Step(Hypothesis(rewrite, (), score=score), edit, risk=1.0)


@pytest.mark.parametrize(
    ("limits", "expected_count"),
    [
        (StackLimits(1), 3),
        (StackLimits(0.15), 2),
        (StackLimits(1, max_risk=0.5), 1),
        (StackLimits(1, min_score=0.8), 2),
        (StackLimits(1, max_distance=0.15), 1),
    ],
)
def test_stack_steps_stops_at_each_limit(limits, expected_count):
    steps = [create_step("buy", "get"), create_step("big", "large"), create_step("sure", "certain")]
    assert stack_steps(RewriteRequest(TEXT), steps, limits)[0] == steps[:expected_count]


def test_stack_steps_does_not_both_contract_and_expand():
    steps = [create_step("I am", "I'm"), create_step("can't", "cannot"), create_step("buy", "get")]
    _, text = stack_steps(RewriteRequest(TEXT), steps, StackLimits(1))
    assert text == "I'm sure that we can't get the big house."


def test_select_distinct_keeps_the_better_of_two_similar_rewrites():
    scores = {"Today we buy it.": 0.5, "Today, we buy it.": 0.8, "We get it today.": 0.6}
    selected = select_distinct([Hypothesis(text, (), score=scores[text]) for text in scores], 3)
    assert [item.text for item in selected] == ["Today, we buy it.", "We get it today."]
