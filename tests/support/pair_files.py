"""Sample pairs and pair files for the command-line, job and profiling tests."""

import csv
import json
from pathlib import Path

TEXT1, TEXT2 = "Zoë buys a house.", "Zoë purchases a house."
PROFILE_PAIRS = [
    ("They buy a house.", "They purchase a house."),
    ("We met on Monday.", "On Monday, we met."),
    ("The door is open.", "The door is open."),
    ("The clinic opens at dawn.", "Prices fell sharply in Peru."),
]


def write_pairs_csv(path, pairs, header=("text1", "text2")):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header, *pairs])
    return path


def write_pairs_with_invalid_rows(path, valid_row_count):
    """Write JSON Lines with mixed `id` types, then a malformed line and an empty text."""
    rows = (
        {"id": n if n % 2 else str(n), "text1": f"Zoë buys {n}.", "text2": f"Zoë gets {n}."}
        for n in range(valid_row_count)
    )
    path.write_text("\n".join([*map(json.dumps, rows), "broken", '{"text1": "", "text2": "a"}']))
    return path


def read_jsonl(path):
    return parse_json_lines(Path(path).read_bytes())


def write_pair_lines(tmp_path_factory, lines):
    """Write `lines` to `pairs.jsonl` in a new temporary directory, and return the file's path."""
    path = tmp_path_factory.mktemp("input") / "pairs.jsonl"
    path.write_text("".join(lines))
    return path


def parse_json_lines(text):
    return [json.loads(line) for line in text.splitlines()]
