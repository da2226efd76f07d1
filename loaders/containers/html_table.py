"""HTML tables, which Markdown pages use when they need merged cells."""

from html.parser import HTMLParser

from citewalk.loaders.containers.allowance import Allowance
from citewalk.loaders.containers.markup import plain
from citewalk.loaders.containers.worksheet import Range, Rows, Worksheet


def rows_of(html: str, allowance: Allowance) -> Rows:
    parser = _Parser(allowance)
    parser.feed(html)
    parser.end_cell()
    return parser.sheet.rows()


class _Parser(HTMLParser):
    """HTML lets a cell or row end where the next begins, with no closing tag."""

    def __init__(self, allowance: Allowance) -> None:
        super().__init__()
        self.sheet, self._allowance = Worksheet("", allowance), allowance
        self._row = self._column = 0
        self._covered: dict[int, int] = {}
        """For each column, the last row that a cell reaches down to."""
        self._cell: Range | None = None
        self._pieces, self._addresses = list[str](), list[str]()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        said = {name: value or "" for name, value in attrs}
        if tag == "tr":
            self.end_cell()
            self._row, self._column = self._row + 1, 0
        elif tag in ("td", "th"):
            self.end_cell()
            self._begin_cell(_span(said.get("rowspan", "")), _span(said.get("colspan", "")))
        elif tag == "a" and said.get("href"):
            self._addresses.append(said["href"])
        elif tag in ("br", "sup"):
            self._pieces.append(f"<{tag}>")

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th", "tr", "table"):
            self.end_cell()
        elif tag == "sup":
            self._pieces.append("</sup>")

    def handle_data(self, data: str) -> None:
        self._pieces.append(data)

    def _begin_cell(self, down: int, across: int) -> None:
        row, left = max(self._row, 1), self._column + 1
        while self._covered.get(left, 0) >= row:
            left += 1
        self._allowance.spend(cells=left - self._column + across - 1)
        self._column = left + across - 1
        self._cell = Range(row, left, row + down - 1, self._column)
        self._covered |= dict.fromkeys(range(left, self._column + 1), self._cell.bottom)

    def end_cell(self) -> None:
        if cell := self._cell:
            first = cell._replace(bottom=cell.top, right=cell.left)
            self.sheet.fill(first, plain("".join(self._pieces)))
            self.sheet.merged += [cell] if cell != first else []
            self.sheet.links += [(first, " ".join(self._addresses))] if self._addresses else []
        self._cell, self._pieces, self._addresses = None, [], []


def _span(text: str) -> int:
    return max(int(text), 1) if text.isdecimal() else 1
