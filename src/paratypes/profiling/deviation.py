"""Word position deviation and lexical deviation (Liu and Soh 2022). Both range from 0 to 1."""

from bisect import bisect_left
from collections import defaultdict
from statistics import fmean

from simplemma import lemmatize

from paratypes.text.tokenization import split_words


def compute_deviations(text1: str, text2: str) -> dict[str, float]:
    """Return the mean shift of common lemmas, and the fraction of lemmas in only one text."""
    positions1, positions2 = _find_lemma_positions(text1), _find_lemma_positions(text2)
    common_lemmas = positions1.keys() & positions2.keys()
    shifts = [_compute_mean_shift(positions1[lemma], positions2[lemma]) for lemma in common_lemmas]
    word_lemmas = {
        lemma for lemma in positions1.keys() | positions2.keys() if any(map(str.isalnum, lemma))
    }
    return {
        "position_deviation": fmean(shifts) if shifts else float(bool(positions1 or positions2)),
        "lexical_deviation": len(word_lemmas - common_lemmas) / max(1, len(word_lemmas)),
    }


def _find_lemma_positions(text: str) -> dict[str, list[float]]:
    """Map each lemma to its ascending relative positions: 0 is the first token, 1 the last."""
    tokens, positions = split_words(text), defaultdict(list)
    for index, token in enumerate(tokens):
        word = token.lower().replace("’", "'")
        positions[lemmatize(word, "en").lower()].append(index / max(1, len(tokens) - 1))
    return positions


def _compute_mean_shift(positions1: list[float], positions2: list[float]) -> float:
    """Average the nearest-neighbor distance over the longer list, or `positions1` in a tie."""
    longer, shorter = sorted((positions1, positions2), key=len, reverse=True)
    return fmean(_compute_nearest_distance(position, shorter) for position in longer)


def _compute_nearest_distance(position: float, sorted_positions: list[float]) -> float:
    index = bisect_left(sorted_positions, position)
    neighbors = sorted_positions[max(0, index - 1) : index + 1]
    return min(abs(position - neighbor) for neighbor in neighbors)
