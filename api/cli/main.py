"""The `citewalk` command."""

import io
import sys
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

from citewalk.api.cli import terminal
from citewalk.api.cli.commands import browsing, deciding, insight, loading, neo4j, running, tracing
from citewalk.api.cli.options import Store
from citewalk.graph.errors import CitewalkError

app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"citewalk {version('citewalk')}")
        raise typer.Exit


@app.callback()
def _citewalk(
    context: typer.Context,
    store: Store = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Join leaderboards to the citation graph, and show the evidence for every answer."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Not every terminal has every letter.
    if store and context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"store": store, "demo_store": store}}


def _reporting_errors(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def run(**arguments: Any) -> None:
        try:
            command(**arguments)
        except CitewalkError as error:
            terminal.show_error(error)
            raise typer.Exit(error.exit_code) from None

    return run


for _panel, _commands in (
    ("Trace", tracing.COMMANDS),
    ("Weigh and export", insight.COMMANDS),
    ("Look up", browsing.COMMANDS),
    ("Load", loading.COMMANDS),
    ("Correct", deciding.COMMANDS),
    ("Neo4j", neo4j.COMMANDS),
    ("Run", running.COMMANDS),
):
    for _command in _commands:
        app.command(rich_help_panel=_panel)(_reporting_errors(_command))
