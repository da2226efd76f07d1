"""A table as people save it: any separator, a title above the header, empty rows."""

import csv
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from io import StringIO
from itertools import chain

from citewalk.graph import limits
from citewalk.graph.model.text import clean, squash
from citewalk.loaders.fields import NOTHING
from citewalk.loaders.reading import Reading
from citewalk.loaders.tables.columns import (
    CITATIONS,
    ID_COLUMNS,
    OPENCITATIONS,
    PAPERS,
    RESULTS,
    ZOTERO,
    Kind,
)

_SEPARATORS = ",\t;|"
_TOTALS = {"Total", "TOTAL", "Totals", "Grand Total", "Sum"}
_LINES_ABOVE_HEADER = 50
_NO_HEADER = ("|", "{", "[", "# ", "<", "@")  # Markdown, JSON, a comment, HTML, BibTeX.

Run = tuple[int, Sequence[Sequence[str]]]
"""The columns of rows that stand on consecutive lines, after the number of the first line."""


@dataclass(frozen=True)
class Header:
    kind: Kind
    line: int
    separator: str
    cells: list[str]
    places: dict[str, int]

    @property
    def missing(self) -> list[str]:
        found = self.places.keys()
        if self.kind is PAPERS and found & {"title", "url", *ID_COLUMNS}:
            return []
        return [column for column in self.kind.required if column not in found]


def find_header(head: str, kind: Kind | None = None) -> Header | None:
    """The line that names the most known columns, complete or not."""
    candidates = [h for h in _candidates(head) if kind is h.kind or (not kind and _is_likely(h))]
    return max(candidates, key=_evidence, default=None)


def is_table(head: str, kind: Kind) -> bool:
    header = find_header(head)
    return header is not None and header.kind is kind and not header.missing


def has_columns(head: str, kind: Kind) -> bool:
    header = find_header(head, kind)
    return header is not None and not header.missing


def missing_columns(head: str, kind: Kind | None = None) -> str | None:
    """What a table that is nearly of a known kind lacks."""
    if not (header := find_header(head, kind)) or not header.missing:
        return None
    cause = (
        f"as a {header.kind.name} table it lacks the column {' and '.join(header.missing)} "
        f"(line {header.line} has: {', '.join(header.cells[:20])})"
    )
    if "metric" in header.missing:
        cause += ". Give each score a row of its own, with the metric's name in a column “metric”"
    return cause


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


@lru_cache(maxsize=1)
def _candidates(head: str) -> list[Header]:
    if head.lstrip().startswith(("{", "[")):
        return []
    headers = []
    lines = head.split("\n", _LINES_ABOVE_HEADER)
    for number, line in enumerate(lines[:_LINES_ABOVE_HEADER], 1):
        if len(line) > 10_000 or "\0" in line or line.lstrip().startswith(_NO_HEADER):
            continue
        # A lone heading counts only where it cannot be a word of some other text.
        used = [mark for mark in _SEPARATORS if mark in line] or ([","] if number == 1 else [])
        for separator in used:
            [cells] = csv.reader([line], delimiter=separator, skipinitialspace=True)
            cells = [cell.strip() for cell in cells]
            for kind in (RESULTS, CITATIONS, PAPERS, ZOTERO, OPENCITATIONS):
                if places := kind.locate(cells):
                    headers.append(Header(kind, number, separator, cells, places))
    return headers


def _is_likely(header: Header) -> bool:
    found = header.places.keys()
    if header.kind is RESULTS:
        return len(found & {*RESULTS.required, "method"}) >= 2
    if header.kind is CITATIONS:
        says_cite = any("cit" in header.cells[n].lower() for n in header.places.values())
        lists_papers = {"id", "title"} <= PAPERS.locate(header.cells).keys()
        return (len(found) == 2 or says_cite) and not lists_papers
    if header.kind is not PAPERS:
        return False
    is_lone_id = (
        len(header.cells) == 1 and header.cells[0].isidentifier() and found & {"id", *ID_COLUMNS}
    )
    return len(found) >= 2 or bool(is_lone_id) or ("id" in found and header.line == 1)


def _evidence(header: Header) -> tuple[int, ...]:
    """A table with both ends of a citation, or with scores, is no mere list of papers."""
    required = sum(column in header.places for column in header.kind.required)
    return required if required > 1 else 0, len(header.places), not header.missing, -header.line
