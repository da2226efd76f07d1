"""The explorer's pages. Every view is a URL, in which `expand` names the opened nodes."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse

from citewalk.api.http.parameters import (
    Depth,
    Graph,
    Inferred,
    MaxDepth,
    MetricName,
    Offset,
    PathCount,
    Via,
    Where,
)
from citewalk.api.reports import pictures
from citewalk.api.reports.picture import Picture
from citewalk.api.web import neighbourhood, rendering
from citewalk.api.web.neighbourhood import expand
from citewalk.api.web.rendering import page
from citewalk.graph.errors import AmbiguousError, NoStoreError, NotFoundError
from citewalk.graph.questions.trails import PathNode
from citewalk.graph.stores.neo4j.browser import answers as cypher
from citewalk.graph.stores.neo4j.browser import links as browser

router = APIRouter(include_in_schema=False)
Expanded = Annotated[list[str], Query(alias="expand", default_factory=list)]
_ROWS, _SHORT = 50, 10


def _in_browser(request: Request, query: Callable[[], str]) -> str | None:
    address = request.app.state.neo4j
    return browser.link(address, query()) if address else None


@router.get("/static/explorer.{ending}")
def static(ending: Literal["css", "js"]) -> Response:
    kind = "text/css" if ending == "css" else "text/javascript"
    return Response(rendering.static(f"explorer.{ending}"), media_type=kind)


@router.get("/")
def home(request: Request, graph: Graph) -> Response:
    with suppress(NoStoreError):
        if (stats := graph.stats()).sources:
            papers = [item for item in graph.influential(limit=4).items if item.citers]
            citer = graph.citers(papers[0].paper.id, limit=1).items if papers else []
            boards = graph.benchmarks(limit=4).items
            return page(
                request, "home.html", stats=stats, papers=papers, boards=boards, citer=citer
            )
    return page(request, "home.html", stats=None)


@router.get("/search")
def search(request: Request, graph: Graph, q: str = "", offset: Offset = 0) -> Response:
    if not q.strip():
        return RedirectResponse("/")
    return page(request, "search.html", q=q, found=graph.search(q, prefix=True, offset=offset))


@router.get("/papers/{name:path}")
def paper(
    request: Request,
    graph: Graph,
    name: str,
    expanded: Expanded,
    depth: Depth = 1,
    via: Via = None,
    inferred: Inferred = True,
    offset: Offset = 0,
    citers_offset: Offset = 0,
    references_offset: Offset = 0,
) -> Response:
    found = graph.paper(name)
    sides = graph.citers(found.id, limit=_SHORT), graph.references(found.id, limit=_SHORT)
    citing = graph.results_citing(
        found.id, depth=depth, via=via or (), inferred=inferred, limit=2 * _SHORT, offset=offset
    )
    return page(
        request,
        "paper.html",
        paper=found,
        picture=expand(graph, neighbourhood.of_paper(*sides, citing), expanded),
        citing=citing,
        inferred=inferred,
        impact=graph.impact(found.id, limit=_SHORT),
        similar=graph.similar(found.id, limit=_SHORT),
        citers=graph.citers(found.id, limit=_SHORT, offset=citers_offset)
        if citers_offset
        else sides[0],
        references=graph.references(found.id, limit=_SHORT, offset=references_offset)
        if references_offset
        else sides[1],
        browser=_in_browser(request, lambda: cypher.results_citing(citing, inferred)),
    )


@router.get("/benchmarks")
def benchmarks(
    request: Request,
    graph: Graph,
    q: str = "",
    task: str = "",
    dataset: str = "",
    offset: Offset = 0,
) -> Response:
    found = graph.benchmarks(q.strip(), task=task, dataset=dataset, limit=4 * _ROWS, offset=offset)
    tasks = defaultdict(list)
    for board in found.items:
        tasks[board.task].append(board)
    return page(request, "benchmarks.html", found=found, tasks=tasks)


@router.get("/benchmarks/{name:path}")
def benchmark(
    request: Request,
    graph: Graph,
    name: str,
    expanded: Expanded,
    metric: MetricName = None,
    where: Where = None,
    offset: Offset = 0,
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
        browser=_in_browser(request, lambda: cypher.origins(origins, guesses=True)),
    )


@router.get("/methods/{name:path}")
def method(
    request: Request, graph: Graph, name: str, expanded: Expanded, offset: Offset = 0
) -> Response:
    found = graph.method(name, offset=offset)
    picture = Picture.of(found.evidence)
    picture.add(PathNode(kind="method", id=found.id, name=found.name), focus=True)
    return page(request, "method.html", method=found, picture=expand(graph, picture, expanded))


@router.get("/paths")
def paths(
    request: Request,
    graph: Graph,
    expanded: Expanded,
    start: Annotated[str, Query(alias="from")] = "",
    goal: Annotated[str, Query(alias="to")] = "",
    k: PathCount = 3,
    max_depth: MaxDepth = None,
    undirected: bool = False,
    inferred: Inferred = True,
) -> Response:
    context: dict[str, Any] = {
        "start": start,
        "goal": goal,
        "k": k,
        "undirected": undirected,
        "found": None,
    }
    if not start.strip() or not goal.strip():
        return page(request, "paths.html", problem=None, **context)
    try:
        found = graph.path(
            start, goal, k=k, max_depth=max_depth, undirected=undirected, inferred=inferred
        )
    except (NotFoundError, AmbiguousError) as error:
        end = "to" if f"“{goal.strip()}”" in str(error) else "from"
        return page(request, "paths.html", error.status, problem=error, end=end, **context)
    link = _in_browser(
        request,
        lambda: cypher.path(
            found, k=k, max_depth=max_depth, undirected=undirected, guesses=inferred
        ),
    )
    picture = expand(graph, pictures.of_paths(found), expanded)
    context["found"] = found
    return page(request, "paths.html", problem=None, picture=picture, browser=link, **context)


@router.get("/sources")
def sources(request: Request, graph: Graph, offset: Offset = 0) -> Response:
    return page(
        request,
        "sources.html",
        found=graph.sources(offset=offset),
        matches=graph.matches(limit=_SHORT),
    )
