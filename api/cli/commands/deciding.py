"""Commands by which the user corrects the graph."""

from typing import Annotated

from typer import Argument, BadParameter, Option

from citewalk.api.cli.options import (
    BenchmarkName,
    Json,
    Limit,
    Offset,
    PaperName,
    Store,
    graph,
    watched,
)
from citewalk.api.cli.terminal import show
from citewalk.api.cli.views import papers
from citewalk.api.cli.views import store as views
from citewalk.graph.questions.answers import DEFAULT_LIMIT

Undo = Annotated[bool, Option("--undo", help="Take the decision back.")]


def matches(
    limit: Limit = DEFAULT_LIMIT, offset: Offset = 0, as_json: Json = False, store: Store = None
) -> None:
    """List the guesses and the suggested merges."""
    show(graph(store).matches(limit=limit, offset=offset), papers.matches, as_json)


def same(
    first: Annotated[str, Argument(help="A paper, or benchmark:NAME.")],
    second: Annotated[str, Argument(help="Another, which may be an id that is not loaded yet.")],
    undo: Undo = False,
    as_json: Json = False,
    store: Store = None,
) -> None:
    """Declare two papers, or two boards, the same."""
    with watched(store) as opened:
        answer = opened.same(first, second, undo=undo)
    show(answer, views.changed, as_json)


def different(
    first: PaperName,
    second: PaperName,
    undo: Undo = False,
    as_json: Json = False,
    store: Store = None,
) -> None:
    """Declare two papers different."""
    with watched(store) as opened:
        answer = opened.different(first, second, undo=undo)
    show(answer, views.changed, as_json)


def direction(
    benchmark: BenchmarkName,
    metric: Annotated[str, Argument(help="One of the board's metrics.")],
    better: Annotated[str | None, Argument(help="higher or lower.")] = None,
    undo: Undo = False,
    as_json: Json = False,
    store: Store = None,
) -> None:
    """Set which way a board's metric is better."""
    if undo == bool(better):
        raise BadParameter("Give either higher, lower or --undo.")
    with watched(store) as opened:
        answer = opened.direction(benchmark, metric, better)
    show(answer, views.changed, as_json)


COMMANDS = (matches, same, different, direction)
