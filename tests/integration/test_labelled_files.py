import pytest

from paratypes.corpora.labelled import read_labelled
from paratypes.io import write_rows


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
def test_read_labelled_parses_detections_written_to_table(tmp_path, detector, suffix):
    detection = detector.detect("They buy a house.", "They purchase a house.")
    write_rows(path := tmp_path / f"out{suffix}", [detection.to_dict()])
    (pair,) = read_labelled(path)
    assert (pair.paraphrase, pair.changes) == (True, detection.changes)


def test_read_labelled_detects_mrpc_and_marked_text_formats(tmp_path):
    (path := tmp_path / "a.txt").write_text('Quality\t#1 String\t#2 String\n1\t"Go\tLeave\n')
    assert [pair.text1 for pair in read_labelled(path)] == ['"Go']
    path.write_text("synonym || Zoë [buys] it. || Zoë [gets] it.\n", "utf-16")
    assert [pair.text1 for pair in read_labelled(path)] == ["Zoë buys it."]
