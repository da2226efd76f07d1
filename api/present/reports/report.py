"""A report, in no format yet."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from citewalk.api.present import wording
from citewalk.api.present.diagram.picture import Picture
from citewalk.graph.model import ids
from citewalk.graph.questions.shared.answers import PaperRef
from citewalk.graph.questions.shared.evidence import PathNode


class Span(NamedTuple):
    text: str
    url: str | None = None


Cell = list[Span]


@dataclass
class Table:
    title: str
    columns: Sequence[str]
    rows: list[list[Cell]]

    @classmethod
    def of(cls, title: str, columns: str, rows: Iterable[Sequence[object]]) -> "Table":
        return cls(title, columns.split(", "), [[_cell(value) for value in row] for row in rows])

    def compact(self) -> "Table":
        """Without the columns that hold nothing."""
        places = range(len(self.columns))
        kept = [n for n in places if any(span.text for row in self.rows for span in row[n])]
        rows = [[row[n] for n in kept] for row in self.rows]
        return Table(self.title, [self.columns[n] for n in kept], rows)


@dataclass
class Report:
    title: str
    finding: str
    picture: Picture
    tables: list[Table]
    unknown: list[str]
    picture_after: int = 0
    """How many tables stand above the picture."""
    data: Table | None = None
    """The report's CSV, if that is not its first table."""

    @property
    def closing(self) -> list[tuple[str, list[str]]]:
        reasons = (arrow.edge.reason for arrow in self.picture.arrows.values())
        guesses = [f"{reason}." for reason in dict.fromkeys(reasons) if reason]
        return [("Guesses", guesses), ("Coverage, and what is not known", self.unknown)]


def sources(names: Iterable[str]) -> Cell:
    return list(
        dict.fromkeys(Span(wording.source(name), wording.web_address(name)) for name in names)
    )


def _cell(value: object) -> Cell:
    match value:
        case list():
            return value
        case PaperRef() | PathNode(kind="paper"):
            return [
                Span(
                    value.name + (f" ({wording.year(value)})" if value.year else ""),
                    ids.url_of(value.id),
                )
            ]
        case PathNode():
            return [Span(f"{value.name} ({value.kind})")]
    return [Span("" if value is None else str(value))]
