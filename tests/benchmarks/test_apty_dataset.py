from pathlib import Path


def test_read_apty_labels_rewrite_correct_only_if_both_verdicts_are_true(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    from apty_dataset import AptyExample, read_apty

    (path := tmp_path / "apty_base.csv").write_text(
        "apt;kind;original;paraphrase_fixed;paraphrase;applied-correctly;golden_example\n"
        'AdditionDeletion;0;"Go; win.";" Go; just win.";True;True;False\n'
        "Syntheticanalytic substitution;1;Its end.;The start of it.;False;True;False\n"
        "Change of order;2;We left.;We left.;True;False;False\n"
        "Change of order;2;We left today.;Today we left.;True;True;True\n"
    )
    assert list(read_apty(path)) == [
        AptyExample("addition-deletion", "Go; win.", "Go; just win.", "0", is_correct=True),
        AptyExample("synthetic-analytic", "Its end.", "The start of it.", "1", is_correct=False),
        AptyExample("order", "We left.", "We left.", "2", is_correct=False),
    ]
