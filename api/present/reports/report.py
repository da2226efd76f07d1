"""The contents of a report, independent of its format."""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from citewalk.api.present import wording
from citewalk.api.present.diagram.picture import Picture
from citewalk.api.present.reports.terms import terms_in
from citewalk.graph.answers.answer import Answer, PaperRef
from citewalk.graph.answers.evidence import Path, PathNode
from citewalk.graph.model import ids
from citewalk.graph.questions.boards.lineage import Lineage
from citewalk.graph.questions.maps.field import Map
from citewalk.graph.questions.papers.reach import YearCount

_OUR_WORDS = ("Via", "Role", "Remarks", "Date", "How")


class Span(NamedTuple):
    text: str
    url: str | None = None
    papers: tuple[str, ...] = ()
    """The ids of the papers to cite after the text."""
    is_best: bool = False


Cell = list[Span]


@dataclass
class Table:
    title: str
    columns: Sequence[str]
    rows: list[list[Cell]]
    groups: Sequence[str] = ()
    """An optional upper row of headings, one for each column."""
    numbers: frozenset[str] = frozenset()
    """The columns that are right-aligned."""
    own_from: int | None = None
    """The first of the rows that are the user's own, which a line sets off."""
    total: int = 0
    """The full number of rows, if `rows` holds only some."""

    @property
    def cut(self) -> str:
        """For example "50 of 60" if rows are missing, and otherwise empty."""
        return f"{len(self.rows):,} of {self.total:,}" if len(self.rows) < self.total else ""

    @property
    def heading(self) -> str:
        return wording.marked(self.title, self.cut, bool(self.cut))

    @property
    def headings(self) -> list[str]:
        """Each heading joined to its group, for formats that have one header row."""
        both = zip(self.groups or [""] * len(self.columns), self.columns, strict=True)
        return [f"{group} {column}".strip() for group, column in both]

    @property
    def are_numbers(self) -> list[bool]:
        return [column in self.numbers for column in self.columns]

    @classmethod
    def of(
        cls, title: str, columns: str, rows: Iterable[Sequence[object]], total: int = 0
    ) -> "Table":
        names, values = columns.split(", "), list(rows)
        numbers = {
            name for row in values for name, v in zip(names, row, strict=True) if type(v) is int
        }
        cells = [[_cell(value) for value in row] for row in values]
        return cls(title, names, cells, numbers=frozenset(numbers), total=total)

    def compact(self, *unwanted: str) -> "Table":
        """A copy without the unwanted columns and the empty ones."""
        places = (n for n, column in enumerate(self.columns) if column not in unwanted)
        kept = [n for n in places if any(span.text for row in self.rows for span in row[n])]
        rows = [[row[n] for n in kept] for row in self.rows]
        groups = [self.groups[n] for n in kept if self.groups]
        return replace(self, columns=[self.columns[n] for n in kept], rows=rows, groups=groups)


@dataclass
class Report:
    title: str
    finding: str
    picture: Picture
    tables: list[Table]
    unknown: list[str]
    data: Table | None = None
    """The table for CSV output, if that is not the first table."""
    is_table: bool = False
    """Whether the report is a single table, meant for the user's own paper."""
    refusal: str | None = None
    """Why that table must not be printed, if it would mislead."""
    checks: Sequence[str] = ()
    """What its author should check before printing it. `unknown` has these too."""
    keys: Mapping[str, str] = field(default_factory=dict)
    """The BibTeX key of each cited paper."""
    routes: Sequence[tuple[str, Path]] = ()
    years: Sequence[YearCount] = ()
    map: Map | None = None
    lineage: Lineage | None = None
    is_pictured: bool = True
    """Whether HTML and Markdown include the picture. The picture formats always have it."""

    @property
    def date(self) -> str:
        return datetime.date.today().isoformat()

    @property
    def shown(self) -> list[Table]:
        return [table.compact("Id") for table in self.tables if table.rows]

    @property
    def terms(self) -> dict[str, str]:
        """The glossary for the terms that the report uses. Titles and names are not searched."""
        cells = (
            span.text
            for table in self.shown
            for row in table.rows
            for column, cell in zip(table.columns, row, strict=True)
            for span in (cell if column in _OUR_WORDS else ())
        )
        headings = (text for table in self.shown for text in (table.title, *table.columns))
        routes = (title for title, _ in self.routes)
        return terms_in(" ".join({self.finding, *self.unknown, *headings, *routes, *cells}))

    @property
    def main(self) -> Table:
        """The table that LaTeX and BibTeX output is made from."""
        return self.data if self.map and self.data else self.tables[0]

    @property
    def as_csv(self) -> Table:
        return self.data or self.tables[0]

    @property
    def cited(self) -> list[str]:
        spans = (span for row in self.main.rows for cell in row for span in cell)
        return list(dict.fromkeys(paper for span in spans for paper in span.papers))

    @property
    def closing(self) -> list[tuple[str, list[str]]]:
        reasons = (arrow.edge.reason for arrow in self.picture.arrows.values())
        guesses = [
            f"{_capital(wording.guess(reason))}." for reason in dict.fromkeys(reasons) if reason
        ]
        return [("Guesses", guesses), ("Coverage, and what is not known", self.unknown)]


def caveats(answer: Answer) -> list[str]:
    """The advice without its commands, since a report's reader has no store to run them on."""
    return [wording.guess(advice.finding) for advice in answer.advice]


def _capital(text: str) -> str:
    return f"A{text[1:]}" if text.startswith(("a ", "an ")) else text


def sources(names: Iterable[str]) -> Cell:
    spans = (Span(wording.source(name), wording.web_address(name)) for name in names)
    return list(dict.fromkeys(spans))


def _cell(value: object) -> Cell:
    match value:
        case [PaperRef(), *_]:
            return [span for paper in value for span in _cell(paper)]
        case list():
            return value
        case PaperRef() | PathNode(kind="paper"):
            year = f" ({wording.year(value)})" if value.year else ""
            return [Span(value.name + year, ids.url_of(value.id), (value.id,))]
        case PathNode():
            return [Span(f"{value.name} ({value.kind})")]
    return [Span("" if value is None else str(value))]
