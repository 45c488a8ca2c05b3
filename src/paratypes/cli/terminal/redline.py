"""Render a diff for the terminal. The output is complete without colour."""

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from paratypes.results import Diff
from paratypes.views.formatting import escape_control_characters
from paratypes.views.redline import CONTENT_KINDS, Row, build_redline, describe_diff

_KIND_STYLES = {
    "altered": "bold yellow",
    "added": "bold green",
    "deleted": "bold red",
    "moved": "cyan",
}
# The delimiters are those of `git diff --word-diff`.
_RUN_FORMATS = {"delete": ("[-{}-]", "red"), "insert": ("{{+{}+}}", "green"), "equal": ("{}", "")}


def render_diff(diff: Diff, with_edits: bool = True) -> RenderableType:
    """Render the edits, then the summary; it comes last so that it stays on screen."""
    rows = build_redline(diff) if with_edits and diff.edits else ()
    headline = f"{diff.name1} → {diff.name2}: {describe_diff(diff)}"
    counts = Text(", ").join(
        Text(f"{count:,} {edit_kind}", _KIND_STYLES.get(edit_kind, "") if count else "dim")
        for edit_kind, count in diff.counts.items()
    )
    summary = [Text(escape_control_characters(headline), "bold"), *([counts] if diff.edits else [])]
    return Group(*(Group(_render_row(row), "") for row in rows), *summary)


def _render_row(row: Row) -> RenderableType:
    heading = escape_control_characters(row.heading)
    if row.kind in ("fold", "origin"):
        return Text(f"... {heading}", "dim" if row.kind == "fold" else "dim cyan")
    changes_content = row.kind in CONTENT_KINDS
    text = Text(style="" if changes_content else "dim")
    for run in row.runs:
        template, colour = _RUN_FORMATS[run.operation]
        text.append(run.space)
        text.append(
            template.format(escape_control_characters(run.text)),
            f"bold {colour}" if run.has_effect else colour,
        )
    label = row.kind.upper() if changes_content else row.kind
    title = Text.assemble((label, _KIND_STYLES.get(row.kind, "dim")), "  ", (heading, "dim"))
    return Group(title, Padding(text, (0, 0, 0, 2), expand=False))
