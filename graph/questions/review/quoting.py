"""Checks the baselines that a paper's tables quote, against their papers' tables and the boards."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pydantic import Field
from rapidfuzz.distance import OSA

from citewalk.graph.answers.answer import PaperRef
from citewalk.graph.model.nodes import Ref, Result
from citewalk.graph.model.papers import Paper
from citewalk.graph.model.records import Model
from citewalk.graph.model.reruns import FOOTNOTES, RERUN, is_rerun
from citewalk.graph.model.scores import read_number, rounding_of
from citewalk.graph.model.series import Entry
from citewalk.graph.model.text import squash
from citewalk.graph.questions.review.claims import TableCell, other_split, protocol_of
from citewalk.graph.questions.review.features import Candidate, papers_of
from citewalk.graph.questions.review.references import References
from citewalk.graph.questions.review.scales import is_in_scale, is_of_a_zoo

_NEAR = 0.05  # A score that is further off, and no slip of the pen, is of another model.
_A_VARIANT = re.compile(rf"(?i:\b(?:base|small|tiny|mini|lite|sup\w*)\b)|[{FOOTNOTES}]")


class Differing(Model):
    benchmark: Ref
    metric: str
    method: str
    quoted: float
    reported: float = Field(description="The cited paper's score that is most like the quoted one.")
    paper: PaperRef
    table: str
    own_cell: TableCell
    cell: str | None = Field(description="Where the cited paper has its score, if it is loaded.")
    reason: str
    result: str


class _Reported(NamedTuple):
    value: float
    margin: float
    name: str
    cell: str | None
    result: Result


class _Quote(NamedTuple):
    column: Candidate
    entry: Entry
    paper: Paper
    reported: list[_Reported]

    @property
    def value(self) -> float:
        return self.column.conversion(self.entry.value)

    @property
    def row(self) -> tuple[int, int, str]:
        return id(self.column.series.grid), self.entry.line, self.paper.id

    @property
    def cell(self) -> tuple[object, ...]:
        series = self.column.series
        return id(series.grid), series.is_row, series.place, self.entry.line

    def agreeing(self) -> list[_Reported]:
        """Either number may be the other one rounded, or with its last digit cut off."""
        own = rounding_of(self.entry.raw, self.entry.value) * self.column.conversion.factor
        return [r for r in self.reported if abs(self.value - r.value) <= 1.999 * max(own, r.margin)]


class Quotes:
    """A misquote makes its column fit the board less, so `possible` columns are checked too."""

    def __init__(
        self, placed: Sequence[Candidate], possible: Sequence[Candidate], cited: References
    ) -> None:
        found = (
            _Quote(column, entry, paper, list(_reported(column, paper)))
            for column in dict.fromkeys((*placed, *possible))
            for entry in column.series.entries
            if _is_quoted(column, entry)
            for paper in cited.origins(entry)
        )
        quotes, self._placed = [quote for quote in found if quote.reported], set(placed)
        agreeing = [quote for quote in quotes if quote.agreeing()]
        self._in_column = Counter(column for column, _ in {(q.column, q.entry) for q in agreeing})
        self._in_row = defaultdict[object, list[_Reported]](list)
        for quote in agreeing:
            self._in_row[quote.row] += quote.agreeing()
        self._taken = {_key(q, reported) for q in agreeing for reported in q.agreeing()}
        cells = {quote.cell for quote in agreeing}
        self._open = [quote for quote in quotes if quote.cell not in cells]
        missed = {(q.row, q.cell) for q in self._open if q.column in self._placed}
        self._misses = Counter(row for row, _ in missed)

    @property
    def confirmed(self) -> int:
        return sum(self._in_column[column] for column in self._placed)

    def tally(self, column: Candidate) -> tuple[int, int]:
        """How many of the column's baselines agree with the board, and how many do not."""
        agreeing = max(self._in_column[column], column.confirmed, column.agreeing - 1)
        return agreeing, sum(quote.column is column for quote in self._open)

    def differing(self) -> list[Differing]:
        lines: dict[object, Differing] = {}
        for quote in self._open:
            for line in self._difference(quote):
                lines.setdefault(quote.cell, line)
        return list(lines.values())

    def _difference(self, quote: _Quote) -> Iterator[Differing]:
        """A cited paper has many models, so something must show which one the row means."""
        column, entry = quote.column, quote.entry
        free = [
            reported
            for reported in quote.reported
            if _key(quote, reported) not in self._taken and is_in_scale(reported.value, quote.value)
        ]
        for reported in sorted(
            free, key=lambda r: (not _is_slip(quote, r), abs(r.value - quote.value))
        ):
            if reason := self._evidence(quote, reported):
                yield Differing(
                    benchmark=column.scale.board.ref(),
                    metric=column.scale.metric.name,
                    method=entry.label,
                    quoted=quote.value,
                    reported=reported.value,
                    paper=PaperRef.of(quote.paper),
                    table=column.series.grid.name,
                    own_cell=TableCell.of(column, entry),
                    cell=reported.cell,
                    reason=reason,
                    result=reported.result.id,
                )
                return

    def _evidence(self, quote: _Quote, reported: _Reported) -> str | None:
        label, beside, column = quote.entry.label, self._in_row[quote.row], quote.column
        is_slip, is_placed = _is_slip(quote, reported), column in self._placed
        is_near = abs(quote.value - reported.value) < _NEAR * abs(reported.value)
        unlike = set(protocol_of(column, quote.entry)) ^ set(reported.result.protocol)
        misses = self._misses[quote.row] + (not is_placed)
        if misses > max(1, len(beside)) or unlike - {"zero-shot", "few-shot"}:
            return None
        if is_slip and beside and (is_placed or len(beside) > 1 or reported.name):
            return "they differ in one digit, and the row's other scores agree"
        if is_placed and is_near and sum(other.result is reported.result for other in beside) > 1:
            return "the row's other scores agree with that result"
        agreeing, differing = self.tally(column)
        if unlike or _A_VARIANT.search(label) or not (is_placed or agreeing >= differing):
            return None
        is_named = squash(quote.entry.head) == squash(reported.name)
        if is_slip and (is_named or len(quote.entry.cites) < 2):
            return "they differ in one digit"
        if is_placed and is_named and is_near and agreeing >= differing:
            return "it has that name, and the column's other baselines agree"
        return None


