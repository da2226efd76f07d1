"""Lays the words of a PDF's table out as a grid. Its rows of numbers give the columns."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise, product
from statistics import median

from citewalk.graph.model.manuscript import Cell
from citewalk.loaders.papers.pdf.lines import Piece, Rule
from citewalk.loaders.papers.pdf.text import joined

Row = list[Piece]
Column = tuple[float, float]
_NUMBER = re.compile(
    r"[-+\u2212(\u223c~<>]?\d[\d,]*(\.\d+)?[%kKMBG×]?\)?[*∗†‡⋆]*(?: ?[(±/].*)?|(\.\d+)"
)
_SPACE = 0.45
"""A wider gap, as a share of the font's size, is between two cells."""
_LONGEST_SPAN = 30


def rows_of(words: Iterable[Piece]) -> list[Row]:
    """From the top down. A word that is raised or lowered joins the nearest row."""
    words = sorted(words, key=lambda word: -word.baseline)
    levels: list[Row] = []
    for word in words:
        if levels and levels[-1][0].baseline - word.baseline < 0.25 * word.size:
            levels[-1].append(word)
        else:
            levels.append([word])
    sizes = [max(word.size for word in level) for level in levels]
    for place, level in enumerate(levels):
        hosts = (
            (abs(levels[n][0].baseline - level[0].baseline), n)
            for n in (place - 1, place + 1)
            if 0 <= n < len(levels) and levels[n] and sizes[place] < 0.85 * sizes[n]
        )
        gap, host = min(hosts, default=(0, None))
        if host is not None and gap < 0.55 * sizes[host]:
            levels[host] += [word._replace(baseline=levels[host][0].baseline) for word in level]
            level.clear()
    return [list(_pieces(sorted(level))) for level in levels if level]


def _pieces(words: Row) -> Iterator[Piece]:
    piece, last = words[0], words[0]
    for word in words[1:]:
        gap = (word.left - piece.right) / max(word.size, last.size)
        are_numbers = _is_number(last) and _is_number(word) and "." in word.text + last.text
        is_tied = word.text[0] in "±/" or last.text[-1] in "±/" or re.match(r"[(\[]", word.text)
        if (is_tied and gap < 2 * _SPACE) or gap < (0.1 if are_numbers else _SPACE):
            text = piece.text + " " * (gap > 0.08) + word.text
            size, parts = max(piece.size, word.size), (*(piece.words or [piece]), word)
            piece = piece._replace(right=word.right, text=text, size=size, words=parts)
        else:
            yield piece
            piece = word
        last = word
    yield piece


def _is_number(piece: Piece) -> bool:
    return bool(_NUMBER.fullmatch(piece.text))


def has_scores(row: Row) -> bool:
    numbers = list(filter(_is_number, row))
    is_decimal = any("." in number.text for number in numbers)
    return len(row) > 1 and (is_decimal or 2 * len(numbers) >= len(row) > 2)


def laid_out(
    rows: list[Row], rules: Sequence[Rule], frame: Rule
) -> tuple[list[list[Cell]], list[int]]:
    """Returns the cells, and the rows that have a line above them."""
    scored = [row for row in rows if has_scores(row)]
    decimal = [row for row in scored if any(_is_number(p) and "." in p.text for p in row)]
    columns, first = _columns(decimal or scored), rows.index((decimal or scored)[0])
    long = [r.height for r in rules if r.right - r.left > 0.6 * (frame.right - frame.left)]
    parts = [sum(height > row[0].baseline for height in long) for row in rows]
    while (
        first > 1
        and len(rows[first - 1]) == 1
        and parts[first - 2] != parts[first - 1] == parts[first]
    ):
        first -= 1  # A subheading.
    cells = []
    for place, row in enumerate(rows):
        if place >= first and len(row) == 1 and _under(*row[0][:2], columns)[1:]:
            cells.append([_cell(row), *[Cell()] * (len(columns) - 1)])
        elif place >= first and (len(row) == 1 or any(map(_is_number, row))):
            cells.append(_body(row, columns))
        else:
            lower = [piece for other in rows[place + 1 : first] for piece in other]
            row = [part for piece in row for part in _uncrowded(piece, columns, lower)]
            floor = rows[place + 1][0].baseline
            under = [r for r in rules if lower and floor < r.height < row[0].baseline]
            cells.append(_heading(row, columns, under, bool(lower)))
    kept = _with_tall_cells(rows, cells, parts, first)
    lines = [n for n, (a, b) in enumerate(pairwise(kept), 1) if parts[a] != parts[b]]
    return [cells[place] for place in kept], lines


