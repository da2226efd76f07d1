"""Puts a table's sizes and speeds on the board that its scores are on."""

from collections.abc import Iterator, Sequence
from math import log
from statistics import median

from citewalk.graph.model.measures import is_setting, quantity
from citewalk.graph.model.name_matching import name_of, share, text_of
from citewalk.graph.model.series import Series, series_in
from citewalk.graph.questions.review.features import Candidate, Conversion
from citewalk.graph.questions.review.scales import Scale

_UNITS = (1.0, 1e3, 1e6, 1e9, 1e-3, 1e-6, 1e-9)
_FARTHEST = 30


def costs_beside(placed: Sequence[Candidate], costs: Sequence[Scale]) -> Iterator[Candidate]:
    """`placed` are the columns of one table. Of several boards, the largest is taken."""
    if not placed:
        return
    first = placed[0].series
    boards = {column.scale.board.id for column in placed}
    own = sorted((s for s in costs if s.board.id in boards), key=lambda s: -len(s.values))
    for series in series_in(first.grid, by_row=first.is_row) if own else ():
        if is_setting(series.lowest_heading):
            fitting = (_converted(series, scale) for scale in own if _is_named(series, scale))
            yield from list(filter(None, fitting))[:1]


def _is_named(series: Series, scale: Scale) -> bool:
    heading, metric = series.lowest_heading, scale.metric.name
    return quantity(heading) == quantity(metric) or share(name_of(heading), text_of(metric)) == 1


def _converted(series: Series, scale: Scale) -> Candidate | None:
    ours, theirs = median(entry.value for entry in series.entries), median(scale.values)
    if ours <= 0 or theirs <= 0:
        return None
    distance, unit = min((abs(log(ours * unit / theirs)), unit) for unit in _UNITS)
    return Candidate(series, scale, Conversion(unit), 0, 0) if distance < log(_FARTHEST) else None
