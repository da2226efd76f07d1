"""Finds a PDF's tables. Each grows from a horizontal rule until a caption, prose or a gap."""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import dropwhile, pairwise
from typing import NamedTuple

from citewalk.graph.model.manuscript import Cell, Grid
from citewalk.loaders.papers.pdf.captions import CAPTION, captions_in, captions_of
from citewalk.loaders.papers.pdf.columns import Row, has_scores, laid_out, rows_of
from citewalk.loaders.papers.pdf.lines import Line, Rule
from citewalk.loaders.papers.pdf.marks import Marker
from citewalk.loaders.papers.pdf.pages import Block
from citewalk.loaders.papers.pdf.text import joined
from citewalk.loaders.papers.places import MARK, Passage

_NARROWEST, _SLACK = 60, 4
_RULES_A_PAGE, _WORDS_A_PAGE, _REFERRING = 200, 6_000, 3
_A_SCORE = re.compile(r"\d\.\d")


class _Table(NamedTuple):
    rows: list[Row]
    rules: list[Rule]
    frame: Rule

    @property
    def edges(self) -> list[Line]:
        """Its first and last row, as lines to which a caption may be near."""
        page, _, left, right = self.frame
        ends = (row[0] for row in (self.rows[0], self.rows[-1]))
        return [Line(page, left, right, end.baseline, end.size, False, "") for end in ends]


def tables_of(
    body: list[Line], rules: Sequence[Rule], marker: Marker, said: Sequence[Passage]
) -> tuple[list[Grid], list[str]]:
    """Returns the tables, and the names of those that have a caption but could not be read."""
    captions = list(captions_in(body))
    in_captions = {line for caption in captions for line in caption}
    lines, ruled = defaultdict[int, list[Line]](list), defaultdict[int, list[Rule]](list)
    for line in (line for line in body if line.words):
        lines[line.page].append(line)
    for rule in rules:
        ruled[rule.page].append(rule)
    tables = [table for page in ruled for table in _on_page(lines[page], ruled[page], in_captions)]
    owners = captions_of([edge for table in tables for edge in table.edges], captions)
    grids = [
        _grid(table, owners[table.edges[0]], marker, said)
        for table in tables
        if table.edges[0] in owners
    ]
    names = [_name(caption) for caption in captions if caption[0].text[0] in "Tt"]
    grids.sort(key=lambda grid: names.index(grid.name))
    read = {grid.name for grid in grids}
    return grids, [name for name in dict.fromkeys(names) if name not in read]


def _on_page(lines: list[Line], rules: list[Rule], captions: set[Line]) -> Iterator[_Table]:
    """The widest rules come first, since the others may lie within their tables."""
    if sum(len(line.words) for line in lines) > _WORDS_A_PAGE:
        return
    rules = sorted(rules, key=lambda r: (round((r.left - r.right) / _SLACK), -r.height))
    rules, used = rules[:_RULES_A_PAGE], set[Rule]()
    for frame in (rule for rule in rules if rule.right - rule.left > _NARROWEST):
        if frame not in used and (rows := _rows_around(frame, lines, rules, captions)):
            top, bottom = rows[0][0], rows[-1][0]
            own = [
                rule
                for rule in rules
                if bottom.baseline - 1.2 * bottom.size < rule.height < top.baseline + 2 * top.size
                if frame.left - _SLACK < rule.left and rule.right < frame.right + _SLACK
            ]
            used.update(own)
            yield _Table(rows, own, frame)


def _rows_around(
    frame: Rule, lines: list[Line], rules: list[Rule], captions: set[Line]
) -> list[Row]:
    left, right = frame.left - _SLACK, frame.right + _SLACK
    words, walls = [], []
    for line in lines:
        inside = [word for word in line.words if left < word.middle < right]
        crossing = (
            (a.middle < edge < b.middle and b.left - a.right < 0.6 * a.size)
            for a, b in pairwise(line.words)
            for edge in (left, right)
        )
        if inside and (line in captions or any(crossing)):
            walls.append(line.baseline)
        else:
            words += inside
    rows = rows_of(words)
    heights = sorted(
        r.height
        for r in rules
        if abs(r.left - frame.left) + abs(r.right - frame.right) < 2 * _SLACK
    )
    walls.sort()
    below = [row for row in rows if row[0].baseline < frame.height]
    above = [row for row in reversed(rows) if row[0].baseline > frame.height]
    found = [
        *reversed(_run(above, frame, heights, walls)),
        *_run(below, frame, heights, walls),
    ]
    return _trimmed(found, heights)


def _run(rows: list[Row], frame: Rule, heights: list[float], walls: list[float]) -> list[Row]:
    """The rows that follow each other away from the rule."""
    taken, last = list[Row](), frame.height
    for row, following in pairwise([*rows, []]):
        level, size = row[0].baseline, row[0].size
        is_ruled = bisect(heights, level) != bisect(heights, last)
        is_far = abs(level - last) > (3.4 if is_ruled else 2.4) * size
        is_paragraph = _is_prose(row, frame) and (
            _is_prose(following, frame) or not heights[0] < level < heights[-1]
        )
        if is_far or is_paragraph or bisect(walls, level) != bisect(walls, last):
            break
        taken.append(row)
        last = level
    return taken


def _is_prose(row: Row, frame: Rule) -> bool:
    return any(
        sum(word.isalpha() and word.islower() for word in piece.text.split()) > 3
        and piece.right - piece.left > 0.75 * (frame.right - frame.left)
        for piece in row
    )


def _trimmed(rows: list[Row], heights: list[float]) -> list[Row]:
    """Drop the text below the last scores, and that above a rule which has a header below it."""
    rows = list(dropwhile(lambda row: len(row) == 1 and row[0].text.endswith("."), rows))
    scored = [place for place, row in enumerate(rows) if has_scores(row)]
    if not scored or len(rows) < 2:
        return []
    header = rows[: scored[0]]
    ruled = [h for h in heights if header and header[-1][0].baseline < h < header[0][0].baseline]
    is_top = len(ruled) and sum(h > rows[scored[0]][0].baseline for h in heights) > 1
    outside = [row for row in header if is_top and row[0].baseline > ruled[-1]]
    is_header = any(len(row) > 2 for row in outside)
    return rows[0 if is_header else len(outside) : scored[-1] + 1]


def _name(caption: Block) -> str:
    found = CAPTION.match(caption[0].text)
    assert found
    return f"Table {found[2]}"


def _grid(table: _Table, caption: Block, marker: Marker, said: Sequence[Passage]) -> Grid:
    def cited(cell: Cell) -> Cell:
        text, marks = marker.marked(cell.text) if not _A_SCORE.fullmatch(cell.text) else ("", [])
        keys = tuple(key for mark in marks for key in mark.keys)
        plain = " ".join(MARK.sub("", text).split())
        return cell.model_copy(update={"text": plain, "cites": keys}) if keys else cell

    name = _name(caption)
    mention = re.compile(rf"\bTab(?:les?|\.) {re.escape(name.removeprefix('Table '))}\b")
    referring = [one for one in said if one.kind == "sentence" and mention.search(one.text)]
    [(section, _)] = Counter(one.section for one in referring).most_common(1) or [("", 0)]
    cells, rules = laid_out(table.rows, table.rules, table.frame)
    return Grid(
        name=name,
        caption=CAPTION.sub("", joined(line.text for line in caption), count=1).strip(),
        section=section,
        context=" ".join([section, *(MARK.sub("", one.text) for one in referring[:_REFERRING])]),
        rows=[list(map(cited, row)) for row in cells],
        rules=rules,
    )
