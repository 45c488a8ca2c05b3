"""Decode several different rewrites of one prompt at once, reproducibly for a seed."""

from collections import Counter
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from paratypes.core.requests import Strength
from paratypes.generation.network.beam_search import Search, SequenceBounds

NOVELTY_BONUSES: dict[Strength | None, float] = {
    None: 0.3,
    "light": 0.3,
    "medium": 0.7,
    "heavy": 1.2,
}
"""The log-probability that a token gains if the input lacks it."""
SKIP_PENALTY = 0.5
"""For an input token that does not continue a bigram of the input, which often drops words."""
REPETITION_PENALTY = 1.5
"""For a token that a beam already has as often as the input, and at least once."""
SIMILARITY_PENALTY = 0.5
"""For a new token, per earlier beam that has it."""
TEMPERATURE = 0.3


class DiverseSearch(Search):
    """Independent beams that sample at a low temperature, and avoid each other's new words."""

    def __init__(
        self,
        beam_count: int,
        source_ids: list[int],
        novelty_bonus: float,
        seed: int,
        bounds: SequenceBounds,
    ) -> None:
        super().__init__(beam_count, bounds)
        self._rows = [(0, 0.0)] * beam_count  # each active beam's row and log-probability
        self._source_counts, self._source_bigrams = Counter(source_ids), set(pairwise(source_ids))
        self._novelty_bonus, self._rng = novelty_bonus, np.random.default_rng(seed)
        self._new_counts: Counter[int] = Counter()

    def advance_beams(
        self, log_probabilities: NDArray[np.float32], next_tokens: NDArray[np.int64]
    ) -> NDArray[np.intp]:
        # Beams with equal tokens share a row, which saves decoder work.
        row_by_extension: dict[tuple[int, int], int] = {}
        rows = []
        for row, score in self._rows:
            tokens = next_tokens[row].tolist()
            column = self._choose_column(row, tokens, log_probabilities[row])
            token, total = tokens[column], score + float(log_probabilities[row, column])
            if token == self._bounds.eos_token_id:
                self._finished.append((total, self.token_ids[row].tolist()))
            elif self.token_ids.shape[1] < self._bounds.max_length:
                rows.append(
                    (row_by_extension.setdefault((row, token), len(row_by_extension)), total)
                )
        self._rows = rows
        return self._extend_rows(row_by_extension)

    def _choose_column(self, row: int, tokens: list[int], scores: NDArray[np.float32]) -> int:
        history = self.token_ids[row].tolist()
        offsets = [self._compute_offset(history, token) for token in tokens]
        column = int(np.argmax(scores + offsets + self._rng.gumbel(0, TEMPERATURE, len(tokens))))
        self._new_counts[tokens[column]] += 1
        return column

    def _compute_offset(self, history: list[int], token: int) -> float:
        count = self._source_counts[token]
        if (history[-1], token) in self._source_bigrams and history.count(token) < count:
            return 0.0
        if history.count(token) >= max(1, count):
            return -REPETITION_PENALTY
        if count:
            return -SKIP_PENALTY * (history[-1] in self._source_counts)
        return self._novelty_bonus - SIMILARITY_PENALTY * self._new_counts[token]
