"""A table of results, one score a row. Rows with one `id` are one result.

The rule for boards joins the rows that have none.
"""

import re
from collections import Counter, OrderedDict
from collections.abc import Iterator
from functools import partial
from typing import Literal

from citewalk.graph.model import ids
from citewalk.graph.model.records import PaperRecord, Record, ResultRecord, ScoreRecord
from citewalk.graph.model.scores import decimal_mark
from citewalk.graph.model.text import count, fold, shorten
from citewalk.loaders import fields
from citewalk.loaders.input.file import Format, InputFile
from citewalk.loaders.tables.columns import RESULTS
from citewalk.loaders.tables.header import is_table
from citewalk.loaders.tables.sheet import Sheet, unguarded

_AGREED = ("method", "paper", "origin", "config")
_FILLED = (*_AGREED, "date", "links", "repositories")
_YES_OR_NO = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}


def read(file: InputFile) -> Iterator[Record]:
    sheet = Sheet(file, RESULTS)
    values, rows_to_come = _look_ahead(sheet)
    table = _Table(file, _decimal_mark(values, sheet.table.separator))
    required = {column: sheet.places[column] for column in RESULTS.required}
    for place, cells in sheet.rows():
        row = sheet.named(cells)
        # Here "-" and "NA" are not blanks: they are a score as written, or a metric's name.
        for column in required.keys() - row.keys():
            row[column] = cells[required[column]].strip()
        if (
            "method" in sheet.places
            and (name := cells[sheet.places["method"]]) in fields.ALSO_NAMES
        ):
            row["method"] = name
        repeat = hash(cells) if "id" in row else None
        yield from file.record(place, table.add, place, row, key=repeat)
        if "id" in row:
            rows_to_come[row["id"]] -= 1
        while table.results and rows_to_come[next(iter(table.results))[1]] <= 0:
            yield table.results.popitem(last=False)[1]
    yield from table.results.values()
    if table.unranked:
        file.notes.append(
            f"unranked for want of a single number: {count(table.unranked, 'value')}, "
            f"the first being {table.first_unranked}"
        )


def _look_ahead(sheet: Sheet) -> tuple[set[str], Counter[str]]:
    """The table's values, and how many rows have each id."""
    places, values, labels = sheet.places, set[str](), Counter[str]()
    for _, columns in Sheet(sheet.file.untallied(), RESULTS).runs():
        values.update(columns[places["value"]])
        if "id" in places:
            labels.update(unguarded(cell.strip()) for cell in columns[places["id"]])
    return values, labels


def _decimal_mark(values: set[str], separator: str) -> str | None:
    """How the table writes fractions, going by the values that leave no doubt."""
    if not any("," in value for value in values):
        return "."
    marks = Counter(map(decimal_mark, values))
    if marks["."] != marks[","]:
        return "." if marks["."] > marks[","] else ","
    return "," if separator == ";" else None


class _Table:
    def __init__(self, file: InputFile, mark: str | None) -> None:
        self.file = file
        self.mark = mark
        self.unranked, self.first_unranked = 0, ""
        self.results: OrderedDict[tuple[str, str], ResultRecord] = OrderedDict()

    def add(self, place: str, row: dict[str, str]) -> list[Record]:
        file = self.file
        paper, links = self._reporting_paper(place, row)
        result = fields.lenient(
            file,
            place,
            ResultRecord,
            task=row["task"],
            dataset=row["dataset"] + (f" ({row['split']})" if "split" in row else ""),
            label=row.get("id"),
            is_line="id" not in row,
            method=row.get("method"),
            scores=self._scores(place, row),
            config=fields.read_config(row["config"]) if "config" in row else {},
            paper=paper,
            origin=self._paper(place, row.get("origin"))[0],
            links=links,
            repositories=tuple(row.get("code", "").replace(";", " ").split()),
            date=file.optional(place, fields.read_date, row.get("date")),
        )
        first = self.results.setdefault((result.board, row.get("id", place)), result)
        if first is not result:
            _extend(first, result)
        return self._title(paper, row)

    def _reporting_paper(
        self, place: str, row: dict[str, str]
    ) -> tuple[str | None, tuple[str, ...]]:
        """The best id in any of the columns that can name it, or else its title."""
        if row.keys().isdisjoint(("url", "arxiv", "doi", "title")):
            return self._paper(place, row.get("paper"))
        named = [self._paper(place, row.get(column)) for column in ("paper", "url")]
        found = fields.ids_in_schemes(self.file, place, {s: row.get(s) for s in ("arxiv", "doi")})
        found += [paper for paper, _ in named if paper]
        by_title = fields.id_from_title(row["title"]) if "title" in row else None
        links = tuple(link for _, listed in named for link in listed)
        return min(found, key=ids.preference, default=by_title), links

    def _paper(self, place: str, text: str | None) -> tuple[str | None, tuple[str, ...]]:
        return self.file.optional(place, fields.paper_or_link, text) or (None, ())

    def _title(self, paper: str | None, row: dict[str, str]) -> list[Record]:
        """People put titles in a paper column. Kept as one, it can match the paper's record."""
        title = row.get("title")
        if paper and not title and paper == f"id:{row.get('paper')}":
            is_title = len(paper.split()) > 2 and not re.search(r"\bet al\b|\d{4}\W*$", paper)
            title = row["paper"] if is_title else None
        if not paper or not title or not self.file.is_first((paper, title)):
            return []
        return [
            fields.lenient(self.file, paper, PaperRecord, ids=[paper], title=title, secondhand=True)
        ]

    def _scores(self, place: str, row: dict[str, str]) -> tuple[ScoreRecord, ...]:
        raw = row["value"]
        if not raw:
            return ()
        if not row["metric"]:
            raise ValueError("the metric is empty")
        score = fields.score(
            row["metric"],
            raw,
            decimal_comma=self.mark == ",",
            unit=row.get("unit"),
            direction=self._direction(place, row),
        )
        if score.value is None:
            self.unranked += 1
            self.first_unranked = self.first_unranked or f"“{shorten(score.raw, 30)}” on {place}"
        doubtful = {None: ",", ",": "."}.get(self.mark)
        if doubtful and doubtful in raw and decimal_mark(raw) == "either":
            score.value = None
            self.file.drop(
                place,
                f"'{raw}' is left unranked: its '{doubtful}' may mark decimals or thousands. "
                "Write it without a thousands mark, or with a decimal point",
            )
        return (score,)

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
    known = {score.name.casefold() for score in result.scores}
    if any(score.name.casefold() in known for score in more.scores):
        raise ValueError(f"an earlier row with the id {result.label} already gives this metric")
    result.scores += more.scores
    for name in _FILLED:
        if not getattr(result, name) and (theirs := getattr(more, name)):
            setattr(result, name, theirs)


FORMAT = Format("results", partial(is_table, kind=RESULTS), read)
