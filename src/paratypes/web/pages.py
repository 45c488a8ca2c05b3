"""Routes for the web page, the API reference, and the HTML fragments that the page requests."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, Request
from fastapi.responses import HTMLResponse, StreamingResponse
from markupsafe import Markup

from paratypes.core.requests import GOALS, STRENGTHS
from paratypes.io.document_reader import SUFFIXES
from paratypes.results import Detection
from paratypes.views.html import render_fragment, render_notebook_output
from paratypes.views.html.templating import render_template
from paratypes.web.cancellation import cancel_on_disconnect
from paratypes.web.document_views import CompareViewBody, stream_comparison_rows, stream_diff_rows
from paratypes.web.executor_pools import ExecutorPools
from paratypes.web.field_labels import relabel_errors
from paratypes.web.json_lines import stream_json_lines, stream_with_progress
from paratypes.web.models import ModelRegistry
from paratypes.web.reference import create_example
from paratypes.web.requests import DetectRow, DiffRow, RequestRow
from paratypes.web.responses import AsciiJsonResponse, JsonLinesResponse
from paratypes.web.rewriting import RewriteRow, stream_rewrites
from paratypes.web.security import MAX_BODY_BYTES

_TEMPLATE_DIRECTORY = Path(__file__).parent / "templates"
JsonBody = Annotated[Any, Body()]

router = APIRouter(include_in_schema=False, dependencies=[Depends(relabel_errors)])


@router.get("/")
async def get_main_page() -> HTMLResponse:
    html = render_template(
        "page.html",
        _TEMPLATE_DIRECTORY,
        suffixes=SUFFIXES,
        max_bytes=MAX_BODY_BYTES,
        strengths=STRENGTHS,
        goals=GOALS,
    )
    return HTMLResponse(html)


@router.get("/docs")
async def get_api_reference(request: Request) -> HTMLResponse:
    html = render_template(
        "reference.html",
        _TEMPLATE_DIRECTORY,
        api=request.app.openapi(),
        create_example=partial(create_example, str(request.base_url)),
    )
    return HTMLResponse(html)


@router.post("/view/detect")
async def view_detection(request: Request, body: JsonBody) -> AsciiJsonResponse:
    return await _process_row(request, DetectRow.parse_row(body), _serialize_detection)


@router.post("/view/generate")
async def view_generation(request: Request, body: JsonBody) -> StreamingResponse:
    row = RewriteRow.parse_row(body)
    return await stream_json_lines(request, row, stream_rewrites(row, request.app.state.models))


@router.post("/view/compare")
async def view_comparison(request: Request, body: JsonBody) -> JsonLinesResponse:
    parsed_body = CompareViewBody.parse_row(body)
    rows = stream_comparison_rows(parsed_body, request.app.state.models)
    return stream_with_progress(request, parsed_body, rows)


@router.post("/view/diff")
async def view_diff(request: Request, body: JsonBody) -> JsonLinesResponse:
    row = DiffRow.parse_row(body)
    return stream_with_progress(request, row, stream_diff_rows(row, request.app.state.models))


def _serialize_detection(detection: Detection) -> dict[str, Any]:
    body = Markup(render_notebook_output(detection))
    file = render_template("detection_file.html", _TEMPLATE_DIRECTORY, body=body)
    return {"html": render_fragment(detection), "file": file, "detection": detection.to_dict()}


async def _process_row(
    request: Request, row: RequestRow, serialize_result: Callable[[Any], dict[str, Any]]
) -> AsciiJsonResponse:
    """Compute and render the result on a worker thread, so that neither blocks the event loop."""
    pools: ExecutorPools = request.app.state.pools
    models: ModelRegistry = request.app.state.models

    def compute_response_body() -> dict[str, Any]:
        return serialize_result(row.compute_result(models))

    job = pools.run_job(type(row), row.character_count, compute_response_body, row.batched)
    return AsciiJsonResponse(await cancel_on_disconnect(request, job))
