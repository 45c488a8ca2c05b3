"""The streamed rows of the Compare and Diff views."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from paratypes.core.errors import InputError
from paratypes.core.job_context import report_progress
from paratypes.results import Comparison, FailedComparison, Ranking
from paratypes.views.html import render_fragment, render_ranking_page, render_redline_page, report
from paratypes.web.json_lines import JsonObject
from paratypes.web.models import ModelRegistry
from paratypes.web.requests import CompareManyBody, DiffRow


class CompareViewBody(CompareManyBody):
    """Also lists the files that `/api/read` rejected, so that the results name them."""

    source_errors: tuple[str, ...] = ()
    failures: tuple[FailedComparison, ...] = ()


def stream_comparison_rows(body: CompareViewBody, models: ModelRegistry) -> Iterator[JsonObject]:
    """Yield a row per suspect. For several, each has its `table` row, and `table_page` follows."""
    notes = [f"skipped a source: {error}" for error in body.source_errors]
    results: Iterator[Comparison | FailedComparison] = body.stream_results(models)
    is_batch = len(body.suspects) + len(body.failures) > 1
    if is_batch:
        results = report_progress("Comparing documents", results, len(body.suspects))
    completed = []
    for result in chain(body.failures, results):
        if isinstance(result, Comparison):
            result = replace(result, notes=(*notes, *result.notes))
            row = {
                "name": result.suspect.name,
                "share": result.matched_share,
                # With full sources, the response would repeat them for each suspect.
                "html": render_fragment(result, full_sources=not is_batch),
                "report": report(result),
            }
        elif is_batch:
            row = {"name": result.suspect}
        else:
            raise InputError(result.error)
        completed.append(result)
        yield row | {"table": render_fragment(Ranking.from_results([result]))} if is_batch else row
    if is_batch:
        yield {"table_page": render_ranking_page(Ranking.from_results(completed), {})}


def stream_diff_rows(row: DiffRow, models: ModelRegistry) -> Iterator[JsonObject]:
    diff = row.compute_result(models)
    yield {"html": render_fragment(diff), "report": render_redline_page(diff)}
