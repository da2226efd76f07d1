"""Turning the rows of a wide table into results."""

import re
from collections import defaultdict

from citewalk.graph.model.records import Record, ScoreRecord
from citewalk.loaders.input.file import InputFile, UnwantedError
from citewalk.loaders.input.table import Table
from citewalk.loaders.results.datasets import caption_of, datasets_above
from citewalk.loaders.results.grid import Benchmark
from citewalk.loaders.results.roles import Roles
from citewalk.loaders.results.sources import Papers
from citewalk.loaders.tables.boards import Boards
from citewalk.loaders.tables.cells import Cells
from citewalk.loaders.tables.headings import directed, with_deviation

_SHORT_YEAR = re.compile(r"[A-Za-z] ?['’] ?(\d\d)\b")
_YEAR_AND_VENUE = re.compile(r"[A-Za-z ]*[A-Z]{2}\w*\W*(\d{4})\W*|(\d{4})\W+[A-Za-z].*")
_MONTH = re.compile(r"\b(?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?,? \d{4}")
_PLAIN = ("id", "split", "arxiv", "doi", "title", "origin")
_GOES_ON = re.compile(r"(?i)[+\N{MINUS SIGN}]|[-–] |w/o? |with(?:out)? ")


class Rows:
    def __init__(self, file: InputFile, table: Table, roles: Roles, captions: list[str]) -> None:
        self._file, self._roles = file, roles
        self._above = datasets_above(file, roles)
        values = {text for column in roles["scores"] for text in column.filled}
        self.cells, self.papers = Cells(file, values, table.separator), Papers(file, table, roles)
        datasets = [text for column in roles["dataset"] for text in column.filled]
        datasets += [on.dataset for on, _ in self._above.values()]
        self._boards = Boards(file, datasets or captions)
        self._last: dict[str, str] = {}

    def row(self, place: str, row: int) -> list[Record]:
        roles = self._roles
        named, links, records = self.papers.of(place, row)
        said = {role: text for role in _PLAIN if (text := self._text(role, row))} | named
        said |= {"method": self._method(row, said), "date": _date(self._text("date", row))}
        repositories = (column.addresses[row] for column in roles["code"])
        said["code"] = " ".join(url for url in repositories if "://" in url)
        config = {c.heading: c.texts[row] for c in roles["settings"] if c.texts[row]}
        task = self._or_last("task", row)
        for on, scores in self._scores(place, row).items():
            board = self._boards.of(on.dataset, on.task or task)
            result, titles = self.cells.result(
                place,
                {name: text for name, text in said.items() if text} | board,
                links,
                scores=scores,
                config=config | dict(on.settings),
                is_line=bool(roles["metric"]),
            )
            records += [result, *titles]
        return records

    def _scores(self, place: str, row: int) -> dict[Benchmark, list[ScoreRecord]]:
        """Group a row's scores by benchmark. A column under none, such as a size, goes to all."""
        own = Benchmark("", self._or_last("dataset", row) or caption_of(self._file))
        found: defaultdict[Benchmark, list[ScoreRecord]] = defaultdict(list)
        metric, columns = self._or_last("metric", row), self._roles["scores"]
        for column in (column for column in columns if column.texts[row]):
            on, heading = self._above.get(column, (own, column.metric))
            if metric:
                heading = f"{heading} {metric}" if columns[1:] and on is own else metric
            name, direction = directed(heading)
            deviation = column.deviations[row] if column.deviations else ""
            raw = with_deviation(column.texts[row], deviation)
            found[on].append(self.cells.score(place, name, raw, direction=direction))
        shared = found.pop(own, []) if self._above else []
        if not found:
            raise UnwantedError("rows with no score")
        return {on: scores + shared for on, scores in found.items()}

    def _method(self, row: int, said: dict[str, str]) -> str:
        """A name that is blank, or begins with "+" or "w/o", continues the method above it."""
        name, above = self._text("method", row), self._last.get("method", "")
        name = name.lstrip("-–∙∘• ") if said.get("paper") else name  # As in "\cite{ade} - LSTM".
        if _GOES_ON.match(name) and above:
            return f"{above} {name}"
        self._last["method"] = name or said.get("id") or ("" if "paper" in said else above)
        if not name and above and self._last["method"] == above:
            self._file.counted["rows with no method, which took the one above"] += 1
        return self._last["method"]

    def _or_last(self, role: str, row: int) -> str:
        self._last[role] = self._text(role, row) or self._last.get(role, "")
        return self._last[role]

    def _text(self, role: str, row: int) -> str:
        return next(filter(None, (column.texts[row] for column in self._roles[role])), "")


def _date(text: str) -> str:
    """A venue stands for its year.

    >>> [_date(text) for text in ("CVPR'16", "2016--CVPR", "NeurIPS 2020", "May 2020, ICLR")]
    ['2016', '2016', '2020', 'May 2020']
    """
    if (month := _MONTH.search(text)) and not text[0].isdigit():
        return month[0]
    if short := _SHORT_YEAR.search(text):
        return f"{19 if short[1] > '70' else 20}{short[1]}"
    return (venue[1] or venue[2]) if (venue := _YEAR_AND_VENUE.fullmatch(text)) else text
