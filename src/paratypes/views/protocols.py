"""Structural types for the renderers' input, so that `views` does not depend on `results`.

They declare the members that Python code reads. Templates also read the results' other fields.
"""

from collections.abc import Mapping, Sequence
from typing import Protocol, runtime_checkable

from paratypes.core.spans import Span


class ChangeLike(Protocol):
    @property
    def spans1(self) -> Sequence[Span]: ...
    @property
    def spans2(self) -> Sequence[Span]: ...


@runtime_checkable
class DetectionLike(Protocol):
    @property
    def changes(self) -> Sequence[ChangeLike]: ...


@runtime_checkable
class GenerationLike(Protocol):
    @property
    def candidates(self) -> Sequence[object]: ...


class DocumentLike(Protocol):
    @property
    def name(self) -> str: ...


class MatchLike(Protocol):
    @property
    def span1(self) -> Span: ...
    @property
    def span2(self) -> Span: ...
    @property
    def detection(self) -> DetectionLike: ...


@runtime_checkable
class ComparisonLike(Protocol):
    @property
    def suspect(self) -> DocumentLike: ...
    @property
    def matches(self) -> Sequence[MatchLike]: ...


class ProfileLike(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def pairs(self) -> int: ...
    @property
    def failed(self) -> int: ...
    @property
    def paraphrases(self) -> int: ...
    @property
    def changes(self) -> int: ...
    @property
    def position_deviation(self) -> float: ...
    @property
    def lexical_deviation(self) -> float: ...
    @property
    def types(self) -> Mapping[str, int]: ...
    def share(self, *types: str) -> float: ...


type RenderableResult = DetectionLike | GenerationLike | ComparisonLike
