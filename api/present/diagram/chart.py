"""The geometry of a board's chart: its scores over time, with the record holders named."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from citewalk.api.present import wording
from citewalk.api.present.diagram.room import Box, cut_to, text_width
from citewalk.graph.questions.boards.best_so_far import DatedScore, Record

WIDE, NARROW = 1100, 350
_HEIGHT, _TOP, _BELOW, _TEXT = 330, 34, 28, 11.5
_SPAN_FOR_LOG = 100


class Mark(NamedTuple):
    x: float
    y: float
    text: str


class Label(NamedTuple):
    """A record holder's name and score. A line leads from the box to the record's point."""

    box: Box
    name: str
    score: str
    record: Mark


class Timeline(NamedTuple):
    width: int
    height: int
    points: list[Mark]
    records: list[Mark]
    labels: list[Label]
    years: list[Mark]
    levels: list[Mark]
    is_log: bool
    hidden: int
    """How many of the worst results are off the scale."""


def timeline(
    scores: Sequence[DatedScore], records: Sequence[Record], width: int
) -> Timeline | None:
    if len({score.date for score in scores}) < 2:
        return None
    first, last = int(scores[0].date[:4]), int(scores[-1].date[:4]) + 1
    best_first = sorted(scores, key=lambda score: score.rank)
    # A few far worse results would squeeze all the records into a line.
    values = sorted(s.value for s in (*best_first[: len(scores) - len(scores) // 8], *records))
    is_log = values[0] > 0 and values[-1] / _SPAN_FOR_LOG > values[0]
    along: Callable[[float], float] = math.log10 if is_log else float
    ticks = (_powers if is_log else _ticks)(values[0], values[-1])
    shown = [score for score in scores if ticks[0] <= score.value <= ticks[-1]]
    left = 12 + max(text_width(wording.number(tick), _TEXT) for tick in ticks)
    frame = Box(left, _TOP, width - 18, _HEIGHT - _BELOW)
    x = _scale(first, last, frame.left, frame.right)
    y = _scale(along(ticks[0]), along(ticks[-1]), frame.bottom, frame.top)

    def mark(score: DatedScore) -> Mark:
        when = x(int(score.date[:4]) + (int(score.date[5:7] or 6) - 0.5) / 12)
        name = wording.called(score.method, score.paper)
        said = f"{name}: {wording.as_written(score.raw)}, {score.date}"
        return Mark(when, y(along(score.value)), said)

    marks, step = [mark(record) for record in records], 1 + (last - first) * 48 // width
    return Timeline(
        width,
        _HEIGHT,
        points=[mark(score) for score in shown],
        records=marks,
        labels=_labels(records, marks, frame._replace(top=2, right=width - 2)),
        years=[Mark(x(year), frame.bottom, str(year)) for year in range(first, last + 1, step)],
        levels=[Mark(left, y(along(tick)), wording.number(tick)) for tick in ticks],
        is_log=is_log,
        hidden=len(scores) - len(shown),
    )


def _labels(records: Sequence[Record], marks: list[Mark], frame: Box) -> list[Label]:
    """Label the records where there is room: the latest, the first, then the longest held."""
    way = -1 if records and marks[-1].y <= marks[0].y else 1
    taken = [Box(mark.x - 6, mark.y - 6, mark.x + 6, mark.y + 6) for mark in marks]
    steps = list(pairwise(marks))
    taken += [Box(a.x, a.y - 1, b.x, a.y + 1) for a, b in steps]
    taken += [Box(b.x - 1, min(a.y, b.y), b.x + 1, max(a.y, b.y)) for a, b in steps]
    held = [*(b.x - a.x + abs(b.y - a.y) for a, b in steps), math.inf]
    labels: list[Label] = []
    for place in sorted(range(len(marks)), key=lambda n: -held[n] - 1e4 * (n == 0)):
        mark, record = marks[place], records[place]
        name = cut_to(record.label.partition(" (")[0], 150, _TEXT)
        raw = wording.as_written(record.raw)
        score = raw if len(raw) < 10 else wording.number(record.value)
        wide = text_width(f"{name} ", _TEXT) + text_width(score, _TEXT, bold=True)
        offsets = product((16, 32, 48, 64, -16), (-wide + 4, -wide / 2, -4))
        for rise, shift in (*offsets, (0, -wide - 9)):
            y = mark.y + way * rise
            box = Box(mark.x + shift, y - 7.5, mark.x + shift + wide, y + 7.5)
            stem = Box(mark.x - 1, min(y, mark.y) + 8, mark.x + 1, max(y, mark.y) - 8)
            is_inside = frame.left <= box.left and box.right <= frame.right
            is_inside = is_inside and frame.top <= box.top and box.bottom <= frame.bottom + 4
            if is_inside and box.is_clear_of(taken) and stem.is_clear_of(b for b, *_ in labels):
                labels.append(Label(box, name, score, mark))
                taken += [box, stem]
                break
    return labels


def _scale(low: float, high: float, start: float, end: float) -> Callable[[float], float]:
    span = (high / 2 - low / 2) or 1  # Halved, so that the largest floats do not overflow.
    return lambda value: round(start + (value / 2 - low / 2) / span * (end - start), 1)


def _ticks(low: float, high: float) -> Sequence[float]:
    """Round numbers that cover the range in about five steps."""
    rough = max(high / 6 - low / 6, abs(high) / 1e4, 1e-300)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= rough)
    ticks = [n * step for n in range(math.floor(low / step), math.ceil(high / step) + 1)]
    return ticks if all(map(math.isfinite, ticks)) else [low, high]


def _powers(low: float, high: float) -> Sequence[float]:
    first, last = math.floor(math.log10(low)), math.ceil(math.log10(high))
    step = 1 + (last - first) // 10
    exponents = range(first, last + step, step)
    return [10.0**n for n in exponents] if first > -300 and exponents[-1] < 300 else [low, high]
