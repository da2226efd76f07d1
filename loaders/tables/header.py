"""Finding a table's header, and by it the table's kind."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice

from citewalk.loaders.containers import delimited
from citewalk.loaders.input.decoding import RefusalError
from citewalk.loaders.input.file import InputFile
from citewalk.loaders.input.table import Table
from citewalk.loaders.tables.boards import command_with
from citewalk.loaders.tables.columns import CITATIONS, ID_COLUMNS, KINDS, PAPERS, RESULTS, Kind

_SAMPLE = 100
_COUNT = re.compile(r"\d{1,6}(?:\.0)?")
_NO_PAPER = re.compile(r"(?i)yes|no|true|false|\d{4}-\d\d-\d\d.*|\d\d?/\d\d?/\d{4}")


@dataclass(frozen=True)
class Header:
    kind: Kind
    table: Table
    places: dict[str, int]
    given: frozenset[str]
    """The columns that the user's options stand in for."""

    @property
    def missing(self) -> list[str]:
        found = self.places.keys() | self.given
        if not found.isdisjoint(self.kind.sufficient):
            return []
        return [column for column in self.kind.required if column not in found]

    @cached_property
    def sample(self) -> dict[str, list[str]]:
        """The first cells of each known column. Faults are reported later, by the full read."""
        rows = list[Sequence[str]]()
        runs = self.table.runs(lambda *_: None, self.places.values())
        with suppress(RefusalError):
            for _, columns in islice(runs, _SAMPLE):
                rows += zip(*(column[: _SAMPLE - len(rows)] for column in columns), strict=True)
                if len(rows) == _SAMPLE:
                    break
        return {
            column: [text for row in rows if row[place:] and (text := row[place].strip())]
            for column, place in self.places.items()
        }


def are_ends(citing: Sequence[str], cited: Sequence[str]) -> bool:
    """Whether two columns can both hold papers. Small numbers beside other ids are counts.

    >>> are_ends(["7", "8"], ["8", "9"]), are_ends(["10.1000/a", "10.1000/b"], ["12", "0"])
    (True, False)
    """
    if not citing or not cited:
        return True

    def share(pattern: re.Pattern[str], cells: Sequence[str]) -> float:
        return sum(bool(pattern.fullmatch(cell)) for cell in cells) / len(cells)

    are_counts = share(_COUNT, cited) > 0.8 and share(_COUNT, citing) < 0.2
    return not are_counts and max(share(_NO_PAPER, cells) for cells in (citing, cited)) <= 0.5


def find_header(file: InputFile, kind: Kind | None = None) -> Header | None:
    """Find the line that names the most known columns, even if it lacks some required ones."""
    candidates = [h for h in _candidates(file) if kind is h.kind or (not kind and _is_likely(h))]
    return max(candidates, key=_evidence, default=None)


def is_table(file: InputFile, kind: Kind) -> bool:
    """Unless --format names it, one of citewalk's own kinds must fit better than the others."""
    header = find_header(file, kind if kind.is_foreign or file.options.format else None)
    return header is not None and header.kind is kind and not header.missing


def missing_columns(file: InputFile, kind: Kind | None = None) -> str | None:
    if not (header := find_header(file, kind)) or not header.missing:
        return None
    where = f"line {header.table.line}" if header.table.line else "it"
    cause = (
        f"as a {header.kind.name} table it lacks the column {' and '.join(header.missing)} "
        f"({where} has: {', '.join(header.table.header[:20])})"
    )
    if {"task", "dataset"}.issuperset(header.missing):
        cause += f". {command_with(file, *(f'--{name} NAME' for name in header.missing))} works"
    return cause


@lru_cache(maxsize=1)
def _candidates(file: InputFile) -> list[Header]:
    tables = [file.content] if isinstance(file.content, Table) else delimited.possible_tables(file)
    given = frozenset(name for name in ("task", "dataset") if getattr(file.options.table, name))
    return [
        Header(kind, table, places, given)
        for table in tables
        for kind in KINDS
        if (places := kind.locate(table.header))
    ]


def _is_likely(header: Header) -> bool:
    found, cells = header.places.keys(), header.table.header
    if header.kind is RESULTS:
        return len(found & {*RESULTS.required, "method"}) >= 2
    if header.kind is CITATIONS:
        says_cite = any("cit" in cells[n].lower() for n in header.places.values())
        return says_cite and not _lists_papers(header) if len(found) < 2 else _has_ends(header)
    if header.kind.is_foreign:
        return False
    is_lone_id = len(cells) == 1 and cells[0].isidentifier() and found & {"id", *ID_COLUMNS}
    return len(found) >= 2 or bool(is_lone_id) or ("id" in found and header.table.line == 1)


def _has_ends(header: Header) -> bool:
    """Indexes call a journal "Source" and a count "Cites", so only "citing" is taken on trust."""
    is_plain = header.table.header[header.places["citing"]].lower().startswith("cit")
    return is_plain or (not _lists_papers(header) and are_ends(**header.sample))


def _lists_papers(header: Header) -> bool:
    cells = header.table.header
    described = PAPERS.locate(cells).keys()
    is_an_edge = not {"target", "to"}.isdisjoint(map(str.lower, cells))  # As graph tools write it.
    return "title" in described and ("id" in described or not is_an_edge)


def _evidence(header: Header) -> tuple[int, ...]:
    """The key by which headers are ranked. Citations and results outrank a list of papers."""
    required = sum(column in header.places for column in header.kind.required)
    telling = required if required > 1 else 0
    return telling, len(header.places), not header.missing, -header.table.line
