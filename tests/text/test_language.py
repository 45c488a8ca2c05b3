import subprocess
import sys
import unicodedata

import pytest
from support.languages import ENGLISH, FRENCH, GERMAN

from paratypes.text.language import is_english


@pytest.mark.parametrize(
    "text",
    [
        *GERMAN,
        FRENCH.upper(),
        unicodedata.normalize("NFD", "Él compró una casa después."),
        "Le chat dort sur le canapé.",
        "El perro mordió al hombre.",
        "Der Hund schläft.",
        "Ik koop morgen een huis.",
        "Привет, мир",
        "他们买了房子。",
        "彼らは家を買う。",
        "اشتروا منزلا جديدا",
        ENGLISH * 8 + FRENCH * 8,
    ],
    ids=lambda text: ascii(text[:12]),
)
def test_is_english_rejects_other_languages(text):
    assert not is_english(text)


@pytest.mark.parametrize(
    "text",
    [
        "Hi.",
        "Rain delayed us.",
        "Dark surfaces absorb light.",
        "Well-kept gardens attract bees.",
        "Old stars die.",
        "NASA HIRED MCALLISTER IN MAY.",
        "Gabriel García Márquez",
        "José Núñez met Zoë Müller in São Paulo.",
        "It had a certain je ne sais quoi.",
        "What does 你好 mean?",
        "We ate crème brûlée at a café.",
        "for (i = 0; i < n; i++) { buf[i] = strlen(argv[i]); }",
        "def parse(self, src):\n    return json.loads(src)",
        "https://ejemplo.es/como-comprar-una-casa",
        "α = 2 π r",
        "😀 3.50 µm",
        ENGLISH * 20 + FRENCH,
    ],
    ids=lambda text: ascii(text[:12]),
)
def test_is_english_accepts_short_text_names_code_and_loanwords(text):
    assert is_english(text)


@pytest.mark.slow
def test_is_english_handles_arbitrary_unicode_characters():
    characters = list(map(chr, range(sys.maxunicode // 8)))
    text = " ".join(f"zorb{character} blik vanu" for character in characters if character.isalpha())
    assert not is_english(text + "".join(characters[:0xD800]))


def test_is_english_does_not_load_dictionary_for_simple_english():
    script = f"""
import sys
from paratypes.text.language import is_english
for text in "They buy a house.", "Rain delayed us.", {FRENCH!r}:
    print(is_english(text), "simplemma" in sys.modules)
"""
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output.splitlines() == ["True False", "True False", "False True"]
