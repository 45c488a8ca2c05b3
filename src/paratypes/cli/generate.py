"""`paratypes generate`"""

from functools import partial
from typing import Annotated

from typer import Argument, Context, Option

from paratypes.batch import create_generation_job
from paratypes.cli import augmentation, language_model, options
from paratypes.cli.batch import output_result, run_batch
from paratypes.cli.terminal.results import render_generation
from paratypes.core.errors import InputError
from paratypes.core.requests import Goal, Strength
from paratypes.core.typology import find_type
from paratypes.generation.options import DEFAULT_MIN_SCORE, GenerationOptions
from paratypes.jobs.run import BatchInput

_TypeSpecs = Annotated[
    list[str] | None,
    Option(
        "--type",
        "-t",
        metavar="TYPE",
        help="A type, with an optional span: synonym, synonym=big or synonym@5:8. "
        "identity=PHRASE freezes words. Repeatable. With --input, applies to rows without types.",
    ),
]


def run_generate(
    context: Context,
    text: Annotated[str | None, Argument(metavar="TEXT", help="The text to rewrite.")] = None,
    type_specs: _TypeSpecs = None,
    n: Annotated[int, Option("-n", min=1, max=10, help="The maximum number of rewrites.")] = 3,
    strength: Annotated[
        Strength | None,
        Option(
            "--strength",
            help="How much of each sentence changes. Without --type or --goal: medium.",
        ),
    ] = None,
    goal: Annotated[Goal | None, Option("--goal", help="What the rewrite is for.")] = None,
    min_score: Annotated[
        float,
        Option(
            "--min-score", metavar="P", min=0, max=1, help="Reject rewrites with a lower score."
        ),
    ] = DEFAULT_MIN_SCORE,
    seed: Annotated[int, Option("--seed", help="Another value gives other rewrites.")] = 0,
    augment: augmentation.Augment = False,
    include_originals: augmentation.IncludeOriginals = False,
    input_path: options.Input = None,
    output_path: options.Output = None,
    as_json: options.Json = False,
    column_assignments: options.Columns = None,
    encoding: options.Encoding = None,
    model: options.Model = None,
    base: options.Base = None,
    worker_count: options.Workers = None,
    ray_address: options.Ray = None,
    device: options.Device = "cpu",
    llm_name: language_model.Name = None,
    endpoint: language_model.Endpoint = None,
    key_variable: language_model.KeyVariable = None,
    prompt_style: language_model.Prompt = None,
    llm_settings: language_model.Settings = None,
) -> None:
    """Rewrite a text by strength or goal, or with the requested types.

    Pass a quoted text, or --input with the column text and, optionally, types and slots.
    """
    if (text is None) == (input_path is None):
        raise InputError("pass either a text in quotes or --input FILE")
    options.reject_file_names(text, hint="use --input FILE")
    options.validate_ray_options(ray_address, input_path, llm_name)
    augmentation.validate_options(augment, include_originals, input_path, output_path)
    from paratypes.generation.generator import get_default_worker_count
    from paratypes.generation.task import create_task

    # Validate the request before the base model is downloaded.
    type_specs = type_specs or []
    generation_options = GenerationOptions(n, seed, strength, goal, min_score)
    if text is not None:
        create_task(text, type_specs, generation_options)
    for type_spec in type_specs:
        find_type(type_spec.partition("=")[0].partition("@")[0])
    llm = language_model.load_language_model(
        context,
        llm_name,
        endpoint,
        key_variable,
        prompt_style,
        llm_settings,
        conflicts=[model, base],
    )
    job = create_generation_job(
        model, base, device, llm, default_types=type_specs, options=generation_options
    )
    if input_path is None:
        result = job.load_handler()({"text": text})
        output_result(result, output_path=output_path, as_json=as_json, renderer=render_generation)
        return
    if not (worker_count or ray_address):
        worker_count = get_default_worker_count(uses_language_model=llm is not None)
    column_mapping = options.parse_column_mapping(column_assignments)
    run_job = (
        partial(augmentation.run_augmentation, include_originals=include_originals)
        if augment
        else partial(run_batch, renderer=render_generation)
    )
    run_job(
        job,
        BatchInput(
            input_path,
            ("text",),
            column_mapping,
            optional_columns=("types", "slots"),
            encoding=encoding,
        ),
        output_path=output_path,
        as_json=as_json,
        worker_count=worker_count,
        ray_address=ray_address,
    )
