"""A table of results, one score a row. Rows with one `id` are one result.

Rows without an `id` are joined into results later, when their board is derived.
"""

import re
from collections import Counter, OrderedDict
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Literal

from citewalk.graph.model.protocols import stated_in
from citewalk.graph.model.records import Record, ResultRecord, ScoreRecord
from citewalk.graph.model.text import fold
from citewalk.graph.vocabulary import any_of
from citewalk.loaders import fields
from citewalk.loaders.input.file import Format, InputFile
from citewalk.loaders.tables.boards import Boards
from citewalk.loaders.tables.cells import Cells, is_title, paper_at
from citewalk.loaders.tables.columns import RESULTS
from citewalk.loaders.tables.header import is_table
from citewalk.loaders.tables.headings import deviation_of, directed, is_knob, with_deviation
from citewalk.loaders.tables.sheet import Sheet, unguarded

_AGREED = ("method", "paper", "origin", "config")
_FILLED = (*_AGREED, "date", "links", "repositories")
_OF_A_SCORE = {"metric", "value", "unit", "direction", "higher", "lower"}
_CONDITION = re.compile(any_of("setting-columns"))
_YES_OR_NO = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}


def read(file: InputFile) -> Iterator[Record]:
    sheet = Sheet(file, RESULTS, also_reads=lambda name: _is_deviation(name) or _is_setting(name))
    links = _Links(sheet)
    values, datasets, rows_to_come = _look_ahead(sheet)
    table = _Table(Cells(file, values, sheet.table.separator), Boards(file, datasets))
    required = {name: place for name, place in sheet.places.items() if name in RESULTS.required}
    for place, cells in sheet.rows():
        row = sheet.named(cells)
        row |= links.papers_of(place, row)
        more = {name: text for n, name in sheet.more.items() if (text := fields.stated(cells[n]))}
        # Here "-" and "NA" are not blanks: they are a score as written, or a metric's name.
        for column in required.keys() - row.keys():
            row[column] = cells[required[column]].strip()
        if "method" in sheet.places and cells[sheet.places["method"]] in fields.ALSO_NAMES:
            row["method"] = cells[sheet.places["method"]]
        repeat = hash(cells) if "id" in row else None
        yield from file.record(place, table.add, place, row, more, key=repeat)
        if "id" in row:
            rows_to_come[row["id"]] -= 1
        while table.results and rows_to_come[next(iter(table.results))[1]] <= 0:
            yield table.results.popitem(last=False)[1]
    yield from table.results.values()
    table.cells.finish()


@lru_cache(maxsize=1_000)
def _is_deviation(heading: str) -> bool:
    return deviation_of(heading) in ("", "value", "score", "metric", "result")


def _is_setting(heading: str) -> bool:
    """Whether a column tells runs apart. An id or a count may vary within one run, so does not."""
    name = fold(heading)
    is_of_line = re.fullmatch(r"(?!run ).*(?:id|count)|(?:n|num|number of) (?!.*shot).*", name)
    is_condition = _CONDITION.fullmatch(name) or stated_in(heading)
    return (is_knob(heading) and not is_of_line) or bool(is_condition)


