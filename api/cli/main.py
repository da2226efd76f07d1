"""The `citewalk` command."""

import io
import sys
from collections import Counter
from collections.abc import Callable
from functools import partial, wraps
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from citewalk.api.catalogue import CATALOGUE, CORRECT, FOLLOW, LOAD, LOOK_UP, TRACE, WEIGH
from citewalk.api.cli import irregular, neo4j, running
from citewalk.api.cli.commands import command_for
from citewalk.api.cli.options import Store
from citewalk.api.present import terminal, views
from citewalk.graph.errors import CitewalkError


class _Corrections:
    """Changes to Typer's behaviour, shared by the command group and each command."""

    make_parser: Any

    def get_params(self, ctx: Any) -> Any:
        """A flag takes no value, so its help does not show Typer's `<bool>`."""
        parameters = super().get_params(ctx)  # type: ignore[misc]
        for flag in (p for p in parameters if getattr(p, "is_flag", False)):
            flag.metavar = ""
        return parameters

    def parse_args(self, ctx: Any, args: list[str]) -> Any:
        """Refuse a repeated option. Typer would silently keep only its last value."""
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter(given).items():
            times += option.name in (ctx.default_map or ())  # `--store` before the command.
            if times > 1 and not option.multiple:
                ctx.fail(f"{option.opts[0]} takes one value, but was given {times} times.")
        return super().parse_args(ctx, args)  # type: ignore[misc]


class _Command(_Corrections, TyperCommand): ...


class _Group(_Corrections, TyperGroup): ...


app = typer.Typer(
    cls=_Group,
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
        sys.stdout.reconfigure(errors="backslashreplace")  # A terminal may lack Unicode.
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


_BESIDE_QUESTIONS: dict[str, list[Callable[..., None]]] = {
    TRACE: [],
    WEIGH: [irregular.export],
    LOOK_UP: [],
    LOAD: [
        command_for("get", views.store.loaded),
        command_for("load", views.store.loaded),
        command_for("fetch", views.store.changed),
        command_for("unload", views.store.unloaded),
    ],
    FOLLOW: [command_for("watch", views.news.watched), command_for("update", views.store.changed)],
    CORRECT: [
        command_for("same", views.store.changed),
        command_for("different", views.store.changed),
        irregular.direction,
        command_for("origin", views.store.changed),
        command_for("protocol", views.store.changed),
    ],
    "Maintain": [
        irregular.verify,
        command_for("rebuild", views.store.changed),
        command_for("copy", views.store.copied),
    ],
    "Neo4j": [command_for("sync", views.store.synced), neo4j.browser, neo4j.neo4j],
    "Run": [running.demo, running.serve, running.mcp],
}


def _add_commands() -> None:
    for panel in _BESIDE_QUESTIONS | {question.panel: [] for question in CATALOGUE}:
        add = partial(app.command, cls=_Command, rich_help_panel=panel)
        for question in (question for question in CATALOGUE if question.panel == panel):
            command = command_for(question.name, question.view, question)
            add(question.command)(_reporting_errors(command))
        for command in _BESIDE_QUESTIONS.get(panel, ()):
            add()(_reporting_errors(command))


def narrowed_to(words: list[str]) -> typer.Typer:
    """Keep only the command being run. Building them all takes longer than most questions."""
    name = words[2:3] if words[:1] == ["--store"] else words[:1]
    called = [command for command in app.registered_commands if [command.name] == name]
    app.registered_commands = called or app.registered_commands
    return app


_add_commands()
