import pytest

from paratypes.generation.edits import Edit, apply_edit
from paratypes.generation.grammar import has_new_grammar_error


@pytest.mark.parametrize(
    ("paraphrase_type", "original", "incorrect", "correct"),
    [
        ("synonym", "We have started.", "We have began.", "We have begun."),
        ("synonym", "Pick a selection.", "Select a selection.", "Choose a selection."),
        ("order", "I hope to go at six.", "I hope to at six go.", "At six, I hope to go."),
        ("order", "Call me after lunch.", "Call me lunch after.", "After lunch, call me."),
        (
            "diathesis",
            "We sold it and walked home.",
            "It was sold by us and walked home.",
            "It was sold by us, and we walked home.",
        ),
        (
            "direct-indirect",
            '"Do you swim?" I asked.',
            "I asked if you could swim.",
            "I asked if you swam.",
        ),
    ],
)
def test_has_new_grammar_error_rejects_only_incorrect_rewrite(
    paraphrase_type, original, incorrect, correct
):
    assert has_new_grammar_error([paraphrase_type], original, incorrect)
    assert not has_new_grammar_error([paraphrase_type], original, correct)


def test_apply_edit_separates_expanded_contraction():
    assert apply_edit("We'll go.", Edit(2, 5, "will")) == "We will go."
