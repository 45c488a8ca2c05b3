from pathlib import Path

from support.evaluation import write_jsonl


def test_read_heavy_rewrites_yields_correct_and_faulty_pair(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    from meaning import read_heavy_rewrites

    write_jsonl(tmp_path / "source.jsonl", {"text": "Unused."}, {"text": "Ana left."})
    row = {"source": "source.jsonl", "line": 2, "rewrite": "Off went Ana."}
    row |= {"error": "names", "span": [9, 12], "replacement": "Bo"}
    correct, faulty = read_heavy_rewrites(tmp_path, write_jsonl(tmp_path / "rewrites.jsonl", row))
    assert (correct.kind, correct.pair.text1) == ("same", "Ana left.")
    assert (faulty.kind, faulty.pair.text2, faulty.span2) == ("names", "Off went Bo.", (9, 11))
