"""Unlabelled parallel text: several versions of one text, such as translations."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations, islice
from pathlib import Path

import regex

from paratypes.core.errors import InputError
from paratypes.io import read_rows, require_valid_row
from paratypes.text.quantities import compare_quantities
from paratypes.training.detector.weak_pairs import EQUIVALENT, WeakPair

_MAX_PAIRS_PER_ROW = 10
_MIN_LENGTH_RATIO = 0.82
_GENDERED_PRONOUN = regex.compile(r"(?i)\b(?:(he|his|him)|(she|her))\b")


def read_parallel_pairs(path: Path, columns: tuple[str, ...]) -> list[WeakPair]:
    """Pair up the versions that each row has in `columns`, as strings or lists of strings."""
    pairs: list[WeakPair] = []
    for row_number, row in enumerate(read_rows(path, ()), 1):
        with require_valid_row(path, row_number, row) as record:
            cells = [record[column] for column in columns]
            texts = [t for cell in cells for t in (cell if isinstance(cell, list) else [cell])]
            if not all(isinstance(text, str) for text in texts):
                raise InputError(f"the columns {', '.join(columns)} must contain strings or lists")
            versions = dict.fromkeys(filter(None, map(str.strip, texts)))
            text_pairs = islice(combinations(versions, 2), _MAX_PAIRS_PER_ROW)
            pairs += (WeakPair(*text_pair) for text_pair in text_pairs)
    return pairs


def select_equivalent_pairs(pairs: Iterable[WeakPair]) -> list[WeakPair]:
    """Without a model: keep the pairs that agree in length, quantities and gender, as labels."""
    return [
        replace(pair, paraphrase=True, has_verdict=True, mismatch=EQUIVALENT)
        for pair in pairs
        if _agree_on_surface(pair.text1, pair.text2)
    ]


def _agree_on_surface(text1: str, text2: str) -> bool:
    shorter, longer = sorted((len(text1), len(text2)))
    genders1, genders2 = (
        {match.lastindex for match in _GENDERED_PRONOUN.finditer(text)} for text in (text1, text2)
    )
    return (
        shorter > _MIN_LENGTH_RATIO * longer
        and genders1 == genders2
        and compare_quantities(text1, text2).is_equal
    )
