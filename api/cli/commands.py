"""Commands made from the signatures of the library's methods."""

import inspect
import sys
from collections.abc import Callable
from inspect import Parameter
from typing import Any

import typer

from citewalk.api.cli import options as shared
from citewalk.api.cli.neo4j import print_query
from citewalk.api.cli.options import Wishes, opened
from citewalk.api.declaration import REQUIRED, Option, Question, call, options_of
from citewalk.api.library import Citewalk
from citewalk.api.present.terminal import View, show
from citewalk.graph import limits
from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model.text import count


def command_for(
    name: str, view: Callable[[Any], View], question: Question | None = None
) -> Callable[..., None]:
    """Build the command that calls `Citewalk.<name>` and shows or saves its answer."""
    options = options_of(getattr(Citewalk, name))
    report, cypher = (question.report, question.cypher) if question else (None, None)

    def command(
        *,
        context: typer.Context,
        report_format: shared.ReportFormat = None,
        output: shared.Output = None,
        bib: shared.Bib = None,
        overwrite: shared.Force = False,
        as_cypher: shared.Cypher = False,
        verbose: shared.Verbose = False,
        as_json: shared.Json = False,
        store: shared.Store = None,
        **given: Any,
    ) -> None:
        given |= {o.name: " ".join(given[o.name] or ()) for o in options if o.about.words}
        wishes = Wishes(report_format, output, bib, as_json, overwrite)
        source = context.get_parameter_source("limit")
        is_seen = given.pop("seen", False)  # News is marked only once it has reached the user.
        if question and source and source.name == "DEFAULT" and (is_seen or wishes.report_format):
            given["limit"] = (
                limits.ITEMS if is_seen else question.report_limit(wishes.report_format)
            )
        if as_cypher and (report_format or output or bib):
            raise InvalidInputError("--cypher prints a query. Leave out --format, -o and --bib.")
        tell = None
        with opened(store) as graph:
            answer = call(getattr(graph, name), options, given)
            if report_format or output or bib:
                from citewalk.api.cli.saving import save

                tell = save(graph, answer, report, wishes)
        if cypher and as_cypher:
            print_query(cypher(answer, **given))
        elif not report_format and not output:
            show(answer, view, as_json, verbose)
        if tell:
            tell()
        if is_seen:
            sys.stdout.flush()
            with opened(store) as graph:
                graph.mark_seen(answer)
            if answer.total:
                print(f"Marked {count(answer.total, 'item')} as seen.", file=sys.stderr)

    own = inspect.signature(command).parameters
    offered = ["report_format", "output"] if report else []
    offered += ["bib"] if question and question.lists_papers else []
    offered += ["overwrite"] if offered else []
    offered += ["as_cypher"] if cypher else []
    offered += ["verbose"] if question else []
    offered += ["as_json", "store", "context"]
    parameters = [*map(_parameter, options), *(own[name] for name in offered)]
    vars(command)["__signature__"] = inspect.Signature(parameters)
    command.__name__, command.__doc__ = name, getattr(Citewalk, name).__doc__
    return command


def _parameter(option: Option) -> Parameter:
    about, default = option.about, ... if option.default is REQUIRED else option.default
    if option.is_positional:
        metavar = about.alias.upper() if about.alias and not option.is_variadic else None
        declared = typer.Argument(
            default, help=about.help, metavar="TEXT..." if about.words else metavar
        )
    else:
        flag = option.name.replace("_", "-")
        flags = [f"--{flag}/--no-{flag}" if default is True else f"--{flag}"]
        flags += [f"-{flag}"] if len(flag) == 1 else []
        declared = typer.Option(default, *flags, help=about.help)
    value_type = list[str] if about.words else option.type
    return Parameter(option.name, Parameter.KEYWORD_ONLY, default=declared, annotation=value_type)
