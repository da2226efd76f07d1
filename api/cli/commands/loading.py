"""Commands that fill the store and say what it holds."""

from typing import Annotated

from typer import Argument, Option

from citewalk.api.cli.options import Json, Limit, Offset, Store, graph, watched
from citewalk.api.cli.terminal import show
from citewalk.api.cli.views import store as views
from citewalk.api.library import DEFAULT_BUDGET
from citewalk.graph.questions.answers import DEFAULT_LIMIT


def load(
    paths: Annotated[list[str], Argument(help="Files, folders or URLs.")],
    format: Annotated[str | None, Option(help="The format, if the content does not tell.")] = None,
    strict: Annotated[bool, Option("--strict", help="Refuse a file with a bad record.")] = False,
    complete: Annotated[
        bool, Option("--complete", help="The reference lists in these files are whole.")
    ] = False,
    cited_by: Annotated[
        str | None, Option(metavar="PAPER", help="The files list this paper's references.")
    ] = None,
    cites: Annotated[
        str | None, Option(metavar="PAPER", help="The files list this paper's citers.")
    ] = None,
    as_json: Json = False,
    store: Store = None,
) -> None:
    """Load pages, tables, libraries and dumps: all of them, or none."""
    with watched(store) as opened:
        answer = opened.load(
            *paths, format=format, strict=strict, complete=complete, cited_by=cited_by, cites=cites
        )
    show(answer, views.loaded, as_json)


def fetch(
    papers: Annotated[list[str] | None, Argument(help="Ids, or names of loaded papers.")] = None,
    benchmark: Annotated[
        str | None, Option(help="Get the references of this board's papers.")
    ] = None,
    service: Annotated[
        str | None, Option(help="Only s2 or only openalex, not one and then the other.")
    ] = None,
    depth: Annotated[int, Option(help="How many citations outward to go.")] = 1,
    budget: Annotated[int, Option(help="The most requests to make.")] = DEFAULT_BUDGET,
    refresh: Annotated[bool, Option("--refresh", help="Ask again for what has arrived.")] = False,
    as_json: Json = False,
    store: Store = None,
) -> None:
    """Get references and citers from Semantic Scholar or OpenAlex."""
    with watched(store) as opened:
        answer = opened.fetch(
            *papers or (),
            benchmark=benchmark,
            service=service,
            depth=depth,
            budget=budget,
            refresh=refresh,
        )
    show(answer, views.changed, as_json)


def unload(
    sources: Annotated[list[str], Argument(help="A source's name, file or folder.")],
    as_json: Json = False,
    store: Store = None,
) -> None:
    """Remove all that a source said."""
    with watched(store) as opened:
        answer = opened.unload(*sources)
    show(answer, views.unloaded, as_json)


def sources(
    limit: Limit = DEFAULT_LIMIT, offset: Offset = 0, as_json: Json = False, store: Store = None
) -> None:
    """List what is loaded, and what was skipped."""
    show(graph(store).sources(limit=limit, offset=offset), views.sources, as_json)


def stats(as_json: Json = False, store: Store = None) -> None:
    """Count the papers, citations, benchmarks, results and methods."""
    show(graph(store).stats(), views.stats, as_json)


def rebuild(as_json: Json = False, store: Store = None) -> None:
    """Derive the graph and its indexes again, to mend a damaged index."""
    with watched(store) as opened:
        answer = opened.rebuild()
    show(answer, views.changed, as_json)


COMMANDS = (load, fetch, unload, sources, stats, rebuild)
