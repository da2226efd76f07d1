"""Templates, static files and error pages."""

from functools import cache, partial
from importlib.resources import files
from typing import Any

from fastapi import Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import ChoiceLoader, Environment, PackageLoader

from citewalk.api.library import store_of
from citewalk.api.present import findings
from citewalk.api.present.diagram import svg
from citewalk.api.web import links
from citewalk.api.web.forms import Form
from citewalk.graph.errors import Candidate
from citewalk.graph.model import ids
from citewalk.graph.model.protocols import PROTOCOLS

CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
HEADERS = {
    "content-security-policy": CONTENT_POLICY,
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
}
_HELPERS = (
    *(links.page_of, links.with_query, links.node_page, links.span_page),
    *(links.page_for, links.command_for, ids.url_of),
)


@cache
def _templates() -> Environment:
    shared = svg.templates()
    assert shared.loader
    environment = shared.overlay(loader=ChoiceLoader([PackageLoader(__package__), shared.loader]))
    helpers = {helper.__name__: helper for helper in _HELPERS}
    environment.globals = {
        **shared.globals,
        **helpers,
        "findings": findings,
        "PROTOCOLS": PROTOCOLS,
    }
    return environment


@cache
def static(name: str) -> str:
    shared = ("base.css", "pictures.css") if name.endswith(".css") else ()
    own = files(__package__).joinpath("static", name).read_text("utf-8")
    return "\n".join([*(_templates().get_template(sheet).render() for sheet in shared), own])


def page(form: Form, template: str, status: int = 200, **context: Any) -> HTMLResponse:
    command = partial(links.pasteable, store=store_of(form.request.app.state.graph))
    text = _templates().get_template(template).render(context, form=form, command=command)
    status = form.problems[0].status if form.problems else status
    return HTMLResponse(text.lstrip(), status, HEADERS)


def error_page(request: Request, code: int, detail: str, candidates: list[Candidate]) -> Response:
    return page(Form(request), "error.html", code, code=code, detail=detail, candidates=candidates)
