from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import pytest

from paratypes.io import RowError
from paratypes.jobs.job import process_row
from paratypes.jobs.journal import open_journal


@dataclass(frozen=True)
class EchoResult:
    key: str
    value: object

    def to_dict(self):
        return vars(self)


def count_reused_rows(output_path, key, rows):
    """Process all `rows` and interrupt the run; return how many results the journal supplied."""
    executor = partial(map, partial(process_row, lambda row: EchoResult(key, row["n"])))
    with (
        suppress(KeyboardInterrupt),
        open_journal(output_path, key, lambda fields: EchoResult(**fields)) as journal,
    ):
        row_results = list(journal.process_rows(rows, executor))
        assert list(journal.read_results()) == row_results == list(executor(rows))
        raise KeyboardInterrupt
    return journal.reused_row_count


@pytest.mark.slow
def test_journal_truncated_or_corrupted_at_any_byte_yields_each_row_once(tmp_path):
    rows = [{"n": "é\n\ud83d"}, RowError("broken", {"id": 1}), {"n": 1.5}, {"n": 1.5}]
    count_reused_rows(tmp_path / "out", "key", rows)
    (journal_path,) = tmp_path.iterdir()
    content = journal_path.read_bytes()
    for offset in range(len(content)):
        for suffix in (b"", b"\0" + content[offset + 1 :]):
            journal_path.write_bytes(content[:offset] + suffix)
            assert count_reused_rows(tmp_path / "out", "key", rows) == content[:offset].count(b"\n")
            assert journal_path.read_bytes() == content


def test_journal_reuses_results_only_for_same_key_and_rows(tmp_path):
    output_path, rows = tmp_path / "out", [{"n": n} for n in range(5)]
    assert count_reused_rows(output_path, "key", rows) == 0
    assert count_reused_rows(output_path, "other", rows) == 0
    assert count_reused_rows(output_path, "key", rows[:2]) == 2
    assert count_reused_rows(output_path, "key", rows) == 5
    assert count_reused_rows(output_path, "key", [*rows[:3], {"n": -1}, rows[4]]) == 3
