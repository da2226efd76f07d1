"""`POST /api/v1/reviews`, which reviews an uploaded paper without storing it."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request

from citewalk.api.catalogue import WEIGH
from citewalk.api.drafts import Draft
from citewalk.api.http import failures
from citewalk.api.http.routes import check_parameters, report_response
from citewalk.api.library import review_read
from citewalk.api.present.reports.review import review as review_report
from citewalk.api.web.uploads import with_draft
from citewalk.graph import limits
from citewalk.graph.answers.options import SHORT_LIMIT
from citewalk.graph.questions.review.review import Review

_BYTES = {"type": "string", "format": "binary"}
_FORM = {"type": "object", "properties": {"file": _BYTES}, "required": ["file"]}
_BODY = {"multipart/form-data": {"schema": _FORM}, "application/octet-stream": {"schema": _BYTES}}

router = APIRouter(prefix="/api/v1", responses=failures.RESPONSES)


@router.post(
    "/reviews",
    operation_id="review_file",
    tags=[WEIGH],
    response_model=Review,
    openapi_extra={"requestBody": {"required": True, "content": _BODY}},
)
async def review_file(
    request: Request,
    as_of: Annotated[str | None, Query(description="Judge as of this date.")] = None,
    benchmark: Annotated[list[str] | None, Query(description="A board to compare with.")] = None,
    limit: Annotated[int, Query(ge=0, le=limits.SUGGESTIONS)] = SHORT_LIMIT,
    name: Annotated[str, Query(description="The file's name, for a raw request body.")] = "draft",
    encoding: Annotated[str | None, Query(description="The file's encoding, if not UTF-8.")] = None,
    format: Annotated[str | None, Query(description="A report: html, markdown or csv.")] = None,
) -> Any:
    """Review a .tex, .bbl, .bib, PDF or source archive, or a source's files. None is stored."""
    known = ["as_of", "benchmark", "limit", "name", "encoding", "format"]
    check_parameters(request, known, repeatable=["benchmark"])

    def judged(draft: Draft) -> Any:
        answer = review_read(request.app.state.graph, draft, as_of, benchmark or (), limit)
        return report_response(request, review_report(answer), format) if format else answer

    return await with_draft(request, name, judged, encoding)
