"""The LaTeX and BibTeX of the rows that are ticked on a page."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from citewalk.api.present.reports import formats
from citewalk.api.present.reports.report import Report
from citewalk.api.stores import Snapshot
from citewalk.api.web.forms import Form
from citewalk.graph.errors import AmbiguousError, InvalidInputError, NotFoundError
from citewalk.graph.names.naming import find_result
from citewalk.graph.questions.papers.bibliography import Bibliography

_MISTAKES = (AmbiguousError, InvalidInputError, NotFoundError)


@dataclass
class Ticked:
    address: str
    rows: list[str]
    gone: int  # How many more were ticked, but are no longer on these boards.
    texts: dict[str, str] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)
    checks: Sequence[str] = ()
    entries: Bibliography | None = None
    problem: str | None = None


def of_ticked(
    graph: Snapshot,
    form: Form,
    boards: Collection[str],
    address: str,
    ask: Callable[[list[str]], tuple[Report, dict[str, Any]]],
) -> Ticked:
    """`ask` gives the report of some rows, and the options with which `address` gives it too."""
    asked, rows = list(dict.fromkeys(form.many("row"))), list[str]()
    for name in asked:
        with suppress(*_MISTAKES):
            rows += [name] * (find_result(graph.graph, name)[0].benchmark.id in boards)
    table = Ticked(address, rows, len(asked) - len(rows))
    if rows:
        try:
            report, table.options = ask(rows)
            for name in ("latex", "bibtex"):
                table.texts[name] = formats.render(report, name, graph.bibliography)
            table.checks, table.entries = report.checks, graph.bibliography(*report.cited)
        except _MISTAKES as error:
            table.problem = str(error)
    return table
