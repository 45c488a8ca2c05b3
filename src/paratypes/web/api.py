"""The JSON API."""

from dataclasses import asdict, dataclass
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Body, HTTPException, Query, Request
from fastapi.responses import StreamingResponse
from pydantic import SkipValidation

from paratypes.core.errors import InputError
from paratypes.io.document_reader import read_document
from paratypes.web import schemas
from paratypes.web.cancellation import cancel_on_disconnect
from paratypes.web.executor_pools import ExecutorPools
from paratypes.web.json_lines import stream_json_lines
from paratypes.web.models import ModelRegistry
from paratypes.web.requests import (
    CompareManyBody,
    CompareRow,
    DetectRow,
    DiffRow,
    GenerateRow,
    JobResult,
    RequestRow,
)
from paratypes.web.responses import AsciiJsonResponse, JsonLinesResponse

MAX_ROWS = 1_000

# Rows are validated individually, so that an invalid row does not fail the whole batch.
DetectBody = Annotated[
    SkipValidation[DetectRow | list[DetectRow]],
    Body(examples=[{"text1": "They buy a house.", "text2": "They purchase a house."}]),
]
GenerateBody = Annotated[
    SkipValidation[GenerateRow | list[GenerateRow]],
    Body(
        examples=[
            {"text": "They buy a house.", "types": [{"type": "synonym", "span": [5, 8]}], "n": 1}
        ]
    ),
]
CompareBody = Annotated[
    SkipValidation[CompareRow | list[CompareRow]],
    Body(
        examples=[
            {
                "text1": "Beavers vanished from most of Europe because hunters prized their fur.",
                "text2": "Hunters valued their fur, so beavers disappeared from most of Europe.",
            }
        ]
    ),
]
DiffBody = Annotated[
    SkipValidation[DiffRow | list[DiffRow]],
    Body(examples=[{"text1": "The rent is $900 a month.", "text2": "The rent is $950 a month."}]),
]
_COMPARE_MANY_EXAMPLE = {
    "sources": {"article": "Beavers vanished from Europe because hunters prized their fur."},
    "suspects": {"essay": "Hunters valued their fur, so beavers disappeared from Europe."},
}
_COMPARE_MANY_LINE = {
    "anyOf": [
        {"$ref": "#/components/schemas/Comparison"},
        schemas.FailedComparison.model_json_schema(),
    ]
}
_FILE_BODY = {
    "required": True,
    "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
}

router = APIRouter(
    responses={"4XX": {"model": schemas.Error, "description": "The request is rejected."}}
)


@dataclass(frozen=True)
class _ProcessedRow:
    """A row of the request body, with its result or the error that rejected it."""

    row: Any
    result: JobResult | InputError

    def to_dict(self) -> dict[str, Any]:
        if isinstance(self.result, InputError):
            row_id = self.row.get("id") if isinstance(self.row, dict) else None
            return {"id": row_id, "error": str(self.result)}
        fields = self.result.to_dict()
        return {"id": self.row["id"]} | fields if "id" in self.row else fields


# A route's `name` determines its OpenAPI `operationId`, which generated clients depend on.
@router.post(
    "/api/detect",
    name="detect",
    response_model=schemas.Detection | list[schemas.Detection | schemas.Error],
)
async def detect_changes(request: Request, body: DetectBody) -> AsciiJsonResponse:
    """Determine whether two texts are paraphrases, and find the type and spans of each change."""
    return await _process_body(request, DetectRow, body)


@router.post(
    "/api/generate",
    name="generate",
    response_model=schemas.Generation | list[schemas.Generation | schemas.Error],
    responses={503: {"model": schemas.Error, "description": "The model cannot be loaded."}},
)
async def generate_rewrites(request: Request, body: GenerateBody) -> AsciiJsonResponse:
    """Rewrite a text with the requested types. The first call may download the base model."""
    return await _process_body(request, GenerateRow, body)


@router.post(
    "/api/compare",
    name="compare",
    response_model=schemas.Comparison | list[schemas.Comparison | schemas.Error],
)
async def compare_documents(request: Request, body: CompareBody) -> AsciiJsonResponse:
    """Find the passages of `text2` that are copied, paraphrased or altered from `text1`."""
    return await _process_body(request, CompareRow, body)


@router.post(
    "/api/compare-many",
    name="compare_many",
    response_class=StreamingResponse,
    responses={200: {"content": {JsonLinesResponse.media_type: {"schema": _COMPARE_MANY_LINE}}}},
)
async def compare_many_documents(
    request: Request,
    body: Annotated[SkipValidation[CompareManyBody], Body(examples=[_COMPARE_MANY_EXAMPLE])],
) -> JsonLinesResponse:
    """Compare many documents. The response streams one JSON line per suspect, in input order."""
    parsed_body = CompareManyBody.parse_row(body)
    results = parsed_body.stream_results(request.app.state.models)
    return await stream_json_lines(request, parsed_body, (result.to_dict() for result in results))


@router.post(
    "/api/diff", name="diff", response_model=schemas.Diff | list[schemas.Diff | schemas.Error]
)
async def diff_documents(request: Request, body: DiffBody) -> AsciiJsonResponse:
    """Find what the new version `text2` alters, adds, deletes, rewords and moves in `text1`."""
    return await _process_body(request, DiffRow, body)


@router.post(
    "/api/read",
    name="read",
    response_model=schemas.Document,
    openapi_extra={"requestBody": _FILE_BODY},
)
async def extract_text(
    request: Request, name: Annotated[str, Query()] = "document"
) -> AsciiJsonResponse:
    """Get the text of a .txt, .md, .docx or .pdf file. Send its bytes, and its name as `?name=`."""
    pools: ExecutorPools = request.app.state.pools
    content = await request.body()
    job = pools.run_job(read_document, len(content), partial(read_document, content, name))
    return AsciiJsonResponse(asdict(await cancel_on_disconnect(request, job)))


@router.get("/health", name="health")
async def get_health(request: Request) -> schemas.Health:
    """Report the server's status. This request does not wait for running jobs."""
    state = request.app.state.models.generator_state
    return schemas.Health(status="ok", version=request.app.version, generator=state)


async def _process_body(
    request: Request, row_class: type[RequestRow], body: object
) -> AsciiJsonResponse:
    """Run the job for one row or for a list of rows, and serialize the results."""
    pools: ExecutorPools = request.app.state.pools
    models: ModelRegistry = request.app.state.models

    async def process_row(row: object) -> _ProcessedRow:
        try:
            parsed_row = row_class.parse_row(row)
            job = partial(parsed_row.compute_result, models)
            result = await pools.run_job(
                row_class, parsed_row.character_count, job, row_class.batched
            )
        except InputError as error:
            return _ProcessedRow(row, error)
        return _ProcessedRow(row, result)

    if not isinstance(body, list):
        processed_row = await cancel_on_disconnect(request, process_row(body))
        status_code = 422 if isinstance(processed_row.result, InputError) else 200
        return AsciiJsonResponse(processed_row.to_dict(), status_code)
    if len(body) > MAX_ROWS:
        raise HTTPException(413, f"the batch has {len(body):,} rows; the maximum is {MAX_ROWS:,}")
    batch_job = pools.map_rows(process_row, body, row_class.batched)
    processed_rows = await cancel_on_disconnect(request, batch_job)
    return AsciiJsonResponse([row.to_dict() for row in processed_rows])
