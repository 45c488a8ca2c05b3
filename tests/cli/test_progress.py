import sys

import pytest
from support.processes import run_in_terminal

from paratypes.cli.progress import track_progress


@pytest.mark.slow
def test_detect_to_file_in_terminal_shows_progress_bar(pairs_path, tmp_path):
    assert "3/3" in run_in_terminal("detect", "-i", pairs_path, "-o", tmp_path / "out.jsonl")


def test_track_progress_yields_items_before_total_is_counted(monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    items_to_count = iter(range(1_000_000))
    assert list(track_progress("abc", items_to_count)) == list("abc")
    assert 0 < next(items_to_count) < 10_000
