"""Render profiles as a terminal table."""

from collections.abc import Callable, Mapping, Sequence

from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from paratypes.core.proportions import Rate, RateDifference
from paratypes.results import Profile
from paratypes.results.profile import RATE_FLAGS
from paratypes.views.formatting import escape_control_characters
from paratypes.views.profiles import PROFILE_METRICS, group_present_types


def render_profile_table(
    profiles: Sequence[Profile], differences: Sequence[Mapping[str, RateDifference]]
) -> RenderableType:
    """Render one column per profile: metrics, rates, `differences` from the first, and types."""
    columns = (
        Column(Text(escape_control_characters(profile.name)), justify="right", overflow="fold")
        for profile in profiles
    )
    table = Table(Column(no_wrap=True), *columns, box=None, pad_edge=False)

    def format_percentages(*slugs: str) -> list[str]:
        return [f"{profile.share(*slugs):.1%}" for profile in profiles]

    for label, format_metric in PROFILE_METRICS.items():
        table.add_row(label, *map(format_metric, profiles))
    rates = [profile.rates for profile in profiles]
    _add_section(table, "Pairs with the effect", rates, _format_rate)
    _add_section(table, "Difference from first", differences, _format_difference)
    if types_by_group := group_present_types(profiles):
        table.add_row()
        table.add_row("Percentage of changes", style="bold")
    for group, slugs in types_by_group.items():
        table.add_row(group, *format_percentages(*slugs), style="cyan")
        for slug in slugs:
            table.add_row(f"  {slug}", *format_percentages(slug))
    if any(rates):
        table.caption, table.caption_justify = "Brackets: 95% intervals", "left"
    return table


def _add_section[Estimate](
    table: Table,
    title: str,
    columns: Sequence[Mapping[str, Estimate]],
    format_cell: Callable[[Estimate], str],
) -> None:
    """Add one row for each effect that any of `columns` has."""
    if any(columns):
        table.add_row()
        table.add_row(title, style="bold")
    for effect in RATE_FLAGS:
        cells = [
            Text(format_cell(column[effect]) if effect in column else "") for column in columns
        ]
        if any(cells):
            table.add_row(f"  {effect}", *cells)


def _format_rate(rate: Rate) -> str:
    return f"{rate.value:.1%} [{100 * rate.low:.1f}, {100 * rate.high:.1f}]"


def _format_difference(difference: RateDifference) -> str:
    interval = f"[{100 * difference.low:+.1f}, {100 * difference.high:+.1f}]"
    p_value = "p<0.001" if difference.p_value < 0.001 else f"p={difference.p_value:.3f}"
    return f"{100 * difference.value:+.1f} {interval} {p_value}"
