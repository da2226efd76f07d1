"""Templates, static files and error pages."""

from functools import cache
from importlib.resources import files
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import ChoiceLoader, Environment, PackageLoader

from citewalk.api.present.diagram import svg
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
    shared = svg.templates()
    assert shared.loader
    environment = shared.overlay(loader=ChoiceLoader([PackageLoader(__package__), shared.loader]))
    environment.globals = {
        **shared.globals,
        "page_of": links.page_of,
        "with_query": links.with_query,
        "url_of": ids.url_of,
        "count": count,
        "shorten": shorten,
        "page_for": links.page_for,
        "chart": chart,
        "draw": lambda picture, title: svg.draw(picture, title, links.node_page),
    }
    return environment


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
