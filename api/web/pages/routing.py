"""The explorer's router, its static files, and the decorator that declares a page."""

from collections.abc import Callable
from typing import Literal

from fastapi import APIRouter, Request, Response

from citewalk.api.library import in_one_snapshot
from citewalk.api.stores import Snapshot
from citewalk.api.web import rendering
from citewalk.api.web.forms import Form
from citewalk.graph.stores.neo4j.browser import links

View = Callable[[Snapshot, Form], Response]

router = APIRouter(include_in_schema=False)


def at(path: str) -> Callable[[View], View]:
    """Register a page, whose questions are all answered from one snapshot of the store."""

    def add(view: View) -> View:
        def route(request: Request) -> Response:
            graph = request.app.state.graph
            return in_one_snapshot(graph, lambda snapshot: view(snapshot, Form(request)))

        router.get(path)(route)
        return view

    return add


def in_browser(form: Form, query: Callable[[], str]) -> str | None:
    address = form.request.app.state.neo4j
    return links.link(address, query()) if address else None


@router.get("/static/{name}")
def static(name: Literal["explorer.css", "explorer.js", "reading-list.js"]) -> Response:
    kind = "text/css" if name.endswith(".css") else "text/javascript"
    return Response(rendering.static(name), media_type=kind)
