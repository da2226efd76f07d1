"""Commands by which the user corrects the graph."""

from typing import Annotated

from typer import Argument, BadParameter, Option

from citewalk.api.cli.options import BenchmarkName, Json, Store, watched
from citewalk.api.cli.terminal import show
from citewalk.api.cli.views import store as views

Undo = Annotated[bool, Option("--undo", help="Take the decision back.")]


def same(
    first: Annotated[str, Argument(help="A paper, or benchmark:NAME.")],
    second: Annotated[str, Argument(help="Another, which may be an id that is not loaded yet.")],
    undo: Undo = False,
    as_json: Json = False,
    store: Store = None,
) -> None:
    """Declare two papers, or two boards, the same."""
    with watched(store) as graph:
        answer = graph.same(first, second, undo=undo)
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
    with watched(store) as graph:
        answer = graph.direction(benchmark, metric, better)
    show(answer, views.changed, as_json)


COMMANDS = (same, direction)
