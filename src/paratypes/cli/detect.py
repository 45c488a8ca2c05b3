"""`paratypes detect`"""

from typing import Annotated

from typer import Argument, Context, Exit, Option

from paratypes.batch import create_detection_job
from paratypes.cli import language_model, options
from paratypes.cli.batch import EXIT_EFFECT_FOUND, output_result, run_batch
from paratypes.cli.console import print_message
from paratypes.cli.terminal.results import render_detection
from paratypes.core.errors import InputError
from paratypes.jobs.run import BatchInput
from paratypes.results import EFFECTS, Detection, Effect

Summary = Annotated[
    bool, Option("--summary", help="Check whether TEXT1 supports TEXT2; omissions are allowed.")
]
FailOn = Annotated[
    list[str] | None,
    Option(
        "--fail-on",
        metavar="EFFECTS",
        help="Exit with status 3 if a change has one of these effects: adds, omits, alters. "
        "Comma-separated or repeated.",
    ),
]


def run_detect(
    context: Context,
    text1: Annotated[str | None, Argument(metavar="TEXT1", help="The original text.")] = None,
    text2: Annotated[str | None, Argument(metavar="TEXT2", help="The rewritten text.")] = None,
    input_path: options.Input = None,
    reference_path: options.Reference = None,
    output_path: options.Output = None,
    as_json: options.Json = False,
    summary: Summary = False,
    fail_on_values: FailOn = None,
    column_assignments: options.Columns = None,
    encoding: options.Encoding = None,
    model: options.Model = None,
    worker_count: options.Workers = None,
    ray_address: options.Ray = None,
    device: options.Device = "cpu",
    llm_name: language_model.Name = None,
    endpoint: language_model.Endpoint = None,
    key_variable: language_model.KeyVariable = None,
    prompt_style: language_model.Prompt = None,
    llm_settings: language_model.Settings = None,
) -> None:
    """Detect whether two texts are paraphrases, and the type and effect of each change.

    Pass two quoted texts, or --input with the columns text1 and text2. With --output
    NAME.marked.txt, the result is marked text that you can correct and train on.
    """
    if (text2 is None) if input_path is None else (text1 is not None):
        raise InputError("pass either two texts, each in quotes, or --input FILE")
    if reference_path and input_path is None:
        raise InputError("--reference requires --input FILE")
    options.reject_file_names(
        text1,
        text2,
        hint="use --input FILE for pairs, with --reference FILE for line-aligned files, "
        "or paratypes diff or compare for documents",
    )
    if summary and llm_name:
        raise InputError("--summary requires a detector, and cannot be combined with --llm")
    fail_on = parse_effects(fail_on_values or [])
    options.validate_ray_options(ray_address, input_path, llm_name)
    llm = language_model.load_language_model(
        context, llm_name, endpoint, key_variable, prompt_style, llm_settings, conflicts=[model]
    )
    job = create_detection_job(model, device, llm, summary=summary, is_aligned=bool(reference_path))
    if input_path is None:
        result = job.load_handler()({"text1": text1, "text2": text2})
        output_result(result, output_path=output_path, as_json=as_json, renderer=render_detection)
        exit_on_effects(result, fail_on)
        return
    column_mapping = options.parse_column_mapping(column_assignments)
    run_batch(
        job,
        BatchInput(
            input_path,
            ("text1", "text2"),
            column_mapping,
            encoding=encoding,
            reference_path=reference_path,
        ),
        output_path=output_path,
        as_json=as_json,
        renderer=render_detection,
        worker_count=worker_count,
        ray_address=ray_address,
        fail_on=fail_on,
    )


def exit_on_effects(detection: Detection, fail_on: tuple[Effect, ...]) -> None:
    """Exit with `EXIT_EFFECT_FOUND` if a change has one of the effects in `fail_on`."""
    if match_count := sum(change.effect in fail_on for change in detection.changes):
        print_message(
            f"--fail-on {','.join(fail_on)} matches {match_count:,} of "
            f"{len(detection.changes):,} changes"
        )
        raise Exit(EXIT_EFFECT_FOUND)


def parse_effects(values: list[str]) -> tuple[Effect, ...]:
    """Parse the comma-separated, case-insensitive values of `--fail-on`."""
    names = [name.strip().lower() for value in values for name in value.split(",")]
    for name in names:
        if name not in EFFECTS:
            raise InputError(
                f"--fail-on has the unknown effect {name!r}; choose from {', '.join(EFFECTS)}"
            )
    return tuple(effect for effect in EFFECTS if effect in names)
