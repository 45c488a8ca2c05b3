"""Render a document comparison for the terminal."""

from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from paratypes.cli.terminal.results import render_effect, render_highlighted_text
from paratypes.results import MATCH_KINDS, Change, Comparison, Exclusion, Match, Ranking
from paratypes.views.formatting import escape_control_characters, format_excerpt

_MATCH_COLOURS = {"copy": "magenta", "paraphrase": "cyan", "altered": "red"}
_MATCH_DESCRIPTIONS = {
    "copy": "the same words",
    "paraphrase": "reworded, possibly with details added or omitted",
    "altered": "reused with a different meaning",
}
_WHITESPACE_TO_SPACES = str.maketrans("\r\n\t", "   ")  # preserves length, so spans stay valid


def render_comparison(comparison: Comparison, with_matches: bool = True) -> RenderableType:
    """Render the matches and exclusions, then the summary, which then stays on screen."""
    matches = comparison.matches if with_matches else ()
    rendered_matches = (_render_match(number, match) for number, match in enumerate(matches, 1))
    exclusions = comparison.excluded if with_matches else ()
    rendered_exclusions = (_render_exclusion(item, comparison.suspect.text) for item in exclusions)
    return Group(*rendered_matches, *rendered_exclusions, _render_summary(comparison))


def render_ranking(ranking: Ranking) -> RenderableType:
    """Render each suspect with its shares by source below it, and the failed ones last."""
    share_headers = "matched", *MATCH_KINDS, "excluded"
    table = Table(
        Column("document", overflow="fold"),
        *(Column(header, justify="right", no_wrap=True) for header in share_headers),
        box=None,
        pad_edge=False,
    )
    for comparison in ranking.comparisons:
        shares = *map(comparison.share, MATCH_KINDS), comparison.excluded_share
        table.add_row(
            Text(escape_control_characters(comparison.suspect.name)),
            Text(f"{comparison.matched_share:.1%}", "bold"),
            *(f"{share:.1%}" for share in shares),
        )
        for name, share in comparison.source_shares.items():
            label = f"  {'peer' if name in comparison.peers else 'from'} {name}"
            table.add_row(Text(escape_control_characters(label)), f"{share:.1%}", style="dim")
    for failure in ranking.failures:
        table.add_row(Text(escape_control_characters(failure.suspect)), Text("failed", "red"))
    return table


def _render_match(match_number: int, match: Match) -> RenderableType:
    changes, grid = match.detection.changes, _create_grid()
    text1 = match.detection.text1.translate(_WHITESPACE_TO_SPACES)
    text2 = match.detection.text2.translate(_WHITESPACE_TO_SPACES)
    if match.kind == "copy":
        grid.add_row("Both", render_highlighted_text(text2, (), side=2))
    else:
        grid.add_row("Source", render_highlighted_text(text1, changes, side=1))
        grid.add_row("Suspect", render_highlighted_text(text2, changes, side=2))
        labels = (_render_change_label(number, change) for number, change in enumerate(changes, 1))
        grid.add_row("Changes", Text(", ").join(labels))
    heading = Text.assemble(
        (f"{match_number}. {match.kind}", f"bold {_MATCH_COLOURS[match.kind]}"),
        f" from {escape_control_characters(match.source)}",
        f", p. {match.page1}" if match.page1 else "",
    )
    return Group(heading, grid, "")


def _render_exclusion(exclusion: Exclusion, suspect_text: str) -> RenderableType:
    excerpt = escape_control_characters(format_excerpt(suspect_text, [exclusion.span2]))
    return Text.assemble((f"excluded {exclusion.reason}", "bold"), f"  {excerpt}\n")


def _render_change_label(change_number: int, change: Change) -> Text:
    effect = () if change.effect == "none" else (" (", render_effect(change), ")")
    return Text.assemble(f"{change_number} {change.type}", *effect)


def _render_summary(comparison: Comparison) -> RenderableType:
    sources = comparison.sources
    source_label = escape_control_characters(
        sources[0].name if len(sources) == 1 else f"the {len(sources):,} sources"
    )
    suspect_label = escape_control_characters(comparison.suspect.name)
    heading, grid = f"No passage of {suspect_label} matches {source_label}.", _create_grid()
    if comparison.matches:
        heading = f"{comparison.matched_share:.1%} of {suspect_label} matches {source_label}."
        for match_kind in MATCH_KINDS:
            fraction = comparison.share(match_kind)
            grid.add_row(match_kind, f"{fraction:6.1%}  {_MATCH_DESCRIPTIONS[match_kind]}")
    if comparison.excluded:
        description = "cited quotations and references; not in the total"
        grid.add_row("excluded", f"{comparison.excluded_share:6.1%}  {description}")
    if comparison.matches and len(sources) > 1:
        shares = ", ".join(f"{name} {x:.1%}" for name, x in comparison.source_shares.items())
        grid.add_row("sources", Text(escape_control_characters(shares)))
    if profile := comparison.profile:
        grid.add_row("changes", ", ".join(f"{slug} {count:,}" for slug, count in profile.items()))
    return Group(Text(heading, "bold"), "", grid) if grid.rows else Text(heading)


def _create_grid() -> Table:
    return Table.grid(Column(style="dim", min_width=7), Column(overflow="fold"), padding=(0, 2))
