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
    Year,
    example,
)
from citewalk.graph.questions.answers import DEFAULT_LIMIT, SHORT_LIMIT
from citewalk.graph.questions.citing import CitingResults
from citewalk.graph.questions.impact import Impact
from citewalk.graph.questions.influential import Influential
from citewalk.graph.questions.inventory import Benchmarks, Sources, Stats
from citewalk.graph.questions.leaderboard import Leaderboard
from citewalk.graph.questions.lineage import Lineage
from citewalk.graph.questions.matches import Matches
from citewalk.graph.questions.methods import MethodAnswer
from citewalk.graph.questions.origins import Origins
from citewalk.graph.questions.papers import Neighbours, PaperAnswer
from citewalk.graph.questions.paths import Paths
from citewalk.graph.questions.search import Search
from citewalk.graph.questions.similar import Similar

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


@router.get("/papers/{paper:path}/impact")
def impact(
    graph: Graph,
    paper: PaperName,
    depth: Depth = 1,
    inferred: Inferred = True,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> Impact:
    """The boards on which results cite this paper or use its method."""
    return graph.impact(paper, depth=depth, inferred=inferred, limit=limit, offset=offset)


@router.get("/papers/{paper:path}/similar")
def similar(
    graph: Graph,
    paper: PaperName,
    also: Annotated[list[str] | None, Query(description="Further papers of the group.")] = None,
    limit: Limit = SHORT_LIMIT,
    offset: Offset = 0,
) -> Similar:
    """Papers like this one, each with its reason."""
    return graph.similar(paper, *also or (), limit=limit, offset=offset)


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


@router.get("/benchmarks/{benchmark:path}/lineage")
def lineage(
    graph: Graph,
    benchmark: BenchmarkName,
    metric: MetricName = None,
    limit: Limit = SHORT_LIMIT,
    offset: Offset = 0,
) -> Lineage:
    """A board's records, the main path through its papers, and their shared ancestors."""
    return graph.lineage(benchmark, metric=metric, limit=limit, offset=offset)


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


@router.get("/influential")
def influential(
    graph: Graph,
    benchmark: Annotated[str | None, Query(description="Only around this board.")] = None,
    task: Task = None,
    year: Year = None,
    since: Year = None,
    until: Year = None,
    limit: Limit = SHORT_LIMIT,
    offset: Offset = 0,
) -> Influential:
    """Papers by PageRank."""
    return graph.influential(
        benchmark=benchmark,
        task=task,
        year=year,
        since=since,
        until=until,
        limit=limit,
        offset=offset,
    )


@router.get("/methods/{method:path}")
def method(
    graph: Graph, method: str, limit: Limit = DEFAULT_LIMIT, offset: Offset = 0
) -> MethodAnswer:
    """A method's origin, what it builds on, and the results that use it."""
    return graph.method(method, limit=limit, offset=offset)
