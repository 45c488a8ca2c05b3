"""Decode the likely deviations from a copy of the input, each as a rewrite of its own."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paratypes.generation.network.beam_search import Search, SequenceBounds

MAX_BRANCHES_PER_TOKEN = 3
MIN_FIRST_LOG_PROBABILITY = -3.2
_REJOINING_TOKEN_COUNT = 2


class _Branch(NamedTuple):
    log_probability: float
    """The sum over the tokens that do not continue a bigram of the input."""
    start: int
    """The index of the first token that differs from the copy."""
    row: int
    token: int


class BranchSearch(Search):
    """The first row copies the input. Others branch off, and decode greedily until they rejoin it.

    A branch that omits words before it rejoins the input may be moving them, so it runs to the end.
    """

    def __init__(
        self,
        beam_count: int,
        source_ids: list[int],
        min_log_probability: float,
        bounds: SequenceBounds,
    ) -> None:
        super().__init__(beam_count, bounds)
        self._copy_ids = [bounds.prefix_token_ids[0], *source_ids]
        self._bigrams, self._min_log_probability = set(pairwise(source_ids)), min_log_probability
        self._branches: list[_Branch] = []

    def advance_beams(
        self, log_probabilities: NDArray[np.float32], next_tokens: NDArray[np.int64]
    ) -> NDArray[np.intp]:
        index, branches = self.token_ids.shape[1], []
        for branch in self._branches:
            token = int(next_tokens[branch.row, 0])
            is_copied = (branch.token, token) in self._bigrams
            cost = 0.0 if is_copied else float(log_probabilities[branch.row, 0])
            branches.append(_Branch(branch.log_probability + cost, branch.start, branch.row, token))
        if is_copying := index < len(self._copy_ids) - 1:
            branches += [
                _Branch(score, index, 0, token)
                for score, token in zip(
                    log_probabilities[0].tolist(), next_tokens[0].tolist(), strict=True
                )
                if token != self._copy_ids[index] and score > MIN_FIRST_LOG_PROBABILITY
            ][:MAX_BRANCHES_PER_TOKEN]
        branches = sorted(filter(self._continues_branch, branches), reverse=True)
        branches = branches[: self.beam_count - 1]
        extensions = [(0, self._copy_ids[index])] if is_copying else []
        self._branches = [
            branch._replace(row=row) for row, branch in enumerate(branches, len(extensions))
        ]
        extensions += ((branch.row, branch.token) for branch in branches)
        return self._extend_rows(extensions)

    def _continues_branch(self, branch: _Branch) -> bool:
        """Record `branch` if it is finished, and return whether it needs another token."""
        if branch.log_probability < self._min_log_probability:
            return False
        token_ids = [*self.token_ids[branch.row].tolist(), branch.token]
        remainder = self._find_remainder(token_ids, branch.start)
        if remainder is not None:
            self._finished.append((branch.log_probability, token_ids + remainder))
        return remainder is None and len(token_ids) < self._bounds.max_length

    def _find_remainder(self, token_ids: list[int], start: int) -> list[int] | None:
        """Return the rest of the copy if the last of `token_ids` rejoin it."""
        if token_ids[-1] == self._bounds.eos_token_id:
            return []
        if not self._bigrams.isdisjoint(pairwise(token_ids[start:-1])):
            return None  # it has copied from another position
        new_count = len(token_ids) - start - _REJOINING_TOKEN_COUNT
        is_initial = start == len(self._bounds.prefix_token_ids)
        max_replaced_count = new_count + (not is_initial) if new_count >= 0 else -1
        for index in range(start, start + max_replaced_count + 1):
            end = index + _REJOINING_TOKEN_COUNT
            if self._copy_ids[index:end] == token_ids[-_REJOINING_TOKEN_COUNT:]:
                return self._copy_ids[end:]
        return None
