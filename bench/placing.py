"""How well `review` places papers' scores, against the rows that Papers with Code has for them.

python -m bench.placing          the figures, on the papers that the weights know and on the rest
python -m bench.placing --fit    writes graph/questions/review/weights.py
"""

import csv
import gzip
import re
import sys
import tarfile
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

import citewalk
from bench.support import DATA
from citewalk.api.library import in_one_snapshot
from citewalk.graph.model.manuscript import Manuscript
from citewalk.graph.model.scores import read_number
from citewalk.graph.model.text import digest, metric_key, slug
from citewalk.graph.questions.review import paper_scores, weights
from citewalk.graph.questions.review.placing import UNFITTED, Field, reconsider
from citewalk.graph.questions.review.references import References
from citewalk.loaders.input.file import InputFile
from citewalk.loaders.papers.formats import one_manuscript

OTHER_PAPERS = 3
UNLABELLED, ELSEWHERE = 0.02, 0.3
"""The weight of a series that is on no candidate board: without a label, and with one."""
PENALTY = 3.0
AGAINST = re.compile(
    r"distance|scaled|tiny|missing|has details|other |a part|a better|a longer|head its"
    r"|width|block|single|whole numbers|^row$"
)
EITHER_WAY = {"any", "size", "only metric"}
"""These weights may have either sign. The others are bounded, or so few papers would overfit."""
TEMPLATE = '''"""The weight of each placing feature, written by `python -m bench.placing --fit`."""

_IN_EACH_WEIGHING = {
LINES
}
FIRST, SECOND = ({name: pair[n] for name, pair in _IN_EACH_WEIGHING.items()} for n in (0, 1))
'''


class Label(NamedTuple):
    board: str
    metric: str
    value: float


class Case(NamedTuple):
    path: Path
    manuscript: Manuscript
    labels: set[Label]
    scores: set[Label]
    """The labels, plus scores on small boards or in another scale. The fit uses these."""

    @property
    def is_held_out(self) -> bool:
        return int(digest(self.path.name), 16) % 3 == 0


