"""`paratypes evaluate`"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option, Typer

from paratypes.batch import ConfiguredLanguageModel
from paratypes.cli import language_model, options
from paratypes.cli.console import print_message, print_result
from paratypes.cli.extras import require_extra
from paratypes.cli.progress import track_progress
from paratypes.core.errors import InputError
from paratypes.io import validate_output_path, write_rows

if TYPE_CHECKING:
    from paratypes.evaluation.detector import DetectorReport
    from paratypes.evaluation.generator import GeneratorReport

app = Typer(help="Evaluate a model on labelled data.", no_args_is_help=True)


@app.command("detector")
def run_evaluate_detector(
    context: Context,
    gold_path: Annotated[
        Path,
        Argument(metavar="GOLD", help="Labelled pairs: a file, or a directory of marked text."),
    ],
    model: options.Model = None,
    device: options.Device = "cpu",
    predictions_path: Annotated[
        Path | None,
        Option("--predictions", metavar="FILE", help="Score these detections instead of a model."),
    ] = None,
    as_json: options.Json = False,
    seed: Annotated[
        int, Option("--seed", metavar="N", min=0, help="The seed of the bootstrap intervals.")
    ] = 0,
    worker_count: options.Workers = None,
    llm_name: language_model.Name = None,
    endpoint: language_model.Endpoint = None,
    key_variable: language_model.KeyVariable = None,
    prompt_style: language_model.Prompt = None,
    llm_settings: language_model.Settings = None,
) -> None:
    """Score a detector, with confidence intervals and a baseline."""
    if model is not None and predictions_path is not None:
        raise InputError("pass either --model or --predictions")
    from paratypes.cli.terminal.detector_report import render_detector_report
    from paratypes.evaluation.detector import GoldData, evaluate_detector
    from paratypes.evaluation.predictions import read_predictions

    gold = GoldData.from_path(gold_path)
    llm = language_model.load_language_model(
        context,
        llm_name,
        endpoint,
        key_variable,
        prompt_style,
        llm_settings,
        conflicts=[model, predictions_path],
    )
    if predictions_path is None:
        from paratypes.detection.detector import Detector
        from paratypes.evaluation.inference import predict_detections

        detector = llm.model if llm else Detector(model, device=device)
        detections = predict_detections(detector, gold.pairs, worker_count)
        predictions = list(track_progress(detections, gold.pairs))
    else:
        predictions = read_predictions(predictions_path, gold.pairs)
    report = evaluate_detector(gold, predictions, seed=seed)
    if as_json:
        _print_json_report(report, llm)
    else:
        print_result(render_detector_report(report))


@app.command("generator")
def run_evaluate_generator(
    context: Context,
    gold_path: Annotated[
        Path, Argument(metavar="GOLD", help="Typed pairs: a file, or a directory of marked text.")
    ],
    model: options.Model = None,
    base: options.Base = None,
    device: options.Device = "cpu",
    predictions_path: Annotated[
        Path | None,
        Option("--predictions", metavar="FILE", help="Score these generations instead of a model."),
    ] = None,
    requests_path: Annotated[
        Path | None,
        Option(
            "--write-requests",
            metavar="FILE",
            help="Only write the requests, as input for any generator.",
        ),
    ] = None,
    limit: Annotated[
        int | None, Option("--limit", metavar="N", min=1, help="Use the first N requests.")
    ] = None,
    bertscore_model: Annotated[
        str,
        Option(
            "--bertscore", metavar="MODEL", help="BERTScore's encoder: a name, a directory or none."
        ),
    ] = "FacebookAI/roberta-base",
    as_json: options.Json = False,
    worker_count: options.Workers = None,
    llm_name: language_model.Name = None,
    endpoint: language_model.Endpoint = None,
    key_variable: language_model.KeyVariable = None,
    prompt_style: language_model.Prompt = None,
    llm_settings: language_model.Settings = None,
) -> None:
    """Score a generator against reference paraphrases, with a copy baseline."""
    if sum(option is not None for option in (model, predictions_path, requests_path)) > 1:
        raise InputError("pass only one of --model, --predictions and --write-requests")
    from paratypes.evaluation.generation_examples import (
        read_generation_examples,
        read_generation_predictions,
    )

    examples = read_generation_examples(gold_path, limit)
    if requests_path is not None:
        validate_output_path(requests_path, gold_path)
        write_rows(requests_path, (example.to_row() for example in examples))
        print_message(f"requests written to {requests_path}: {len(examples):,}")
        return
    predictions = predictions_path and read_generation_predictions(
        predictions_path, [example.text for example in examples], limit
    )
    with require_extra("evaluate"):
        from paratypes.evaluation.text_metrics import TextMetrics

        metrics = TextMetrics(None if bertscore_model.lower() == "none" else bertscore_model)
    from paratypes.cli.terminal.generator_report import render_generator_report
    from paratypes.detection.detector import Detector
    from paratypes.evaluation.generator import evaluate_generator
    from paratypes.evaluation.inference import predict_rewrites
    from paratypes.generation.generator import Generator, get_default_worker_count

    llm = language_model.load_language_model(
        context,
        llm_name,
        endpoint,
        key_variable,
        prompt_style,
        llm_settings,
        conflicts=[model, base, predictions_path],
    )
    detector = Detector(device=device)
    if not predictions:
        generator = Generator(model, detector, base, llm.model if llm else None, device=device)
        worker_count = worker_count or get_default_worker_count(uses_language_model=llm is not None)
        rewrites = predict_rewrites(generator, examples, worker_count)
        predictions = list(track_progress(rewrites, examples))
    report = evaluate_generator(examples, predictions, detector, metrics)
    if as_json:
        _print_json_report(report, llm)
    else:
        print_result(render_generator_report(report))


def _print_json_report(
    report: DetectorReport | GeneratorReport, llm: ConfiguredLanguageModel | None
) -> None:
    print(json.dumps(report.to_dict() | ({"language_model": llm.model.counts} if llm else {})))
