"""The word distance, which measures how strongly a text is rewritten."""

from difflib import SequenceMatcher


def compute_word_distance(text1: str, text2: str) -> float:
    """Return 1 minus difflib's ratio over the lower-case, whitespace-separated words."""
    words1, words2 = text1.lower().split(), text2.lower().split()
    return 1 - SequenceMatcher(None, words1, words2, autojunk=False).ratio()
