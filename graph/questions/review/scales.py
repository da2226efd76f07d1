"""Finds the boards that a paper may be on, and loads the scores of each of their metrics."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from math import fsum, log

from citewalk.graph import limits
from citewalk.graph.model import ids
from citewalk.graph.model.manuscript import Manuscript
from citewalk.graph.model.measures import is_setting
from citewalk.graph.model.name_matching import name_of, share, stems, text_of
from citewalk.graph.model.nodes import Benchmark, Metric, Result
from citewalk.graph.stores.reader import Reader

_BY_NAME, _BY_CITATION = 120, 30
_MOST_RESULTS = 12_000


@dataclass(frozen=True, eq=False)
class Scale:
    """One metric of one board."""

    board: Benchmark
    metric: Metric
    scores: list[tuple[float, Result]]
    """The scores, sorted by value."""

    @cached_property
    def values(self) -> list[float]:
        return [value for value, _ in self.scores]

    @cached_property
    def rows(self) -> frozenset[tuple[float, str]]:
        return frozenset((value, r.paper.paper) for value, r in self.scores if r.paper)

    @cached_property
    def papers(self) -> frozenset[str]:
        return frozenset(paper for _, paper in self.rows)

    def is_twin_of(self, other: "Scale") -> bool:
        """Two scales with mostly the same rows are one board that sources name differently."""
        shared = len(self.rows & other.rows)
        return shared > 2 and 2 * shared > min(len(self.rows), len(other.rows))

    @cached_property
    def by_month(self) -> list[tuple[str, float]]:
        dated = (
            (r.date or (r.paper and ids.arxiv_month([r.paper.paper])), v) for v, r in self.scores
        )
        return sorted((date, value) for date, value in dated if date)

    def usual_in(self, date: str) -> float:
        """Return the median of the scores that were reported around that date."""
        place = bisect_left(self.by_month, (date,))
        around = sorted(value for _, value in self.by_month[max(0, place - 3) : place + 3])
        return (around or self.values)[len(around or self.values) // 2]

    def near(self, value: float, margin: float) -> list[tuple[float, Result]]:
        start = bisect_left(self.values, value - margin)
        return self.scores[start : bisect_right(self.values, value + margin, start)]

    def is_better(self, value: float, than: float) -> bool:
        return value < than if self.metric.direction == "lower" else value > than


def scales_of(graph: Reader, boards: Iterable[Benchmark], without: Collection[str]) -> list[Scale]:
    """`without` holds the reviewed paper's ids, whose rows are left out."""
    by_id = {board.id: board for board in boards}
    scores = defaultdict(list)
    for result in graph.pointing_to(Result, "ON", by_id):
        if not result.paper or result.paper.paper not in without:
            for score in result.scores:
                if score.value is not None:
                    scores[result.benchmark.id, score.metric].append((score.value, result))
    return [
        Scale(board, metric, sorted(scores[board.id, metric.name], key=lambda s: (s[0], s[1].id)))
        for _, board in sorted(by_id.items())
        for metric in board.metrics
        if scores[board.id, metric.name] and not is_setting(metric.name)
    ]


def likely_boards(graph: Reader, paper: Manuscript, cited: Collection[str]) -> list[Benchmark]:
    """Find boards whose datasets the paper names, or on which its references have results."""
    about = f"{paper.paper.title or ''}. {paper.paper.abstract or ''}"
    cells = {cell.text for grid in paper.tables for row in grid.rows for cell in row}
    said = [about, *(f"{grid.caption} {grid.context}" for grid in paper.tables), *sorted(cells)]
    everywhere = text_of(" . ".join(text for text in said if not text.replace(".", "").isdigit()))
    abstract_words, prose, named = text_of(about), text_of(paper.text), {}
    for hit in graph.search("benchmark", [], limits.ITEMS)[1]:
        task, _, dataset = hit.name.partition(" on ")
        fit = max(share(name_of(dataset), everywhere), 0.8 * share(name_of(dataset), prose))
        if fit >= 0.25 and (fit_of_task := share(name_of(task), abstract_words)) + 2 * fit >= 1:
            named[hit.id] = 2.5 * fit + 2 * fit_of_task + min(hit.weight, 20) / 15
    reported = graph.pointing_to(Result, "REPORTED_IN", cited)
    rivals = {(result.benchmark.id, result.paper.paper) for result in reported if result.paper}
    shared = Counter(board for board, _ in sorted(rivals))
    best = sorted(named, key=lambda board: (-named[board] - min(shared[board], 3) / 2, board))
    wanted = [*best[:_BY_NAME], *(board for board, n in shared.most_common(_BY_CITATION) if n > 1)]
    boards, size = graph.nodes(Benchmark, wanted), 0
    return [
        boards[name]
        for name in dict.fromkeys(wanted)
        if (size := size + boards[name].results) <= _MOST_RESULTS
    ]


def kinship(graph: Reader, paper: Manuscript, scales: Iterable[Scale]) -> dict[str, float]:
    """Score each board by how similar its papers' titles are to this title and abstract."""
    on_board = defaultdict[str, set[str]](set)
    for scale in scales:
        on_board[scale.board.id].update(r.paper.paper for _, r in scale.scores if r.paper)
    papers = graph.papers(set().union(*on_board.values()))
    titles = {name: stems(found.title) for name, found in papers.items() if found.title}
    uses = Counter(stem for title in titles.values() for stem in title)
    ours = stems(f"{paper.paper.title} {paper.paper.abstract}")
    rarity = {stem: log(1 + len(titles) / n) for stem, n in uses.items()}
    likeness = {
        name: fsum(rarity[stem] for stem in title & ours)
        / (fsum(map(rarity.__getitem__, title)) + 5)
        for name, title in titles.items()
    }
    found = {}
    for board, names in on_board.items():
        best = sorted((likeness[name] for name in names if name in likeness), reverse=True)
        found[board] = sum(best[:3]) / 3 + sum(best) / (len(best) + 1)
    return found
