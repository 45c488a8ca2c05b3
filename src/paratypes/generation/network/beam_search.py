"""Incremental decoding of one prompt: the common state, and plain beam search."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

PRUNING_MARGIN = 0.6
"""A beam is pruned if its log-probability is this times `beam_count` below the best one."""
_MIN_FORBIDDEN_LOG_PROBABILITY = -3.0
"""A less probable token is not tested, because it displaces no good beam."""
type ScoredSequence = tuple[float, list[int]]
"""A log-probability and the token ids."""


class SequenceBounds(NamedTuple):
    prefix_token_ids: list[int]
    eos_token_id: int
    max_length: int


class Search(ABC):
    """The decoding state of one prompt. It is finished when `token_ids` has no rows."""

    def __init__(self, beam_count: int, bounds: SequenceBounds) -> None:
        self.beam_count, self._bounds = beam_count, bounds
        self.token_ids = np.array([bounds.prefix_token_ids])
        """One row for each active beam."""
        self._finished: list[ScoredSequence] = []

    @abstractmethod
    def advance_beams(
        self, log_probabilities: NDArray[np.float32], next_tokens: NDArray[np.int64]
    ) -> NDArray[np.intp]:
        """Extend the beams by their top next tokens, and return each new row's parent row."""

    def get_sequences(self) -> list[ScoredSequence]:
        """Return the finished sequences, the most probable first."""
        return sorted(self._finished, reverse=True)

    def _extend_rows(self, extensions: Iterable[tuple[int, int]]) -> NDArray[np.intp]:
        """Replace the rows by one for each `(parent_row, token)`, and return the parent rows."""
        parents, new_tokens = np.array(list(extensions), np.intp).reshape(-1, 2).T
        self.token_ids = np.column_stack([self.token_ids[parents], new_tokens])
        return np.asarray(parents)


class BeamSearch(Search):
    """No beam takes a probable token that would make its token IDs satisfy `is_forbidden`."""

    def __init__(
        self, beam_count: int, is_forbidden: Callable[[list[int]], bool], bounds: SequenceBounds
    ) -> None:
        super().__init__(beam_count, bounds)
        self._is_forbidden = is_forbidden
        self._scores = np.zeros(1)
        self._min_score = -np.inf

    def advance_beams(
        self, log_probabilities: NDArray[np.float32], next_tokens: NDArray[np.int64]
    ) -> NDArray[np.intp]:
        scores = self._scores[:, None] + log_probabilities
        for row, column in np.argwhere(log_probabilities > _MIN_FORBIDDEN_LOG_PROBABILITY):
            if self._is_forbidden([*self.token_ids[row].tolist(), int(next_tokens[row, column])]):
                scores[row, column] = -np.inf
        is_eos = next_tokens == self._bounds.eos_token_id
        finished = [
            (float(scores[row, column]), self.token_ids[row].tolist())
            for row, column in np.argwhere(is_eos)
        ]
        self._finished = sorted(self._finished + finished, reverse=True)[: self.beam_count]
        margin = PRUNING_MARGIN * self.beam_count
        step_min_score = scores.max() - margin
        if self._finished:
            self._min_score = self._finished[0][0] - margin
        if len(self._finished) == self.beam_count:
            self._min_score = max(self._min_score, self._finished[-1][0])
        scores[is_eos | (self.token_ids.shape[1] >= self._bounds.max_length)] = -np.inf
        indices = np.argsort(-scores, axis=None, stable=True)[: self.beam_count]
        indices = indices[scores.flat[indices] > max(step_min_score, self._min_score)]
        rows, columns = np.unravel_index(indices, scores.shape)
        self._scores = scores[rows, columns]
        return self._extend_rows(zip(rows, next_tokens[rows, columns], strict=True))

    def get_sequences(self) -> list[ScoredSequence]:
        """Return the finished sequences within the pruning margin, the most probable first."""
        return [sequence for sequence in self._finished if sequence[0] >= self._min_score]
