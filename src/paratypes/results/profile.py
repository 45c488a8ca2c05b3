"""The result of profiling a dataset of text pairs."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, NamedTuple

from paratypes.core.errors import InputError
from paratypes.core.proportions import Rate, RateDifference, estimate_difference
from paratypes.core.typology import find_type

RATE_FLAGS = {"alters": 1, "adds": 2, "omits": 4, "unsupported": 8}
FAILED_ROW_FLAG = 16


class RowFlags(NamedTuple):
    """The per-row data that a paired comparison needs."""

    input_checksum: bytes
    """The hash of all first texts, in order."""
    flags: bytes
    """Per row: the sum of its `RATE_FLAGS`, or `FAILED_ROW_FLAG`."""


@dataclass(frozen=True)
class Profile:
    """Detection statistics for a dataset. Failed rows are counted only in `failed`.

    Attributes:
        name: The name of the dataset.
        pairs: The number of pairs processed.
        paraphrases: The number of pairs classified as paraphrases.
        position_deviation: The mean word position deviation of the pairs.
        lexical_deviation: The mean lexical deviation of the pairs.
        types: The number of changes per type slug, in the order of `TYPES`.
        not_english: The number of pairs that do not seem to be English. Their types are
            unreliable.
        failed: The number of rows that could not be processed.
        first_error: The error message of the first failed row, or `None`.
        source: Whether the verdicts and changes come from the `"detector"` or from `"labels"`.
        rates: The proportion of pairs with a change that `alters`, `adds` or `omits`, and of
            `unsupported` summaries. Empty if labels do not specify effects.
    """

    name: str
    pairs: int
    paraphrases: int
    position_deviation: float
    lexical_deviation: float
    types: Mapping[str, int]
    not_english: int = 0
    failed: int = 0
    first_error: str | None = None
    source: Literal["detector", "labels"] = "detector"
    rates: Mapping[str, Rate] = field(default_factory=dict)
    row_flags: RowFlags | None = field(default=None, repr=False, compare=False)

    @property
    def changes(self) -> int:
        """The total number of changes."""
        return sum(self.types.values())

    @property
    def groups(self) -> dict[str, int]:
        """The number of changes per type group."""
        counts = Counter[str]()
        for slug, count in self.types.items():
            counts[find_type(slug).group] += count
        return dict(counts)

    def share(self, *types: str | int) -> float:
        """Compute the fraction of changes that have one of `types`.

        Args:
            *types: Slugs, ETPC ids or ETPC names.

        Returns:
            A fraction from 0 to 1; 0 if there are no changes.

        Raises:
            InputError: A type is unknown.
        """
        return sum(self.types.get(find_type(name).slug, 0) for name in types) / max(1, self.changes)

    def has_same_inputs(self, other: Profile) -> bool:
        """Return whether both profiles have the same first texts, in the same order."""
        return bool(
            self.row_flags
            and other.row_flags
            and self.row_flags.input_checksum == other.row_flags.input_checksum
        )

    def compare_rates(self, baseline: Profile) -> dict[str, RateDifference]:
        """Subtract the rates of `baseline`, on the rows that succeeded in both profiles.

        Args:
            baseline: The profile of another system on the same first texts.

        Returns:
            The difference for each key that both `rates` have. Empty without a common row.

        Raises:
            InputError: The first texts or their order differ.
        """
        if not (self.row_flags and baseline.row_flags and self.has_same_inputs(baseline)):
            raise InputError(f"{self.name} and {baseline.name} differ in text1 or in its order")
        all_counts = Counter(zip(self.row_flags.flags, baseline.row_flags.flags, strict=True))
        counts = {
            flags: count for flags, count in all_counts.items() if FAILED_ROW_FLAG not in flags
        }

        def count_exclusive_rows(flag: int, side: int) -> int:
            return sum(n for flags, n in counts.items() if flags[side] & ~flags[1 - side] & flag)

        return {
            effect: estimate_difference(
                count_exclusive_rows(flag, 0), count_exclusive_rows(flag, 1), sum(counts.values())
            )
            for effect, flag in RATE_FLAGS.items()
            if counts and effect in self.rates and effect in baseline.rates
        }

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON form, which also includes `changes` and `groups`."""
        fields = {name: value for name, value in vars(self).items() if name != "row_flags"}
        rates = {effect: asdict(rate) for effect, rate in self.rates.items()}
        return fields | {"rates": rates, "changes": self.changes, "groups": self.groups}

    def chart(self, *others: Profile) -> str:
        """Render a bar chart of the fraction of changes per type.

        Args:
            *others: Further profiles to show in the same chart.

        Returns:
            An SVG document.

        Raises:
            InputError: There are more profiles than one chart supports.
        """
        from paratypes.views.profiles import render_profile_chart  # Jinja is slow to import

        return render_profile_chart((self, *others))

    def _repr_html_(self) -> str:
        return self.chart()
