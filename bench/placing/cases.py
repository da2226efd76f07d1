"""The labelled papers in six parts, each with a store of `arxiv/` less that part's rows."""

import csv
import gzip
import re
import tarfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import citewalk
from bench.support import DATA
from citewalk.graph.model.scores import read_number
from citewalk.graph.model.text import digest, metric_key, slug

FITTED_ON, HELD_OUT = (1, 2, 4, 5), (0, 3)
OTHER_PAPERS = 3


class Label(NamedTuple):
    board: str
    metric: str
    value: float


class Case(NamedTuple):
    path: Path
    labels: set[Label]
    scores: set[Label]
    """The labels, plus scores on small boards or in another scale. The fit uses these."""
    twins: dict[str, set[str]]

    def is_right(self, label: Label, placed: Label) -> bool:
        is_on_twin = placed.board in self.twins.get(label.board, ())
        return placed == label or (is_on_twin and placed.value == label.value)


def unpack(folder: Path) -> None:
    for archive in (DATA / "papers").glob("tables*.tar.xz"):
        with tarfile.open(archive) as packed:
            packed.extractall(folder, filter="data")


def prepared(folder: Path, part: int) -> tuple[citewalk.Citewalk, Iterator[Case]]:
    own_part = (p for p in sorted(folder.rglob("*.tex")) if int(digest(p.name), 16) % 6 == part)
    paths = {_bare(path.stem): path for path in own_part}
    with gzip.open(DATA / "arxiv/results.csv.gz", "rt", encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    with (folder / f"{part}.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *(r for r in rows if _bare(r[5]) not in paths)])
    graph = citewalk.open(folder / f"{part}.db")
    graph.load(file.name, DATA / "arxiv/papers.csv.gz", DATA / "arxiv/citations.csv.gz")
    own, others = defaultdict(set), defaultdict(set)
    for _, task, dataset, metric, raw, paper in rows:
        label = Label(slug(f"{task} on {dataset}"), metric_key(metric), read_number(raw))
        if _bare(paper) in paths:
            own[_bare(paper)].add(label)
        else:
            others[label[:2]].add(_bare(paper))

    def case(paper: str, path: Path) -> Case:
        latex = path.read_text("utf-8", "replace")
        path.write_text(latex, "utf-8")  # A few are in another encoding, and would be refused.
        written = _numbers_in_tables(latex)
        labels = {
            x for x in own[paper] if x.value in written and len(others[x[:2]]) >= OTHER_PAPERS
        }
        boards = {label.board for label in labels}
        twins = {b: {twin.id for twin in graph.leaderboard(b, limit=0).twins} for b in boards}
        return Case(path, labels, own[paper], twins)

    return graph, (found for pair in paths.items() if (found := case(*pair)).labels)


def _bare(paper: str) -> str:
    return re.sub(r"v\d+$", "", paper)


def _numbers_in_tables(latex: str) -> set[float]:
    """This does not use citewalk's reader, so that a table which the reader misses costs recall."""
    bodies = re.findall(
        r"(?s)\\begin{tabular.*?\\end{tabular[x*y]?}\s*(?![\s&\\]*[&]|\s*\\\\)", latex
    )
    return {float(number) for body in bodies for number in re.findall(r"\d*\.?\d+", body)}


def figures(outcomes: Iterable[tuple[Case, set[Label]]]) -> str:
    """Precision and recall, as means over papers."""
    precisions, recalls = [], []
    for case, placed in outcomes:
        by_value = defaultdict(list)
        for one in placed:
            by_value[one.value].append(one)
        anywhere = {label.value for label in case.labels} & by_value.keys()
        right = [x for x in case.labels if any(case.is_right(x, p) for p in by_value[x.value])]
        recalls.append(len(right) / len(case.labels))
        precisions += [len({label.value for label in right}) / len(anywhere)] if anywhere else []
    return f"{len(recalls)} papers: precision {fmean(precisions):.3f}, recall {fmean(recalls):.3f}"
