"""Estimates the chance that each series of a paper's tables is on each board and metric.

This is a conditional logit model with weights from `python -m bench.placing --fit`. The candidates
of a series compete with each other, and with the chance that none is right.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from math import exp, log1p
from typing import NamedTuple

from citewalk.graph.model.manuscript import Manuscript
from citewalk.graph.model.name_matching import name_of, share, text_of
from citewalk.graph.model.series import Series
from citewalk.graph.questions.review.features import Candidate, Origins, Words, dataset_names, weigh
from citewalk.graph.questions.review.scales import Scale
from citewalk.graph.questions.review.weights import FIRST, SECOND
from citewalk.graph.stores.reader import Deadline

_BOARDS, _METRICS = 20, 8
_SPLIT = re.compile(r"(?i)\b(?:test|dev|val|validation)\b")
UNFITTED = {"named": 3.0, "same name and value": 1.5, "rows cite its papers": 0.7}
"""These weights are not fitted, because the labelled papers have no references or named boards."""

Field = dict[Series, list[Candidate]]


class Placing(NamedTuple):
    candidate: Candidate
    chance: float


class Setting(NamedTuple):
    """What is known of the boards, apart from any table."""

    scales: Sequence[Scale]
    kinship: Mapping[str, float]
    named: Collection[str]
    date: str


def candidates(
    paper: Manuscript,
    series: Sequence[Series],
    origins: Origins,
    known: Setting,
    deadline: Deadline,
) -> Field:
    by_board, by_value = defaultdict(list), defaultdict(set)
    for scale in known.scales:
        by_board[scale.board.id].append(scale)
        for value in scale.values:
            by_value[value].add(scale.board.id)
    heads = {board: (first, dataset_names(first)) for board, (first, *_) in by_board.items()}
    closest = max(known.kinship.values(), default=0) or 1
    datasets = {name.whole for _, names in heads.values() for name in names if name.whole[2:]}
    field: Field = {}
    for one in series:
        deadline.check()
        words, fit = Words.of(one, paper), {}
        values = {entry.value for entry in one.entries if "." in entry.raw}
        shared = Counter(board for value in values for board in by_value.get(value, ()))
        block = text_of(one.block) if one.block and not _SPLIT.search(one.block) else None
        for board, (first, names) in heads.items():
            if block and share(names[0], block) < 0.4:
                continue
            heading, caption, context, abstract, prose = words.shares(*names)
            joined = min(1, shared[board] / (4 + len(first.values) / 25))
            said = max(heading, caption, 0.7 * context, 0.6 * abstract, 0.4 * prose)
            fit[board] = said + joined + known.kinship[board] / closest / 2 + (board in known.named)
        near = sorted((board for board in fit if fit[board] >= 0.6), key=lambda b: -fit[b])
        likely = near[: _BOARDS // (1 + one.is_row)]
        scales = (scale for board in likely for scale in _likeliest(by_board[board], words))
        field[one] = [c for scale in scales if (c := weigh(one, scale, words, origins, known.date))]
        naming = {name_of(entry.label.partition(" (")[0]).whole for entry in one.entries} & datasets
        for candidate in field[one]:
            board = candidate.scale.board.id
            candidate.features |= {
                "kinship": known.kinship[board] / closest,
                "named": board in known.named,
                "datasets head its lines": (len(naming) > 1) * len(naming) / len(one.entries),
            }
    _add_surroundings(field)
    return field


def _likeliest(scales: list[Scale], words: Words) -> list[Scale]:
    """Keep only the likeliest metrics of one board, which may have dozens."""

    def fit(s: Scale) -> float:
        return share(name_of(s.metric.name), words.heading) + len(s.values) / s.board.results / 2

    return sorted(scales, key=fit, reverse=True)[:_METRICS] if scales[_METRICS:] else scales


def _add_surroundings(field: Field) -> None:
    """Add features that compare each candidate with the other series of its table and paper."""
    joined = defaultdict[object, dict[object, float]](dict)
    fit, width = defaultdict[object, float](float), Counter(map(_table, field))
    for c in (candidate for listed in field.values() for candidate in listed):
        table, said = _table(c.series), c.features
        for key in _table_board_and_task(c) if said["two agree"] else ():
            own = table[:2], c.series.place
            joined[key][own] = max(joined[key].get(own, 0), said["surprise"])
        fit[table, c.scale] = max(fit[table, c.scale], _own_fit(c))
        fit[c.series] = max(fit[c.series], said["dataset in heading"])
        fit[c.series, "near"] = max(fit[c.series, "near"], said["dataset's length"])
        fit[c.series, c.scale.board.id] = max(fit[c.series, c.scale.board.id], _metric_fit(c))
        fit[table] = max(fit[table], said["dataset in heading"] * (said["dataset's length"] > 0.1))
    totals = defaultdict(float, {key: sum(parts.values()) for key, parts in joined.items()})
    for series, listed in field.items():
        table = _table(series)
        cited = sum(bool(entry.cites) for entry in series.entries) / len(series.entries)
        for c in listed:
            said, own = c.features, (table[:2], series.place)
            others = [
                log1p(max(0, totals[key] - joined[key].get(own, 0)))
                for key in _table_board_and_task(c)
            ]
            said |= dict(zip(("table agrees", "paper agrees", "task agrees"), others, strict=True))
            said |= {
                "a better column": fit[table, c.scale] - _own_fit(c),
                "a better metric": fit[series, c.scale.board.id] - _metric_fit(c),
                "a longer dataset near": fit[series, "near"] - said["dataset's length"],
                "another dataset in heading": fit[series] - said["dataset in heading"],
                "datasets head other columns": fit[table] - said["dataset in heading"],
                "width": log1p(width[table])
                * (1 - max(said["metric in heading"], said["dataset in heading"])),
                "row": series.is_row,
                "block": bool(series.block),
                "rows cite": cited,
                "single": len(series.entries) < 2,
                "whole numbers": not any("." in entry.raw for entry in series.entries),
                "any": 1,
            }


def _table_board_and_task(candidate: Candidate) -> tuple[object, ...]:
    board = candidate.scale.board
    return (_table(candidate.series), board.id), board.id, ("task", board.task)


def _metric_fit(candidate: Candidate) -> float:
    return sum(candidate.features[name] for name in ("metric in heading", "heading in metric"))


def _table(series: Series) -> tuple[int, bool, str]:
    return id(series.grid), series.is_row, series.block


def _own_fit(candidate: Candidate) -> float:
    names = ("surprise", "metric in heading", "metric is heading", "dataset in heading")
    return sum(candidate.features[name] for name in names) - candidate.features["distance"] / 2


def chances(listed: Sequence[Candidate], weights: Mapping[str, float]) -> list[Placing]:
    weights = {**weights, **UNFITTED}
    odds = [exp(sum(weights.get(n, 0) * value for n, value in c.features.items())) for c in listed]
    whole = 1 + sum(odds)
    found = (Placing(c, own / whole) for c, own in zip(listed, odds, strict=True))
    return sorted(found, key=lambda placing: -placing.chance)


def reconsider(field: Field, weights: Mapping[str, float]) -> None:
    """Add features from a first pass over the other series.

    A table tends to be on one board, a paper on one task, and a metric in one column.
    """
    first = {series: chances(listed, weights) for series, listed in field.items()}
    mass = defaultdict[object, float](float)
    for series, placings in first.items():
        for c, chance in placings:
            for key in (
                *_table_board_and_task(c),
                (_table(series), c.scale),
                (series, c.scale.board.id),
                None,
            ):
                mass[key] += chance
    for series, placings in first.items():
        for c, chance in placings:
            table, paper, task = (mass[key] for key in _table_board_and_task(c))
            own = mass[series, c.scale.board.id]
            c.features |= {
                "table is on the board": min(1, table - own),
                "paper is on the board": log1p(max(0, paper - own)),
                "paper is on the task": task / (1 + mass[None]),
                "another column has it": min(1, mass[_table(series), c.scale] - chance),
            }


def weighed(field: Field) -> dict[Series, list[Placing]]:
    reconsider(field, FIRST)
    return {series: chances(listed, SECOND) for series, listed in field.items()}
