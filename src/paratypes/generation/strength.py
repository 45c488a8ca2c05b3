"""The word distances that each strength stands for."""

from paratypes.core.requests import Strength

MIN_DISTANCES: dict[Strength, float] = {"light": 0.0, "medium": 0.25, "heavy": 0.5}
_ACCEPTED_DISTANCES: dict[Strength | None, tuple[float, float]] = {
    None: (0, 1),
    "light": (0, 0.3),
    "medium": (0.18, 1),
    "heavy": (0.35, 1),
}


def classify_distance(distance: float) -> Strength:
    return [name for name, minimum in MIN_DISTANCES.items() if distance >= minimum][-1]


def matches_strength(strength: Strength | None, distance: float) -> bool:
    """Check `distance` against a range that is wider than that of the training examples."""
    minimum, maximum = _ACCEPTED_DISTANCES[strength]
    return minimum <= distance <= maximum
