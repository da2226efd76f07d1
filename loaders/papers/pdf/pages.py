"""The layout of a PDF's pages: running heads and feet, and blocks of adjacent lines."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise

from citewalk.loaders.papers.pdf.lines import Line

Block = list[Line]


def body_of(lines: list[Line]) -> list[Line]:
    """Remove running heads, page numbers and text that is printed sideways."""
    upright = [line for line in lines if line.size]
    pages = [list(page) for _, page in groupby(upright, lambda line: line.page)]
    outer = [line for page in pages for line in _outermost(page, 3)]
    apart = {line for page in pages for line in _set_apart(page)}
    inner = [line.baseline for line in upright if line not in apart]
    foot, head = min(inner, default=0) - 8, max(inner, default=0) + 8
    repeats = Counter(map(_spot, outer))
    dropped = {line for line in outer if repeats[_spot(line)] >= max(3, len(pages) / 3)}
    dropped.update(
        line
        for line in apart
        if repeats[_spot(line)] > 1
        or line.text.isdecimal()
        or (line.page and not foot < line.baseline < head and not line.is_bold)
    )
    return [line for line in upright if line not in dropped]


def _spot(line: Line) -> tuple[int, str]:
    return round(line.baseline), re.sub(r"\d+", "", line.text)


def _outermost(page: list[Line], depth: int) -> list[Line]:
    levels = sorted({line.baseline for line in page})
    outer = {*levels[:depth], *levels[-depth:]}
    return [line for line in page if line.baseline in outer]


def _set_apart(page: list[Line]) -> list[Line]:
    """The top and bottom lines of a page, if a wide gap separates them from the rest."""
    levels = sorted({line.baseline for line in page})
    if len(levels) < 2:
        return []
    gaps = {levels[0]: levels[1] - levels[0], levels[-1]: levels[-1] - levels[-2]}
    return [line for line in page if gaps.get(line.baseline, 0) > 2.2 * line.size]


def drop(above: Line, line: Line) -> float:
    """How far below `above` the line is. It is zero if the line is in another column."""
    is_below = above.page == line.page and line.left < above.right + 2 * line.size
    return max(0.0, above.baseline - line.baseline) if is_below else 0.0


def line_spacing(lines: list[Line]) -> float:
    drops = sorted(gap for pair in pairwise(lines) if (gap := drop(*pair)) > 0.8 * pair[1].size)
    return drops[len(drops) // 5] if drops else 1.2 * lines[0].size


def blocks_of(lines: list[Line], are_parted: Callable[[Line, Line], bool]) -> Iterator[Block]:
    start = 0
    for end, pair in enumerate(pairwise(lines), 1):
        if are_parted(*pair):
            yield lines[start:end]
            start = end
    if lines:
        yield lines[start:]
