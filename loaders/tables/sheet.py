"""A table as people save it: any separator, a title above the header, empty rows."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from citewalk.graph import limits
from citewalk.graph.model.text import clean, squash
from citewalk.loaders.fields import stated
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
    return (
        f"as a {header.kind.name} table it lacks the column {' and '.join(header.missing)} "
        f"(line {header.line} has: {', '.join(header.cells[:20])})"
    )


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
        unread = [
            cell for n, cell in enumerate(header.cells) if cell and n not in header.places.values()
        ]
        if unread and kind in (RESULTS, CITATIONS, PAPERS):
            file.notes.append(clean(f"these columns are not read: {', '.join(unread[:20])}"))

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row with its line number, as wide as the header."""
        csv.field_size_limit(limits.LINE_LENGTH)
        header, width = self.header, len(self.header.cells)
        lines = islice(self.file.lines(), header.line, None)
        reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=True, strict=True)
        irregular, line = {"", header.cells[0], *_TOTALS}, header.line
        while True:
            try:
                for cells in reader:
                    start, line = line + 1, header.line + reader.line_num
                    is_plain = len(cells) == width > 1 and cells[0].strip() not in irregular
                    if is_plain or self._mend(start, cells):
                        yield start, cells
                return
            except csv.Error as error:
                start, line = line + 1, header.line + reader.line_num
                if start < line or "end of data" in str(error):
                    cause = (
                        f"a quote opened on line {start} is never closed, or the file is cut short"
                    )
                    raise self.file.refusal(cause) from error
                self.file.skip(f"line {start}", "a cell goes on after its closing quote")

    def named(self, cells: list[str]) -> dict[str, str]:
        """The cells that hold something, by column."""
        places = self.header.places.items()
        return {
            column: text for column, place in places if (text := stated(unguarded(cells[place])))
        }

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
    lines = head.replace("\r\n", "\n").replace("\r", "\n").split("\n", _LINES_ABOVE_HEADER)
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
