"""English language identification.

Short texts, names, code and texts with a few foreign words are classified as English.
"""

import unicodedata
import warnings
from collections.abc import Mapping, Sequence
from itertools import batched

import regex

from paratypes.core.errors import NotEnglishWarning
from paratypes.core.job_context import raise_if_cancelled
from paratypes.text.homoglyphs import replace_homoglyphs

_BLOCK_SIZE = 40
"""The number of consecutive words that are classified together."""
_MAX_FOREIGN_FRACTION = 0.25
_PROSE_WORD = regex.compile(
    r"""
      (?<![^\s"“„‘'(¿¡«]) [\p{LC}\p{M}]++ (?:['’-][\p{LC}\p{M}]++)*+     # not x.name or my_list,
        (?=[,.;:!?"”“’')»]*+(?:\s|$))                                    # nor print(x)
    | [\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{1,2}                     # scripts without spaces
    | \p{Lo}[\p{Lo}\p{M}]*
    """,
    regex.VERBOSE,
)
# Requires two cased letters, because a single one such as π is usually a symbol.
_NON_LATIN_WORD = regex.compile(r"(?!\p{Latin}|\p{Common})(?:\p{Lo}|\p{L}{2})")
# English stopwords that do not occur in related languages.
_ENGLISH_ONLY_WORDS = frozenset(
    """
    the and with that this these those it its you your she they them their his our from what which
    who how when where why does did have been were would should could can not there because about
    us him any some than then into out up after before never always only very must might please
    """.split()  # noqa: SIM905
)
# English stopwords that also occur in a related language.
_AMBIGUOUS_WORDS = frozenset(
    """
    a an i me my he her we is am are was be do has had will of to in on at for by if or so no
    """.split()  # noqa: SIM905
)
# Stopwords of other languages that the English dictionary also contains.
_FOREIGN_STOPWORDS = frozenset("al con de del den der des die el et la las les los mi".split())  # noqa: SIM905


def get_language_warning(texts: Mapping[str, str]) -> str | None:
    """Return a message that names the non-English entries of `texts`, or `None` if there are none.

    Also issues a `NotEnglishWarning` in that case.
    """
    foreign_names = [name for name, text in texts.items() if not is_english(text)]
    if not foreign_names:
        return None
    # The message is constant, so the default warning filter shows it once instead of once per row.
    warnings.warn("a text does not seem to be English", NotEnglishWarning, stacklevel=1)
    subject = f"{' and '.join(foreign_names)} {'does' if len(foreign_names) == 1 else 'do'}"
    return f"{subject} not seem to be English, so the result is not reliable"


def is_english(text: str) -> bool:
    """Return whether at most `_MAX_FOREIGN_FRACTION` of the words are in non-English blocks."""
    text = replace_homoglyphs(text)
    # Proper names cannot be filtered from uppercase text, so it gets a higher threshold.
    min_unknown_fraction = 1 / 2 if text.isupper() else 1 / 3
    text = unicodedata.normalize("NFC", text.lower() if text.isupper() else text)
    words = _PROSE_WORD.findall(text)
    words[1:] = (word for word in words[1:] if not word[0].isupper())  # drop proper names
    foreign_count = sum(
        len(block)
        for block in batched(words, _BLOCK_SIZE, strict=False)
        if _is_foreign_block(block, min_unknown_fraction)
    )
    return foreign_count <= _MAX_FOREIGN_FRACTION * len(words)


def _is_foreign_block(words: Sequence[str], min_unknown_fraction: float) -> bool:
    raise_if_cancelled()
    normalized_words = [word.lower().replace("’", "'").partition("'")[0] for word in words]
    exclusive_count = sum(word in _ENGLISH_ONLY_WORDS for word in normalized_words)
    ambiguous_words = _AMBIGUOUS_WORDS.intersection(normalized_words)
    stopword_count = exclusive_count + len(ambiguous_words)
    if exclusive_count >= len(words) / 8 or stopword_count >= max(3, len(words) / 4):
        return False
    if sum(bool(_NON_LATIN_WORD.match(word)) for word in words) > len(words) / 2:
        return True
    stopwords = _ENGLISH_ONLY_WORDS | ambiguous_words
    candidates = [word for word in normalized_words if len(word) > 1 and word not in stopwords]
    threshold = max(2, min_unknown_fraction * len(words))
    return (
        len(candidates) >= threshold
        and sum(not _is_english_word(word) for word in candidates) >= threshold
    )


def _is_english_word(word: str) -> bool:
    from simplemma import is_known  # its dictionary is slow to load, and few texts need it

    return word not in _FOREIGN_STOPWORDS and all(
        is_known(part, "en", low_memory=True) for part in word.split("-")
    )
