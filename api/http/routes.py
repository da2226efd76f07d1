"""`GET /api/v1` and `GET /reports`, made from the catalogue."""

import inspect
import re
from collections.abc import Callable
from dataclasses import replace
from difflib import get_close_matches
from functools import partial
from inspect import Parameter
from typing import Annotated, Any

from fastapi import APIRouter, Path, Query, Request, Response
from starlette.routing import Route

from citewalk.api.catalogue import CATALOGUE, Questions
from citewalk.api.declaration import REQUIRED, Option, Question, call
from citewalk.api.http import failures
from citewalk.api.present.reports.formats import render
from citewalk.api.present.reports.report import Report
from citewalk.api.web.rendering import HEADERS
from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model.text import clean, shorten

# A name may contain slashes, so `/papers/{paper}` must come after `/papers/{paper}/citers`.
_IN_ORDER = sorted(CATALOGUE, key=lambda question: question.route.endswith("}"))
_MEDIA = {"html": "text/html", "svg": "image/svg+xml", "csv": "text/csv"}
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"

api = APIRouter(
    prefix="/api/v1",
    responses=failures.RESPONSES,
    generate_unique_id_function=lambda route: route.name,
)
reports = APIRouter(prefix="/reports", include_in_schema=False)


def _add_route(question: Question) -> None:
    """A `*parameter` takes its first value from the path, and any others from the query."""
    in_path = re.findall(r"{(\w+)}", question.route)
    options, example = list(question.options), dict(question.example)
    listed = options[0] if in_path and options[0].is_variadic else None
    if listed:
        about = replace(listed.about, alias=None)
        first = replace(listed, name=in_path[0], type=str, about=about)
        options[:1] = first, replace(listed, default=None)
        example[first.name] = example.pop(listed.name)[0]

    def route(request: Request, **given: Any) -> Any:
        if listed:
            given[listed.name] = [given[in_path[0]], *(given[listed.name] or ())]
        return _answer(request, question, given)

    parameters = [_parameter(o, o.name in in_path, example.get(o.name)) for o in options]
    api.get(
        question.route.replace("}", ":path}"),
        name=question.name,
        description=question.help,
        tags=[question.panel],
        response_model=question.answer,
    )(_taking(route, parameters))


def _add_report(question: Question, report: Callable[[Any], Report]) -> None:
    def route(request: Request, format: str = "html", **given: Any) -> Response:
        if "limit" in given and "limit" not in request.query_params:
            given["limit"] = question.report_limit(format)
        return report_response(request, report(_answer(request, question, given, "format")), format)

    reports.get(f"/{question.command}")(_taking(route, [*map(_parameter, question.options)]))


def report_response(request: Request, report: Report, format: str) -> Response:
    headers = HEADERS | {"content-security-policy": _POLICY}
    media_type = _MEDIA.get(format, "text/plain")

    def address(other: str) -> str:
        return f"?{request.url.include_query_params(format=other).query}"

    entries = request.app.state.graph.bibliography
    text = render(report, format, entries, address if request.method == "GET" else None)
    return Response(text, media_type=media_type, headers=headers)


def _answer(request: Request, question: Question, given: dict[str, Any], *also: str) -> Any:
    options = {option.about.alias or option.name: option for option in question.options}
    lists = [name for name, option in options.items() if option.type == list[str]]
    check_parameters(request, [*also, *options], lists)
    graph = request.app.state.graph
    owner = Questions if question.takes_file else type(graph)
    return call(partial(getattr(owner, question.name), graph), question.options, given)


def check_parameters(request: Request, known: list[str], repeatable: list[str]) -> None:
    """FastAPI would ignore an unknown parameter, and all but the last value of a repeated one."""
    for name in request.query_params:
        if name not in known:
            near = "".join(f" Perhaps you mean “{n}”." for n in get_close_matches(name, known, 1))
            raise InvalidInputError(f"There is no parameter “{shorten(clean(name), 40)}”.{near}")
        if name not in repeatable and len(values := set(request.query_params.getlist(name))) > 1:
            raise InvalidInputError(f"{name} takes one value, but was given {len(values)}.")


def is_look_up(path: str) -> bool:
    """Whether the path belongs to a question that is declared with `is_look_up`."""
    for route, question in zip(api.routes, _IN_ORDER, strict=True):
        if isinstance(route, Route) and route.path_regex.match(path):
            return question.is_look_up
    return False


def _parameter(option: Option, is_in_path: bool = False, example: object = None) -> Parameter:
    lowest, highest = option.about.within or (None, None)
    declared = (Path if is_in_path else Query)(
        alias=option.about.alias,
        description=option.about.help,
        ge=lowest,
        le=highest,
        openapi_examples={str(example): {"value": example}} if example else None,
    )
    value_type = option.type | None if option.default is None else option.type
    value_type = str if is_in_path else value_type
    default = REQUIRED if is_in_path else option.default
    annotation = Annotated[value_type, declared]  # type: ignore[valid-type]
    return Parameter(option.name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def _taking(route: Callable[..., Any], parameters: list[Parameter]) -> Callable[..., Any]:
    """Replace `**given` in the route's signature with these parameters, for FastAPI to read."""
    *own, _ = inspect.signature(route).parameters.values()
    vars(route)["__signature__"] = inspect.Signature([*own, *parameters])
    return route


for _question in _IN_ORDER:
    _add_route(_question)
    if _question.report:
        _add_report(_question, _question.report)
