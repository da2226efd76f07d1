"""A loaded paper's tables as scores, each with what its row says of whose result it is."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from citewalk.graph.model.manuscript import PaperTables
from citewalk.graph.model.name_matching import text_of
from citewalk.graph.model.own_names import OURS, name_keys
from citewalk.graph.model.reruns import FOOTNOTES, is_rerun
from citewalk.graph.model.series import Entry, Series, series_in, ways_of
from citewalk.graph.model.text import shorten
from citewalk.graph.vocabulary import any_of

_OURS_ASIDE = re.compile(
    r"(?i)[ ,]*[(\[]?\b(?:the )?(?:ours?|proposed|this (?:work|paper))\b"
    r"(?: (?:proposed|full|best|final))*(?: "
    r"(?:method|model|approach|system|algorithm|(?:frame|net)?work)s?\b)?[)\]]?:?"
)
_RESIDUE = re.compile(
    rf"[{FOOTNOTES}]|[(\[][ ,;]*[)\]]|\(\[[^][]*\]\)|\[[\d, ]+\]"
    r"|\(\D{0,8}'?(?:20)?[012]\d\)|\((?:[\d.]+[ ,/]+)+[\d.]+\)|\([nN]one\)"
)
_NO_NAME = re.compile(
    r"(?i)^(?:[-+–\u2212(\[\d.✓✗]|w/|with|and |no |only )|\bet\.? al\b|[=|\\]|\(\(| (?:\+|w/)$"
    rf"|\dpt\b|^\W*$|^(?:{any_of('unnamed-rows')})\b"
)
_NO_DETAIL = re.compile(r"(?i)[(,] ?(?:yes|no|n/a|none|\d[^,)]{5,}|test|dev|val)[,)]")
_LONGEST_NAME = 48


class Cell(NamedTuple):
    tables: "Tables"
    series: Series
    entry: Entry

    @property
    def where(self) -> str:
        return f"{self.series.grid.name}, row “{shorten(self.entry.label, 60)}”"

    @property
    def is_own(self) -> bool:
        """Whether the row is marked as the paper's own, or has a name that the paper coined."""
        said = f"{self.entry.label} . {self.entry.block}"
        is_ours = bool(OURS.search(said)) or bool(self.tables.keys & text_of(said).runs)
        return is_ours and not self.entry.cites and not self.is_rerun

    @property
    def is_rerun(self) -> bool:
        return is_rerun(self.entry.label, self.series.grid.caption)

    @property
    def label(self) -> str:
        """The row's name, without footnote marks, remains of citations and needless details."""
        entry = self.entry
        is_shared = sum(other.head == entry.head for other in self.series.entries) > 1
        is_telling = is_shared and not _NO_DETAIL.search(entry.label.removeprefix(entry.head))
        said = entry.label if is_telling or not entry.head else entry.head
        return " ".join(_RESIDUE.sub("", said).split()).strip(" ,:;")

    @property
    def name(self) -> str | None:
        """The method's name, if the row has one that stands without the table around it."""
        label, coined = self.label, self.tables.record.own_name
        rest = _RESIDUE.sub("", _OURS_ASIDE.sub("", label).replace("(, ", "(")).strip(" ,:")
        rest += ")" * (rest.count("(") - rest.count(")"))
        if self.tables.keys & text_of(rest).runs:
            name = rest
        elif self.is_own and OURS.search(label):
            is_detail = not rest or OURS.match(label)
            detail = rest.strip("-_ ") if rest.startswith(("(", "+")) else f"({rest.strip('-_ ')})"
            name = (coined and f"{coined} {detail * bool(rest)}".strip()) if is_detail else rest
        else:
            is_among_rivals = sum(bool(entry.cites) for entry in self.series.entries) > 1
            is_a_name = any(map(str.isupper, rest[1:])) or self.entry.cites
            is_placed = self.entry.cites or (is_among_rivals and not self.series.is_row)
            name = rest if is_a_name and is_placed else ""
        is_clean = name and name.count("(") == name.count(")") and not _NO_NAME.search(name)
        return name if is_clean and len(name) <= _LONGEST_NAME else None


def value_key(value: float) -> float:
    return round(value, 6)


class Tables:
    def __init__(self, record: PaperTables) -> None:
        self.record = record
        self.keys = name_keys(record.names, record.title)

    @cached_property
    def by_value(self) -> dict[float, list[Cell]]:
        found = defaultdict(list)
        for cell in self._cells():
            found[value_key(cell.entry.value)].append(cell)
        return dict(found)

    def _cells(self) -> Iterator[Cell]:
        for grid in self.record.tables:
            ways = ways_of(grid)
            for series in (one for way in ways for one in series_in(grid, by_row=way)):
                cells = [Cell(self, series, entry) for entry in series.entries]
                if ways == [True] or not series.is_row or any(cell.is_own for cell in cells):
                    yield from cells
