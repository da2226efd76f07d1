"""A table of a known kind, as people save it: with empty rows, totals, and the header again."""

from collections.abc import Callable, Iterator, Sequence

from citewalk.graph.model.text import clean, squash
from citewalk.loaders.fields import NOTHING
from citewalk.loaders.input.file import InputFile
from citewalk.loaders.input.table import Column, Run
from citewalk.loaders.tables.columns import ADDRESS_COLUMNS, Kind
from citewalk.loaders.tables.header import find_header, missing_columns

TOTALS = {"Total", "TOTAL", "Totals", "Grand Total", "Sum"}
_ROWS_AT_ONCE = 10_000
_NAMED = 20


def unguarded(cell: str) -> str:
    """Remove the apostrophe that keeps a spreadsheet from taking text for a formula."""
    return cell[1:] if cell.startswith("'") and cell.lstrip("'").startswith(tuple("=+-@")) else cell


def _distinct(column: Column) -> Sequence[str]:
    return column if isinstance(column, Sequence) else column.unique().to_list()


class Sheet:
    def __init__(
        self, file: InputFile, kind: Kind, also_reads: Callable[[str], object] = lambda _: False
    ) -> None:
        """`also_reads` selects, by their headings, columns to read besides those of the kind."""
        header = find_header(file, kind)
        if not header or header.missing:
            needed = f"no header names the columns {', '.join(kind.required)}"
            raise file.refusal(missing_columns(file, kind) or needed)
        self.file, self.table, self.places = file, header.table, header.places
        cells = self.table.header
        headings = [squash(cell) for cell in cells]
        for place in self.places.values():
            if headings.count(headings[place]) > 1:
                raise file.refusal(f"two columns are called {cells[place]}")
        others = {n: cell for n, cell in enumerate(cells) if cell and n not in self.places.values()}
        self.more = {place: clean(cell) for place, cell in others.items() if also_reads(cell)}
        unread = [cell for place, cell in others.items() if place not in self.more]
        if unread and not kind.is_foreign:
            rest = f" and {len(unread) - _NAMED:,} more" if unread[_NAMED:] else ""
            names = ", ".join(unread[:_NAMED]) + rest
            file.notes.append(clean(f"these columns are not read: {names}"))

    def place(self, number: int) -> str:
        return f"{self.table.numbering} {number}"

    def rows(self) -> Iterator[tuple[str, tuple[str, ...]]]:
        """Yield each row's place and its cells, padded to the width of the header."""
        for first, columns in self.listed_runs():
            for number, cells in enumerate(zip(*columns, strict=True), first):
                yield self.place(number), cells

    def listed_runs(self) -> Iterator[tuple[int, list[Sequence[str]]]]:
        """For reading cell by cell, which is slow in a column of polars."""
        for first, columns in self.runs():
            yield first, [c if isinstance(c, Sequence) else c.to_list() for c in columns]

    def batches(self) -> Iterator[tuple[Sequence[int], Sequence[Column]]]:
        """Yield row numbers and columns: thousands of rows at a time if the file is large."""
        numbers, rows = list[int](), list[tuple[str, ...]]()
        enough = _ROWS_AT_ONCE if self.file.is_large else 1
        for first, columns in self.runs():
            places = range(first, first + len(columns[0]))
            if is_few := isinstance(columns[0], Sequence):
                numbers += places
                rows += zip(*columns, strict=True)
            if rows and (len(rows) >= enough or not is_few):
                yield numbers, list(zip(*rows, strict=True))
                numbers, rows = [], []
            if not is_few:
                yield places, columns
        if rows:
            yield numbers, list(zip(*rows, strict=True))

    def runs(self) -> Iterator[Run]:
        width = len(self.table.header)
        suspect = {"", self.table.header[0], *TOTALS}  # First cells of rows that may be no record.
        addresses = [place for column, place in self.places.items() if column in ADDRESS_COLUMNS]
        for first, columns in self.table.runs(self._skip, addresses):
            is_full = len(columns) == width > 1
            if is_full and suspect.isdisjoint(map(str.strip, _distinct(columns[0]))):
                yield first, columns
                continue
            for number, cells in enumerate(zip(*columns, strict=True), first):
                if self._is_record(number, cells):
                    yield number, list(zip([*cells, *[""] * width][:width]))

    def named(self, cells: Sequence[str]) -> dict[str, str]:
        """Return the cells that are not blank, by the name of their column."""
        return {
            column: unguarded(text) if text[0] == "'" else text
            for column, place in self.places.items()
            if (text := cells[place].strip()).lower() not in NOTHING
        }

    def _is_record(self, number: int, cells: Sequence[str]) -> bool:
        width, bare = len(self.table.header), [cell.strip() for cell in cells]
        is_comment = len(cells) == 1 and bare[0].startswith(("#", "```"))
        if not any(bare) or is_comment or bare == self.table.header:
            return False
        if bare[0] in TOTALS:
            self._skip(number, "it is a row of totals")
            return False
        if any(bare[width:]):
            reason = f"it has {len(cells)} cells for {width} columns; quote cells that hold a "
            self._skip(number, f"{reason}{self.table.separator!r}")
            return False
        return True

    def _skip(self, number: int, reason: str) -> None:
        self.file.skip(self.place(number), reason)
