import pytest

from paratypes.core.requests import RewriteRequest
from paratypes.generation.goals import meets_goal


@pytest.mark.parametrize(
    ("goal", "text", "rewrite", "expected"),
    [
        ("simpler", "We utilize it.", "We use it.", True),
        ("simpler", "We fixed it.", "We repaired it.", False),
        ("simpler", "We do not use it.", "We don't use it.", False),
        ("simpler", "We came, and we saw it.", "We came. Then we saw it.", True),
        ("shorter", "We came in order to see it.", "We came to see it.", True),
        ("shorter", "We utilize it.", "We use it.", False),
        ("formal", "We can't fix it.", "We can't repair it.", False),
    ],
)
def test_meets_goal_checks_syllables_words_or_contractions(goal, text, rewrite, expected):
    assert meets_goal(RewriteRequest(text, goal=goal), rewrite) == expected
