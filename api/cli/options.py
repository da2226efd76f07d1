"""The arguments and options that several commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from citewalk.api.library import Citewalk
from citewalk.api.settings import Settings

Store = Annotated[
    Path | None,
    Option(
        "--store",
        metavar="FILE",
        help="The SQLite file. Default: CITEWALK_STORE, or else citewalk.db.",
        show_default=False,
    ),
]
Json = Annotated[bool, Option("--json", help="Print the HTTP body.")]
Limit = Annotated[int, Option(help="How many items to show.")]
Offset = Annotated[int, Option(help="How many items to pass over first.")]
Inferred = Annotated[bool, Option("--inferred/--no-inferred", help="Follow guessed links.")]
MetricName = Annotated[str | None, Option(help="Rank by this metric, not the board's main one.")]
PaperName = Annotated[str, Argument(help="An id, URL, title, short name or method.")]
BenchmarkName = Annotated[str, Argument(help="An id, page URL, dataset, or words of its name.")]


def graph(store: Path | None) -> Citewalk:
    return Citewalk(Settings.from_environment(store))


@contextmanager
def watched(store: Path | None) -> Iterator[Citewalk]:
    """The graph, for work that may take long enough to need a progress bar."""
    from citewalk.api.cli.bar import Bar

    with Bar() as bar, Citewalk(Settings.from_environment(store), bar) as opened:
        yield opened
