"""Quantities in English text, compared by value instead of by notation."""

from paratypes.text.quantities.comparison import QuantityComparison, compare_quantities
from paratypes.text.quantities.parsing import find_bare_denominations, find_quantities
from paratypes.text.quantities.quantity import Quantity

__all__ = [
    "Quantity",
    "QuantityComparison",
    "compare_quantities",
    "find_bare_denominations",
    "find_quantities",
]