@contextmanager
def prepared() -> Iterator[tuple[citewalk.Citewalk, list[Case]]]:
    """`arxiv/` without these papers' rows, and each paper with its labels."""
    with (
        tempfile.TemporaryDirectory() as folder,
        tarfile.open(DATA / "papers/tables.tar.xz") as tar,
    ):
        tar.extractall(folder, filter="data")
        paths = {_bare(path.stem): path for path in sorted(Path(folder).rglob("*.tex"))}
        with gzip.open(DATA / "arxiv/results.csv.gz", "rt", encoding="utf-8") as file:
            header, *rows = csv.reader(file)
        with Path(folder, "results.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *(r for r in rows if _bare(r[5]) not in paths)])
        graph = citewalk.open(Path(folder, "store"))
        graph.load(file.name, DATA / "arxiv/papers.csv.gz", DATA / "arxiv/citations.csv.gz")
        own, others = defaultdict(set), defaultdict(set)
        for _, task, dataset, metric, raw, paper in rows:
            label = Label(slug(f"{task} on {dataset}"), metric_key(metric), read_number(raw))
            if _bare(paper) in paths:
                own[_bare(paper)].add(label)
            else:
                others[label[:2]].add(_bare(paper))
        cases = []
        for paper, path in paths.items():
            latex = path.read_text("utf-8", "replace")
            path.write_text(latex, "utf-8")  # A few are in another encoding, and would be refused.
            written = _numbers_in_tables(latex)
            labels = {
                x for x in own[paper] if x.value in written and len(others[x[:2]]) >= OTHER_PAPERS
            }
            cases.append(Case(path, one_manuscript(InputFile(path, str(path))), labels, own[paper]))
        yield graph, cases


def _bare(paper: str) -> str:
    return re.sub(r"v\d+$", "", paper)


def _numbers_in_tables(latex: str) -> set[float]:
    """This does not use citewalk's reader, so that a table which the reader misses costs recall."""
    bodies = re.findall(
        r"(?s)\\begin{tabular.*?\\end{tabular[x*y]?}\s*(?![\s&\\]*[&]|\s*\\\\)", latex
    )
    return {float(number) for body in bodies for number in re.findall(r"\d*\.?\d+", body)}


def measure(graph: citewalk.Citewalk, cases: list[Case]) -> Counter[str]:
    sums = Counter[str]()
    for case in cases:
        placed = {
            Label(column.benchmark.id, metric_key(column.metric), row.value)
            for column in graph.review(case.path, limit=0).placed
            for row in column.rows
        }
        right = placed & case.labels
        anywhere = {x.value for x in placed} & {x.value for x in case.labels}
        sums.update(labels=len(case.labels), recalled=len(right))
        sums.update(placed=len(anywhere), right=len({x.value for x in right}))
    return sums


def candidates(graph: citewalk.Citewalk, case: Case) -> Field:
    def work(snapshot) -> Field:
        cited = References.of(snapshot.graph, case.manuscript)
        return paper_scores.candidates(snapshot.graph, case.manuscript, cited, (), ())

    field = in_one_snapshot(graph, work)
    for listed in field.values():
        for candidate in listed:
            candidate.scale.scores.clear()  # Those of 200 papers' boards would take gigabytes.
    return field


def examples(
    case: Case, field: Field
) -> Iterator[tuple[list[dict[str, float]], list[bool], float]]:
    """For each series, its candidates' features, which are right, and how much it counts."""
    right = {
        c: any(
            Label(c.scale.board.id, metric_key(c.scale.metric.name), c.conversion(e.value))
            in case.scores
            for e in series.entries
        )
        for series, listed in field.items()
        for c in listed
    }
    values = {label.value for label in case.scores}
    # A table's series are its rows or its columns, whichever has the better right candidate.
    support = defaultdict(lambda: [0.0, 0.0])
    for c in filter(right.get, right):
        signs = ("surprise", "metric in heading", "dataset in heading")
        ways = support[id(c.series.grid)]
        ways[c.series.is_row] = max(ways[c.series.is_row], 0.1 + sum(map(c.features.get, signs)))
    runs = defaultdict(bool, {grid: rows > columns for grid, (columns, rows) in support.items()})
    for series, listed in field.items():
        is_labelled = any(map(right.get, listed)) or any(e.value in values for e in series.entries)
        marks = [right[c] and runs[id(series.grid)] == series.is_row for c in listed]
        if listed:
            yield (
                [c.features for c in listed],
                marks,
                1.0 if any(marks) else ELSEWHERE if is_labelled else UNLABELLED,
            )


def fit(found: list[tuple[list[dict[str, float]], list[bool], float]]) -> dict[str, float]:
    """Fit a conditional logit, whose choices are a series' candidates and "none of them"."""
    names = [name for name in found[0][0][0] if name not in UNFITTED]
    features = np.array(
        [[c[name] for name in names] for listed, _, _ in found for c in listed], float
    )
    group = np.repeat(np.arange(len(found)), [len(listed) for listed, _, _ in found])
    is_right = np.array([mark for _, marks, _ in found for mark in marks])
    counts = np.array([count for _, _, count in found])
    is_none = np.bincount(group, is_right) == 0

    held = np.array([0.01 if name == "any" else PENALTY for name in names])
    bounds = [
        (None, 0) if AGAINST.search(n) else (None if n in EITHER_WAY else 0, None) for n in names
    ]

    def loss(w: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(np.clip(features @ w, -40, 40))
        every, good = 1 + np.bincount(group, odds), is_none + np.bincount(group, odds * is_right)
        slope = counts[group] * odds * (1 / every[group] - is_right / good[group])
        return counts @ np.log(every / good) + held @ w**2, features.T @ slope + 2 * held * w

    best = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", bounds=bounds).x
    return {name: round(float(weight), 2) for name, weight in zip(names, best, strict=True)}


def write(cases: list[Case], fields: list[Field]) -> None:
    def fitted() -> dict[str, float]:
        return fit(
            [e for case, field in zip(cases, fields, strict=True) for e in examples(case, field)]
        )

    first = fitted()
    for field in fields:
        reconsider(field, first)
    lines = "".join(
        f'    "{n}": ({first.get(n, 0.0)}, {w}),\n'
        for n, w in fitted().items()
        if w or first.get(n)
    )
    Path(weights.__file__).write_text(TEMPLATE.replace("LINES\n", lines), "utf-8")


if __name__ == "__main__":
    with prepared() as (store, every_case):
        fitted_on = [case for case in every_case if not case.is_held_out]
        if "--fit" in sys.argv:
            write(fitted_on, [candidates(store, case) for case in fitted_on])
            sys.exit()
        held_out = [case for case in every_case if case.is_held_out]
        known, new = (
            measure(store, [case for case in some if case.labels]) for some in (fitted_on, held_out)
        )
        for name, sums in (("Fitted on", known), ("Held out", new), ("All", known + new)):
            precision, recall = sums["right"] / sums["placed"], sums["recalled"] / sums["labels"]
            print(
                f"{name}, {sums['labels']} labels: precision {precision:.3f}, recall {recall:.3f}"
            )
