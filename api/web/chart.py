"""The geometry of a board's chart: scores over time, or bars where there are no dates."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from citewalk.api.present import wording
from citewalk.graph.model.text import shorten
from citewalk.graph.questions.leaderboard import Leaderboard
from citewalk.graph.questions.lineage import Lineage
from citewalk.graph.questions.shared.best_so_far import DatedScore

WIDTH, HEIGHT = 1100, 320
LEFT, RIGHT, TOP, BOTTOM = 56, WIDTH - 30, 26, HEIGHT - 28
_BARS, _BAR_HEIGHT, _BAR_LEFT = 15, 22, 330


class Mark(NamedTuple):
    x: float
    y: float
    text: str
    label: str = ""


@dataclass
class Timeline:
    points: list[Mark]
    records: list[Mark]
    years: list[Mark]
    levels: list[Mark]


@dataclass
class Bars:
    height: int
    zero: float
    bars: list[Mark] = field(default_factory=list)


def timeline(lineage: Lineage) -> Timeline | None:
    scores = lineage.scores
    if len({score.date for score in scores}) < 2:
        return None
    first, last = int(scores[0].date[:4]), int(scores[-1].date[:4]) + 1
    ticks = _ticks(min(s.value for s in scores), max(s.value for s in scores))
    x, y = _scale(first, last, LEFT, RIGHT), _scale(ticks[0], ticks[-1], BOTTOM, TOP)

    def mark(score: DatedScore) -> Mark:
        month = int(score.date[5:7] or 6)
        name = score.method or (score.paper.name if score.paper else "")
        when = x(int(score.date[:4]) + (month - 0.5) / 12)
        return Mark(when, y(score.value), f"{score.raw}, {score.date}: {name}", _label(score))

    records = [mark(record) for record in lineage.records]
    # The latest label wins wherever two would touch.
    free_until = math.inf
    for place in reversed(range(len(records))):
        if records[place].x > free_until:
            records[place] = records[place]._replace(label="")
        else:
            free_until = records[place].x - 52
    return Timeline(
        points=[mark(score) for score in scores],
        records=records,
        years=[
            Mark(x(year), BOTTOM, str(year))
            for year in range(first, last + 1, 1 + (last - first) // 14)
        ],
        levels=[Mark(LEFT, y(tick), f"{tick:.4g}") for tick in ticks],
    )


def bars(board: Leaderboard) -> Bars | None:
    rows = [(item, item.value) for item in board.items[:_BARS] if item.value is not None]
    if len(rows) < 2:
        return None
    values = [0, *(value for _, value in rows)]
    x = _scale(min(values), max(values), _BAR_LEFT, RIGHT - 50)
    chart = Bars(height=len(rows) * _BAR_HEIGHT + 8, zero=x(0))
    for place, (item, value) in enumerate(rows):
        name = ", ".join(
            filter(
                None, (item.method or (item.paper and item.paper.name), wording.config(item.config))
            )
        )
        chart.bars.append(
            Mark(x(value), 4 + place * _BAR_HEIGHT, shorten(name, 46), shorten(item.raw or "", 16))
        )
    return chart


def _label(score: DatedScore) -> str:
    return score.raw if len(score.raw) < 10 else f"{score.value:.5g}"


def _scale(low: float, high: float, start: float, end: float) -> Callable[[float], float]:
    span = (high / 2 - low / 2) or 1  # Halved, so that the largest floats do not overflow.
    return lambda value: round(start + (value / 2 - low / 2) / span * (end - start), 1)


def _ticks(low: float, high: float) -> Sequence[float]:
    """Round numbers that cover the range in about five steps."""
    rough = max(high / 5 - low / 5, abs(high) / 1e6, 1e-300)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= rough)
    ticks = [n * step for n in range(math.floor(low / step), math.ceil(high / step) + 1)]
    return ticks if all(map(math.isfinite, ticks)) else [low, high]
