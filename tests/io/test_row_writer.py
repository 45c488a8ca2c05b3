import random

import pytest
from support.row_files import PAIR_COLUMNS, SAMPLE_CSV, SAMPLE_ROWS

from paratypes import InputError
from paratypes.io import read_rows, validate_output_path, write_rows


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".json", ".jsonl", ".xlsx", ".parquet"])
def test_write_rows_round_trips_in_every_format(tmp_path, suffix):
    rng = random.Random(0)

    def generate_text():
        return "a" + "".join(rng.choices('é"\n,; 😀', k=6))

    rows = [{"text1": generate_text(), "text2": generate_text()} for _ in range(200)]
    write_rows(path := tmp_path / f"out{suffix}", rows)
    assert list(read_rows(path, PAIR_COLUMNS)) == rows


def test_write_rows_keeps_existing_file_and_removes_partial_file_on_failure(tmp_path):
    def generate_rows_then_interrupt():
        yield SAMPLE_ROWS[0]
        raise KeyboardInterrupt

    (path := tmp_path / "out.jsonl").write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        write_rows(path, generate_rows_then_interrupt())
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.parametrize("suffix", [".DOCX", ".pdf", ".md", ".html", ".xls", ".xz", ".feather"])
def test_write_rows_rejects_suffix_of_another_format(tmp_path, suffix):
    (path := tmp_path / f"thesis{suffix}").write_text("earlier")
    with pytest.raises(InputError, match=f"cannot write {suffix.lower()} files"):
        write_rows(path, SAMPLE_ROWS)
    assert path.read_text() == "earlier"


def test_validate_output_path_rejects_symlink_to_input(tmp_path):
    (input_path := tmp_path / "in.csv").write_text(SAMPLE_CSV, "utf-8")
    (link := tmp_path / "link.csv").symlink_to(input_path)
    with pytest.raises(InputError, match="is the input"):
        validate_output_path(link, input_path)


def test_validate_output_path_rejects_directory_and_missing_parent(tmp_path):
    with pytest.raises(InputError, match="it is a directory"):
        validate_output_path(tmp_path)
    with pytest.raises(InputError, match=r"directory .*gone does not exist"):
        validate_output_path(tmp_path / "gone" / "out.csv")
