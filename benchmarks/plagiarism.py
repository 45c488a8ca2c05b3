"""Measure matched text by category on Clough and Stevenson's corpus, against a trigram baseline.

python benchmarks/plagiarism.py CORPUS_DIRECTORY [--show non]
"""

import argparse
import csv
import re
from collections import defaultdict
from pathlib import Path
from statistics import mean

import paratypes
from paratypes import Comparison
from paratypes.cli.console import print_result
from paratypes.cli.terminal.comparison import render_comparison
from paratypes.results import MATCH_KINDS

CATEGORIES = ("cut", "light", "heavy", "non")


def compute_trigram_coverage(comparison: Comparison) -> float:
    """Return the fraction of the suspect's word characters in a word trigram of the source."""
    source_words, suspect_words = (
        re.findall(r"\w+", document.text.lower())
        for document in (comparison.sources[0], comparison.suspect)
    )
    source_trigrams = {tuple(source_words[i : i + 3]) for i in range(len(source_words) - 2)}
    starts = (
        i
        for i in range(len(suspect_words) - 2)
        if tuple(suspect_words[i : i + 3]) in source_trigrams
    )
    covered_indices = {i + offset for i in starts for offset in range(3)}
    return sum(len(suspect_words[i]) for i in covered_indices) / sum(map(len, suspect_words))


def format_table_row(tasks: str, category: str, comparisons: list[Comparison]) -> str:
    fractions = [
        mean(map(compute_trigram_coverage, comparisons)),
        mean(comparison.matched_share for comparison in comparisons),
        *(
            mean(comparison.share(match_kind) for comparison in comparisons)
            for match_kind in MATCH_KINDS
        ),
    ]
    cells = [tasks, category, str(len(comparisons)), *(f"{fraction:.1%}" for fraction in fractions)]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "corpus_directory", type=Path, help="contains the essays, orig_task*.txt and index.csv"
    )
    parser.add_argument("--show", choices=CATEGORIES, help="print this category's matches")
    arguments = parser.parse_args()
    corpus_directory = arguments.corpus_directory

    results = defaultdict(list)
    for row in csv.DictReader((corpus_directory / "index.csv").read_text("utf-8").splitlines()):
        task, category = row["Task"], row["Category"]
        if category in CATEGORIES:
            comparison = paratypes.compare(
                corpus_directory / f"orig_task{task}.txt", corpus_directory / row["File"]
            )
            # The thresholds were tuned on tasks a and b.
            for tasks in ("all", "a, b" if task in "ab" else "others"):
                results[tasks, category].append(comparison)
            if category == arguments.show and comparison.matches:
                print_result(render_comparison(comparison))

    print(f"| tasks | category | documents | trigrams | matched | {' | '.join(MATCH_KINDS)} |")
    print("|---" * (5 + len(MATCH_KINDS)) + "|")
    for tasks in ("all", "a, b", "others"):
        for category in CATEGORIES:
            if results[tasks, category]:
                print(format_table_row(tasks, category, results[tasks, category]))


if __name__ == "__main__":
    main()
