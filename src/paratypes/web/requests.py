"""Request body models. Each validates a row and calls the corresponding library function."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, Self

from pydantic import (
    AliasChoices,
    BaseModel,
    Field,
    SkipValidation,
    StrictBool,
    StrictInt,
    ValidationError,
)
from starlette.exceptions import HTTPException

from paratypes.comparison import comparator
from paratypes.core.errors import InputError
from paratypes.core.requests import Goal, Strength
from paratypes.core.spans import Span
from paratypes.detection import detector
from paratypes.diffing import differ
from paratypes.generation import task
from paratypes.generation.options import DEFAULT_MIN_SCORE, MAX_CANDIDATES, GenerationOptions
from paratypes.io import document_reader
from paratypes.results import (
    Comparison,
    Detection,
    Diff,
    Document,
    FailedComparison,
    Generation,
    Slot,
)
from paratypes.web.models import ModelRegistry

MAX_SUSPECTS = 1_000

type JobResult = Detection | Generation | Comparison


class RequestBody(BaseModel):
    batched: ClassVar[bool] = False
    """Whether the model merges concurrent calls into batches."""

    @property
    @abstractmethod
    def character_count(self) -> int:
        """The total length of the input texts, which selects the thread pool."""

    @classmethod
    def parse_row(cls, row: object) -> Self:
        """Validate a decoded JSON value. Raise `InputError` for the first invalid field."""
        if not isinstance(row, dict):
            raise InputError(f"a row must be a JSON object, not {type(row).__name__}")
        try:
            return cls.model_validate(row)
        except ValidationError as error:
            raise InputError(_describe_error(error.errors()[0])) from None


def _describe_error(error: Mapping[str, Any]) -> str:
    """Word a pydantic error like the library's own validation errors."""
    field = error["loc"][0]
    if error["type"] == "string_too_long":
        length, limit = len(error["input"]), error["ctx"]["max_length"]
        return f"{field} has {length:,} characters; the limit is {limit:,}"
    return f"{field}: {error['msg'].lower()}"


class RequestRow(RequestBody):
    id: Any = Field(None, description="Copied to the response.")

    @abstractmethod
    def compute_result(self, models: ModelRegistry) -> JobResult:
        """Run the job. This blocks, so call it on a worker thread."""


class DetectRow(RequestRow):
    text1: str = Field(max_length=detector.MAX_CHARACTERS, description="The original text.")
    text2: str = Field(max_length=detector.MAX_CHARACTERS, description="The rewritten text.")
    summary: StrictBool = Field(
        False, description="Read `text2` as a summary, and also return whether it is `supported`."
    )

    @property
    def character_count(self) -> int:
        return len(self.text1) + len(self.text2)

    def compute_result(self, models: ModelRegistry) -> Detection:
        return models.detector.detect(self.text1, self.text2, summary=self.summary)


class LocatedType(BaseModel):
    type: str = Field(description="A slug, ETPC id or ETPC name. `identity` freezes its span.")
    span: Span | None = Field(None, description="The span, as `[start, end)` in code points.")
    phrase: str | None = Field(None, description="The span, as a phrase that occurs exactly once.")


class GenerateRow(RequestRow):
    batched: ClassVar[bool] = True
    text: str = Field(max_length=task.MAX_CHARACTERS, description="The text to rewrite.")
    types: SkipValidation[list[str | LocatedType] | None] = Field(
        None,
        validation_alias=AliasChoices("types", "type"),
        description="The changes that each rewrite must contain.",
    )
    n: StrictInt = Field(3, ge=1, le=MAX_CANDIDATES, description="The maximum number of rewrites.")
    seed: StrictInt = Field(0, description="Another value gives other whole-sentence rewrites.")
    strength: Strength | None = Field(
        None, description="How much of each sentence changes. Without `types` or `goal`: medium."
    )
    goal: Goal | None = Field(None, description="What the rewrite is for.")
    min_score: float = Field(
        DEFAULT_MIN_SCORE, ge=0, le=1, description="Rewrites with a lower score are rejected."
    )
    slots: SkipValidation[list[Slot] | None] = Field(
        None, description="Frozen spans. Each candidate has them with its own offsets."
    )

    @property
    def character_count(self) -> int:
        return len(self.text)

    def compute_result(self, models: ModelRegistry) -> Generation:
        types: Any = self.types or ()  # unvalidated JSON, which the library parses
        # Validate first, so that an invalid request does not start a model download.
        options = GenerationOptions(self.n, self.seed, self.strength, self.goal, self.min_score)
        slots = task.create_task(self.text, types, options, self.slots or ()).slots
        return models.get_generator().generate(self.text, types, slots=slots, **vars(options))


class CompareRow(RequestRow):
    text1: str | dict[str, str] = Field(description="The source, or several sources by name.")
    text2: str = Field(
        max_length=document_reader.MAX_CHARACTERS, description="The document to check."
    )

    @property
    def character_count(self) -> int:
        sources = self.text1.values() if isinstance(self.text1, dict) else [self.text1]
        return sum(map(len, sources)) + len(self.text2)

    def compute_result(self, models: ModelRegistry) -> Comparison:
        return comparator.compare_documents(self.text1, self.text2, models.detector)


class DiffRow(RequestRow):
    text1: str | Document = Field(
        description="The old version: a text, or a file from `/api/read`."
    )
    text2: str | Document = Field(description="The new version, in the same forms.")

    @property
    def character_count(self) -> int:
        versions = self.text1, self.text2
        return sum(len(item.text if isinstance(item, Document) else item) for item in versions)

    def compute_result(self, models: ModelRegistry) -> Diff:
        return differ.diff_documents(self.text1, self.text2, models.detector)


class CompareManyBody(RequestBody):
    sources: dict[str, str] | list[Document] = Field(
        description="Texts by name, or files from `/api/read`. With `peers`, it may be empty."
    )
    suspects: dict[str, str] | list[Document] = Field(
        description="The documents to check, in the same forms."
    )
    peers: StrictBool = Field(False, description="Also compare the suspects with each other.")

    @property
    def character_count(self) -> int:
        return sum(
            len(item if isinstance(item, str) else item.text)
            for group in (self.sources, self.suspects)
            for item in (group.values() if isinstance(group, dict) else group)
        )

    def stream_results(self, models: ModelRegistry) -> Iterator[Comparison | FailedComparison]:
        """Yield one result per suspect. This blocks, so advance it on a worker thread."""
        if (count := len(self.suspects)) > MAX_SUSPECTS:
            raise HTTPException(
                413, f"there are {count:,} documents to check; the maximum is {MAX_SUSPECTS:,}"
            )
        batch = comparator.ComparisonBatch(self.sources, self.suspects, self.peers, models.detector)
        yield from batch.stream_results()
