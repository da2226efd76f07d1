"""One sheet of any kind of workbook. Only filled cells are kept, however far apart they are."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator
from datetime import datetime, time
from functools import partial
from itertools import product
from operator import attrgetter
from typing import NamedTuple

from citewalk.loaders.containers.allowance import Allowance
from citewalk.loaders.input.table import Link, Run, Skip, Table

Rows = dict[int, list[Link]]
"""The filled rows by their numbers, all of one width."""
_ROWS_ABOVE_HEADER = 50
_EMPTY = Link("", "")
_LITERAL = re.compile(r'"[^"]*"|[\\_*].')
_FORMULA_LINK = re.compile(r'(?i)(?:of:)?=?HYPERLINK\("([^"]+)"\s*[,;)]')
NOT_COMPUTED = "a formula has no saved value. Open the workbook in a spreadsheet and save it"


class Range(NamedTuple):
    """A rectangle of cells. Rows and columns count from 1, and the bounds are inclusive."""

    top: int
    left: int
    bottom: int
    right: int


class Worksheet:
    def __init__(self, name: str, allowance: Allowance) -> None:
        self.name, self._allowance = name, allowance
        self.is_hidden = False
        self.hidden_rows: list[range] = []
        self.merged: list[Range] = []
        self.links: list[tuple[Range, str]] = []
        self._cells: dict[tuple[int, int], Link] = {}

    def fill(self, cells: Range, text: str) -> None:
        if text:
            rows, columns = range(cells.top, cells.bottom + 1), range(cells.left, cells.right + 1)
            area = len(rows) * len(columns)
            self._allowance.spend(cells=area, size=area * len(text))
            self._cells |= dict.fromkeys(product(rows, columns), Link(text, ""))

    def link_by_formula(self, cells: Range, formula: str) -> None:
        if link := _FORMULA_LINK.match(formula):
            self.links.append((cells, link[1]))

    def drop_hidden_rows(self) -> list[int]:
        """Returns the numbers of the hidden rows that were not empty."""
        spans = sorted(self.hidden_rows, key=attrgetter("start"))

        def is_hidden(row: int) -> bool:
            place = bisect_right(spans, row, key=attrgetter("start"))
            return place > 0 and row in spans[place - 1]

        hidden = set(filter(is_hidden, {row for row, _ in self._cells}))
        self._cells = {at: cell for at, cell in self._cells.items() if at[0] not in hidden}
        return sorted(hidden)

    def rows(self) -> Rows:
        """A merged cell is repeated in each place it covers. Adjacent empty columns collapse."""
        cells = self._cells
        rows, filled = sorted({row for row, _ in cells}), {column for _, column in cells}
        columns = sorted(filled | {column + 1 for column in filled})[:-1]
        self._allowance.spend(cells=len(rows) * len(columns) - len(cells))

        def places(area: Range) -> Iterator[tuple[int, int]]:
            down = rows[bisect_left(rows, area.top) : bisect_right(rows, area.bottom)]
            across = columns[bisect_left(columns, area.left) : bisect_right(columns, area.right)]
            self._allowance.spend(cells=len(down) * len(across))
            return product(down, across)

        for area, url in self.links:
            cells |= {p: Link(cells[p].text, url) for p in places(area) if p in cells}
        for area in self.merged:
            cells |= dict.fromkeys(places(area), cells.get((area.top, area.left), _EMPTY))
        return {row: [cells.get((row, column), _EMPTY) for column in columns] for row in rows}


def table_of(rows: Rows) -> Table | None:
    if not (top := _header_row(rows)):
        return None
    addresses = [cell.url or cell.text for cell in rows[top]]
    header = [cell.text for cell in rows[top]]
    return Table(top, header, partial(runs_below, top, rows), header_addresses=addresses)


def _header_row(rows: Rows) -> int:
    """The number of the first row that is more than a title, or 0 if the sheet is empty."""
    first = list(rows)[:_ROWS_ABOVE_HEADER]
    sizes = {number: len({cell.text for cell in rows[number]} - {""}) for number in first}
    widest = max(sizes.values(), default=0)
    enough = max(min(widest, 2), widest / 4, 1)
    return next((number for number, size in sizes.items() if size >= enough), 0)


def runs_below(top: int, rows: Rows, _: Skip, addresses: Collection[int]) -> Iterator[Run]:
    for number, row in rows.items():
        if number > top:
            yield number, [[(n in addresses and c.url) or c.text] for n, c in enumerate(row)]


def text_of(value: object, number_format: str = "") -> str:
    """Format a number to 15 digits, as spreadsheets do, and as a percentage if it is shown so.

    A quoted percent sign in the format is only a suffix, and does not multiply the number.

    >>> text_of(0.912, "0.0%"), text_of(91.2, '0.0"%"'), text_of(0.1 + 0.2)
    ('91.2%', '91.2%', '0.3')
    """
    match value:
        case None:
            return ""
        case int() | float() if not isinstance(value, bool):
            scale = 100 if "%" in _LITERAL.sub("", number_format) else 1
            return f"{value * scale:.15g}{'%' if '%' in number_format else ''}"
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case _:
            return str(value).strip()
