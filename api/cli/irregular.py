"""The hand-written commands, whose arguments differ from those of their library method."""

from typing import Annotated

from typer import Argument, BadParameter, Exit, Option

from citewalk.api.cli.options import Force, Json, Output, Store, opened
from citewalk.api.present import terminal, views
from citewalk.graph.errors import UnavailableError


def direction(
    benchmark: Annotated[str, Argument(help="A board's id, page URL, dataset or name.")],
    metric: Annotated[str, Argument(help="One of the board's metrics.")],
    better: Annotated[str | None, Argument(help="higher or lower.")] = None,
    undo: Annotated[bool, Option("--undo", help="Undo this decision.")] = False,
    as_json: Json = False,
    store: Store = None,
) -> None:
    """Set whether higher or lower is better for a board's metric."""
    if undo == bool(better):
        raise BadParameter("Give either higher, lower or --undo.")
    with opened(store) as graph:
        answer = graph.direction(benchmark, metric, better)
    terminal.show(answer, views.store.changed, as_json)


def verify(as_json: Json = False, store: Store = None) -> None:
    """Check the store for damage, without changing it, and say whether rebuild would repair it."""
    with opened(store) as graph:
        answer = graph.verify()
    terminal.show(answer, views.store.verified, as_json)
    raise Exit(0 if answer.sound else UnavailableError.exit_code)


def export(
    format: Annotated[
        str | None, Option(help="graphml or bibtex for a file; tables or neo4j for a folder.")
    ] = None,
    output: Output = None,
    paper: Annotated[str | None, Option(help="Export only the graph around this paper.")] = None,
    benchmark: Annotated[
        str | None, Option(help="Export only the graph around this board.")
    ] = None,
    depth: Annotated[int, Option(help="How many citations to follow from there.")] = 1,
    force: Force = False,
    store: Store = None,
) -> None:
    """Export the graph, or a part of it."""
    with opened(store) as graph:
        text = graph.export(
            output, format=format, paper=paper, benchmark=benchmark, depth=depth, force=force
        )
    terminal.print_data(text or "")
