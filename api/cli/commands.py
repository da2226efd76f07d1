"""Commands made from the signatures of the library's methods."""

import inspect
import sys
from collections.abc import Callable
from inspect import Parameter
from pathlib import Path
from typing import Any

import typer

from citewalk.api.cli.neo4j import print_query
from citewalk.api.cli.options import Cypher, Force, Json, Output, ReportFormat, Store, opened
from citewalk.api.declaration import REQUIRED, Option, call, options_of
from citewalk.api.library import Citewalk, save_text
from citewalk.api.present.reports.report import Report
from citewalk.api.present.terminal import View, print_data, show
from citewalk.graph.errors import InvalidInputError
from citewalk.graph.questions.shared.answers import Answer


def command_for(
    name: str,
    view: Callable[[Any], View],
    report: Callable[[Any], Report] | None = None,
    cypher: Callable[..., str] | None = None,
) -> Callable[..., None]:
    """The command that calls the method of this name, and shows its answer."""
    options = options_of(getattr(Citewalk, name))

    def command(
        *,
        report_format: ReportFormat = None,
        output: Output = None,
        overwrite: Force = False,
        as_cypher: Cypher = False,
        as_json: Json = False,
        store: Store = None,
        **given: Any,
    ) -> None:
        given |= {o.name: " ".join(given[o.name] or ()) for o in options if o.about.words}
        if not as_json and not as_cypher:
            given |= {o.name: o.default_for_people for o in options if given[o.name] is None}
        with opened(store) as graph:
            answer = call(getattr(graph, name), options, given)
            if report and output and not as_cypher:
                save_text(
                    graph, _text(answer, report, as_json, report_format, output), output, overwrite
                )
        if cypher and as_cypher:
            print_query(cypher(answer, **given))
        elif output:
            print(f"Wrote {output}.", file=sys.stderr)
        elif report and report_format:
            print_data(_text(answer, report, as_json, report_format, None))
        else:
            show(answer, view, as_json)

    own = inspect.signature(command).parameters
    offered = ["report_format", "output", "overwrite"] if report else []
    offered += ["as_cypher", "as_json", "store"] if cypher else ["as_json", "store"]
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
    if about.for_people:
        shown = f"{about.for_people}, but not with --json"
        declared = typer.Option(None, f"--{option.name}", help=about.help, show_default=shown)
    value_type = list[str] if about.words else option.type
    return Parameter(option.name, Parameter.KEYWORD_ONLY, default=declared, annotation=value_type)


def _text(
    answer: Answer,
    report: Callable[[Any], Report],
    as_json: bool,
    name: str | None,
    output: Path | None,
) -> str:
    from citewalk.api.present.reports import formats

    if as_json and name:
        raise InvalidInputError("Give --json or --format, not both.")
    if as_json:
        return answer.model_dump_json(indent=2)
    by_ending = formats.SUFFIXES.get(output.suffix.lower(), "") if output else ""
    return formats.render(report(answer), (name or by_ending).lower())
