"""Finding a table's header, and by it the table's kind and separator."""

import csv
from dataclasses import dataclass
from functools import lru_cache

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
    cause = (
        f"as a {header.kind.name} table it lacks the column {' and '.join(header.missing)} "
        f"(line {header.line} has: {', '.join(header.cells[:20])})"
    )
    if "metric" in header.missing:
        cause += ". Give each score a row of its own, with the metric's name in a column “metric”"
    return cause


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
