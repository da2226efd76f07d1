"""The reports over HTTP. Each takes its question's parameters, and a `format`."""

from fastapi import APIRouter, Response

from citewalk.api.http.parameters import (
    Depth,
    Goal,
    Graph,
    Inferred,
    MaxDepth,
    MetricName,
    PathCount,
    Start,
    Via,
)
from citewalk.api.reports.formats import render
from citewalk.api.web.rendering import HEADERS
from citewalk.graph.questions.answers import Answer

router = APIRouter(prefix="/reports", include_in_schema=False)
_ROWS = 200
_MEDIA = {"html": "text/html", "svg": "image/svg+xml", "csv": "text/csv"}
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"


def _report(answer: Answer, name: str) -> Response:
    headers = HEADERS | {"content-security-policy": _POLICY}
    return Response(
        render(answer, name), media_type=_MEDIA.get(name, "text/plain"), headers=headers
    )


@router.get("/results-citing")
def results_citing(
    graph: Graph,
    paper: str,
    depth: Depth = 1,
    via: Via = None,
    inferred: Inferred = True,
    format: str = "html",
) -> Response:
    return _report(
        graph.results_citing(paper, depth=depth, via=via or (), inferred=inferred, limit=_ROWS),
        format,
    )


@router.get("/origins")
def origins(
    graph: Graph, benchmark: str, metric: MetricName = None, format: str = "html"
) -> Response:
    return _report(graph.origins(benchmark, metric=metric, limit=_ROWS), format)


@router.get("/lineage")
def lineage(
    graph: Graph, benchmark: str, metric: MetricName = None, format: str = "html"
) -> Response:
    return _report(graph.lineage(benchmark, metric=metric), format)


@router.get("/path")
def path(
    graph: Graph,
    start: Start,
    goal: Goal,
    k: PathCount = 3,
    max_depth: MaxDepth = None,
    undirected: bool = False,
    inferred: Inferred = True,
    format: str = "html",
) -> Response:
    return _report(
        graph.path(start, goal, k=k, max_depth=max_depth, undirected=undirected, inferred=inferred),
        format,
    )