def _key(quote: _Quote, reported: _Reported) -> tuple[str, str, float]:
    return (
        quote.paper.id,
        f"{quote.column.scale.board.id}/{quote.column.scale.metric.name}",
        reported.value,
    )


def _is_quoted(column: Candidate, entry: Entry) -> bool:
    """Not if the paper ran the baseline itself, or gives it on another split than the board."""
    caption, scale = column.series.grid.caption, column.scale
    is_run = is_rerun(entry.label, caption) or (
        RERUN.search(caption) and not re.search("[*∗†‡]", caption)
    )
    return not (other_split(column, entry) or is_run or scale.is_cost)


def _reported(column: Candidate, paper: Paper) -> Iterator[_Reported]:
    """The paper's scores on the board, and those beside them in its own table."""
    scale = column.scale
    for value, result in scale.scores:
        if paper.id in papers_of(result) and not result.is_missing and not is_of_a_zoo(result):
            name = result.method.name if result.method else ""
            yield _Reported(value, scale.margin(result), name, result.cell, result)
            for other in (one for one in result.beside if one.metric == scale.metric.name):
                number = read_number(other.raw) or 0
                yield _Reported(
                    number, rounding_of(other.raw, number), other.name, other.where, result
                )


def _is_slip(quote: _Quote, reported: _Reported) -> bool:
    """Whether one digit is changed, or two are swapped."""
    way = quote.column.conversion
    theirs = (reported.value if way.whole is None else way.whole - reported.value) / way.factor
    decimals = max(0, len(f"{rounding_of(quote.entry.raw, quote.entry.value):.9f}".rstrip("0")) - 3)
    one, other = (f"{number:.{decimals}f}" for number in (quote.entry.value, theirs))
    is_exact = abs(float(other) - theirs) < 1e-9
    return is_exact and len(one) == len(other) > 2 and OSA.distance(one, other) == 1
