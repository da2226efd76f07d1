"""Which way a metric is better, where no one says: by its name, and in doubt by its board."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from statistics import StatisticsError, correlation
from typing import Any, NamedTuple

from citewalk.graph.model.measures import SURE, is_setting, leaning
from citewalk.graph.model.scores import Direction

Column = Mapping[int, float]
"""A metric's values, by their rows' places."""

_FOR_LOWER, _FOR_HIGHER = -1.4, 1.2
"""The evidence needed where the name says nothing. For most metrics, higher is better."""
_FEWEST_ROWS = 3
_MOST_SIBLINGS = 5


class Guide(NamedTuple):
    """Another metric of the board, whose direction is known."""

    name: str
    sign: int
    values: Column


class _Evidence(NamedTuple):
    weight: float
    """Above 0 for "higher", in standard deviations of what chance would give."""
    reason: str


def assume_direction(
    name: str,
    values: Column,
    dates: Mapping[int, str],
    guides: Sequence[Guide],
    listings: Sequence[Sequence[int]],
) -> tuple[Direction, str | None]:
    """The direction and the evidence that decided. `listings` are each source's rows, in order."""
    evidence = [_Evidence(leaning(name), "its name")]
    if abs(leaning(name)) < SURE and not is_setting(name):
        evidence += [
            _Evidence(_agreement(values, dates), "the trend of the scores over time"),
            *_siblings(values, guides),
            *_order(values, dates, listings),
        ]
    total = sum(weight for weight, _ in evidence)
    if not leaning(name) and _FOR_LOWER < total < _FOR_HIGHER:
        return "unknown", None
    deciding = [e for e in evidence if e.weight * total > 0 and abs(e.weight) >= 1] or [
        max(evidence, key=lambda e: e.weight * total)
    ]
    return "higher" if total >= 0 else "lower", " and ".join(e.reason for e in deciding)


def _siblings(values: Column, guides: Sequence[Guide]) -> list[_Evidence]:
    """The one that says most. The others would say the same again."""
    found = [
        _Evidence(guide.sign * _agreement(values, guide.values), f"how it varies with {guide.name}")
        for guide in guides[:_MOST_SIBLINGS]
    ]
    return sorted(found, key=lambda evidence: -abs(evidence.weight))[:1]


def _order(
    values: Column, dates: Mapping[int, str], listings: Sequence[Sequence[int]]
) -> Iterator[_Evidence]:
    """A source that sorts its rows puts the best first, unless it goes by date."""
    for places in listings:
        listed = [values[place] for place in places if place in values]
        when = [dates[place] for place in places if place in values and place in dates]
        steps = {(a > b) - (a < b) for a, b in pairwise(listed)} - {0}
        is_by_date = len(set(when)) > 1 and when == sorted(when)
        if len(set(listed)) > _FEWEST_ROWS and len(steps) == 1 and not is_by_date:
            yield _Evidence(steps.pop() * min(len(listed) / 2, 2.5), "the order of a source's rows")
            return


def _agreement(values: Column, others: Mapping[int, Any]) -> float:
    """Spearman's correlation, in standard deviations."""
    shared = [place for place in values if place in others]
    if len(shared) < _FEWEST_ROWS:
        return 0.0
    try:
        rho = correlation(*(_ranks([column[p] for p in shared]) for column in (values, others)))
    except StatisticsError:  # One of the two is constant.
        return 0.0
    return float(rho * (len(shared) - 1) ** 0.5)


def _ranks(values: list[Any]) -> list[int]:
    ordered = sorted(values)
    return [bisect_left(ordered, value) + bisect_right(ordered, value) for value in values]
