"""Cuts a table into series of scores: its columns, or its rows if methods run across the top."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby

from citewalk.graph.model.manuscript import Cell, Grid
from citewalk.graph.model.scores import read_number

_HEADER_ROWS, _MOST_SIDES = 4, 4
_BULLETS = " ∙∘•◦·"
_TAIL = re.compile(r"(?<=[\d%)])\s*(?:[(\[/]?\s*[-+↑↓▲▼]\s*[\d.]+%?[)\]]?|[^\w\s.%)]+|[a-z])$")


@dataclass(frozen=True)
class Entry:
    line: int
    label: str
    cites: tuple[str, ...]
    raw: str
    value: float
    block: str
    """The heading of its part of the table, such as "Test set" or a dataset."""
    is_bold: bool
    part: int
    """How many horizontal rules are above the row."""
    head: str
    """The label without the details that the next columns add to it."""


@dataclass(frozen=True, eq=False)
class Series:
    grid: Grid
    heading: str
    lowest_heading: str
    entries: tuple[Entry, ...]
    is_row: bool
    place: int
    """The index among the table's series."""
    block: str = ""

    def blocks(self) -> list["Series"]:
        """Split the series at its subheadings, because each part may be on its own board."""
        parts = [(block, tuple(found)) for block, found in groupby(self.entries, lambda e: e.block)]
        return [replace(self, entries=found, block=block) for block, found in parts if parts[1:]]


def series_in(grid: Grid, *, by_row: bool) -> list[Series]:
    rows = [list(column) for column in zip(*grid.rows, strict=True)] if by_row else grid.rows
    rules = [] if by_row else grid.rules
    found: list[Series] = []
    for header, body in _sections(rows, rules):
        is_numeric = [_is_numeric([row[n] for _, _, row in body]) for n in range(len(rows[0]))]
        for column in (n for n, numeric in enumerate(is_numeric) if numeric):
            path = list(dict.fromkeys(row[column].text for row in header if row[column].text))
            labels = _label_columns(is_numeric, column)
            corner = [row[n].text for row in header[-1:] for n in labels[:1] if n]
            sides = min(_MOST_SIDES, max(len(_numbers(r[column].text)) for *_, r in body))
            for side in range(sides):
                entries = tuple(_entries(body, column, labels, side, rules))
                named = [_side_of(text, side, sides) for text in path]
                if entries and labels:
                    heading, lowest = " ".join([*corner, *named]), "".join(named[-1:])
                    found.append(Series(grid, heading, lowest, entries, by_row, len(found)))
    return found


_Body = list[tuple[int, str, list[Cell]]]
"""Each row with its number, and the subheading that it is under."""


def _sections(
    rows: list[list[Cell]], rules: Sequence[int]
) -> Iterator[tuple[list[list[Cell]], _Body]]:
    """A table may start again, with another header, below its first rows."""
    first_rule = next((rule for rule in rules if 0 < rule < min(_HEADER_ROWS, len(rows) - 1)), 1)
    header, body, block = list[list[Cell]](), _Body(), ""
    for line, row in enumerate(rows):
        texts = list(dict.fromkeys(cell.text for cell in row if any(map(str.isalnum, cell.text))))
        has_numbers = any(_numbers(cell.text) for cell in row[1:] if not cell.spans or body)
        is_above_rule = line < first_rule and not any("." in t for t in texts if _numbers(t))
        is_subheading = texts == [row[0].text] and len(row[0].text.split()) > 1
        if has_numbers and not is_above_rule and not is_subheading:
            body.append((line, block, row))
        elif len(texts) == 1 and (body or row[0].text):
            block = texts[0]
        elif not body:
            header.append(row)
        elif (
            len({cell.text for cell in row[1:] if re.search("[A-Za-z]{2}", cell.text)})
            > len(row) // 2
        ):
            yield header, body
            header, body = [row], []
    if body:
        yield header, body


