import pytest
from support.document_files import SAME_TOPIC, SOURCE

import paratypes
from paratypes import Document, InputError

COPIED, SHARED = SOURCE.split("\n\n")[2], SAME_TOPIC.split("\n\n")[1]
ORIGINAL = "My aunt repairs violins in a shop behind the railway station."
SUSPECTS = {"own": ORIGINAL, "blank": " ", "a": f"{COPIED} {SHARED}", "b": f"{SHARED} {COPIED}"}


def test_compare_many_ranks_the_results_of_single_comparisons(detector):
    ranking = paratypes.compare_many({"book": SOURCE}, SUSPECTS, detector=detector)
    assert ranking.comparisons == tuple(
        paratypes.compare({"book": SOURCE}, Document(name, SUSPECTS[name]), detector=detector)
        for name in ("a", "b", "own")
    )
    assert ranking.to_dicts()[-1] == {"id": "blank", "suspect": "blank", "error": "blank is empty"}


@pytest.mark.parametrize(("source_name", "peer_name"), [("book", "a"), ("a", "a (peer)")])
def test_compare_many_with_peers_credits_source_first_and_never_the_suspect_itself(
    detector, source_name, peer_name
):
    ranking = paratypes.compare_many({source_name: SOURCE}, SUSPECTS, peers=True, detector=detector)
    first, second, own = ranking.comparisons
    assert [(item.source, second.suspect.text[slice(*item.span2)]) for item in second.passages] == [
        (peer_name, SHARED),
        (source_name, COPIED),
    ]
    assert (first.peers, second.peers, own.matches) == (("b",), (peer_name,), ())
    assert sum(first.source_shares.values()) == pytest.approx(1, abs=1e-3)


def test_compare_many_requires_a_source_unless_peers_is_set(detector):
    ranking = paratypes.compare_many({}, SUSPECTS, peers=True, detector=detector)
    assert [item.matched_share for item in ranking.comparisons] == [1, 1, 0]
    with pytest.raises(InputError, match="no source"):
        paratypes.compare_many({}, SUSPECTS, detector=detector)
