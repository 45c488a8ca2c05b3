"""Training recipes. Field names are TOML keys, and are hashed into checkpoints."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Annotated, Literal

from pydantic import (
    AfterValidator,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
)

from paratypes.core.requests import Goal
from paratypes.core.typology import find_type

Slug = Annotated[str, AfterValidator(lambda name: find_type(name).slug)]
_ENCODER_REVISION = "a150876415327c80daeff35ca6f68f5ed8cf5c24"
_BASE_REVISION = "aadd2ab0ae0c8268c7c9693540e9904811f36177"
_TEACHER_REVISION = "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7"  # in recipes/detector-teacher.toml


@dataclass(frozen=True)
class Source:
    """A data set of a detector recipe. Each `..._per_epoch` adds synthetic pairs."""

    path: str
    per_epoch: PositiveInt | None = None
    """The number of pairs sampled per epoch, unseen ones first. By default, all."""
    joined_per_epoch: NonNegativeInt = 0
    """Concatenations of two pairs with exact changes."""
    flawed_per_epoch: NonNegativeInt = 0
    """Pairs with a grammar error."""
    planted_per_epoch: NonNegativeInt = 0
    """Pairs with one planted error, addition or omission."""
    misspelled_per_epoch: NonNegativeInt = 0
    """Pairs with a spelling or agreement error that preserves the meaning."""
    perturbed_per_epoch: NonNegativeInt = 0
    """Pairs with one random edit, which only a teacher can label."""
    unrelated_per_epoch: NonNegativeInt = 0
    """Pairs of texts from different rows."""
    balanced: bool = False
    """Whether half of the `per_epoch` pairs have the same meaning."""
    columns: tuple[str, ...] = ()
    """For unlabelled parallel text: the columns that hold versions of one text."""


@dataclass(frozen=True)
class Recipe:
    """The settings of a detector run."""

    sources: Annotated[tuple[Source, ...], Field(min_length=1)]
    encoder: str = f"cross-encoder/nli-deberta-v3-xsmall@{_ENCODER_REVISION}"
    start_from: str | None = None
    """A detector with the same encoder and layers, for the initial weights, or `"shipped"`."""
    blend_with: str | None = None
    blend: Annotated[float, Field(ge=0, le=1)] = 0.25
    """The fraction of the `blend_with` run's weights in the exported model."""
    epochs: PositiveInt = 5
    learning_rate: NonNegativeFloat = 1e-4
    batch_pieces: PositiveInt = 900
    """The maximum number of tokens per batch."""
    window: PositiveInt = 192
    """The maximum number of tokens per pair."""
    vocabulary: PositiveInt = 88_000
    """The maximum vocabulary size of the exported model, if its tokenizer can be pruned."""
    held_out: Annotated[float, Field(ge=0, lt=1)] = 0.04
    """The fraction of each source that is used for calibration instead of training."""
    seed: NonNegativeInt = 0
    layers: PositiveInt | None = None
    """The number of the encoder's first layers to keep. By default, all."""
    frozen_layers: NonNegativeInt = 0
    """The number of first layers that keep their initial weights, which shortens each step."""
    dropout: bool = True
    nli: str | None = None
    """A natural language inference model that labels the pairs without exact changes."""
    teacher: str | None = None
    """The output directory of an earlier run with the same vocabulary, to distil."""
    wordnet: str | None = None
    """A directory with WordNet's data files, for planted antonyms."""
    head_learning_rate: NonNegativeFloat = 1e-3
    change_logit_scale: PositiveFloat = 1.0
    """With `change_logit_offset`, adjusts the fitted scores of changes for harder text."""
    change_logit_offset: float = 0.0


@dataclass(frozen=True)
class RewriteSource:
    """A data set of whole-sentence rewrites in a generator recipe."""

    path: str
    count: PositiveInt
    """The number of training examples, including repeats."""
    format: Literal["labelled", "typed", "goals", "variants", "parallel"] = "labelled"
    """`typed` also reads labelled pairs, and prompts with their types instead of a strength."""
    columns: tuple[str, ...] = ()
    """For `parallel`: the columns that hold versions of one text."""
    goal: Goal | None = None
    """For `parallel`: the goal that the other versions meet, relative to the first."""
    max_distance: Annotated[float, Field(gt=0, le=1)] = 1.0
    """Examples with a higher word distance are skipped. A short run cannot learn them."""


@dataclass(frozen=True)
class GeneratorRecipe:
    """The settings of a generator run."""

    sources: Annotated[tuple[str, ...], Field(min_length=1)]
    base: str = f"facebook/bart-base@{_BASE_REVISION}"
    lessons: PositiveInt = 30_000
    """The number of single-edit training examples, including repeats."""
    weights: Mapping[Slug, NonNegativeFloat] = field(default_factory=dict)
    """Each type's sampling weight. The default is 1."""
    leave_out: str | None = None
    """A `.txt` file or a file of rows. Pairs with a sentence that occurs in it are skipped."""
    judged: str | None = None
    """Judged rewrites to fit the verifier to. By default, the shipped verifier is copied."""
    start_from: str | None = None
    """The output directory of an earlier run with the same base and rank, to continue from."""
    rank: PositiveInt = 32
    learning_rate: NonNegativeFloat = 5e-4
    batch_pieces: PositiveInt = 900
    """The maximum number of tokens per batch."""
    seed: NonNegativeInt = 0
    rewrites: tuple[RewriteSource, ...] = ()
    nli: str | None = None
    """A natural language inference model that selects the equivalent pairs of parallel text."""
    dropout: bool = False
    int8: bool = False
    """Whether a CPU runs the frozen weights in int8, in the forward and the backward pass."""


_FORMAT1_FIELD_COUNTS = {Source: 4, Recipe: 12, GeneratorRecipe: 11}


def describe_generator_run(recipe: GeneratorRecipe) -> str:
    """As `describe_run`. `judged` affects only the verifier, and so not the checkpoint."""
    values = asdict(replace(recipe, judged=None))
    return remove_default_revisions(repr({key: values[key] for key in _list_hashed_fields(recipe)}))


def describe_run(recipe: Recipe) -> str:
    """Describe the settings that determine a detector's checkpoint, which stores their hash."""
    recipe = replace(recipe, change_logit_scale=1.0, change_logit_offset=0.0)
    settings = _format_settings(replace(recipe, blend_with=None, blend=0, vocabulary=0))
    return remove_default_revisions(settings)


def remove_default_revisions(settings: str) -> str:
    """Remove the revisions that stored fingerprints imply by a bare name, so that they match."""
    for revision in (_ENCODER_REVISION, _BASE_REVISION, _TEACHER_REVISION):
        settings = settings.replace(f"@{revision}", "")
    return settings


def _format_settings(value: object) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_format_settings, value))}{',' * (len(value) == 1)})"
    if not isinstance(value, Source | Recipe):
        return repr(value)
    settings = [
        f"{name}={_format_settings(getattr(value, name))}" for name in _list_hashed_fields(value)
    ]
    return f"{type(value).__name__}({', '.join(settings)})"


def _list_hashed_fields(settings: Source | Recipe | GeneratorRecipe) -> list[str]:
    """Omit later fields at their defaults, so that format-1 checkpoints still match."""
    return [
        setting.name
        for index, setting in enumerate(fields(settings))
        if index < _FORMAT1_FIELD_COUNTS[type(settings)]
        or getattr(settings, setting.name) != setting.default
    ]