def _columns(rows: list[Row]) -> list[Column]:
    """The fullest rows come first, so that a cell across several columns cannot join them."""
    columns: list[Column] = []
    for piece in (piece for row in sorted(rows, key=lambda row: -len(row)) for piece in row):
        match _under(piece.left, piece.right, columns):
            case []:
                columns = sorted([*columns, (piece.left, piece.right)])
            case [place]:
                left, right = columns[place]
                columns[place] = min(left, piece.left), max(right, piece.right)
    return columns


def _under(left: float, right: float, columns: list[Column]) -> list[int]:
    return [n for n, (start, end) in enumerate(columns) if start < right and left < end]


def _nearest(piece: Piece, columns: list[Column]) -> int:
    gaps = [max(left - piece.middle, piece.middle - right) for left, right in columns]
    return gaps.index(min(gaps))


def _body(row: Row, columns: list[Column]) -> list[Cell]:
    held: list[Row] = [[] for _ in columns]
    for piece in row:
        places = _under(piece.left, piece.right, columns) or [_nearest(piece, columns)]
        held[places[0]].append(piece)
    return [_cell(pieces) for pieces in held]


def _cell(pieces: Row, spans: bool = False) -> Cell:
    text = joined([" ".join(piece.text for piece in pieces)])
    return Cell(text=text, is_bold=any(piece.is_bold for piece in pieces), spans=spans)


def _heading(row: Row, columns: list[Column], under: Sequence[Rule], may_span: bool) -> list[Cell]:
    """A heading spans the short rule below it, or else the columns on which it is centred."""
    own = [_under(p.left, p.right, columns) or [_nearest(p, columns)] for p in row]
    held: list[Row] = [[] for _ in columns]
    spanned, start = set[int](), 0
    for place, piece in enumerate(row):
        end = own[place + 1][0] if row[place + 1 :] else len(columns)
        ruled = [
            _under(rule.left, rule.right, columns)
            for rule in under
            if [p for p in row if rule.left < p.middle < rule.right] == [piece]
            and rule.left > columns[0][1]
        ]
        is_sparse = may_span and (2 * len(row) <= len(columns) + 1 or len(own[place]) > 1)
        places = ruled[0] if ruled and ruled[0] else own[place]
        if is_sparse and not ruled and own[place] != [0]:
            places = _centred(piece, columns, range(max(1, start), end), own[place])
        elif not ruled and not is_sparse:
            places = [_nearest(piece, columns)]
        for column in places:
            held[column].append(piece)
        spanned.update(places if places[1:] else ())
        start = places[-1] + 1
    return [_cell(pieces, place in spanned) for place, pieces in enumerate(held)]


def _uncrowded(piece: Piece, columns: list[Column], lower: Row) -> Row:
    """Split a heading by its columns if none is below it: it is several that stand close."""
    if len(_under(piece.left, piece.right, columns)) < 2 or not piece.words:
        return [piece]
    if any(other.left < piece.right and piece.left < other.right for other in lower):
        return [piece]
    runs = groupby(piece.words, lambda word: _nearest(word, columns))
    return [
        piece._replace(left=columns[n][0], right=columns[n][1], text=" ".join(w.text for w in run))
        for n, run in runs
    ]


def _centred(piece: Piece, columns: list[Column], free: range, own: list[int]) -> list[int]:
    """The widest run of free columns whose middle is the heading's."""
    starts = [n for n in free if own[0] - _LONGEST_SPAN < n <= own[0]]
    ends = [n for n in free if own[-1] <= n < own[-1] + _LONGEST_SPAN]
    slack = max(0.6 * piece.size, median(right - left for left, right in columns) / 4)
    fitting = (
        range(start, end + 1)
        for start, end in product(starts, ends)
        if abs((columns[start][0] + columns[end][1]) / 2 - piece.middle) < slack
    )
    return list(max(fitting, key=len, default=own))


def _with_tall_cells(
    rows: list[Row], cells: list[list[Cell]], parts: list[int], first: int
) -> list[int]:
    """Repeat a name that stands once in the middle of its part. Returns the rows that remain."""
    between = set()
    for _, some in groupby(range(first, len(rows)), parts.__getitem__):
        places = list(some)
        scored = [n for n in places if has_scores(rows[n])]
        for column in range(len(cells[0])) if scored[1:] else ():
            named = [n for n in places if cells[n][column].text]
            if len(named) == 1 and places[0] < named[0] < places[-1] and column < 3:
                between.update({named[0]} - set(scored))
                for place in scored:
                    cells[place][column] = cells[named[0]][column]
    return [place for place in range(len(rows)) if place not in between]
