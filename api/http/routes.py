"""`GET /api/v1`. Names may hold slashes, so a route with a suffix stands before the one without."""

from typing import Annotated

from fastapi import APIRouter, Query

from citewalk.api.http import failures
from citewalk.api.http.parameters import (
    BenchmarkName,
    Depth,
    Goal,
    Graph,
    Inferred,
    Limit,
    MaxDepth,
    MetricName,
    Offset,
    PaperName,
    PathCount,
    Start,
    Task,
    Via,
    Where,
    example,
)
from citewalk.graph.questions.answers import DEFAULT_LIMIT
from citewalk.graph.questions.citing import CitingResults
from citewalk.graph.questions.inventory import Benchmarks, Sources, Stats
from citewalk.graph.questions.leaderboard import Leaderboard
from citewalk.graph.questions.matches import Matches
from citewalk.graph.questions.origins import Origins
from citewalk.graph.questions.papers import Neighbours, PaperAnswer
from citewalk.graph.questions.paths import Paths
from citewalk.graph.questions.search import Search

router = APIRouter(
    prefix="/api/v1",
    responses=failures.RESPONSES,
    generate_unique_id_function=lambda route: route.name,
)


@router.get("/stats")
def stats(graph: Graph) -> Stats:
    """How much the store holds."""
    return graph.stats()


@router.get("/sources")
def sources(graph: Graph, limit: Limit = DEFAULT_LIMIT, offset: Offset = 0) -> Sources:
    """The loaded pages and files, with what was skipped in each."""
    return graph.sources(limit=limit, offset=offset)


@router.get("/matches")
def matches(graph: Graph, limit: Limit = DEFAULT_LIMIT, offset: Offset = 0) -> Matches:
    """The guesses and the suggested merges that wait for a decision."""
    return graph.matches(limit=limit, offset=offset)


@router.get("/search")
def search(
    graph: Graph,
    q: Annotated[str, Query(description="Words, or an id.", openapi_examples=example("dialogue"))],
    kind: Annotated[str | None, Query(description="paper, benchmark, method or dataset.")] = None,
    prefix: Annotated[bool, Query(description="The last word may be unfinished.")] = False,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> Search:
    """Papers, boards, methods and datasets whose name holds all the words."""
    return graph.search(q, kind=kind, prefix=prefix, limit=limit, offset=offset)


@router.get("/papers/{paper:path}/citers")
def citers(
    graph: Graph, paper: PaperName, limit: Limit = DEFAULT_LIMIT, offset: Offset = 0
) -> Neighbours:
    """The papers that cite a paper, the most cited first."""
    return graph.citers(paper, limit=limit, offset=offset)


@router.get("/papers/{paper:path}/references")
def references(
    graph: Graph, paper: PaperName, limit: Limit = DEFAULT_LIMIT, offset: Offset = 0
) -> Neighbours:
    """The papers that a paper cites, the most cited first."""
    return graph.references(paper, limit=limit, offset=offset)


@router.get("/papers/{paper:path}/citing-results")
def results_citing(
    graph: Graph,
    paper: PaperName,
    depth: Depth = 1,
    via: Via = None,
    inferred: Inferred = True,
    task: Task = None,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> CitingResults:
    """Which results cite this paper? Each comes with a shortest path to it."""
    return graph.results_citing(
        paper, depth=depth, via=via or (), inferred=inferred, task=task, limit=limit, offset=offset
    )


@router.get("/papers/{paper:path}")
def paper(graph: Graph, paper: PaperName) -> PaperAnswer:
    """A paper's details, ids and sources."""
    return graph.paper(paper)


@router.get("/benchmarks")
def benchmarks(
    graph: Graph,
    q: Annotated[str | None, Query(description="Words of a board's name.")] = None,
    task: Task = None,
    dataset: Annotated[str | None, Query(description="Words of a dataset's name.")] = None,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> Benchmarks:
    """The leaderboards, the largest first."""
    return graph.benchmarks(q, task=task, dataset=dataset, limit=limit, offset=offset)


@router.get("/benchmarks/{benchmark:path}/origins")
def origins(
    graph: Graph,
    benchmark: BenchmarkName,
    metric: MetricName = None,
    inferred: Inferred = True,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> Origins:
    """Which papers feed this leaderboard?"""
    return graph.origins(benchmark, metric=metric, inferred=inferred, limit=limit, offset=offset)


@router.get("/benchmarks/{benchmark:path}")
def leaderboard(
    graph: Graph,
    benchmark: BenchmarkName,
    metric: MetricName = None,
    where: Where = None,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> Leaderboard:
    """A board's results, ranked on one metric."""
    return graph.leaderboard(
        benchmark, metric=metric, where=where or (), limit=limit, offset=offset
    )


@router.get("/paths")
def path(
    graph: Graph,
    start: Start,
    goal: Goal,
    k: PathCount = 3,
    max_depth: MaxDepth = None,
    undirected: Annotated[bool, Query(description="Follow citations both ways.")] = False,
    inferred: Inferred = True,
) -> Paths:
    """The k shortest simple paths to a paper."""
    return graph.path(
        start, goal, k=k, max_depth=max_depth, undirected=undirected, inferred=inferred
    )
