"""Resume real processes after a kill, a concurrent run, a full disk or a closed pipe."""

import json
import random
import resource
import subprocess
from functools import partial
from pathlib import Path

import pytest
from support.pair_files import write_pair_lines
from support.processes import COMMAND

from paratypes.io import read_rows

ROWS = [
    {"id": n, "text1": f"Zoë buys {n} hats." * (n != 3), "text2": f"Zoë purchases {n} hats."}
    for n in range(16)
]
PAIR_LINES = [json.dumps(row) + "\n" for row in ROWS]


def run_command(*arguments, lines=PAIR_LINES, **options):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, input="".join(lines), capture_output=True, text=True, **options)


def start_run(*arguments, lines):
    """Start a run on `lines`, and return after its first result, with stdin still open."""
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    command = [*COMMAND, *map(str, arguments), "--json", "--workers", "1"]
    process = subprocess.Popen(command, text=True, **pipes)
    process.stdin.write("".join(lines))
    process.stdin.flush()
    assert process.stdout.readline()
    return process


def kill_process(process):
    process.kill()
    process.communicate()


def list_file_names(directory):
    return sorted(path.name for path in directory.iterdir())


@pytest.fixture
def pairs_path(tmp_path_factory):
    return write_pair_lines(tmp_path_factory, PAIR_LINES)


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["jsonl", "json", "csv", "tsv", "xlsx", "parquet"])
def test_detect_resumed_after_kill_matches_uninterrupted_run(cli, pairs_path, tmp_path, suffix):
    rng, output_path = random.Random(suffix), tmp_path / f"out[1].{suffix}"
    output_path.write_text("earlier")
    kill_process(
        start_run("detect", "-i", "-", "-o", output_path, lines=PAIR_LINES[: rng.randint(8, 15)])
    )
    assert output_path.read_text() == "earlier"
    (journal,) = tmp_path.glob("*.journal")
    journaled_row_count = journal.read_bytes().count(b"\n")
    with journal.open("ab") as file:
        file.write(journal.read_bytes()[: rng.randint(1, 90)])

    resumed_run = run_command("detect", "-i", "-", "-o", output_path, "--json")
    assert f"rows reused from an earlier run: {journaled_row_count}\n" in resumed_run.stderr
    assert list_file_names(tmp_path) == [output_path.name]
    uninterrupted_run = cli(
        "detect", "-i", pairs_path, "-o", tmp_path / f"whole.{suffix}", "--json"
    )
    assert (resumed_run.returncode, resumed_run.stdout) == (
        uninterrupted_run.exit_code,
        uninterrupted_run.stdout,
    )
    actual, expected = (
        list(read_rows(tmp_path / name, ("id",))) for name in list_file_names(tmp_path)
    )
    assert actual == expected
    assert [int(row["id"]) for row in actual] == list(range(16))


@pytest.mark.slow
def test_generate_resumes_only_with_same_options(generator, tmp_path):
    lines = [json.dumps({"text": f"I do not have {n} hats."}) + "\n" for n in range(7)]
    command = "generate", "-i", "-", "-o", tmp_path / "out.jsonl", "-t", "spelling", "-n"
    kill_process(start_run(*command, 1, lines=lines))
    kill_process(start_run(*command, 2, lines=lines))
    assert len(list(tmp_path.glob("*.journal"))) == 2
    assert "earlier run" in run_command(*command, 1, lines=lines).stderr
    assert [row["candidates"] for row in read_rows(tmp_path / "out.jsonl", ("text",))] == [
        generator.generate(json.loads(line)["text"], "spelling", n=1).to_dict()["candidates"]
        for line in lines
    ]


@pytest.mark.slow
def test_profile_resumes_after_kill_during_second_file(cli, pairs_path, tmp_path):
    command = "profile", "--name", "a", "--name", "b", pairs_path
    kill_process(start_run(*command, "-", "-o", tmp_path / "out.csv", lines=PAIR_LINES))
    assert "earlier run" in run_command(*command, "-", "-o", tmp_path / "out.csv").stderr
    cli(*command, pairs_path, "-o", tmp_path / "whole.csv")
    assert (tmp_path / "out.csv").read_text() == (tmp_path / "whole.csv").read_text()


@pytest.mark.slow
def test_concurrent_run_on_same_output_is_rejected(cli, pairs_path, tmp_path):
    first = start_run(
        "detect", "-i", "-", "-o", output_path := tmp_path / "out.jsonl", lines=PAIR_LINES
    )
    (link := tmp_path / "link.jsonl").symlink_to(output_path)
    second = cli("detect", "-i", pairs_path, "-o", link)
    first.communicate()
    assert (second.exit_code, second.stderr.count("\n")) == (1, 1)
    assert "another run is writing" in second.stderr
    assert len(output_path.read_text().splitlines()) == len(PAIR_LINES)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("suffix", "note", "max_file_bytes"),
    [("csv", "", 500), ("parquet", "", 1500), ("xlsx", "", 1500), ("xlsx", "&" * 9000, 30_000)],
    ids=["journal", "parquet", "workbook", "sheet"],
)
def test_detect_on_full_disk_prints_one_error_line_and_resumes(
    tmp_path, suffix, note, max_file_bytes
):
    lines = [json.dumps(row | {"note": note}) + "\n" for row in ROWS[:2]]
    (output_path := tmp_path / f"out.{suffix}").write_text("earlier")
    set_file_size_limit = partial(
        resource.setrlimit, resource.RLIMIT_FSIZE, (max_file_bytes, max_file_bytes)
    )
    result = run_command(
        "detect", "-i", "-", "-o", output_path, lines=lines, preexec_fn=set_file_size_limit
    )
    assert (result.returncode, result.stderr.count("\n")) == (1, 1), result.stderr
    assert f"cannot write {output_path}: " in result.stderr
    assert output_path.read_text() == "earlier"
    assert "earlier run" in run_command("detect", "-i", "-", "-o", output_path, lines=lines).stderr
    assert len(list(read_rows(output_path, ("id",)))) == 2


@pytest.mark.slow
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_detect_with_full_stdout_prints_one_error_line(pairs_path):
    with Path("/dev/full").open("w") as full_device:
        result = subprocess.run(
            [*COMMAND, "detect", "-i", pairs_path],
            stdout=full_device,
            stderr=subprocess.PIPE,
            text=True,
        )
    assert (result.returncode, result.stderr) == (1, "error: No space left on device\n")


@pytest.mark.slow
def test_detect_with_closed_stdout_keeps_completed_rows(tmp_path):
    command = "detect", "-i", "-", "-o", tmp_path / "out.csv"
    with start_run(*command, lines=PAIR_LINES[:8]) as process:
        process.stdout.close()
    assert process.returncode == 141
    assert "earlier run" in run_command(*command).stderr


@pytest.mark.slow
def test_detect_without_valid_rows_leaves_no_journal(cli, tmp_path):
    (tmp_path / "in.csv").write_text("text1,text2\n,x\n")
    (tmp_path / "out.csv").write_text("earlier")
    assert cli("detect", "-i", tmp_path / "in.csv", "-o", tmp_path / "out.csv").exit_code == 1
    assert list_file_names(tmp_path) == ["in.csv", "out.csv"]
