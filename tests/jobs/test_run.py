import json
from contextlib import suppress

import pytest
from support.pair_files import write_pair_lines

from paratypes import Generation
from paratypes.jobs.job import Job
from paratypes.jobs.run import BatchInput, create_thread_executor, open_resumable_run

PAIR_LINES = [json.dumps({"text1": f"a{n}", "text2": f"b{n}"}) + "\n" for n in range(16)]
JOB = Job(lambda: lambda row: Generation(row["text1"], ()), Generation.from_dict, ())


@pytest.fixture
def pairs_path(tmp_path_factory):
    return write_pair_lines(tmp_path_factory, PAIR_LINES)


def test_run_with_other_columns_or_input_path_preserves_earlier_journal(pairs_path, tmp_path):
    def count_reused_rows(input_path, **column_mapping):
        batch = BatchInput(input_path, ("text1",), column_mapping)
        executor = create_thread_executor(JOB, 1)
        with (
            suppress(KeyboardInterrupt),
            open_resumable_run(JOB, executor, [batch], tmp_path / "out") as run,
        ):
            list(run.process_batch(batch))
            raise KeyboardInterrupt
        return run.journal.reused_row_count

    (same_name_path := tmp_path / pairs_path.name).write_text(PAIR_LINES[1])
    assert count_reused_rows(pairs_path) == 0
    assert count_reused_rows(pairs_path, text1="text2") == 0
    assert count_reused_rows(same_name_path) == 0
    assert count_reused_rows(pairs_path) == len(PAIR_LINES)


@pytest.mark.slow
def test_run_does_not_report_error_of_other_file_as_output_error(
    cli, pairs_path, tmp_path, monkeypatch
):
    monkeypatch.setenv("PARATYPES_CACHE", str(pairs_path / "cache"))
    result = cli("generate", "-i", pairs_path, "-o", tmp_path / "out.jsonl")
    assert result.stderr.startswith(f"error: {pairs_path}/cache")
    with pytest.raises(FileNotFoundError), open_resumable_run(JOB, iter, [], tmp_path / "out"):
        (tmp_path / "missing").read_text()
