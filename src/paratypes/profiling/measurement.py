"""Measure one pair for a profile, with the detector or from its labels."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from paratypes.core.errors import InputError
from paratypes.corpora.pairs import LabelledPair
from paratypes.profiling.deviation import compute_deviations
from paratypes.results import Detection


@dataclass(frozen=True)
class PairMeasurement:
    """The contribution of one pair to a profile."""

    is_paraphrase: bool
    change_types: tuple[str, ...]
    is_non_english: bool
    position_deviation: float
    lexical_deviation: float
    effects: tuple[str, ...] | None = ()
    """The effect of each change, and `unsupported` for such a summary. `None` is unknown."""

    def to_dict(self) -> dict[str, Any]:
        return {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in vars(self).items()
        }

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Self:
        sequences = {name: tuple(fields[name]) for name in ("change_types", "effects")}
        return cls(**{**fields, **sequences})


def measure_detection(detection: Detection) -> PairMeasurement:
    effects: tuple[str, ...] = tuple(change.effect for change in detection.changes)
    return PairMeasurement(
        is_paraphrase=detection.paraphrase,
        change_types=tuple(change.type for change in detection.changes),
        is_non_english=detection.warning is not None,
        effects=(*effects, "unsupported") if detection.supported is False else effects,
        **compute_deviations(detection.text1, detection.text2),
    )


def measure_labelled_pair(pair: LabelledPair) -> PairMeasurement | InputError:
    """Return an error for a pair with only a verdict."""
    effects = None
    if pair.types is not None:  # ETPC does not label effects, and records a coarse type's first
        change_types = tuple(min(possible_types) for possible_types in pair.types)
    elif pair.changes is not None:
        change_types = tuple(change.type for change in pair.changes)
        effects = tuple(change.effect for change in pair.changes)
    else:
        return InputError("it has a verdict but no labelled changes, which the detector can supply")
    return PairMeasurement(
        is_paraphrase=pair.paraphrase,
        change_types=change_types,
        is_non_english=False,
        effects=effects,
        **compute_deviations(pair.text1, pair.text2),
    )
