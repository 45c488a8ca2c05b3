from paratypes.training.detector.treebank_edits import read_treebank_edits

TOKENS = [
    ("Ana", "PROPN", 3, "nsubj"),
    ("will", "AUX", 3, "aux"),
    ("pay", "VERB", 0, "root"),
    ("Bo", "PROPN", 3, "obj"),
    ("in", "ADP", 6, "case"),
    ("May", "PROPN", 3, "obl"),
    (".", "PUNCT", 3, "punct"),
]


def test_read_treebank_edits_negates_verb_and_swaps_arguments(tmp_path):
    lines = [
        f"{token_id}\t{form}\t_\t{tag}\t_\t_\t{head}\t{relation}\t_\t_"
        for token_id, (form, tag, head, relation) in enumerate(TOKENS, 1)
    ]
    path = tmp_path / "one.conllu"
    path.write_text("\n".join(["# text = Ana will pay Bo in May.", *lines, ""]))
    pairs = read_treebank_edits(path)
    assert {(pair.changes[0].type, pair.paraphrase, pair.text2) for pair in pairs} == {
        ("negation", False, "Ana will not pay Bo in May."),
        ("order", False, "Bo will pay Ana in May."),
    }
