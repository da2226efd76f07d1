"""Commands that join the leaderboards to the citations."""

from typing import Annotated

from typer import Argument, Option

from citewalk.api.cli.cypher import Cypher, print_query
from citewalk.api.cli.options import (
    BenchmarkName,
    Inferred,
    Json,
    Limit,
    MetricName,
    Offset,
    PaperName,
    Store,
    graph,
)
from citewalk.api.cli.output import Output, ReportFormat, present
from citewalk.api.cli.views import boards, paths
from citewalk.graph.questions.answers import DEFAULT_LIMIT
from citewalk.graph.stores.neo4j.browser import answers as queries


def results_citing(
    paper: PaperName,
    depth: Annotated[int, Option(help="How many citations may lie between.")] = 1,
    via: Annotated[
        list[str] | None,
        Option(help="reporting, origin (both by default), uses, dataset; separated by commas."),
    ] = None,
    inferred: Inferred = True,
    task: Annotated[str | None, Option(help="Only results on this task.")] = None,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
    format: ReportFormat = None,
    output: Output = None,
    cypher: Cypher = False,
    as_json: Json = False,
    store: Store = None,
) -> None:
    """Which results cite this paper?"""
    answer = graph(store).results_citing(
        paper, depth=depth, via=via or (), inferred=inferred, task=task, limit=limit, offset=offset
    )
    if cypher:
        print_query(queries.results_citing(answer, inferred))
    else:
        present(answer, paths.results_citing, as_json, format, output)


def origins(
    benchmark: BenchmarkName,
    metric: MetricName = None,
    inferred: Inferred = True,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
    format: ReportFormat = None,
    output: Output = None,
    cypher: Cypher = False,
    as_json: Json = False,
    store: Store = None,
) -> None:
    """Which papers feed this leaderboard?"""
    answer = graph(store).origins(
        benchmark, metric=metric, inferred=inferred, limit=limit, offset=offset
    )
    if cypher:
        print_query(queries.origins(answer, inferred))
    else:
        present(answer, boards.origins, as_json, format, output)


def path(
    start: Annotated[
        str, Argument(metavar="FROM", help="A paper, or method:…, result:… or benchmark:….")
    ],
    goal: Annotated[str, Argument(metavar="TO", help="A paper.")],
    k: Annotated[int, Option("--k", "-k", help="How many paths.")] = 3,
    max_depth: Annotated[int | None, Option(help="The most citations on a path.")] = None,
    undirected: Annotated[bool, Option("--undirected", help="Follow citations both ways.")] = False,
    inferred: Inferred = True,
    format: ReportFormat = None,
    output: Output = None,
    cypher: Cypher = False,
    as_json: Json = False,
    store: Store = None,
) -> None:
    """How does this lead to that paper? The shortest citation paths."""
    answer = graph(store).path(
        start, goal, k=k, max_depth=max_depth, undirected=undirected, inferred=inferred
    )
    if cypher:
        print_query(
            queries.path(answer, k=k, max_depth=max_depth, undirected=undirected, guesses=inferred)
        )
    else:
        present(answer, paths.paths, as_json, format, output)


COMMANDS = (results_citing, origins, path)
