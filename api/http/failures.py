"""The one place where errors become responses."""

from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from citewalk.api.library import public_message
from citewalk.api.web.rendering import error_page
from citewalk.graph.errors import Candidate, CitewalkError


class Failure(BaseModel):
    detail: str = Field(examples=["“ImageNet” could mean 14 benchmarks. Use one of these ids."])
    candidates: list[Candidate] = Field(default_factory=list)


RESPONSES: dict[int | str, dict[str, Any]] = {
    status: {"model": Failure, "description": description}
    for status, description in {
        404: "Nothing has this name. The candidates are near misses.",
        409: "Several things have this name. The candidates are those things.",
        422: "A parameter is wrong, or past a limit.",
        503: "The store cannot be reached.",
    }.items()
}


def install(app: FastAPI) -> None:
    @app.exception_handler(CitewalkError)
    def ours(request: Request, error: CitewalkError) -> Response:
        detail = public_message(request.app.state.graph, error)
        failure = Failure(detail=detail, candidates=error.candidates)
        return _respond(request, error.status, failure)

    @app.exception_handler(RequestValidationError)
    def bad_parameter(request: Request, error: RequestValidationError) -> Response:
        problems = (f"{problem['loc'][-1]}: {problem['msg']}." for problem in error.errors())
        return _respond(request, 422, Failure(detail=" ".join(problems)))

    @app.exception_handler(HTTPException)
    def bad_route(request: Request, error: HTTPException) -> Response:
        response = _respond(request, error.status_code, Failure(detail=error.detail))
        response.headers.update(error.headers or {})
        return response


def _respond(request: Request, status: int, failure: Failure) -> Response:
    if not request.url.path.startswith("/api/"):
        return error_page(request, status, failure.detail, failure.candidates)
    return JSONResponse(failure.model_dump(), status)
