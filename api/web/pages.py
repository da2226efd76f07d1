"""The explorer's pages. Every view is a URL, in which `expand` names the opened nodes."""

import inspect
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any, Concatenate, Literal, ParamSpec

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse

from citewalk.api.catalogue import Questions
from citewalk.api.library import in_one_snapshot
from citewalk.api.present import cypher
from citewalk.api.present.diagram import pictures
from citewalk.api.present.diagram.picture import Picture
from citewalk.api.web import neighbourhood, rendering
from citewalk.api.web.neighbourhood import expand
from citewalk.api.web.rendering import page
from citewalk.graph.errors import AmbiguousError, NoStoreError, NotFoundError
from citewalk.graph.questions.shared.evidence import PathNode
from citewalk.graph.stores.neo4j.browser import links as browser

router = APIRouter(include_in_schema=False)
Expanded = Annotated[list[str], Query(alias="expand", default_factory=list)]
_Repeated = Annotated[list[str] | None, Query()]
_Arguments = ParamSpec("_Arguments")
_ROWS, _SHORT = 50, 10


def _in_snapshot(
    view: Callable[Concatenate[Questions, Request, _Arguments], Response],
) -> Callable[..., Response]:
    """All the questions of a page are answered from one state of the store."""

    def route(request: Request, *more: _Arguments.args, **named: _Arguments.kwargs) -> Response:
        graph = request.app.state.graph
        return in_one_snapshot(graph, lambda snapshot: view(snapshot, request, *more, **named))

    _, *parameters = inspect.signature(view).parameters.values()
    vars(route)["__signature__"] = inspect.Signature(parameters)
    return route


def _in_browser(request: Request, query: Callable[[], str]) -> str | None:
    address = request.app.state.neo4j
    return browser.link(address, query()) if address else None


@router.get("/static/explorer.{ending}")
def static(ending: Literal["css", "js"]) -> Response:
    kind = "text/css" if ending == "css" else "text/javascript"
    return Response(rendering.static(f"explorer.{ending}"), media_type=kind)


@router.get("/")
def home(request: Request) -> Response:
    with suppress(NoStoreError):
        return _home(request)
    return page(request, "home.html", stats=None)


@_in_snapshot
def _home(graph: Questions, request: Request) -> Response:
    if not (stats := graph.stats()).sources:
        return page(request, "home.html", stats=None)
    papers = [item for item in graph.influential(limit=4).items if item.citers]
    citer = graph.citers(papers[0].paper.id, limit=1).items if papers else []
    boards = graph.benchmarks(limit=4).items
    return page(request, "home.html", stats=stats, papers=papers, boards=boards, citer=citer)


@router.get("/search")
def search(request: Request, q: str = "", offset: int = 0) -> Response:
    if not q.strip():
        return RedirectResponse("/")
    found = request.app.state.graph.search(q, prefix=True, sort="best", offset=offset)
    return page(request, "search.html", q=q, found=found)


@router.get("/papers/{name:path}")
@_in_snapshot
def paper(
    graph: Questions,
    request: Request,
    name: str,
    expanded: Expanded,
    depth: int = 1,
    via: _Repeated = None,
    inferred: bool = True,
    offset: int = 0,
    citers_offset: int = 0,
    references_offset: int = 0,
) -> Response:
    found = graph.paper(name)
    sides = graph.citers(found.id, limit=_SHORT), graph.references(found.id, limit=_SHORT)
    citing = graph.results_citing(
        found.id,
        depth=depth,
        via=via or (),
        inferred=inferred,
        sort="best",
        limit=2 * _SHORT,
        offset=offset,
    )
    return page(
        request,
        "paper.html",
        paper=found,
        picture=expand(graph, neighbourhood.of_paper(*sides, citing), expanded),
        citing=citing,
        inferred=inferred,
        impact=graph.impact(found.id, via="dataset", limit=_SHORT),
        similar=graph.similar(found.id, limit=_SHORT),
        citers=graph.citers(found.id, limit=_SHORT, offset=citers_offset)
        if citers_offset
        else sides[0],
        references=graph.references(found.id, limit=_SHORT, offset=references_offset)
        if references_offset
        else sides[1],
        browser=_in_browser(request, lambda: cypher.results_citing(citing, inferred=inferred)),
    )


@router.get("/benchmarks")
@_in_snapshot
def benchmarks(
    graph: Questions,
    request: Request,
    q: str = "",
    task: str = "",
    dataset: str = "",
    offset: int = 0,
) -> Response:
    found = graph.benchmarks(q.strip(), task=task, dataset=dataset, limit=4 * _ROWS, offset=offset)
    tasks = defaultdict(list)
    for board in found.items:
        tasks[board.task].append(board)
    return page(request, "benchmarks.html", found=found, tasks=tasks)


@router.get("/benchmarks/{name:path}")
@_in_snapshot
def benchmark(
    graph: Questions,
    request: Request,
    name: str,
    expanded: Expanded,
    metric: str | None = None,
    where: _Repeated = None,
    offset: int = 0,
) -> Response:
    filters = [condition for condition in where or () if condition.strip()]
    board = graph.leaderboard(name, metric=metric, where=filters, limit=_ROWS // 2, offset=offset)
    origins = graph.origins(board.benchmark.id, metric=metric, limit=pictures.MOST)
    lineage = graph.lineage(board.benchmark.id, metric=metric, limit=_SHORT)
    return page(
        request,
        "benchmark.html",
        board=board,
        origins=origins,
        lineage=lineage,
        origins_picture=expand(graph, pictures.of_origins(origins), expanded),
        lineage_picture=expand(graph, pictures.of_lineage(lineage), expanded),
        browser=_in_browser(request, lambda: cypher.origins(origins, inferred=True)),
    )


@router.get("/methods/{name:path}")
@_in_snapshot
def method(
    graph: Questions, request: Request, name: str, expanded: Expanded, offset: int = 0
) -> Response:
    found = graph.method(name, sort="best", offset=offset)
    picture = Picture.of(found.evidence)
    picture.add(PathNode(kind="method", id=found.id, name=found.name), focus=True)
    return page(request, "method.html", method=found, picture=expand(graph, picture, expanded))


@router.get("/paths")
def paths(
    request: Request,
    expanded: Expanded,
    start: Annotated[str, Query(alias="from")] = "",
    goal: Annotated[str, Query(alias="to")] = "",
    k: int = 3,
    max_depth: int | None = None,
    undirected: bool = False,
    inferred: bool = True,
) -> Response:
    options: dict[str, Any] = {
        "k": k,
        "max_depth": max_depth,
        "undirected": undirected,
        "inferred": inferred,
    }
    form = {"start": start, "goal": goal, "found": None, "problem": None, **options}

    def drawn(graph: Questions) -> Response:
        found = graph.path(start, goal, sort="best", **options)
        picture = expand(graph, pictures.of_paths(found), expanded)
        link = _in_browser(request, lambda: cypher.path(found, **options))
        return page(
            request, "paths.html", 200, picture=picture, browser=link, **form | {"found": found}
        )

    if not start.strip() or not goal.strip():
        return page(request, "paths.html", **form)
    try:
        return in_one_snapshot(request.app.state.graph, drawn)
    except (NotFoundError, AmbiguousError) as error:
        end = "to" if error.argument == "goal" else "from"
        return page(request, "paths.html", error.status, end=end, **form | {"problem": error})


@router.get("/sources")
@_in_snapshot
def sources(graph: Questions, request: Request, offset: int = 0) -> Response:
    return page(
        request,
        "sources.html",
        found=graph.sources(offset=offset),
        matches=graph.matches(sort="best", limit=_SHORT),
    )
