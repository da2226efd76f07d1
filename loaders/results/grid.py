"""Reducing a table that was laid out for reading to plain columns, each with one heading.

That undoes title rows, headers of several rows, rows that head a group, and metrics that share
a cell.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from citewalk.graph import limits
from citewalk.graph.model.measures import leaning
from citewalk.graph.model.scores import read_number
from citewalk.graph.model.text import clean, squash
from citewalk.graph.vocabulary import word_set
from citewalk.loaders import fields
from citewalk.loaders.input.file import InputFile
from citewalk.loaders.input.table import Table
from citewalk.loaders.tables.headings import without_mean
from citewalk.loaders.tables.sheet import TOTALS, unguarded

CITE = re.compile(r"~?\\\w*cite\w*\*?(?:\[[^]]*\])*{([^{}]+)}")
_HEADER_ROWS = 3
_SUMS = word_set("summary-rows")
_DIFFERENCE = re.compile(
    r"(?i)(?:(?:rel|abs)\w*\.? )?(?:improv\w*\.?|difference|p.value|[Δ∆])"
    r"(?: ?(?:%|\(.*\))| (?:over|vs|to|from)\b.*)?"
)
_MAYBE_DIFFERENCE = re.compile(r"(?i)(?:(?:rel|abs)\w*\.? )?(?:gain|delta|diff|change|vs)\b|[Δ∆]")
_SLASH = re.compile(r" ?/ ?")


class Row(NamedTuple):
    place: str
    texts: list[str]
    addresses: list[str]

    @property
    def said(self) -> set[str]:
        return {text for text in self.texts if stated(text)}

    @property
    def has_number(self) -> bool:
        return any(read_number(text) is not None for text in self.texts)


class Benchmark(NamedTuple):
    """The board and settings of one row, in a table that has its methods across the top."""

    task: str
    dataset: str
    settings: tuple[tuple[str, str], ...] = ()


@dataclass(eq=False)
class Column:
    name: str
    group: str
    """The heading above `name` that spans several columns, if any."""
    texts: list[str]
    """The cells, with "" for placeholders such as "n/a"."""
    addresses: list[str]
    role: str = ""
    """Set here only if the layout decides it. Otherwise `roles_of` finds the role."""
    benchmark: Benchmark | None = None
    deviations: list[str] | None = None
    is_named_mean: bool = False
    """Whether "mean" in its heading only sets it apart from its deviations."""

    @cached_property
    def heading(self) -> str:
        return f"{self.group} {self.name}".strip()

    @cached_property
    def filled(self) -> list[str]:
        return [text for text in self.texts if text]

    @property
    def metric(self) -> str:
        return (self.is_named_mean and without_mean(self.heading)) or self.heading

    @property
    def has_links(self) -> bool:
        """Whether a cell's text stands for an address or a citation key."""
        pairs = zip(self.texts, self.addresses, strict=True)
        return any(CITE.search(to) or ("://" in to and "://" not in text) for text, to in pairs)

    @cached_property
    def numbers(self) -> list[float]:
        return [number for text in self.filled if (number := read_number(text)) is not None]


class Grid(NamedTuple):
    places: list[str]
    columns: list[Column]


def grid_of(file: InputFile, header: list[Row], body: list[Row]) -> Grid:
    records, groups = _records(file, header, body)
    columns = []
    for n, (group, name) in enumerate(headings_of(header)):
        texts = [stated(row.texts[n]) for row in records]
        columns.append(Column(name, group, texts, [row.addresses[n] for row in records]))
    columns += [Column("Group", "", groups, groups)] if any(groups) else []
    return Grid([row.place for row in records], tidied(columns))


def tidied(columns: list[Column]) -> list[Column]:
    return _numbered([part for column in columns for part in _split(column)])


def rows_of(file: InputFile, table: Table) -> Iterator[Row]:
    def skip(number: int, reason: str) -> None:
        file.skip(f"{table.numbering} {number}", reason)

    width, size = len(table.header), 0
    if width > limits.TABLE_COLUMNS:
        raise file.refusal(f"such a table may have at most {limits.TABLE_COLUMNS:,} columns")
    headings = [clean(text) for text in table.header]
    yield Row(f"{table.numbering} {table.line}", headings, table.header_addresses or table.header)
    runs = zip(table.runs(skip, ()), table.runs(lambda *_: None, range(width)), strict=True)
    for (first, shown), (_, linked) in runs:
        if (size := size + len(shown[0] if shown else ()) * width) > limits.TABLE_CELLS:
            raise file.refusal(f"such a table may have at most {limits.TABLE_CELLS:,} cells")
        rows = zip(zip(*shown, strict=True), zip(*linked, strict=True), strict=True)
        for number, (texts, addresses) in enumerate(rows, first):
            if any(map(str.strip, texts[width:])):
                skip(number, f"it has {len(texts)} cells for {width} columns")
            elif any(map(str.strip, texts)):
                plain = [unguarded(clean(CITE.sub("", text))) for text in texts]
                blanks = [""] * width
                place = f"{table.numbering} {number}"
                yield Row(place, [*plain, *blanks][:width], [*addresses, *blanks][:width])


