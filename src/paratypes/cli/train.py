"""`paratypes train`"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Option, Typer

from paratypes.cli.console import print_message
from paratypes.cli.extras import require_extra
from paratypes.cli.language_model import TrainingPrompt
from paratypes.core.errors import InputError

app = Typer(help="Train your own model.", no_args_is_help=True)

_OutputDirectory = Annotated[
    Path, Option("--output", "-o", metavar="DIR", help="The model directory to write.")
]
_RecipePath = Annotated[Path | None, Option("--recipe", metavar="FILE", help="A recipe in TOML.")]
_DataPaths = Annotated[
    list[Path] | None, Option("--data", metavar="PATH", help="Labelled pairs. Repeatable.")
]
_Epochs = Annotated[
    int | None, Option("--epochs", metavar="N", min=1, help="The number of training epochs.")
]
_LearningRate = Annotated[
    float | None, Option("--learning-rate", metavar="RATE", min=0, help="The peak learning rate.")
]
_Seed = Annotated[int | None, Option("--seed", metavar="N", min=0, help="The random seed.")]


@app.command("detector")
def run_train_detector(
    output_directory: _OutputDirectory,
    recipe_path: _RecipePath = None,
    data_paths: _DataPaths = None,
    encoder: Annotated[
        str | None,
        Option("--encoder", metavar="MODEL", help="An encoder's Hub name or directory."),
    ] = None,
    start_from: Annotated[
        str | None,
        Option(
            "--start-from",
            metavar="MODEL",
            help="The detector to adapt: shipped, a model directory or a Hub name.",
        ),
    ] = None,
    epochs: _Epochs = None,
    learning_rate: _LearningRate = None,
    seed: _Seed = None,
) -> None:
    """Train a detector from --recipe or on --data.

    The other options override the recipe. Rerun the same command to resume.
    """
    _require_recipe_or_data(recipe_path, data_paths)
    with require_extra("train"):
        from paratypes.core.settings import read_settings
        from paratypes.training.detector.initialization import create_adaptation_recipe
        from paratypes.training.detector.trainer import train_detector
        from paratypes.training.recipe import Recipe, Source

    sources = tuple(Source(str(path)) for path in data_paths or ())
    if recipe_path:
        recipe = read_settings(Recipe, recipe_path)
    else:
        recipe = create_adaptation_recipe(sources, start_from) if start_from else Recipe(sources)
    overrides = _collect_overrides(
        encoder=encoder,
        start_from=start_from,
        epochs=epochs,
        learning_rate=learning_rate,
        seed=seed,
    )
    train_detector(replace(recipe, **overrides), output_directory)
    print_message(f"the model is ready: paratypes detect --model {output_directory} TEXT1 TEXT2")


@app.command("generator")
def run_train_generator(
    output_directory: _OutputDirectory,
    recipe_path: _RecipePath = None,
    data_paths: _DataPaths = None,
    base: Annotated[
        str | None,
        Option(
            "--base", metavar="MODEL", help="A sequence-to-sequence model's Hub name or directory."
        ),
    ] = None,
    example_count: Annotated[
        int | None, Option("--lessons", metavar="N", min=1, help="The number of training examples.")
    ] = None,
    learning_rate: _LearningRate = None,
    seed: _Seed = None,
) -> None:
    """Train a generator from --recipe or on --data.

    The other options override the recipe. Rerun the same command to resume.
    """
    _require_recipe_or_data(recipe_path, data_paths)
    with require_extra("train"):
        from paratypes.core.settings import read_settings
        from paratypes.training.generator.trainer import train_generator
        from paratypes.training.recipe import GeneratorRecipe

    sources = tuple(map(str, data_paths or ()))
    recipe = (
        read_settings(GeneratorRecipe, recipe_path) if recipe_path else GeneratorRecipe(sources)
    )
    overrides = _collect_overrides(
        base=base, lessons=example_count, learning_rate=learning_rate, seed=seed
    )
    train_generator(replace(recipe, **overrides), output_directory)
    print_message(f"the model is ready: paratypes generate --model {output_directory} TEXT")


@app.command("language-model")
def run_train_language_model(
    output_directory: _OutputDirectory,
    data_paths: Annotated[
        list[Path], Option("--data", metavar="PATH", help="Labelled pairs. Repeatable.")
    ],
    base: Annotated[
        str, Option("--base", metavar="MODEL", help="A language model's Hub name or directory.")
    ],
    prompt_style: TrainingPrompt = "brief",
    epochs: _Epochs = None,
    learning_rate: _LearningRate = None,
    seed: _Seed = None,
) -> None:
    """Fine-tune a language model's LoRA adapter on the detection and generation prompts.

    Rerun the same command to resume.
    """
    with require_extra("train"):
        from paratypes.training.llm import TuningConfig, tune_language_model
    from paratypes.llm.training_examples import read_training_examples

    config = TuningConfig(**_collect_overrides(epochs=epochs, learning_rate=learning_rate))
    chats = list(read_training_examples(data_paths, prompt_style))
    tune_language_model(base, chats, prompt_style, config, output_directory, seed or 0)
    print_message(f"the model is ready: paratypes detect --llm {output_directory} TEXT1 TEXT2")


def _require_recipe_or_data(recipe_path: Path | None, data_paths: list[Path] | None) -> None:
    if (recipe_path is None) == (not data_paths):
        raise InputError("pass either --recipe FILE or --data PATH")


def _collect_overrides(**options: Any) -> dict[str, Any]:
    """Return the options that were set on the command line."""
    return {name: value for name, value in options.items() if value is not None}
