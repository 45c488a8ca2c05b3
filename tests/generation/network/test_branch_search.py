import numpy as np

from paratypes.generation.network.beam_search import SequenceBounds
from paratypes.generation.network.branch_search import BranchSearch

START, BOS, EOS, FILLER = 0, 1, 2, 99


def decode_with_table(source, table):
    """Run the search with a model that gives each listed token a log-probability of -1."""
    search = BranchSearch(4, [BOS, *source, EOS], -5, SequenceBounds([START, BOS], EOS, 20))
    while len(search.token_ids):
        tokens = [table.get(tuple(row[2:]), FILLER) for row in search.token_ids.tolist()]
        scores = [[-9.0 if token == FILLER else -1.0] for token in tokens]
        search.advance_beams(np.array(scores, np.float32), np.array(tokens)[:, None])
    return [(score, ids[2:]) for score, ids in search.get_sequences()]


def test_branch_rejoins_the_copy_after_a_substitution():
    table = {(10,): 50, (10, 50): 12, (10, 50, 12): 13}
    assert decode_with_table([10, 11, 12, 13, 14], table) == [(-2, [10, 50, 12, 13, 14, EOS])]


def test_branch_that_moves_words_runs_to_the_end():
    moved = [12, 13, 14, 10, 11, EOS]
    table = {tuple(moved[:index]): token for index, token in enumerate(moved)}
    assert decode_with_table([10, 11, 12, 13, 14], table) == [(-3, moved)]
