import pytest

from paratypes.generation.rules.lexicon import conjugate_verb


@pytest.mark.parametrize(
    "forms",
    [
        "stop stops stopped stopped stopping",
        "offer offers offered offered offering",
        "refer refers referred referred referring",
        "try tries tried tried trying",
        "die dies died died dying",
        "use uses used used using",
        "agree agrees agreed agreed agreeing",
        "go goes went gone going",
        "fix fixes fixed fixed fixing",
    ],
)
def test_conjugate_verb_returns_regular_and_irregular_forms(forms):
    assert " ".join(conjugate_verb(forms.split()[0])) == forms
