"""Response schemas for the OpenAPI document. They describe the output of the results' `to_dict`."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from paratypes.core.spans import Span
from paratypes.results import EditKind, Effect, ExclusionReason, MatchKind
from paratypes.web.models import GeneratorState


class Schema(BaseModel):
    model_config = ConfigDict(extra="forbid")


class RowResponse(Schema):
    id: Any = Field(None, description="The row's `id`, if it had one.")


class Error(RowResponse):
    error: str = Field(description="A one-line error message.")


class Change(Schema):
    type: str = Field(description="The type's slug.")
    etpc_id: int
    group: str
    spans1: list[Span] = Field(description="Its spans in the first text. May be empty.")
    spans2: list[Span] = Field(description="Its spans in the second text. May be empty.")
    score: float = Field(description="The probability that the change is correct.")
    preserves_meaning: bool = Field(description="Also true for a minor added or omitted detail.")
    effect: Effect = Field(
        description="What it does to the content, from the first text to the second."
    )


class Detection(RowResponse):
    text1: str
    text2: str
    paraphrase: bool
    score: float = Field(description="The probability that the texts are paraphrases.")
    changes: list[Change]
    warning: str | None = Field(None, description="Present if a text is not English.")
    supported: bool | None = Field(
        None, description="With `summary`: whether `text2` adds and alters nothing."
    )
    support_score: float | None = Field(
        None, description="With `summary`: the probability of `supported`."
    )


class Location(Schema):
    clause: str | None = Field(description="The number of the enclosing clause.")
    page: int | None = Field(description="The page of a PDF.")
    line: int | None = Field(description="The line of a plain text.")


class Edit(Schema):
    kind: EditKind
    spans1: list[Span] = Field(description="The sentences in the old text. May be empty.")
    spans2: list[Span] = Field(description="The sentences in the new text. May be empty.")
    changes: list[Change] = Field(description="Their spans index the whole texts.")
    moved: bool
    former_offset: int | None = Field(
        description="The former position of removed or moved sentences, as an offset of `text2`."
    )
    location1: Location | None
    location2: Location | None


class Diff(Detection):
    name1: str
    name2: str
    edits: list[Edit] = Field(description="The passages that differ, in the order of `text2`.")
    counts: dict[EditKind, int] = Field(description="The number of edits, by `kind`.")
    notes: list[str] = Field(description="Warnings about unreadable or non-English input.")


class Candidate(Schema):
    text: str
    score: float
    changes: list[Change] = Field(description="The changes from the input to this rewrite.")


class Generation(RowResponse):
    text: str
    candidates: list[Candidate] = Field(description="Ranked from best to worst.")
    reason: str | None = Field(description="The reason why `candidates` is empty.")


class Match(Schema):
    span1: Span = Field(description="The passage in the source.")
    span2: Span = Field(description="The passage in the checked document.")
    kind: MatchKind
    detection: Detection = Field(description="Its spans index the two passages.")
    source: str = Field(description="The name of the source.")
    page1: int | None = Field(description="The PDF page on which `span1` starts.")
    page2: int | None = Field(description="The PDF page on which `span2` starts.")


class Passage(Schema):
    source: str = Field(description="The name of the source.")
    span1: Span = Field(description="The passage in the source.")
    span2: Span = Field(description="The passage in the checked document.")


class Exclusion(Schema):
    reason: ExclusionReason
    span2: Span


class Comparison(RowResponse):
    sources: list[str]
    suspect: str
    peers: list[str] = Field(description="The names in `sources` that are other suspects.")
    matched_share: float = Field(description="The fraction of `text2` in any match.")
    coverage: float = Field(description="The fraction of `text2` that is copied or paraphrased.")
    shares: dict[MatchKind, float] = Field(
        description="The fraction of `text2` matched, by `kind`."
    )
    source_shares: dict[str, float] = Field(description="The fraction matched, by source.")
    excluded_share: float = Field(description="The fraction of `text2` in `excluded`.")
    profile: dict[str, int] = Field(description="The number of changes of each type.")
    matches: list[Match]
    passages: list[Passage] = Field(description="Neighboring matches, merged.")
    excluded: list[Exclusion] = Field(description="Cited quotations and reference lists.")
    notes: list[str] = Field(description="Warnings about unreadable or non-English input.")


class FailedComparison(Error):
    suspect: str


class Document(Schema):
    name: str
    text: str
    note: str | None = Field(
        description="A warning about unreadable content, such as scanned pages."
    )
    page_offsets: list[int] = Field(
        description="The offset in `text` at which each page of a PDF starts; otherwise empty."
    )


class Health(Schema):
    status: str
    version: str
    generator: GeneratorState = Field(
        description="The generator loads on the first rewrite request."
    )
