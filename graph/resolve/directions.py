"""Which way a metric is better, where no one says: by its name, and in doubt by its board."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise
from statistics import StatisticsError, correlation
from typing import Any, NamedTuple

from citewalk.graph.model.measures import SURE, leaning
from citewalk.graph.model.scores import Direction

Column = Mapping[int, float]
"""A metric's values, by their rows' places."""

_FOR_LOWER, _FOR_HIGHER = 1.7, 1.2
"""The evidence needed where the name says nothing. For most metrics, higher is better."""
_TO_OVERTURN = 2.5
"""So many times the evidence of a name is needed against it."""
_ACRONYM = re.compile(r"[A-Z]{2,3}")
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


def is_part_name(name: str, others: Collection[str]) -> bool:
    """Among the names of many subtasks, "ADE" is one more, and no displacement error."""
    unread = sum(not leaning(other) for other in others)
    return (
        bool(_ACRONYM.fullmatch(name))
        and leaning(name) < 0
        and unread > max(4, len(others) * 2 / 3)
    )


def by_name(name: str) -> tuple[Direction, str | None]:
    if not leaning(name):
        return "unknown", None
    return "higher" if leaning(name) > 0 else "lower", "its name"


def by_board(
    name: str,
    values: Column,
    dates: Mapping[int, str],
    guides: Sequence[Guide],
    listings: Sequence[Sequence[int]],
) -> tuple[Direction, str | None, bool]:
    """The direction, the evidence that decided, and whether it leaves no doubt.

    `listings` are each source's rows, in its order.
    """
    evidence = [
        _Evidence(_agreement(values, dates), "the trend of the scores over time"),
        *_siblings(values, guides),
        *_order(values, dates, listings),
    ]
    total = sum(weight for weight, _ in evidence)
    needed = _TO_OVERTURN * abs(leaning(name)) or (_FOR_HIGHER if total > 0 else _FOR_LOWER)
    if total * leaning(name) > 0 or abs(total) < needed:
        return *by_name(name), abs(total + leaning(name)) >= SURE
    deciding = sorted((e for e in evidence if e.weight * total > 0), key=lambda e: -abs(e.weight))
    reasons = (e.reason for e in deciding if e is deciding[0] or abs(e.weight) >= 1)
    return "higher" if total > 0 else "lower", " and ".join(reasons), abs(total) >= _FOR_LOWER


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
    """Spearman's correlation, in standard deviations. Rows of one date count for less."""
    shared = [place for place in values if place in others]
    if len(shared) < _FEWEST_ROWS:
        return 0.0
    try:
        rho = correlation(*(_ranks([column[p] for p in shared]) for column in (values, others)))
    except StatisticsError:  # One of the two is constant.
        return 0.0
    independent = (len(shared) * len({others[place] for place in shared})) ** 0.5
    return float(rho * (independent - 1) ** 0.5)


def _ranks(values: list[Any]) -> list[int]:
    ordered = sorted(values)
    return [bisect_left(ordered, value) + bisect_right(ordered, value) for value in values]
