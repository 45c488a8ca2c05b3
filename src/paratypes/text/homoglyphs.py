"""Replacement of letters that look like Latin letters, such as Cyrillic U+0435 for "e"."""

import unicodedata
from collections.abc import Sequence
from string import ascii_letters

import regex

_LATIN_BY_HOMOGLYPH = {
    homoglyph: latin
    for homoglyphs, latin_letters in (
        ("аеорсухіјѕԁһԛԝӏүѵ", "aeopcyxijsdhqwlyv"),  # Cyrillic
        ("АВЕКМНОРСТУХІЈЅԚԜӀҮ", "ABEKMHOPCTYXIJSQWIY"),
        ("οϲϳΑΒΕΖΗΙΚΜΝΟΡΤΥΧϹ", "ocjABEZHIKMNOPTYXC"),  # Greek
        ("օոսհզցՕՍՏ", "onuhqgOUS"),  # Armenian
        ("ᎪᏴᏟᎠᎬᏀᎻᎫᏦᏞᎷᏢᏚᎢᏙᎳᏃ", "ABCDEGHJKLMPSTVWZ"),  # Cherokee
        ("ⅰⅴⅹⅼⅽⅾⅿⅠⅤⅩⅬⅭⅮⅯ", "ivxlcdmIVXLCDM"),  # Roman numerals
        # Fullwidth forms
        ("".join(chr(ord(letter) + 0xFEE0) for letter in ascii_letters), ascii_letters),
    )
    for homoglyph, latin in zip(homoglyphs, latin_letters, strict=True)
}
# These also occur as symbols, as in the names of proteins, and in phonetic transcriptions.
_LATIN_BY_SYMBOL = dict(zip("αικνρυɑɡ", "aikvpuag", strict=True)) | {
    letter: latin
    for letter in map(chr, range(0x1D400, 0x1D6A4))  # mathematical letters
    if (latin := unicodedata.normalize("NFKC", letter)).isascii()
}
_TRANSLATION = str.maketrans(_LATIN_BY_HOMOGLYPH | _LATIN_BY_SYMBOL)
_HOMOGLYPHS, _SYMBOLS = "".join(_LATIN_BY_HOMOGLYPH), "".join(_LATIN_BY_SYMBOL)
_HOMOGLYPH = regex.compile(f"[{_HOMOGLYPHS}]")
_CANDIDATE = regex.compile(f"[{_HOMOGLYPHS}{_SYMBOLS}]")
_WORD = regex.compile(r"[\p{L}\p{Nl}][\p{L}\p{Nl}\p{M}\p{Cf}]*")
_LATIN_LETTER = regex.compile(r"[a-zA-Z]")
_EMBEDDED_SYMBOL = regex.compile(f"[a-z][{_SYMBOLS}]++[a-z]{{2}}|[a-z]{{2}}[{_SYMBOLS}]++[a-z]")
_FOREIGN_LETTER = regex.compile(r"(?!\p{Latin})\p{L}")


def replace_homoglyphs(text: str) -> str:
    """Replace the homoglyphs in Latin words. The length of `text` does not change.

    Words in other scripts are kept, and so are symbols unless they disguise a word.
    """
    if text.isascii() or not (_CANDIDATE.search(text) and _LATIN_LETTER.search(text)):
        return text
    words = _WORD.findall(text)
    has_symbol_disguise = _EMBEDDED_SYMBOL.search(text) is not None
    replacements = (
        word.translate(_TRANSLATION)
        if not word.isascii() and _is_disguised(words, index, has_symbol_disguise)
        else word
        for index, word in enumerate(words)
    )
    return str(_WORD.sub(lambda _: next(replacements), text))


def _is_disguised(words: Sequence[str], index: int, has_symbol_disguise: bool) -> bool:
    word = words[index]
    if not (has_symbol_disguise or _HOMOGLYPH.search(word)):
        return False
    # A word without a Latin letter may belong to a Russian or Greek phrase.
    context = [word] if _LATIN_LETTER.search(word) else words[max(0, index - 2) : index + 3]
    return not _FOREIGN_LETTER.search(" ".join(context).translate(_TRANSLATION))
