"""Fits the trees that weigh a series' candidates, as a choice among them and "none of them"."""

import gc
import json
import pickle
import random
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import lightgbm
import numpy as np

import citewalk
from bench.placing.cases import FITTED_ON, Case, Label, prepared
from citewalk.api.library import in_one_snapshot
from citewalk.graph.model.text import metric_key
from citewalk.graph.questions.review import paper_scores, weighing
from citewalk.graph.questions.review.candidates import Field
from citewalk.graph.questions.review.features import Candidate
from citewalk.graph.questions.review.references import References
from citewalk.graph.questions.review.scales import Scale
from citewalk.loaders.input.file import InputFile
from citewalk.loaders.papers.formats import one_manuscript

UNLABELLED = 0.1
"""The weight of a series with none of its paper's labelled values. It may still be on a board."""
SAMPLED = 0.25  # The share of those that the first trees see, to save time.
START = -5.0
SETTINGS = {
    "num_leaves": 16, "max_depth": 6, "min_sum_hessian_in_leaf": 2, "lambda_l2": 10,
    "feature_fraction": 0.4, "max_bin": 63, "max_delta_step": 2,
    "deterministic": True, "verbose": -1,
}  # fmt: skip


@dataclass
class Paper:
    """A case's candidates. Their features are kept as a matrix, since there are millions."""

    case: Case
    part: int
    every: Field
    costs: list[Scale]
    names: list[str]
    features: np.ndarray
    right: set[Candidate]
    shortlist: Field = field(default_factory=dict)


def read_part(folder: Path, part: int) -> Path:
    graph, cases = prepared(folder, part)
    with (path := folder / f"{part}.pickle").open("wb") as file:
        for case in cases:
            with suppress(citewalk.InvalidInputError):
                pickle.dump(_paper(graph, case, part), file)
    return path


def papers_in(path: Path) -> Iterator[Paper]:
    with path.open("rb") as file, suppress(EOFError):
        while True:
            yield pickle.load(file)


def _paper(graph: citewalk.Citewalk, case: Case, part: int) -> Paper:
    draft = one_manuscript(InputFile(case.path, str(case.path)))
    every, costs = in_one_snapshot(
        graph,
        lambda s: paper_scores.candidates(s.graph, draft, References.of(s.graph, draft), (), ()),
    )
    listed = _flat(every)
    names, right = list(listed[0].features) if listed else [], _right(case, listed)
    features = np.array([list(c.features.values()) for c in listed], np.float32)
    for scale in {*(candidate.scale for candidate in listed), *costs}:
        _ = scale.values, scale.papers  # These stay when its results are dropped.
        scale.scores.clear()
    for candidate in listed:
        candidate.features = {}
    return Paper(case, part, every, costs, names, features, right)


def _flat(every: Field) -> list[Candidate]:
    return [candidate for listed in every.values() for candidate in listed]


def _right(case: Case, listed: list[Candidate]) -> set[Candidate]:
    """A table's series are its rows or its columns, whichever has the better right candidate."""
    by_value, support = defaultdict(list), defaultdict(lambda: [0.0, 0.0])
    for label in case.scores:
        by_value[label.value].append(label)

    def is_right(c: Candidate) -> bool:
        board, metric = c.scale.board.id, metric_key(c.scale.metric.name)
        values = (c.conversion(entry.value) for entry in c.series.entries)
        pairs = ((label, value) for value in values for label in by_value.get(value, ()))
        return any(
            x.metric == metric and case.is_right(x, Label(board, metric, v)) for x, v in pairs
        )

    right = list(filter(is_right, listed))
    for c in right:
        signs = (c.features[n] for n in ("surprise", "metric in heading", "dataset in heading"))
        ways = support[id(c.series.grid)]
        ways[c.series.is_row] = max(ways[c.series.is_row], 0.1 + sum(signs))
    ways = {grid: rows > columns for grid, (columns, rows) in support.items()}
    return {c for c in right if ways[id(c.series.grid)] == c.series.is_row}


