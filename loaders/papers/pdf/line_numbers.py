"""Removing the line numbers that a referee's copy has in its margins.

They are numbers that stand apart at either end of a line, one below the other, and count up. The
`lineno` package and word processors print one beside every line or every fifth. The rulers of
conference styles print them evenly down the page, wherever the lines are.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

_FEWEST_NUMBERS = 4
_GAP = 4.0
"""In points. A number that is nearer to a word is part of the text."""


class Word(NamedTuple):
    page: int
    left: float
    right: float
    baseline: float
    size: float
    font: bytes
    text: str


def without_line_numbers(rows: list[list[Word]]) -> list[list[Word]]:
    columns = defaultdict[object, list[tuple[int, Word]]](list)
    worded = 0
    for row in rows:
        worded += not all(word.text.isdecimal() for word in row)
        for word in _outer_numbers(row):
            # A column of numbers is aligned on its left or on its right.
            for edge in (("left", round(word.left)), ("right", round(word.right))):
                columns[edge, word.size, word.font].append((worded, word))
    numbers = {word for column in columns.values() if _counts_lines(column) for _, word in column}
    kept = ([word for word in row if word not in numbers] for row in rows)
    return [row for row in kept if row]


def _outer_numbers(row: list[Word]) -> Iterator[Word]:
    first, *rest = sorted(row, key=lambda word: word.left)
    if _is_number(first) and (not rest or rest[0].left - first.right > _GAP):
        yield first
    if rest and _is_number(last := rest[-1]) and last.left - [first, *rest][-2].right > _GAP:
        yield last


def _is_number(word: Word) -> bool:
    return word.text.isdecimal() and len(word.text) <= 6


def _counts_lines(column: list[tuple[int, Word]]) -> bool:
    """Whether a column holds line numbers. Each comes with the count of text lines up to it.

    The labels of a list also count up, but by one for several lines.
    """
    steps = [
        (int(below.text) - int(above.text), lines - lines_above)
        for (lines_above, above), (lines, below) in pairwise(column)
        if above.page == below.page
    ]
    regular = sum(step in (1, 2, 3, 5, 10) and lines <= step for step, lines in steps)
    return regular >= max(_FEWEST_NUMBERS - 1, 0.7 * len(steps))
