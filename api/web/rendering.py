"""Templates, static files and error pages."""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import ChoiceLoader, Environment, PackageLoader
from markupsafe import Markup

from citewalk.api.reports import drawing
from citewalk.api.web import chart, links
from citewalk.graph.errors import Candidate
from citewalk.graph.model import ids
from citewalk.graph.model.text import count, shorten

CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
HEADERS = {
    "content-security-policy": CONTENT_POLICY,
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
}


@cache
def _templates() -> Environment:
    shared = drawing.templates()
    assert shared.loader
    environment = shared.overlay(loader=ChoiceLoader([PackageLoader(__package__), shared.loader]))
    environment.globals = {
        **shared.globals,
        "page_of": links.page_of,
        "with_query": links.with_query,
        "url_of": ids.url_of,
        "count": count,
        "shorten": shorten,
        "labelled": _labelled,
        "chart": chart,
        "draw": lambda picture, title: drawing.draw(picture, title, links.node_page),
    }
    return environment


def _labelled(row: Markup, columns: Iterable[str]) -> Markup:
    """Give each cell its column's name, which a phone shows in place of the table's head."""
    start, *cells = row.split("<td")
    opening = Markup('<td data-label="{}"')
    return Markup().join(
        [start, *(opening.format(name) + cell for name, cell in zip(columns, cells, strict=True))]
    )


@cache
def static(name: str) -> str:
    own = files(__package__).joinpath("static", name).read_text("utf-8")
    return (
        _templates().get_template("base.css").render() + "\n" + own
        if name.endswith(".css")
        else own
    )


def page(request: Request, template: str, status: int = 200, **context: Any) -> HTMLResponse:
    query = {name: request.query_params.getlist(name) for name in request.query_params}

    def here(**changes: Any) -> str:
        """This view, with some of its parameters changed."""
        return (
            links.with_query("", **{k: v for k, v in (query | changes).items() if k != "path"})
            or "?"
        )

    text = (
        _templates().get_template(template).render(here=here, asked=request.query_params, **context)
    )
    return HTMLResponse(text.lstrip(), status, HEADERS)


def error_page(
    request: Request, status: int, detail: str, candidates: list[Candidate]
) -> HTMLResponse:
    return page(request, "error.html", status, code=status, detail=detail, candidates=candidates)