def _choices(paper: Paper, every: Field, features: np.ndarray, sampled: float) -> Iterator[tuple]:
    """For each series: its candidates' features, which of them are right, and its weight."""
    values, start = {label.value for label in paper.case.scores}, 0
    chance = random.Random(paper.case.path.name)
    for series, listed in every.items():
        own, start = features[start : start + len(listed)], start + len(listed)
        marks = [candidate in paper.right for candidate in listed]
        if listed and (any(marks) or any(entry.value in values for entry in series.entries)):
            yield own, marks, 1.0
        elif listed and chance.random() < sampled:
            yield own, marks, UNLABELLED / sampled


def _fitted(choices: list[tuple], start: np.ndarray | float, rounds: int, rate: float):
    features, marks, weights = zip(*choices, strict=True)
    group = np.repeat(np.arange(len(marks)), list(map(len, marks)))
    is_right, weight = np.concatenate(marks), np.array(weights)[group]
    is_none = np.bincount(group, is_right) == 0

    def slopes(scores: np.ndarray, _: object) -> tuple[np.ndarray, np.ndarray]:
        odds = np.exp(np.clip(scores + start, -30, 30))
        chance = odds / (1 + np.bincount(group, odds))[group]
        wanted = odds * is_right / (is_none + np.bincount(group, odds * is_right))[group]
        return weight * (chance - wanted), weight * np.maximum(chance * (1 - chance), 1e-6)

    settings = SETTINGS | {"objective": slopes, "learning_rate": rate}
    return lightgbm.train(settings, lightgbm.Dataset(np.vstack(features)), rounds)


def first_trees(papers: list[Paper]) -> lightgbm.Booster:
    choices = [c for p in papers for c in _choices(p, p.every, p.features, SAMPLED)]
    return _fitted(choices, START, 300, 0.1)


def add_shortlist(paper: Paper, trees: lightgbm.Booster) -> None:
    first = weighing.chances(paper.every, trees.predict(paper.features, raw_score=True) + START)
    rows = dict(zip(_flat(paper.every), paper.features, strict=True))
    for candidate, chance in (p for listed in first.values() for p in listed[: weighing.KEPT]):
        if chance > weighing.LEAST:
            candidate.features = dict(zip(paper.names, rows[candidate].tolist(), strict=True))
    paper.shortlist = weighing.reconsidered(first)


def matrix(shortlist: Field) -> np.ndarray:
    return np.array([list(c.features.values()) for c in _flat(shortlist)], np.float32)


def second_trees(papers: list[Paper]) -> lightgbm.Booster:
    choices = [c for p in papers for c in _choices(p, p.shortlist, matrix(p.shortlist), 1)]
    start = np.concatenate([weighing.first_odds(paper.shortlist) for paper in papers])
    return _fitted(choices, start, 150, 0.05)


def as_json(trees: lightgbm.Booster, names: list[str]) -> list[object]:
    def nested(node: dict) -> object:
        if "leaf_value" in node:
            return round(node["leaf_value"], 3)
        threshold = float(f"{node['threshold']:.5g}") if abs(node["threshold"]) > 1e-9 else 0
        threshold = threshold or (-1e-9 if node["threshold"] < 0 else 0)
        sides = map(nested, (node["left_child"], node["right_child"]))
        return [names[node["split_feature"]], threshold, *sides]

    return [nested(tree["tree_structure"]) for tree in trees.dump_model()["tree_info"]]


def save(papers: list[Paper]) -> None:
    names = list(next(c for paper in papers for c in _flat(paper.shortlist)).features)
    sets = [START, *as_json(first_trees(papers), names)], as_json(second_trees(papers), names)
    lines = (",\n".join(json.dumps(tree, separators=(",", ":")) for tree in one) for one in sets)
    weighing.TREES.write_text("[[\n" + "\n],[\n".join(lines) + "\n]]\n", "utf-8")


def write_trees(folder: Path) -> None:
    """The second trees learn from first weighings by trees that never saw the paper."""
    with Pool(2) as pool:
        paths = pool.map(partial(read_part, folder), FITTED_ON)
    gc.disable()
    papers = [paper for path in paths for paper in papers_in(path) if paper.names]
    for part in FITTED_ON:
        trees = first_trees([paper for paper in papers if paper.part != part])
        for paper in (paper for paper in papers if paper.part == part):
            add_shortlist(paper, trees)
    save(papers)
