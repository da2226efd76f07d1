"""A PDF's captions, and the rows of numbers that each table's caption is about."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from citewalk.loaders.papers.pdf.lines import Line
from citewalk.loaders.papers.pdf.pages import Block, drop

CAPTION = re.compile(r"(?i:(table)|figure|fig\.) ([A-Z]?\.?[\dIVX]+)(?:[:.|]|(?= [A-Z|–—-])|$)")
NUMBER = re.compile(r"(?<![\w.\ue000-])\d+(?:[.,]\d+)?[%kKMBG×]?(?![\w-])")
_TABLES_A_PAGE = 12


def captions_in(lines: list[Line]) -> Iterator[Block]:
    """A caption runs from "Table 2:" to the first gap, or the first row of its table."""
    caption: list[Line] = []
    for above, line in pairwise([*lines[:1], *lines]):
        is_next = 0 < drop(above, line) < 1.45 * line.size and abs(above.size - line.size) < 0.6
        has_cells = any(b.left - a.right > 1.1 * line.size for a, b in pairwise(line.words))
        if caption and is_next and not has_cells and not is_row(line.text):
            caption.append(line)
            continue
        if caption:
            yield caption
        caption = [line] if CAPTION.match(line.text) and not is_next else []
    if caption:
        yield caption


def captions_of(rows: list[Line], captions: list[Block]) -> dict[Line, Block]:
    """Give each row its table's caption. A paper prints all of them above, or all below."""
    on_page, gaps = defaultdict(list), defaultdict[tuple[bool, Line], list[float]](list)
    for caption in (caption for caption in captions if caption[0].text[0] in "Tt"):
        on_page[caption[0].page].append(caption)
    choices = defaultdict(list)
    for row in rows:
        for caption in on_page[row.page][:_TABLES_A_PAGE]:
            if caption[0].left < row.right and row.left < max(line.right for line in caption):
                is_above = caption[0].baseline > row.baseline
                gap = min(abs(caption[end].baseline - row.baseline) for end in (0, -1))
                gaps[is_above, caption[0]].append(gap)
                choices[row].append((is_above, gap, caption))
    nearness = Counter[bool]()
    for (is_above, _), some in gaps.items():
        nearness[is_above] += min(some) < 60
    usual = nearness[True] > nearness[False]
    return {row: min(c, key=lambda c: (c[0] != usual, c[1]))[2] for row, c in choices.items()}


def is_row(text: str) -> bool:
    """Whether the line ends in numbers, and has too few ordinary words to be prose."""
    numbers = NUMBER.findall(text)
    ordinary = sum(word.isalpha() and word.islower() and len(word) > 1 for word in text.split())
    has_scores = len(numbers) > 1 or any("." in number for number in numbers)
    return has_scores and ordinary <= min(len(numbers) + 1, 5) and not text.endswith((".", ","))
