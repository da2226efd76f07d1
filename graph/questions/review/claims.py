"""What a paper claims on a board: its best score there, and the conditions of that score."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from citewalk.graph.model import protocols
from citewalk.graph.model.measures import is_setting, quantity
from citewalk.graph.model.name_matching import split_in, text_of
from citewalk.graph.model.nodes import Result
from citewalk.graph.model.protocols import Protocol
from citewalk.graph.model.records import Model
from citewalk.graph.model.series import Entry, series_in
from citewalk.graph.questions.review.features import Candidate
from citewalk.graph.questions.review.scales import Scale
from citewalk.graph.vocabulary import any_of

_CLAIMS_THE_BEST = re.compile(
    r"(?i)state.of.the.art|\bsota\b|best (?:published|reported|known)|new record"
)
_A_SIZE = re.compile(
    r"(?i:\b(?:res(?:net|next)|rn|vgg|wrn)-?\d\d"
    r"|\b(?:base|small|tiny|same (?:backbone|size|\w+ budget))\b)|[a-zT]-[BST]\b"
)
_IS_ABOUT_COST = re.compile(rf"(?i)\b(?:{any_of('thrift-words')})")


class TableCell(Model):
    table: str
    row: str
    column: str
    raw: str

    @classmethod
    def of(cls, column: Candidate, entry: Entry) -> "TableCell":
        series = column.series
        heading = " ".join(f"{entry.block} {series.heading}".split())
        row, across = (heading, entry.label) if series.is_row else (entry.label, heading)
        return cls(table=series.grid.name, row=row, column=across, raw=entry.raw)


class Claim(NamedTuple):
    """With no `best`, the paper has no score here, and the board's leaders are wanted."""

    scale: Scale
    best: float | None
    twins: Sequence[Scale] = ()
    margin: float = 0.0
    cell: TableCell | None = None
    protocol: Sequence[Protocol] = ()
    other_split: str | None = None
    costs: dict[str, float] = {}  # noqa: RUF012
    """Its model's size and speed, by `quantity`."""
    perhaps: float | None = None
    """A better score of the paper's, in a column that may be on this board too."""
    column: Candidate | None = None
    suite: int = 1  # On how many boards its table is.
    deviation: float = 0.0
    is_secondary: bool = False  # Whether its metric is a lesser one of the board.
    has_fixed_size: bool = False
    shows_costs: bool = False
    is_thrifty: bool = False  # Whether the paper is about small or fast models.
    is_bold: bool = False  # Whether the paper says that it is the best.

    @classmethod
    def of_row(cls, scale: Scale, value: float, row: Result) -> "Claim":
        return cls(scale, value, protocol=row.protocol, costs=dict(costs_of(row)))

    @classmethod
    def of_cell(
        cls, column: Candidate, entry: Entry, costs: Sequence[Candidate], title: str, abstract: str
    ) -> "Claim":
        series, spread = column.series, re.search(r"± ?(\d*\.?\d+)", entry.raw)
        beside = (
            (quantity(cost.scale.metric.name), cost.conversion(other.value))
            for cost in costs
            if cost.series.grid is series.grid and cost.scale.board is column.scale.board
            for other in cost.series.entries
            if other.line == entry.line
        )
        return cls(
            column.scale,
            column.conversion(entry.value),
            margin=column.conversion.margin(entry),
            cell=TableCell.of(column, entry),
            protocol=protocol_of(column, entry),
            other_split=other_split(column, entry),
            costs=dict(beside),
            column=column,
            deviation=float(spread[1]) * column.conversion.factor if spread else 0.0,
            shows_costs=any(
                is_setting(s.lowest_heading) for s in series_in(series.grid, by_row=series.is_row)
            ),
            has_fixed_size=bool(
                _A_SIZE.search(f"{series.grid.caption} . {entry.label} . {entry.block}")
            ),
            is_thrifty=bool(_IS_ABOUT_COST.search(title)),
            is_bold=bool(
                _CLAIMS_THE_BEST.search(f"{abstract} {series.grid.caption} {series.grid.context}")
            ),
        )


def costs_of(result: Result) -> Iterator[tuple[str, float]]:
    known = ((quantity(score.metric), score.value) for score in result.scores)
    return ((name, value) for name, value in known if value and name in ("parameters", "flops"))


def protocol_of(column: Candidate, entry: Entry) -> tuple[Protocol, ...]:
    """A caption counts only for shots, since it names an ensemble just to explain a mark."""
    series, board = column.series, column.scale.board.name
    found = {
        p
        for text in (entry.label, entry.block, series.heading)
        for p in protocols.stated_in(text, board)
    }
    shots = [p for p in protocols.stated_in(series.grid.caption) if p.endswith("shot")]
    is_tuned = re.search(r"(?i)fine.?tun", f"{entry.label} {entry.block}")
    return protocols.in_order(found if is_tuned else found.union(shots))


def other_split(column: Candidate, entry: Entry) -> str | None:
    """The cell's split, unless it is the board's. A board that names none is of a test set."""
    ours, scale = _split_of(column, entry), column.scale
    theirs = split_in(text_of(f"{scale.board.dataset} {scale.metric.name}"))
    is_same = ours == theirs if theirs else ours == "test" or column.confirmed > 1
    return None if is_same else ours


def _split_of(column: Candidate, entry: Entry) -> str | None:
    texts = (f"{entry.block} . {column.series.heading}", entry.label, column.series.grid.caption)
    return next(filter(None, (split_in(text_of(text)) for text in texts)), None)
