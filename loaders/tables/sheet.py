"""The rows of a table as people save it: with empty ones, totals, and the header again."""

import csv
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from io import StringIO
from itertools import chain

from citewalk.graph import limits
from citewalk.graph.model.text import clean, squash
from citewalk.loaders.fields import NOTHING
from citewalk.loaders.reading import Reading
from citewalk.loaders.tables.columns import (
    CITATIONS,
    PAPERS,
    RESULTS,
    Kind,
)
from citewalk.loaders.tables.header import find_header, missing_columns

_TOTALS = {"Total", "TOTAL", "Totals", "Grand Total", "Sum"}

Run = tuple[int, Sequence[Sequence[str]]]
"""The columns of rows that stand on consecutive lines, after the number of the first line."""


def unguarded(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from taking text for a formula."""
    return cell[1:] if cell.startswith("'") and cell.lstrip("'").startswith(tuple("=+-@")) else cell


class Sheet:
    def __init__(self, file: Reading, kind: Kind) -> None:
        header = find_header(file.head, kind)
        if not header or header.missing:
            needed = f"no header names the columns {', '.join(kind.required)}"
            raise file.refusal(missing_columns(file.head, kind) or needed)
        headings = [squash(cell) for cell in header.cells]
        for place in header.places.values():
            if headings.count(headings[place]) > 1:
                raise file.refusal(f"two columns are called {header.cells[place]}")
        self.file = file
        self.header = header
        self._odd = {"", header.cells[0], *_TOTALS}  # First cells of rows that may be no record.
        unread = [
            cell for n, cell in enumerate(header.cells) if cell and n not in header.places.values()
        ]
        if unread and kind in (RESULTS, CITATIONS, PAPERS):
            file.notes.append(clean(f"these columns are not read: {', '.join(unread[:20])}"))

    def rows(self) -> Iterator[tuple[int, tuple[str, ...]]]:
        """Each row with its line number, as wide as the header."""
        for line, columns in self.runs():
            yield from enumerate(zip(*columns, strict=True), line)

    def runs(self) -> Iterator[Run]:
        passages = self.file.passages()
        lines: deque[str] = deque()
        while len(lines) < self.header.line:
            lines.extend(StringIO(next(passages)))
        for _ in range(self.header.line):
            lines.popleft()
        line = self.header.line + 1
        for passage in chain(["".join(lines)], passages):
            if columns := self._plain_columns(passage):
                yield line, columns
                line += len(columns[0])
            else:
                line = yield from self._row_by_row(passage, passages, line)

    def named(self, cells: Sequence[str]) -> dict[str, str]:
        """The cells that hold something, by column."""
        return {
            column: unguarded(text) if text[0] == "'" else text
            for column, place in self.header.places.items()
            if (text := cells[place].strip()).lower() not in NOTHING
        }

    def _plain_columns(self, passage: str) -> list[list[str]] | None:
        """Most passages of a large table hold no quote and no odd row, and can just be split."""
        mark, width = self.header.separator, len(self.header.cells)
        if '"' in passage or width == 1:
            return None
        cells = passage.replace("\n", f"{mark}\n{mark}").split(mark)
        *columns, breaks = (cells[place : -1 : width + 1] for place in range(width + 1))
        is_even = passage.count("\n") == breaks.count("\n") == (len(cells) - 1) / (width + 1)
        is_plain = is_even and not cells[-1] and self._odd.isdisjoint(map(str.strip, columns[0]))
        return columns if is_plain and breaks else None

    def _row_by_row(
        self, passage: str, more: Iterator[str], line: int
    ) -> Generator[Run, None, int]:
        """A quoted cell may lead on into further passages. Returns the next line's number."""
        lines, first, width = deque(StringIO(passage)), line, len(self.header.cells)

        def next_line() -> str:
            if not lines:
                lines.extend(StringIO(next(more, "")))
            return lines.popleft() if lines else ""

        csv.field_size_limit(limits.LINE_LENGTH)
        reader = csv.reader(
            iter(next_line, ""), delimiter=self.header.separator, skipinitialspace=True, strict=True
        )
        while lines:
            try:
                cells = next(reader)
            except csv.Error as error:
                if first + reader.line_num > line + 1 or "end of data" in str(error):
                    cause = f"a quote opened on line {line} is never closed"
                    raise self.file.refusal(f"{cause}, or the file is cut short") from error
                self.file.skip(f"line {line}", "a cell goes on after its closing quote")
            else:
                is_plain = len(cells) == width > 1 and cells[0].strip() not in self._odd
                if is_plain or self._mend(line, cells):
                    yield line, list(zip(cells[:width]))
            line = first + reader.line_num
        return line

    def _mend(self, line: int, cells: list[str]) -> bool:
        """Whether an irregular row holds a record. A short one is filled up."""
        width = len(self.header.cells)
        bare = [cell.strip() for cell in cells]
        is_comment = len(cells) == 1 and bare[0].startswith(("#", "```"))
        if not any(bare) or is_comment or bare == self.header.cells:
            return False
        if bare[0] in _TOTALS:
            self.file.skip(f"line {line}", "it is a row of totals")
            return False
        if any(bare[width:]):
            reason = f"it has {len(cells)} cells for {width} columns; quote cells that hold a "
            self.file.skip(f"line {line}", f"{reason}{self.header.separator!r}")
            return False
        cells += [""] * (width - len(cells))
        return True
