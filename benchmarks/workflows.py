"""Measure each documented workflow's overhead over the model's own time, and its memory.

The model runs once on a sample. The workflows then replay its results on that sample, repeated:
two runs with the model would differ by more than the overhead.
"""

import sys
from collections.abc import Iterator, Sequence
from contextlib import chdir
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from reporting import print_table
from timing import Measurement, describe_hardware, measure_process

from paratypes.io import read_rows, write_rows
from paratypes.text.tokenization import find_word_spans

MAX_OVERHEAD = 0.1
ROW_COUNTS = (1_000, 10_000)
_DIRECTORY = Path(__file__).resolve().parent
_PREFIX = """import json, paratypes
from collections import deque
from paratypes.cli.app import app
from paratypes.core.concurrency import count_batching_workers, map_in_order
read_rows = lambda: map(json.loads, open("rows.jsonl"))
read_lines = lambda name: map(str.rstrip, open(name, encoding="utf-8"))
read_table = lambda: {"text1": [*read_lines("1.txt")], "text2": [*read_lines("2.txt")]}
def generate_rows(generate):
    generator = paratypes.Generator()
    deque(map_in_order(lambda row: generate(generator, row), read_rows(), count_batching_workers()), 0)
run_command = lambda arguments: app(arguments.split())
"""  # noqa: E501
# The first script of each group is its reference, which only calls the model.
_SCRIPT_GROUPS = (
    {
        "`Detector.stream`": "pairs = zip(read_lines('1.txt'), read_lines('2.txt'))\n"
        "deque(paratypes.Detector().stream(pairs), 0)",
        "`detect` to a table": "run_command('detect --reference 1.txt --input 2.txt -o out.csv')",
        "`detect` to marked text": "run_command("
        "'detect --reference 1.txt --input 2.txt -o out.marked.txt')",
        "`profile` of a system": "run_command('profile --reference 1.txt 2.txt')",
        "pandas": "import pandas; frame = pandas.DataFrame(read_table())\n"
        "frame.assign(**paratypes.detect_columns(frame.text1, frame.text2))",
        "`datasets`": "import datasets; datasets.disable_progress_bars()\n"
        "datasets.Dataset.from_dict(read_table())"
        ".map(paratypes.detect_columns, batched=True, input_columns=['text1', 'text2'])",
    },
    {
        "`generate`, one type": "generate_rows("
        "lambda model, row: model.generate(row['text'], 'synonym', n=1))",
        "`measure_robustness`": "texts = (row['text'] for row in read_rows())\n"
        "paratypes.measure_robustness(lambda batch: map(len, batch), texts, 'synonym').chart()",
    },
    {
        "`generate`, with slots": "generate_rows("
        "lambda model, row: model.generate(row['text'], slots=row['slots']))",
        "`augment`": "deque(paratypes.augment(read_rows()), 0)",
        "`generate --augment`": "run_command('generate --augment --input rows.jsonl -o out.conll')",
    },
)


def report_workflows(pairs: Sequence[tuple[str, str]]) -> None:
    """Print the table. `pairs` are the detector's sample, and the generator's is half as large."""
    print("### Workflows\n")
    header = describe_hardware(), *(f"{count:,} rows" for count in ROW_COUNTS), "overhead"
    with TemporaryDirectory() as directory, chdir(directory):
        sample_sizes = len(pairs), len(pairs) // 2, len(pairs) // 2
        groups = zip(_SCRIPT_GROUPS, sample_sizes, strict=True)
        print_table(
            header, (row for group, size in groups for row in _measure_group(group, pairs[:size]))
        )


def _measure_group(
    scripts: dict[str, str], pairs: Sequence[tuple[str, str]]
) -> Iterator[list[str]]:
    def run_script(script: str, row_count: int) -> Measurement:
        _write_inputs(pairs, row_count)
        return measure_process(
            sys.executable, _DIRECTORY / "replay.py", "recording.pickle", _PREFIX + script
        )

    (reference_name, reference), *workflows = scripts.items()
    recorded, replayed = (run_script(reference, len(pairs)).seconds for _ in range(2))
    model_seconds = [(recorded - replayed) / len(pairs) * count for count in ROW_COUNTS]
    yield [f"the model, in {reference_name}", *(f"{value:,.0f} s" for value in model_seconds), ""]
    reference_seconds = [run_script(reference, count).seconds for count in ROW_COUNTS]
    for name, script in workflows:
        run_script(script, len(pairs))  # records the calls whose arguments differ
        runs = [run_script(script, count) for count in ROW_COUNTS]
        extra_seconds = [
            run.seconds - seconds for run, seconds in zip(runs, reference_seconds, strict=True)
        ]
        overhead = max(map(float.__truediv__, extra_seconds, model_seconds, strict=True))
        yield [
            name,
            *(
                f"{seconds:+.1f} s, {run.peak_megabytes:,.0f} MB"
                for seconds, run in zip(extra_seconds, runs, strict=True)
            ),
            f"{overhead:+.1%}, {'within' if overhead <= MAX_OVERHEAD else 'OVER'}",
        ]


def _write_inputs(pairs: Sequence[tuple[str, str]], row_count: int) -> None:
    """Write the detector's and the generator's inputs. The second word of a text is its slot."""
    columns = zip(*islice(cycle(pairs), row_count), strict=True)
    for name, lines in zip(("1.txt", "2.txt"), columns, strict=True):
        Path(name).write_text("\n".join(lines), "utf-8")
    requests = read_rows(_DIRECTORY / "requests/short.jsonl", ("text",))
    texts = [row["text"] for row in islice(requests, len(pairs)) if isinstance(row, dict)]
    rows = (
        {"text": text, "slots": [{"name": "word", "span": find_word_spans(text)[1]}]}
        for text in islice(cycle(texts), row_count)
    )
    write_rows(Path("rows.jsonl"), rows)
