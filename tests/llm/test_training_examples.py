import pytest
from support.etpc import build_etpc_row

from paratypes.corpora.labelled import parse_labelled_row
from paratypes.llm.training_examples import build_detection_example


@pytest.fixture
def etpc_pair():
    labels = {"a": 5, "c": 5, "x": 5, "z": 5, "w": 25}
    return parse_labelled_row(build_etpc_row("a b c", "x b z w", labels, types=[5, 5, 25, 29]))


def test_build_detection_example_derives_changes_from_word_labels(etpc_pair):
    chat = build_detection_example(etpc_pair, "brief")
    assert chat[-1]["content"].splitlines() == [
        "Paraphrase: yes",
        'synonym: "a" => "x"',
        'synonym: "c" => "z"',
        'addition-deletion: "" => "w"',
    ]


def test_build_detection_example_omits_changes_when_untyped(etpc_pair):
    chat = build_detection_example(etpc_pair, "brief", typed=False)
    assert chat[-1]["content"] == "Paraphrase: yes"


def test_build_detection_example_shuffles_only_the_change_lines():
    labels = dict.fromkeys("acegxyzw", 5)
    row = build_etpc_row("a b c d e f g", "x b y d z f w", labels, types=[5, 5, 5, 5, 29])
    chats = (
        build_detection_example(parse_labelled_row(row), "brief", shuffle=shuffle)
        for shuffle in (False, True)
    )
    ordered, shuffled = (chat[-1]["content"].splitlines() for chat in chats)
    assert shuffled != ordered
    assert (shuffled[0], sorted(shuffled)) == (ordered[0], sorted(ordered))
