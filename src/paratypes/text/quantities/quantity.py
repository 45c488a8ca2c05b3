"""The data types of parsed quantities."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from paratypes.core.spans import Span

type Bound = Literal["lower", "upper"]
type Fields = tuple[int | None, ...]


class Unit(NamedTuple):
    """A unit; `number * factor + offset` is the value in the base unit of `dimension`."""

    dimension: str
    name: str = ""
    factor: float = 1
    offset: float = 0
    denomination: str = ""
    """Distinguishes units of one dimension that have no conversion, such as currencies."""


class Scalar(NamedTuple):
    """A number in a unit."""

    unit: Unit
    number: float
    resolution: float = 1
    """The positional value of the last stated digit: 0.1 for "3.5", 1e6 for "4 million"."""

    @property
    def value(self) -> float:
        return float(f"{self.number * self.unit.factor + self.unit.offset:.15g}")


class Composite(NamedTuple):
    """A value with several fields, such as a date. A field that is not stated is `None`."""

    unit: Unit
    value: Fields


type Interpretation = Scalar | Composite


class Parse(NamedTuple):
    """The interpretations of the tokens from `start` to `end`, the most probable first."""

    start: int
    end: int
    interpretations: tuple[Interpretation, ...]
    is_idiomatic: bool = False


@dataclass(frozen=True, slots=True)
class Quantity:
    """A number, measurement, date or time. Each endpoint of a range or score is one quantity."""

    span: Span
    interpretations: tuple[Interpretation, ...]
    """More than one if the notation is ambiguous ("5 pounds"), the most probable first."""
    bound: Bound | None = None
    approximate: bool = False
    is_difference: bool | None = None
    """`True` for "rose by 5%", `False` for "rose to 5%", and otherwise `None`."""
    is_idiomatic: bool = False
    """Whether the wording also has non-numeric uses: "one", "first", "a day"."""

    @property
    def dimension(self) -> str:
        """For example "number", "length", "money/time", "ratio", "date" or "clock"."""
        return self.interpretations[0].unit.dimension

    @property
    def value(self) -> float | Fields:
        """The value in the base unit, (year, month, day, weekday) or (hour, minute)."""
        return self.interpretations[0].value
