"""Render results as HTML for the web page, standalone reports and notebooks."""

from paratypes.views.html.rendering import (
    render_fragment,
    render_notebook_output,
    render_ranking_page,
    render_redline_page,
    report,
)

__all__ = [
    "render_fragment",
    "render_notebook_output",
    "render_ranking_page",
    "render_redline_page",
    "report",
]
