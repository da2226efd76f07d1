"""`--format` and `-o`: an answer as a report, or else as usual."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Option

from citewalk.api.cli.terminal import AnyAnswer, View, show
from citewalk.api.exports.saving import save
from citewalk.graph.errors import InvalidInputError

ReportFormat = Annotated[
    str | None, Option("--format", help="A report: markdown, html, svg, mermaid, dot or csv.")
]
Output = Annotated[
    Path | None,
    Option("--output", "-o", metavar="FILE", help="Save it. The ending tells the format."),
]


def present(
    answer: AnyAnswer,
    view: Callable[[AnyAnswer], View],
    as_json: bool,
    name: str | None,
    output: Path | None,
) -> None:
    if not name and not output:
        show(answer, view, as_json)
        return
    from citewalk.api.reports import formats

    if as_json and name:
        raise InvalidInputError("Give --json or --format, not both.")
    if as_json:
        text = answer.model_dump_json(indent=2)
    else:
        by_ending = formats.SUFFIXES.get(output.suffix.lower(), "") if output else ""
        text = formats.render(answer, (name or by_ending).lower())
    if output:
        save(text, output)
        print(f"Wrote {output}.", file=sys.stderr)
    else:
        print(text, end="")
