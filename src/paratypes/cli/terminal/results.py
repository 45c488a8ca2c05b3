"""Render detections, generations and the typology. The output is complete without colour."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from paratypes.core.spans import Span
from paratypes.core.typology import TYPES
from paratypes.results import Detection, Generation
from paratypes.views.formatting import escape_control_characters, format_excerpt, format_percent
from paratypes.views.protocols import ChangeLike
from paratypes.views.verdicts import describe_type, describe_verdict, get_severity, sort_changes

_MEANING_PRESERVING_COLOURS = ("cyan", "green", "magenta", "blue", "yellow")
_SEVERITY_COLOURS = {"major": "red", "expected": "dim"}
_EFFECT_STYLES = {"major": "bold red", "minor": "bold yellow", "neutral": "", "expected": "dim"}
_VERDICT_COLOURS = {
    "positive": "green",
    "qualified": "yellow",
    "negative": "red",
    "uncertain": "yellow",
}

type _Highlight = tuple[int, int]
"""A span's end offset, and the 1-based number of its change."""


def render_detection(detection: Detection) -> RenderableType:
    """Render the verdict, both texts with highlighted changes, and the table of changes."""
    texts = Table.grid(Column(style="dim", no_wrap=True), Column(overflow="fold"), padding=(0, 2))
    is_summary = detection.supported is not None
    changes = sort_changes(detection.changes, is_summary) if is_summary else detection.changes
    texts.add_row("Text 1", render_highlighted_text(detection.text1, changes, 1, is_summary))
    texts.add_row("Text 2", render_highlighted_text(detection.text2, changes, 2, is_summary))
    table = render_changes(detection.text1, detection.text2, changes, is_summary)
    return Group(_render_verdict(detection), "", texts, "", table)


def render_generation(generation: Generation) -> RenderableType:
    """Render each candidate with its changes, or the reason why there are no candidates."""
    if not generation.candidates and (reason := generation.reason):
        return Text(escape_control_characters(f"{reason[0].upper()}{reason[1:]}."), "yellow")
    parts: list[RenderableType] = []
    for rank, candidate in enumerate(generation.candidates, 1):
        score = (f"  (score {candidate.score:.2f})", "dim")
        changes = render_changes(generation.text, candidate.text, candidate.changes)
        parts.append(
            Text.assemble(f"{rank}. ", (escape_control_characters(candidate.text), "bold"), score)
        )
        parts.append(Padding(changes, (0, 0, 1, 3)))
    return Group(*parts)


def render_highlighted_text(
    text: str, changes: Sequence[ChangeLike], side: Literal[1, 2], is_summary: bool = False
) -> Text:
    """Render one side of a pair as `They [1: buy] a house.`, numbered as in `render_changes`."""
    highlights_by_start: dict[int, list[_Highlight]] = {}
    for number, change in enumerate(changes, 1):
        for start, end in change.spans1 if side == 1 else change.spans2:
            highlights_by_start.setdefault(start, []).append((end, number))
    ends = (end for highlights in highlights_by_start.values() for end, _ in highlights)
    boundaries = sorted({0, len(text), *highlights_by_start, *ends})
    colours = {
        number: _get_colour(number, change, is_summary) for number, change in enumerate(changes, 1)
    }
    output = Text()
    open_stack: list[_Highlight] = []
    to_reopen: list[_Highlight] = []
    for segment_start, segment_end in pairwise(boundaries):
        to_open = to_reopen + highlights_by_start.get(segment_start, [])
        for end, number in sorted(to_open, reverse=True):
            output.append(f"[{number}: ", colours[number])
            open_stack.append((end, number))
        colour = colours[open_stack[-1][1]] if open_stack else ""
        output.append(
            escape_control_characters(text[segment_start:segment_end]),
            colour if colour in ("", _SEVERITY_COLOURS["expected"]) else f"bold {colour}",
        )
        # Brackets must nest, so a highlight that crosses the end of another is closed and reopened.
        to_reopen = []
        while any(end <= segment_end for end, _ in open_stack):
            end, number = open_stack.pop()
            output.append("]", colours[number])
            if end > segment_end:
                to_reopen.append((end, number))
    return output


def render_changes(
    text1: str, text2: str, changes: Sequence[ChangeLike], is_summary: bool = False
) -> RenderableType:
    """Render a table with one row per change, then a legend of the types that occur."""
    if not changes:
        return Text("No changes.")
    table = _create_table("#", "Text 1", "Text 2", "Type", "Effect", "Confidence")
    for number, change in enumerate(changes, 1):
        colour = _get_colour(number, change, is_summary)
        table.add_row(
            Text(str(number), colour),
            Text(_format_spans(text1, change.spans1), colour),
            Text(_format_spans(text2, change.spans2), colour),
            change.type,
            render_effect(change, is_summary),
            format_percent(change.score),
        )
    legend = [
        Text.assemble((slug, "bold"), f": {describe_type(slug)}")
        for slug in dict.fromkeys(change.type for change in changes)
    ]
    return Group(table, "", *legend)


def render_effect(change: ChangeLike, is_summary: bool = False) -> Text:
    """Render the effect of `change`, in upper case if it causes a negative verdict."""
    severity = get_severity(change, is_summary)
    label = change.effect.upper() if severity == "major" else change.effect
    return Text(label, _EFFECT_STYLES[severity])


def render_types() -> RenderableType:
    """Render a table of all paraphrase types, by group."""
    table = _create_table("Id", "Type", "What changes", "Example")
    table.columns[1].no_wrap = True
    current_group = None
    for paraphrase_type in TYPES:
        if paraphrase_type.group != current_group:
            current_group = paraphrase_type.group
            table.add_row()
            table.add_row("", current_group.upper(), style="dim")
        table.add_row(
            str(paraphrase_type.etpc_id),
            Text(paraphrase_type.slug, "cyan"),
            paraphrase_type.meaning,
            "\n".join(paraphrase_type.example),
        )
    return table


def _render_verdict(detection: Detection) -> Text:
    verdict = describe_verdict(detection)
    return Text.assemble(
        (verdict.label, f"bold {_VERDICT_COLOURS[verdict.status]}"),
        verdict.separator + escape_control_characters(verdict.explanation),
        f" ({verdict.confidence})" if verdict.confidence else "",
    )


def _create_table(*headers: str) -> Table:
    return Table(*(Column(header, overflow="fold") for header in headers), box=None, pad_edge=False)


def _get_colour(change_number: int, change: ChangeLike, is_summary: bool) -> str:
    default = _MEANING_PRESERVING_COLOURS[(change_number - 1) % len(_MEANING_PRESERVING_COLOURS)]
    return _SEVERITY_COLOURS.get(get_severity(change, is_summary), default)


def _format_spans(text: str, spans: Sequence[Span]) -> str:
    return escape_control_characters(format_excerpt(text, spans)) or "(nothing)"
