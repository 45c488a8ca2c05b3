"""Adapt the shipped detector to a stricter labelling convention, and score it before and after.

python benchmarks/adaptation.py --output runs/adapted

Under this convention, no change of a modal verb or a name, and no added or deleted word, preserves
the meaning. Training pairs are from corpus/train, and test pairs from corpus/dev.
"""

import os
import random
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from reporting import format_rate, print_table, run_cli
from timing import PARATYPES_COMMAND, describe_hardware, measure_process
from typer import Option

from paratypes import Detector
from paratypes.corpora.labelled import read_labelled
from paratypes.corpora.marked import format_marked_pair
from paratypes.corpora.pairs import LabelledPair, build_exact_pair

CORPUS_DIRECTORY = Path(__file__).parents[1] / "corpus"
STRICT_TYPES = ("modal", "entity", "addition-deletion")


def main(
    output_directory: Annotated[Path, Option("--output", help="The directory for the run.")],
    training_count: Annotated[int, Option("--pairs", min=2, help="Training pairs.")] = 200,
    test_count: Annotated[int, Option("--test-pairs", min=2, help="Test pairs.")] = 160,
) -> None:
    output_directory.mkdir(parents=True, exist_ok=True)
    data_path = output_directory / "corrections.txt"
    lines = (
        format_marked_pair(pair.text1, pair.text2, pair.changes)
        for pairs in sample_pairs("train", training_count).values()
        for pair in pairs
    )
    data_path.write_text("\n".join(lines), "utf-8")
    arguments = "--start-from", "shipped", "--data", data_path, "--output", output_directory
    measure_process(*PARATYPES_COMMAND, "train", "detector", *arguments)
    cpu_seconds = os.times().children_user + os.times().children_system
    detectors = Detector(), Detector(output_directory)
    print_table(
        ("correct verdicts", "shipped", "adapted"),
        (
            [name, *(score_verdicts(detector, pairs) for detector in detectors)]
            for name, pairs in sample_pairs("dev", test_count).items()
        ),
    )
    print(f"{training_count} pairs took {cpu_seconds:.0f} CPU seconds ({describe_hardware()}).")


def sample_pairs(split: str, count: int) -> dict[str, list[LabelledPair]]:
    """Return up to `count` pairs, half of them with a verdict that the convention reverses."""
    pairs = list(read_labelled(CORPUS_DIRECTORY / split))
    random.Random(0).shuffle(pairs)
    groups: dict[str, list[LabelledPair]] = {"reversed by the convention": [], "other pairs": []}
    reversed_pairs, other_pairs = groups.values()
    for pair in pairs:
        changes = tuple(
            replace(change, preserves_meaning=False) if change.type in STRICT_TYPES else change
            for change in pair.changes
        )
        paraphrase = all(change.preserves_meaning for change in changes)
        group = other_pairs if paraphrase == pair.paraphrase else reversed_pairs
        group.append(build_exact_pair(pair.text1, pair.text2, paraphrase, changes))
    return {name: group[: count // 2] for name, group in groups.items()}


def score_verdicts(detector: Detector, pairs: list[LabelledPair]) -> str:
    detections = detector.stream((pair.text1, pair.text2) for pair in pairs)
    return format_rate(
        detection.paraphrase == pair.paraphrase
        for detection, pair in zip(detections, pairs, strict=True)
    )


if __name__ == "__main__":
    run_cli(__doc__, main=main)
