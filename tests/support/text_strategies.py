"""Hypothesis settings, and strategies for texts with unusual tokens."""

from hypothesis import settings
from hypothesis import strategies as st

HYPOTHESIS_SETTINGS = settings(derandomize=True, database=None, deadline=None, max_examples=100)
WORDS = ["the", "a", "dog", "Zoë", "can't", "3.50", "[SEP]", "😀", "中文", "e\u0301té", ",", "."]
WORDS += ["!", "not", "Bit", "Man", "ran", "U.S.", "\n\n"]
TEXTS = st.lists(st.sampled_from(WORDS), min_size=1, max_size=25).map(" ".join).filter(str.strip)