def _numbers(text: str) -> list[tuple[str, float] | None]:
    """Read a cell's number, or its several numbers as in "86.7/92.8"."""
    sides = (
        [text] if _number(text) else re.split(r"/|, ", text.strip("()") if ", " in text else text)
    )
    found = [_number(side.strip()) for side in sides]
    return found if any(found) else []


@lru_cache(maxsize=10_000)
def _number(text: str) -> tuple[str, float] | None:
    for spelling in (text, _TAIL.sub("", text), _without_deviation(text)):
        if (value := read_number(spelling)) is not None:
            return spelling, value
    return None


def _without_deviation(text: str) -> str:
    """Drop the deviation from a cell in which an unknown macro for "±" has vanished.

    >>> [_without_deviation(text) for text in ("45.00.4", "0.7954 7.4e-4", "1.2.3")]
    ['45.0', '0.7954', '1.2.3']
    """
    if apart := re.fullmatch(r"(\d+\.\d+) \d*\.\d+(?:e-\d)?", text):
        return apart[1]
    if joined := re.fullmatch(r"(\d+\.)(\d+)\d\.(\d+)", text):
        return joined[1] + joined[2] if len(joined[2]) == len(joined[3]) else text
    return text


def _is_numeric(cells: list[Cell]) -> bool:
    said = [cell.text for cell in cells if any(map(str.isalnum, cell.text))]
    return 2 * sum(bool(_numbers(text)) for text in said) >= len(said) > 0


def _label_columns(is_numeric: list[bool], column: int) -> list[int]:
    """Find the text columns left of a column. Tables set side by side each have their own."""
    return [n for n in range(column) if not is_numeric[n] or (n == 0 and all(is_numeric))]


def _side_of(heading: str, side: int, sides: int) -> str:
    parts = heading.split("/")
    return parts[side].strip() if len(parts) == sides > 1 else heading


def _entries(
    body: _Body, column: int, labels: list[int], side: int, rules: Sequence[int]
) -> Iterator[Entry]:
    citing = [n for n in labels if any(row[n].cites for _, _, row in body)]
    variety = {n: len({row[n].text for _, _, row in body if len(row[n].text) > 2}) for n in labels}
    # The method column has citations and varied text. Columns to its left group the methods.
    main = max(
        labels,
        key=lambda n: (
            n in citing and 2 * variety[n] >= max(variety.values()),
            n > 3 and n in citing and variety[n] > 1,
            variety[n] * (2 if n == 0 else 1.9 if n == 1 else 1),
        ),
        default=0,
    )
    grouping = [n for n in labels if main - 2 <= n < main]
    details = [n for n in labels if main < n <= main + 2]
    for line, block, row in body:
        numbers = _numbers(row[column].text)
        if side < len(numbers) and (number := numbers[side]):
            more = [row[n].text for n in details if len(row[n].text) > 2 and row[n] != row[main]]
            name = row[main].text.lstrip(_BULLETS + "-–:" * bool(row[main].cites))
            yield Entry(
                line,
                label=name + (f" ({', '.join(more)})" if more and name else "".join(more[:1])),
                cites=row[main].cites or next((row[n].cites for n in grouping if row[n].cites), ()),
                raw=number[0],
                value=number[1],
                block=" ".join([block, *(row[n].text for n in grouping)]).strip(),
                is_bold=row[column].is_bold,
                part=sum(rule <= line for rule in rules),
                head=name,
            )


def ways_of(grid: Grid) -> list[bool]:
    """Return the `by_row` values to try. Citations and "ours" show where the methods are."""

    def signs(cells: list[Cell]) -> int:
        marked = (c.text for c in cells if c.cites or re.search(r"(?i)\bours?\b", c.text))
        return len(set(marked))

    top = [cell for row in grid.rows[:2] for cell in row[1:] if not _numbers(cell.text)]
    across, down = signs(top), signs([cell for row in grid.rows[1:] for cell in row[:2]])
    if down > across:
        return [False]
    is_across = across > 1 and not down and any("our" in cell.text.lower() for cell in top)
    return [True] if is_across else [False, True]
