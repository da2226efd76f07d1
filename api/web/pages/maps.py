"""The map, which other pages fetch from here, and the panel of its selected paper."""

from contextlib import suppress
from typing import Any

from fastapi import Response

from citewalk.api.present.diagram import bands, svg
from citewalk.api.stores import Snapshot
from citewalk.api.web.forms import Form
from citewalk.api.web.pages.routing import at
from citewalk.api.web.rendering import page
from citewalk.graph import limits
from citewalk.graph.answers.evidence import Path
from citewalk.graph.errors import NotFoundError
from citewalk.graph.questions.maps.field import MapPaper

_SUBJECTS = ("paper", "task", "benchmark", "query")


@at("/map")
def field(graph: Snapshot, form: Form) -> Response:
    subject: dict[str, Any] = {name: form.text(name) for name in _SUBJECTS if form.text(name)}
    size = form.number("size", 1, limits.MAP_SIZE, "Papers") or 150
    found = None
    if subject:
        found = form.tried(
            lambda: graph.map(
                **subject,
                also=form.many("also"),
                size=size,
                purpose=form.purposes,
                inferred=form.inferred,
            )
        )
    if not found:
        return page(form, "map.html", found=None, subject=subject)

    def link(paper: MapPaper) -> str:
        return f"/map{form.here(select=paper.id)}#map"

    subject |= {taken.kind: taken.id for taken in found.taken_for[:1]}
    subject |= {"also": also} if (also := form.many("also")) else {}
    selected = form.text("select")
    panel = None
    with suppress(NotFoundError):
        panel = _panel(graph, form, selected) if selected else None
    shown: dict[str, Any] = {"drawn": svg.of_map(found, link, selected), "panel": panel}
    return page(
        form, "map.html", found=found, subject=subject, link=link, zooms=bands.ZOOMS, **shown
    )


@at("/map/selected")
def selected(graph: Snapshot, form: Form) -> Response:
    return page(form, "panel.html", panel=_panel(graph, form, form.text("select")))


def _panel(graph: Snapshot, form: Form, name: str) -> dict[str, Any]:
    paper, route = graph.paper(name), None
    if board := form.text("benchmark"):
        route = _first_path(graph, form, [(f"benchmark:{board}", paper.id, False)])
    elif (centre := form.text("paper")) and graph.paper(centre).id != paper.id:
        ways = [(paper.id, centre, False), (centre, paper.id, False), (paper.id, centre, True)]
        route = _first_path(graph, form, ways)
    return {"paper": paper, "route": route}


def _first_path(graph: Snapshot, form: Form, ways: list[tuple[str, str, bool]]) -> Path | None:
    """The shortest path by any of the ways (start, goal, undirected). Earlier ways win ties."""
    paths = (
        path
        for start, goal, undirected in ways
        for path in graph.path(
            start, goal, k=1, undirected=undirected, purpose=form.purposes, inferred=form.inferred
        ).paths
    )
    return min(paths, key=lambda path: path.hops, default=None)
