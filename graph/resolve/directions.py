"""Inferring whether higher or lower is better, from a metric's name and then from its scores."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise
from statistics import StatisticsError, correlation
from typing import Any, NamedTuple

from citewalk.graph.model.measures import HINT, SURE, USUAL, is_average, leaning
from citewalk.graph.model.text import squash
from citewalk.graph.vocabulary import any_of

Column = Mapping[int, float]  # A metric's values, by row index.

_ENOUGH = 1.7  # The weight of evidence, including the name's, that settles a direction.
_TO_OVERTURN = 2.5
"""Scores override the name's direction only if their evidence is this many times stronger."""
_ACRONYM = re.compile(r"[A-Z]{2,3}")
_FEWEST_ROWS = 3
_MOST_SIBLINGS = 5
# Tables often head a column with just a benchmark's name, which then stands for its accuracy.
_TESTS = re.compile(any_of("benchmarks-as-metrics"))


class Reading(NamedTuple):
    sign: int  # 1 if higher is better, and -1 if lower is.
    reason: str | None
    """None if the direction is in doubt. The sign then only sets the order of the listing."""


class Guide(NamedTuple):
    """Another metric of the board, whose direction is known."""

    name: str
    sign: int
    values: Column


class _Evidence(NamedTuple):
    weight: float
    """Positive if higher is better. The unit is standard deviations from chance."""
    reason: str


def is_part_name(name: str, others: Collection[str]) -> bool:
    """Whether an acronym such as "ADE" names one of many subtasks, rather than an error."""
    unread = sum(not leaning(other) for other in others)
    has_tests = any(_TESTS.fullmatch(squash(other)) for other in others)
    return (
        bool(_ACRONYM.fullmatch(name))
        and leaning(name) < 0
        and (unread > max(4, len(others) * 2 / 3) or (has_tests and leaning(name) > -HINT))
    )


def by_name(name: str) -> Reading:
    weight = _prior(name)
    return Reading(-1 if weight < 0 else 1, "its name" if abs(weight) >= USUAL else None)


def by_board(
    name: str,
    values: Column,
    dates: Mapping[int, str],
    guides: Sequence[Guide],
    listings: Sequence[Sequence[int]],
) -> Reading:
    """Infer the direction from published results, which improve over time.

    `listings` has each source's rows in order. Evidence that is too weak to overturn the name may
    still put the direction in doubt.
    """
    evidence = [
        _Evidence(_agreement(values, dates), "the trend of the scores over time"),
        *_siblings(values, guides),
        *_order(values, dates, listings),
    ]
    total, prior, named = sum(weight for weight, _ in evidence), _prior(name), by_name(name)
    if named.reason and total * named.sign > -_TO_OVERTURN * abs(prior):
        return named if total * named.sign > -_ENOUGH - abs(prior) else named._replace(reason=None)
    sign = -1 if total + prior < 0 else 1
    if abs(total + prior) < _ENOUGH:
        return Reading(sign if prior or abs(total) > HINT else 1, None)
    deciding = sorted((e for e in evidence if e.weight * sign > 0), key=lambda e: -abs(e.weight))
    reasons = (e.reason for e in deciding if e is deciding[0] or abs(e.weight) >= 1)
    return Reading(sign, " and ".join(reasons))


def by_parts(name: str, parts: Mapping[str, Reading]) -> Reading | None:
    """An average takes the direction of the other metrics, if most are known and they agree."""
    known = [part.sign for part in parts.values() if part.reason]
    if is_average(name, parts) and len(set(known)) == 1 and 2 * len(known) > len(parts):
        return Reading(known[0], "the metrics that it sums up")
    return None


def is_sure(name: str) -> bool:
    """Whether the name is so clear that the board's scores are not consulted."""
    return abs(leaning(name)) >= SURE


def _prior(name: str) -> float:
    is_test = _TESTS.fullmatch(squash(name.partition("(")[0]))
    return USUAL if is_test and abs(leaning(name)) < USUAL else leaning(name)


def _siblings(values: Column, guides: Sequence[Guide]) -> list[_Evidence]:
    """Use only the strongest correlation with another metric, since they are not independent."""
    found = [
        _Evidence(guide.sign * _agreement(values, guide.values), f"how it varies with {guide.name}")
        for guide in guides[:_MOST_SIBLINGS]
    ]
    return sorted(found, key=lambda evidence: -abs(evidence.weight))[:1]


def _order(
    values: Column, dates: Mapping[int, str], listings: Sequence[Sequence[int]]
) -> Iterator[_Evidence]:
    """A source that sorts its rows by score puts the best first. Sorting by date does not count."""
    for places in listings:
        listed = [values[place] for place in places if place in values]
        when = [dates[place] for place in places if place in values and place in dates]
        steps = {(a > b) - (a < b) for a, b in pairwise(listed)} - {0}
        is_by_date = len(set(when)) > 1 and when == sorted(when)
        if len(set(listed)) > _FEWEST_ROWS and len(steps) == 1 and not is_by_date:
            yield _Evidence(steps.pop() * min(len(listed) / 2, 2.5), "the order of a source's rows")
            return


def _agreement(values: Column, others: Mapping[int, Any]) -> float:
    """Spearman's correlation, in standard deviations. Ties, such as equal dates, weaken it."""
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
