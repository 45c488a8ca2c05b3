"""Render a result as an HTML fragment, a notebook output or a standalone page."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from markupsafe import Markup

from paratypes.views.html.templating import render_template
from paratypes.views.protocols import (
    ComparisonLike,
    DetectionLike,
    DiffLike,
    GenerationLike,
    RankingLike,
    RenderableResult,
)
from paratypes.views.redline import build_redline, describe_diff

ASSETS_DIRECTORY = Path(__file__).parent / "assets"
"""Contains the stylesheet and the script that every fragment requires."""


def render_fragment(result: RenderableResult, *, full_sources: bool = False) -> Markup:
    """Render `result` without the assets, for a page that links to them."""
    match result:
        case ComparisonLike():
            return render_template("comparison.html", result=result, full_sources=full_sources)
        case RankingLike():
            return render_template("ranking.html", result=result, report_urls={})
        case GenerationLike():
            return render_template("generation.html", result=result)
        case DiffLike():
            rows, headline = build_redline(result), describe_diff(result)
            return render_template("diff.html", result=result, rows=rows, headline=headline)
        case DetectionLike():
            return render_template("detection.html", result=result)
    raise TypeError(
        f"result must be a Detection, Generation or Comparison, not {type(result).__name__}"
    )


def render_notebook_output(result: RenderableResult) -> str:
    """Render `result` with inline assets. It remains readable if the notebook strips scripts."""
    return str(render_template("notebook.html", body=render_fragment(result), **_read_assets()))


def report(comparison: ComparisonLike, *, full_sources: bool = False) -> str:
    """Render a comparison as a self-contained, printable HTML page.

    Args:
        comparison: The result of `paratypes.compare`.
        full_sources: Embed each matched source in full, instead of its matches and their context.

    Returns:
        The HTML document. Its stylesheet and script are inline, and its Content Security Policy
        blocks all external resources.
    """
    body = render_fragment(comparison, full_sources=full_sources)
    return _render_report_page(body, comparison.suspect.name)


def render_ranking_page(ranking: RankingLike, report_urls: Mapping[str, str]) -> str:
    """Render a ranking as a page that links each suspect's name to its entry in `report_urls`."""
    body = render_template("ranking.html", result=ranking, report_urls=report_urls)
    return _render_report_page(body, "ranking")


def _render_report_page(body: Markup, title: str) -> str:
    """Wrap `body`, the fragment of a comparison or ranking, in the report page."""
    date = datetime.now().astimezone().date().isoformat()
    return str(render_template("report.html", body=body, title=title, date=date, **_read_assets()))


def render_redline_page(diff: DiffLike) -> str:
    """Render the result of `paratypes.diff` as a self-contained HTML page without scripts."""
    body = render_fragment(diff)
    return str(render_template("redline.html", body=body, title=diff.name2, **_read_assets()))


def _read_assets() -> dict[str, Markup]:
    return {
        "style": Markup((ASSETS_DIRECTORY / "results.css").read_text("utf-8")),
        "script": Markup((ASSETS_DIRECTORY / "results.js").read_text("utf-8")),
    }
