"""Finds the candidates of each series of a paper's tables: the boards and metrics it may be on."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence, Set
from math import log1p
from typing import NamedTuple

from citewalk.graph.model.manuscript import Manuscript
from citewalk.graph.model.name_matching import is_spelled_in, name_of, share, text_of
from citewalk.graph.model.series import Series
from citewalk.graph.questions.review.features import (
    Candidate,
    Origins,
    Words,
    dataset_names,
    of_series,
    weigh,
)
from citewalk.graph.questions.review.mentions import Mentions
from citewalk.graph.questions.review.ownership import marked_entries, own_names
from citewalk.graph.questions.review.scales import Scale
from citewalk.graph.stores.reader import Deadline

_BOARDS, _METRICS = 20, 8
_AMONG_RIVALS = (
    "task in title", "task in abstract", "kinship", "surprise", "same name and value",
    "rows cite its papers", "heading in metric", "size",
)  # fmt: skip
_SPLIT = re.compile(r"(?i)\b(?:test|dev|val|validation)\b")

Field = dict[Series, list[Candidate]]


class Setting(NamedTuple):
    """What is known of the boards, apart from any table."""

    scales: Sequence[Scale]
    kinship: Mapping[str, float]
    named: Collection[str]
    date: str
    datasets: Set[str]


def candidates(
    paper: Manuscript,
    series: Sequence[Series],
    origins: Origins,
    known: Setting,
    deadline: Deadline,
) -> Field:
    by_board, by_value = defaultdict(list), defaultdict(set)
    for scale in (scale for scale in known.scales if not scale.is_cost):
        by_board[scale.board.id].append(scale)
        for value in scale.values:
            by_value[value].add(scale.board.id)
    heads = {board: (first, dataset_names(first)) for board, (first, *_) in by_board.items()}
    closest = max(known.kinship.values(), default=0) or 1
    datasets = {name.whole for _, names in heads.values() for name in names if name.whole[2:]}
    field: Field = {}
    coined, title = own_names(paper), paper.paper.title or ""
    for one in series:
        deadline.check()
        words, fit, in_heading = Words.of(one, paper), {}, {}
        values = {entry.value for entry in one.entries if "." in entry.raw}
        shared = Counter(board for value in values for board in by_value.get(value, ()))
        block = text_of(one.block) if one.block and not _SPLIT.search(one.block) else None
        for board, (first, names) in heads.items():
            if block and share(names[0], block) < 0.4:
                continue
            heading, caption, context, abstract, prose = words.shares(*names)
            in_heading[board] = heading * any(is_spelled_in(name, words.heading) for name in names)
            joined = min(1, shared[board] / (4 + len(first.values) / 25))
            said = max(heading, caption, 0.7 * context, 0.6 * abstract, 0.4 * prose)
            fit[board] = said + joined + known.kinship[board] / closest / 2 + (board in known.named)
        near = sorted((board for board in fit if fit[board] >= 0.6), key=lambda b: -fit[b])
        likely = near[: _BOARDS // (1 + one.is_row)]
        scales = (scale for board in likely for scale in _likeliest(by_board[board], words))
        field[one] = [c for scale in scales if (c := weigh(one, scale, words, origins, known.date))]
        naming = {name_of(entry.label.partition(" (")[0]).whole for entry in one.entries} & datasets
        common = of_series(one, marked_entries(one.entries, coined), paper.tables)
        mentions = Mentions(one, title, paper.paper.abstract or "", known.datasets)
        for candidate in field[one]:
            board = candidate.scale.board.id
            candidate.features |= (
                common
                | mentions.features(candidate.scale)
                | {
                    "task in title": share(name_of(candidate.scale.board.task), text_of(title)),
                    "another dataset in heading": max(in_heading.values()) - in_heading[board],
                    "kinship": known.kinship[board] / closest,
                    "named": board in known.named,
                    "datasets head its lines": (len(naming) > 1) * len(naming) / len(one.entries),
                }
            )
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
    fit, width = defaultdict[object, float](float), Counter(map(table_of, field))
    for c in (candidate for listed in field.values() for candidate in listed):
        table, said = table_of(c.series), c.features
        for key in table_board_and_task(c) if said["two agree"] else ():
            own = table[:2], c.series.place
            joined[key][own] = max(joined[key].get(own, 0), said["surprise"])
        fit[table, c.scale] = max(fit[table, c.scale], _own_fit(c))
        fit[c.series, "near"] = max(fit[c.series, "near"], said["dataset's length"])
        fit[c.series, c.scale.board.id] = max(fit[c.series, c.scale.board.id], _metric_fit(c))
        fit[table] = max(fit[table], said["dataset in heading"] * (said["dataset's length"] > 0.1))
    totals = defaultdict(float, {key: sum(parts.values()) for key, parts in joined.items()})
    for series, listed in field.items():
        table = table_of(series)
        most = {n: max((c.features[n] for c in listed), default=0) for n in _AMONG_RIVALS}
        for c in listed:
            said, own = c.features, (table[:2], series.place)
            others = [
                log1p(max(0, totals[key] - joined[key].get(own, 0)))
                for key in table_board_and_task(c)
            ]
            said |= dict(zip(("table agrees", "paper agrees", "task agrees"), others, strict=True))
            said |= {f"{name}, less the most": said[name] - most[name] for name in most}
            said |= {
                "a better column": fit[table, c.scale] - _own_fit(c),
                "a better metric": fit[series, c.scale.board.id] - _metric_fit(c),
                "a longer dataset near": fit[series, "near"] - said["dataset's length"],
                "datasets head other columns": fit[table] - said["dataset in heading"],
                "width": log1p(width[table])
                * (1 - max(said["metric in heading"], said["dataset in heading"])),
            }


def table_board_and_task(candidate: Candidate) -> tuple[object, ...]:
    board = candidate.scale.board
    return (table_of(candidate.series), board.id), board.id, ("task", board.task)


def _metric_fit(candidate: Candidate) -> float:
    return sum(candidate.features[name] for name in ("metric in heading", "heading in metric"))


def table_of(series: Series) -> tuple[int, bool, str]:
    return id(series.grid), series.is_row, series.block


def _own_fit(candidate: Candidate) -> float:
    names = ("surprise", "metric in heading", "metric is heading", "dataset in heading")
    return sum(candidate.features[name] for name in names) - candidate.features["distance"] / 2
