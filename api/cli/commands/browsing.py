"""Commands that look things up."""

from typing import Annotated

from typer import Argument, Option

from citewalk.api.cli import terminal
from citewalk.api.cli.cypher import Cypher, print_query
from citewalk.api.cli.options import (
    BenchmarkName,
    Json,
    Limit,
    MetricName,
    Offset,
    PaperName,
    Store,
    graph,
)
from citewalk.api.cli.views import boards, papers
from citewalk.api.cli.views import store as store_views
from citewalk.graph.questions.answers import DEFAULT_LIMIT
from citewalk.graph.stores.neo4j.browser import answers as queries


def search(
    text: Annotated[list[str], Argument(help="Words, or a paper's id.")],
    kind: Annotated[str | None, Option(help="Only paper, benchmark, method or dataset.")] = None,
    prefix: Annotated[bool, Option("--prefix", help="The last word may be unfinished.")] = False,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
    as_json: Json = False,
    store: Store = None,
) -> None:
    """Find papers, boards, methods and datasets by the words of their names."""
    answer = graph(store).search(
        " ".join(text), kind=kind, prefix=prefix, limit=limit, offset=offset
    )
    terminal.show(answer, store_views.search, as_json)


def show(paper: PaperName, as_json: Json = False, store: Store = None) -> None:
    """Show a paper's details, ids and sources."""
    terminal.show(graph(store).paper(paper), papers.paper, as_json)


def method(
    name: Annotated[str, Argument(metavar="METHOD", help="A method's name or id.")],
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
    as_json: Json = False,
    store: Store = None,
) -> None:
    """Show a method's origin and results."""
    terminal.show(graph(store).method(name, limit=limit, offset=offset), boards.method, as_json)


def citers(
    paper: PaperName,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
    as_json: Json = False,
    store: Store = None,
) -> None:
    """List the papers that cite a paper."""
    answer = graph(store).citers(paper, limit=limit, offset=offset)
    terminal.show(answer, papers.neighbours("citer"), as_json)


def references(
    paper: PaperName,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
    as_json: Json = False,
    store: Store = None,
) -> None:
    """List the papers that a paper cites."""
    answer = graph(store).references(paper, limit=limit, offset=offset)
    terminal.show(answer, papers.neighbours("reference"), as_json)


def benchmarks(
    text: Annotated[list[str] | None, Argument(help="Words of a board's name.")] = None,
    task: Annotated[str | None, Option(help="Words of its task.")] = None,
    dataset: Annotated[str | None, Option(help="Words of its dataset.")] = None,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
    as_json: Json = False,
    store: Store = None,
) -> None:
    """List the leaderboards, the largest first."""
    words = " ".join(text or ()) or None
    answer = graph(store).benchmarks(words, task=task, dataset=dataset, limit=limit, offset=offset)
    terminal.show(answer, boards.benchmarks, as_json)


def leaderboard(
    benchmark: BenchmarkName,
    metric: MetricName = None,
    where: Annotated[
        list[str] | None, Option(help="Keep one configuration, such as Params=2.7B. Repeatable.")
    ] = None,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
    cypher: Cypher = False,
    as_json: Json = False,
    store: Store = None,
) -> None:
    """Rank a board's results."""
    answer = graph(store).leaderboard(
        benchmark, metric=metric, where=where or (), limit=limit, offset=offset
    )
    if cypher:
        print_query(queries.leaderboard(answer, where or ()))
    else:
        terminal.show(answer, boards.leaderboard, as_json)


COMMANDS = (search, show, method, citers, references, benchmarks, leaderboard)
