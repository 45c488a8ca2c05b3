"""The relation between the values of two quantities, regardless of their context."""

import math
from enum import IntEnum
from itertools import product

from paratypes.text.quantities.quantity import Composite, Interpretation, Quantity, Scalar

_MAX_ROUNDING_ERROR = 0.1
_MAX_UNHEDGED_ERROR = 0.015
_HEDGE_TOLERANCE = 0.05
_HALF = 0.4999  # Excludes an exact half despite floating-point error.


class Relation(IntEnum):
    """Of several interpretations, the pair with the greatest relation applies."""

    UNRELATED = 0
    INCOMPATIBLE = 1
    COMPATIBLE = 2
    """Possibly the same fact: a rounded value, a partial date, an omitted unit."""
    EQUAL = 3


def relate_values(first: Quantity, second: Quantity) -> Relation:
    """Return the relation between the values, in which a hedge or bound permits rounding."""
    relation = Relation.UNRELATED
    for value1, value2 in product(first.interpretations, second.interpretations):
        if value1.unit.dimension != value2.unit.dimension:
            if _is_unit_omitted(value1, value2) or _is_unit_omitted(value2, value1):
                relation = max(relation, Relation.COMPATIBLE)
        elif isinstance(value1, Composite) and isinstance(value2, Composite):
            relation = max(relation, _relate_fields(value1, value2, first, second))
        elif isinstance(value1, Scalar) and isinstance(value2, Scalar):
            # An ambiguous unit such as "degree" probably has the same meaning in both texts.
            is_homonym = value1.unit.name == value2.unit.name != "" and value1.unit != value2.unit
            limit = Relation.COMPATIBLE if is_homonym else Relation.EQUAL
            relation = max(relation, min(limit, _relate_scalars(value1, value2, first, second)))
    return relation


def _is_unit_omitted(short: Interpretation, full: Interpretation) -> bool:
    """Whether `short` is `full` without its unit or rate: "aged 25" and "25 years old"."""
    if isinstance(short, Composite):
        return False
    is_bare = short.unit.dimension in ("number", "ordinal")
    if isinstance(full, Scalar):
        is_rate = full.unit.dimension == f"{short.unit.dimension}/time"
        return (is_bare or is_rate) and math.isclose(short.number, full.number)
    modulus = 12 if full.unit.dimension == "clock" else 100  # "3" for 15:00, "68" for 1968
    return is_bare and short.number in (*full.value, (full.value[0] or 0) % modulus)


def _relate_fields(
    composite1: Composite, composite2: Composite, first: Quantity, second: Quantity
) -> Relation:
    if composite1.value == composite2.value:
        return Relation.EQUAL
    pairs = zip(composite1.value, composite2.value, strict=False)
    differences = [abs(a - b) for a, b in pairs if a is not None and b is not None]
    if not differences:
        return Relation.UNRELATED
    tolerance = int(first.approximate or second.approximate)
    if composite1.unit.dimension == "clock":
        tolerance *= 30
        differences = [abs(_count_minutes(composite1) - _count_minutes(composite2))]
    is_compatible = not any(differences[:-1]) and differences[-1] <= tolerance
    return Relation.COMPATIBLE if is_compatible else Relation.INCOMPATIBLE


def _count_minutes(clock: Composite) -> int:
    hour, minute = clock.value
    return (hour or 0) * 60 + (minute or 0)


def _relate_scalars(
    scalar1: Scalar, scalar2: Scalar, first: Quantity, second: Quantity
) -> Relation:
    is_equal = math.isclose(scalar1.value, scalar2.value, rel_tol=1e-14)
    denominations = {scalar1.unit.denomination, scalar2.unit.denomination} - {""}
    if len(denominations) == 2:  # The exchange rate is unknown, but it is not 1.
        is_replaced = is_equal and scalar1.unit.dimension != "identifier"
        return Relation.INCOMPATIBLE if is_replaced else Relation.UNRELATED
    if is_equal:
        return Relation.EQUAL
    if scalar1.unit.dimension in ("ordinal", "identifier"):
        return Relation.INCOMPATIBLE
    difference, magnitude = (
        abs(scalar1.value - scalar2.value),
        max(abs(scalar1.value), abs(scalar2.value)),
    )
    fine, coarse = sorted(scalar.resolution * scalar.unit.factor for scalar in (scalar1, scalar2))
    is_close = (
        difference <= _MAX_ROUNDING_ERROR * magnitude or scalar1.unit.offset != scalar2.unit.offset
    )
    is_rounded = is_close and difference < coarse * _HALF and scalar1.number != scalar2.number
    is_decimal_multiple = round(
        math.log10(scalar1.unit.factor / scalar2.unit.factor), 9
    ).is_integer()
    # "5 miles" equals "8 km" and "a year" equals "365 days", but not "13 months".
    is_precise = scalar1.unit.dimension != "time" or difference < fine * _HALF
    if is_rounded and is_precise and not is_decimal_multiple:
        return Relation.EQUAL
    is_compatible = (
        is_rounded
        or _is_approximation(scalar1, first, scalar2, second)
        or _is_approximation(scalar2, second, scalar1, first)
        # "30% failed" and "70% passed"
        or (scalar1.unit.dimension == "ratio" and math.isclose(scalar1.value + scalar2.value, 1))
    )
    return Relation.COMPATIBLE if is_compatible else Relation.INCOMPATIBLE


def _is_approximation(rounded: Scalar, hedged: Quantity, exact: Scalar, other: Quantity) -> bool:
    """Whether `rounded`, an interpretation of `hedged`, can stand for `exact`."""
    excess, magnitude = exact.value - rounded.value, abs(rounded.value)
    step = _get_rounding_step(rounded)
    if hedged.bound:
        if other.bound and abs(excess) == rounded.unit.factor:  # "under 18", "17 or younger"
            return True
        is_satisfied = excess > 0 if hedged.bound == "lower" else excess < 0
        if is_satisfied and (not other.bound or abs(excess) < step * 0.999):
            return True
    if hedged.approximate or hedged.bound or rounded.unit.name == "fraction":
        return abs(excess) <= max(step / 2, _HEDGE_TOLERANCE * magnitude)
    is_converted = rounded.unit.factor != exact.unit.factor and rounded.number != exact.number
    limit = (_MAX_ROUNDING_ERROR if is_converted else _MAX_UNHEDGED_ERROR) * magnitude
    return abs(excess) < min(step / 2, limit)


def _get_rounding_step(scalar: Scalar) -> float:
    """Return the positional value of the last non-zero digit in the base unit: 100 for 300."""
    digits = f"{abs(scalar.number):.0f}" if scalar.number % 1 == 0 else ""
    trailing_zero_count = len(digits) - len(digits.rstrip("0")) if scalar.number else 0
    step = 10.0**trailing_zero_count if trailing_zero_count else 0
    return max(step, scalar.resolution) * scalar.unit.factor
