"""Specify character spans by their text."""


def find_span(text, phrase):
    """Return the span of the first occurrence of `phrase` in `text`."""
    start = text.index(phrase)
    return start, start + len(phrase)
