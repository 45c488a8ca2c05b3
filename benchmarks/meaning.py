"""Measure the detection of planted errors, on DEMETR dev and on heavy rewrites.

python benchmarks/meaning.py --data DIRECTORY [--model MODEL] [--peer] [--limit N]

heavy-rewrites.jsonl has 300 model-written rewrites. Each names its source sentence by a file under
DIRECTORY and a line number, and has a replacement that plants one error.

Pairs per second include model loading. The peer uses a GPU if there is one: set
CUDA_VISIBLE_DEVICES= to compare the speeds on the CPU.
"""

import json
import random
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Annotated

from reporting import print_table, run_cli
from typer import Option

from paratypes import Detection, Detector, InputError
from paratypes.cli.extras import require_extra
from paratypes.corpora.pairs import LabelledPair
from paratypes.corpora.planted import PlantedPair, parse_planted_row, read_planted_pairs
from paratypes.evaluation.inference import predict_detections
from paratypes.evaluation.meaning import score_meaning
from paratypes.io import read_lines

REWRITES_PATH = Path(__file__).with_name("heavy-rewrites.jsonl")
PEER_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
PEER_NAME = "zero-shot NLI"
MAX_CONTRADICTION = 0.5
VERDICT_METRICS = ("caught", "cleared", "passages_caught", "passages_cleared")

type Predictor = Callable[[Sequence[LabelledPair]], Sequence[Detection | None]]


def read_heavy_rewrites(data_directory: Path, path: Path = REWRITES_PATH) -> Iterator[PlantedPair]:
    """Yield two pairs per rewrite in `path`: the correct one, then the one with the error."""
    read_source = cache(lambda name: list(read_lines(data_directory / name)))
    for row in map(json.loads, read_lines(path)):
        source_lines = read_source(row["source"])
        if row["line"] > len(source_lines):
            raise InputError(f"{data_directory / row['source']} has no line {row['line']}")
        source_row = json.loads(source_lines[row["line"] - 1])
        text1 = source_row.get("text") or source_row["text1"]
        rewrite, replacement, (start, end) = row["rewrite"], row["replacement"], row["span"]
        yield parse_planted_row({"kind": "same", "text1": text1, "text2": rewrite})
        yield parse_planted_row(
            {
                "kind": row["error"],
                "text1": text1,
                "text2": rewrite[:start] + replacement + rewrite[end:],
                "span2": [start, start + len(replacement)],
            }
        )


def predict_with_detector(
    model: str | None, pairs: Sequence[LabelledPair]
) -> list[Detection | None]:
    return list(predict_detections(Detector(model), pairs))


def predict_with_peer(pairs: Sequence[LabelledPair]) -> list[Detection]:
    """Predict a paraphrase unless either direction's contradiction exceeds `MAX_CONTRADICTION`."""
    with require_extra("train"):
        from paratypes.training.detector.nli import predict_nli

    probabilities = predict_nli([(pair.text1, pair.text2) for pair in pairs], PEER_MODEL)
    contradictions = probabilities[:, :, 1].max(axis=1).tolist()
    return [
        Detection(pair.text1, pair.text2, contradiction <= MAX_CONTRADICTION, 1 - contradiction, ())
        for pair, contradiction in zip(pairs, contradictions, strict=True)
    ]


def measure_predictor(name: str, predict: Predictor, gold: list[PlantedPair]) -> dict[str, str]:
    """Return the formatted speed and metrics. The peer has only verdict metrics."""
    start_time = time.perf_counter()
    predictions = predict([planted.pair for planted in gold])
    elapsed_seconds = time.perf_counter() - start_time
    return {"pairs per second": f"{len(gold) / elapsed_seconds:.1f}"} | {
        metric: f"{estimate.value:.1f} ({estimate.low:.1f} to {estimate.high:.1f})"
        for metric, estimate in score_meaning(gold, predictions).items()
        if name != PEER_NAME or metric.partition("/")[0] in VERDICT_METRICS
    }


def run_benchmark(
    data_directory: Annotated[
        Path, Option("--data", help="Contains demetr/dev.jsonl and the source sentences.")
    ],
    model: Annotated[str | None, Option(help="A detector directory or Hub name.")] = None,
    peer: Annotated[bool, Option("--peer", help=f"Also run {PEER_MODEL}.")] = False,
    limit: Annotated[int | None, Option(min=1, help="Sample this many pairs per dataset.")] = None,
) -> None:
    datasets = {
        "DEMETR dev": list(read_planted_pairs(data_directory / "demetr" / "dev.jsonl")),
        "heavy rewrites": list(read_heavy_rewrites(data_directory)),
    }
    predictors: dict[str, Predictor] = {"paratypes": partial(predict_with_detector, model)}
    if peer:
        predictors[PEER_NAME] = predict_with_peer
    for predict in predictors.values():  # excludes imports and downloads from the timings
        predict([LabelledPair("They buy it.", "They purchase it.", paraphrase=True)])
    for dataset_name, pairs in datasets.items():
        gold = random.Random(0).sample(pairs, limit) if limit and limit < len(pairs) else pairs
        columns = [measure_predictor(name, predict, gold) for name, predict in predictors.items()]
        print_table(
            [f"{dataset_name}, {len(gold):,} pairs", *predictors],
            ([metric, *(column.get(metric, "") for column in columns)] for metric in columns[0]),
        )


if __name__ == "__main__":
    run_cli(__doc__, run=run_benchmark)
