"""Estimates each candidate's chance, with the trees that `python -m bench.placing --fit` writes.

The candidates of a series compete with each other, and with the chance that none is right. A first
set of trees weighs each by its own features. A second weighs the likelier ones again, knowing where
the paper's other series seem to go.
"""

import json
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import islice
from math import exp, log, log1p
from operator import add
from pathlib import Path
from typing import NamedTuple

from citewalk.graph.model.series import Series
from citewalk.graph.questions.review.candidates import Field, table_board_and_task, table_of
from citewalk.graph.questions.review.features import Candidate
from citewalk.graph.questions.review.trees import Trees

TREES = Path(__file__).with_name("trees.json")
_NAMED = 1.5
"""Each weighing adds this to the log odds of a board that the user named."""
KEPT, LEAST = 8, 0.003


class Placing(NamedTuple):
    candidate: Candidate
    chance: float


Weighed = dict[Series, list[Placing]]
"""The likeliest first."""


def weighed(field: Field) -> Weighed:
    first, second = _trees()
    shortlist = reconsidered(chances(field, _scores(field, first)))
    return chances(shortlist, map(add, first_odds(shortlist), _scores(shortlist, second)))


def first_odds(shortlist: Field) -> list[float]:
    """The first weighing's log odds, to which the second adds."""
    said = (candidate.features for listed in shortlist.values() for candidate in listed)
    return [own["first chance"] - log(max(1e-3, 1 - own["on any board"])) for own in said]


@cache
def _trees() -> list[Trees]:
    return [Trees(trees) for trees in json.loads(TREES.read_text("utf-8"))]


def _scores(field: Field, trees: Trees) -> list[float]:
    rows = [candidate.features for listed in field.values() for candidate in listed]
    return list(trees.scores(rows) + [_NAMED * row["named"] for row in rows]) if rows else []


def chances(field: Field, scores: Iterable[float]) -> Weighed:
    """`scores` has the log odds of all candidates, in the field's order."""
    every, found = iter(scores), Weighed()
    for series, listed in field.items():
        odds = list(map(exp, islice(every, len(listed))))
        whole = 1 + sum(odds)
        placings = (Placing(c, own / whole) for c, own in zip(listed, odds, strict=True))
        found[series] = sorted(placings, key=lambda placing: -placing.chance)
    return found


def reconsidered(first: Weighed) -> Field:
    """The likelier candidates, with features that compare them with the rest.

    A table tends to be on one board, a paper on one task, and a metric in one column.
    """
    kept = {s: [p for p in listed[:KEPT] if p.chance > LEAST] for s, listed in first.items()}
    mass, most = defaultdict[object, float](float), defaultdict[object, float](float)
    for series, listed in kept.items():
        for c, chance in listed:
            table, board = table_of(series), c.scale.board
            places = (table, c.scale), (series, board.id), (series, board.task), series, table[:2]
            for key in (*table_board_and_task(c), *places, c.scale, (table, board.task), None):
                mass[key] += chance
            most[table, c.scale] = max(most[table, c.scale], chance)
    for series, listed in kept.items():
        for c, chance in listed:
            table, board = table_of(series), c.scale.board
            in_table, in_paper, on_task = (mass[key] for key in table_board_and_task(c))
            own, rivals = mass[series, board.id], [p for p in listed if p.candidate is not c]
            twins = sum(p.chance for p in rivals if c.scale.is_twin_of(p.candidate.scale))
            c.features |= {
                "first chance": log(chance),
                "with its twins": log(chance + twins),
                "its lead": log(chance / (rivals[0].chance if rivals else LEAST)),
                "on any board": mass[series],
                "table is on the board": in_table - own,
                "table is on the task": mass[table, board.task] - mass[series, board.task],
                "paper is on the board": log1p(max(0, in_paper - own)),
                "paper is on the task": on_task / (1 + mass[None]),
                "another column has it": mass[table, c.scale] - chance,
                "a likelier column has it": most[table, c.scale] - chance,
                "another table has it": mass[c.scale] - mass[table, c.scale],
                "the table runs the other way": mass[table[0], not table[1]] - mass[table[:2]],
            }
    return {series: [p.candidate for p in listed] for series, listed in kept.items()}