def split_header(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """A later row is part of the header if it has only words, or tells equal headings apart."""
    header: list[Row] = []
    for place, row in enumerate(rows):
        if not header or _is_title(header[0], row):
            header = [row]
            continue
        names = [name for name, text in zip(headings_of(header), row.texts, strict=True) if text]
        is_open = len(set(names)) < len(names) or any(not name for _, name in names[1:])
        is_below = row.texts[0] in ("", header[-1].texts[0]) or not header[-1].texts[0]
        is_words = not row.has_number and len(row.said) > 1
        is_more = is_words or (is_open and bool(row.said) and not (row.has_number and row.texts[0]))
        if not (is_below and is_more) or _heads_group(row) or len(header) == _HEADER_ROWS:
            return header, rows[place:]
        header.append(row)
    return header, []


def _is_title(upper: Row, row: Row) -> bool:
    """A title starts in column 1, has fewer texts than the next row, and starts differently."""
    first, lower = upper.texts[0], row.texts[0]
    is_apart = bool(first and lower) and first != lower and len(upper.said) < len(row.said)
    return is_apart and (len(upper.said) == 1 or not row.has_number)


def headings_of(header: list[Row]) -> list[tuple[str, str]]:
    """Return each column's group and name. An empty upper cell continues the one to its left."""
    above = [""] * len(header[0].texts)
    for row in header[:-1]:
        last = ""
        for n, text in enumerate(row.texts):
            last = text or (last if header[-1].texts[n] else "")
            above[n] = above[n] if last == above[n] else f"{above[n]} {last}".strip()
            last = last if header[-1].texts[n] else ""
    return [
        (group, name) if name and name != group else ("", group)
        for group, name in zip(above, header[-1].texts, strict=True)
    ]


def _records(file: InputFile, header: list[Row], body: list[Row]) -> tuple[list[Row], list[str]]:
    """Return the rows that hold results, and the heading of the group that each is in."""
    records, groups, group, headings = list[Row](), [], "", [row.texts for row in header]
    last = max((n for n, row in enumerate(body) if squash(row.texts[0]) not in _SUMS), default=0)
    for number, row in enumerate(body):
        if row.texts in headings:
            continue
        if row.texts[0] in TOTALS or number > last:
            file.skip(row.place, "it is a row of totals or averages")
        elif records and _is_difference(row):
            file.skip(row.place, "it is a row of differences")
        elif _heads_group(row):
            group = max(row.texts)
        elif records and _is_header(row, records[-1], header[-1]):
            raise file.refusal(
                f"{row.place} seems to begin another table. Give each a sheet or a file of its own"
            )
        else:
            records.append(row)
            groups.append(group)
    return records, groups


def _is_difference(row: Row) -> bool:
    """Methods can be called "Gain" or "Delta", so those rows count only if numbers have signs."""
    name, *cells = row.texts
    numbers = [text for text in cells if read_number(text.lstrip("↑↓")) is not None]
    is_signed = all(text[0] in "+-\N{MINUS SIGN}↑↓" for text in numbers)
    is_named_so = _DIFFERENCE.fullmatch(name) or (is_signed and _MAYBE_DIFFERENCE.match(name))
    return bool(numbers and is_named_so)


def _heads_group(row: Row) -> bool:
    """A group's heading spans columns or ends in a colon, unlike a method with no scores yet."""
    filled = list(filter(None, row.texts))
    is_wide = 2 * len(filled) > len(row.texts) and bool(row.texts[0])
    return len(set(filled)) == 1 and not row.has_number and (is_wide or filled[0].endswith(":"))


def _is_header(row: Row, before: Row, header: Row) -> bool:
    if row.has_number:
        return False
    over_numbers = {
        text
        for text, earlier in zip(row.texts, before.texts, strict=True)
        if stated(text) and read_number(earlier) is not None
    }
    is_like = row.texts[0] == header.texts[0] != "" or any(map(leaning, over_numbers))
    return bool(over_numbers) and is_like


def starts_as_number(text: str) -> bool:
    return text.lstrip("~<>≈-.")[:1].isdigit()


def stated(text: str) -> str:
    return text if text in fields.ALSO_NAMES or fields.stated(text.strip("-–—/ ")) else ""


def _split(column: Column) -> list[Column]:
    """Split a column such as "PSNR / SSIM", with cells such as "28.1 / 0.91", into two."""
    names = _SLASH.split(column.name)
    cells = [_SLASH.split(text) if text else [""] * len(names) for text in column.texts]
    if len(names) == 1 or not column.filled or any(len(parts) != len(names) for parts in cells):
        return [column]
    found = [
        replace(column, name=name, texts=[stated(parts[n]) for parts in cells])
        for n, name in enumerate(names)
    ]
    return found if all(part.numbers for part in found) else [column]


def _numbered(columns: list[Column]) -> list[Column]:
    """Drop empty columns, and number repeated names: the second "Accuracy" is "Accuracy (2)"."""
    seen: Counter[tuple[str, Benchmark | None]] = Counter()
    kept = []
    for column in (c for c in columns if c.filled or any(map(CITE.search, c.addresses))):
        seen[key := (column.heading.casefold(), column.benchmark)] += 1
        is_new = seen[key] == 1 or not column.heading
        kept.append(column if is_new else replace(column, name=f"{column.name} ({seen[key]})"))
    return kept