class _Links:
    """Recovers what `Sheet` drops of hyperlinks: the text of a paper's, and a method's URL."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet, table = sheet, sheet.table
        method = [sheet.places["method"]] if "method" in sheet.places else []
        runs = table.runs(lambda *_: None, method) if table.header_addresses else ()
        self._rows = {sheet.place(number): [c[0] for c in columns] for number, columns in runs}

    def papers_of(self, place: str, row: dict[str, str]) -> dict[str, str]:
        if place not in self._rows:
            return {}
        other, found = self._sheet.named(self._rows[place]), dict[str, str]()
        for column, title in (("paper", "title"), ("origin", "origin title")):
            if column in row and " " not in row[column] and other.get(column) != row[column]:
                text = self._sheet.table.link(other.get(column, ""), row[column]).text
                found |= {title: text} if is_title(text) else {}
        if (address := other.get("method", "")).startswith("http") and address != row.get("method"):
            is_reported = not row.keys().isdisjoint(("paper", "url", "arxiv", "doi", "title"))
            if paper := paper_at(address.split()[-1], titled=False):
                found["origin" if is_reported else "paper"] = paper
        return {column: text for column, text in found.items() if column not in row}


def _look_ahead(sheet: Sheet) -> tuple[set[str], set[str], Counter[str]]:
    """A first pass, for the table's values and datasets, and how many rows have each id."""
    places, values, datasets, labels = sheet.places, set[str](), set[str](), Counter[str]()
    for _, columns in Sheet(sheet.file.untallied(), RESULTS).listed_runs():
        values.update(columns[places["value"]])
        if "dataset" in places:
            datasets.update(map(str.strip, columns[places["dataset"]]))
        if "id" in places:
            labels.update(unguarded(cell.strip()) for cell in columns[places["id"]])
    return values, datasets, labels


class _Table:
    def __init__(self, cells: Cells, boards: Boards) -> None:
        self.file, self.cells, self.boards = cells.file, cells, boards
        self.results: OrderedDict[tuple[str, str], ResultRecord] = OrderedDict()
        self._last: tuple[object, ResultRecord] | None = None
        """The last row without its score, and its result. The next often differs only in score."""

    def add(self, place: str, row: dict[str, str], more: dict[str, str]) -> list[Record]:
        settings = {name: text for name, text in more.items() if not _is_deviation(name)}
        deviation = next((text for name, text in more.items() if name not in settings), "")
        row["value"] = row["value"] and with_deviation(row["value"], deviation)
        about = settings, {name: text for name, text in row.items() if name not in _OF_A_SCORE}
        if self._last and self._last[0] == about:
            _add_scores(self._last[1], self._scores(place, row))
            return []
        dropped = self.file.tally.dropped_fields
        result, titles = self.cells.result(
            place,
            row | self.boards.of(row.get("dataset"), row.get("task")),
            (),
            (fields.read_config(row["config"]) if "config" in row else {}) | settings,
            is_line="id" not in row,
            scores=self._scores(place, row),
        )
        first = self.results.setdefault((result.board, row.get("id", place)), result)
        if first is not result:
            _extend(first, result)
        if "id" in row and dropped == self.file.tally.dropped_fields:
            self._last = about, first
        return titles

    def _scores(self, place: str, row: dict[str, str]) -> tuple[ScoreRecord, ...]:
        if not row["value"]:
            return ()
        if not row["metric"]:
            raise ValueError("the metric is empty")
        metric, arrow = directed(row["metric"])
        stated = {"unit": row.get("unit"), "direction": self._direction(place, row) or arrow}
        return (self.cells.score(place, metric, row["value"], **stated),)

    def _direction(self, place: str, row: dict[str, str]) -> Literal["higher", "lower"] | None:
        for column in ("higher", "lower"):
            if column in row and (answer := _YES_OR_NO.get(fold(row[column]))) is not None:
                return "higher" if answer == (column == "higher") else "lower"
        return self.file.optional(place, fields.read_direction, row.get("direction"))


def _extend(result: ResultRecord, more: ResultRecord) -> None:
    """Add a further row of the same result. It may leave out what the first row said."""
    for name in _AGREED:
        ours, theirs = getattr(result, name), getattr(more, name)
        if ours and theirs and str(ours).casefold() != str(theirs).casefold():
            raise ValueError(f"an earlier row with the id {result.label} has another {name}")
    _add_scores(result, more.scores)
    for name in _FILLED:
        if not getattr(result, name) and (theirs := getattr(more, name)):
            setattr(result, name, theirs)


def _add_scores(result: ResultRecord, more: tuple[ScoreRecord, ...]) -> None:
    known = {score.name.casefold() for score in result.scores}
    if any(score.name.casefold() in known for score in more):
        raise ValueError(f"an earlier row with the id {result.label} already gives this metric")
    result.scores += more


FORMAT = Format("results", partial(is_table, kind=RESULTS), read, takes_table=True)
