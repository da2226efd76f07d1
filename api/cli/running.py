"""The `demo`, `serve` and `mcp` commands."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Option

from citewalk.api.cli.options import Store
from citewalk.api.library import Citewalk
from citewalk.api.present import terminal
from citewalk.api.present.views import boards, paths, review
from citewalk.api.present.views import store as store_views
from citewalk.api.settings import Settings
from citewalk.graph.errors import needing

_NEXT = (
    'leaderboard "4 dialogue datasets"',
    "citers ConvAI2",
    "path method:RankGAN SeqGAN",
    "serve",
)


def demo(
    demo_store: Annotated[
        Path, Option("--store", metavar="FILE", help="The store to load the examples into.")
    ] = Path("citewalk-demo.db"),
) -> None:
    """Load the bundled examples into their own store, ask three questions and review a draft."""
    from citewalk.api.demo import DRAFT, load_examples

    out = terminal.console()

    def announce(question: str, command: str) -> None:
        out.print(f"\n{question}", style="bold reverse")
        out.print(f"$ citewalk {command}", style="cyan")

    terminal.show(load_examples(demo_store), store_views.changed)
    examples = Citewalk(Settings(demo_store))
    announce("Which results cite ConvAI2?", "results-citing ConvAI2")
    terminal.show(examples.results_citing("ConvAI2"), paths.results_citing)
    announce("Which origin papers feed this leaderboard?", 'origins "Cornell Movie"')
    terminal.show(examples.origins("Cornell Movie"), boards.origins)
    announce("How does a board lead to a paper?", 'path "benchmark:4 dialogue datasets" ConvAI2')
    found = examples.path("benchmark:4 dialogue datasets", "ConvAI2")
    terminal.show(found, paths.paths)
    draft = shlex.quote(str(DRAFT))
    announce("Is this draft really the best, and does it quote rightly?", f"review {draft}")
    terminal.show(examples.review(DRAFT), review.review)
    out.print("\nGo on with", style="bold reverse")
    out.print(f"export CITEWALK_STORE={shlex.quote(str(demo_store))}", style="cyan", soft_wrap=True)
    for command in _NEXT:
        out.print(f"citewalk {command}", style="cyan")


def serve(
    port: Annotated[int, Option(min=0, max=65535, help="The port; 0 picks a free one.")] = 8000,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    workers: Annotated[
        int, Option(min=0, max=256, help="Worker processes for slow questions; 0 uses none.")
    ] = 2,
    store: Store = None,
) -> None:
    """Serve the explorer and the API, read-only."""
    from citewalk.api.http.server import run

    run(Settings.from_environment(store), host, port, workers)


def mcp(store: Store = None) -> None:
    """Serve the questions as tools for an agent, on standard input and output."""
    with needing("mcp", "This command"):
        from citewalk.api.mcp.server import run

    with Citewalk(Settings.from_environment(store)) as graph:
        run(graph)
