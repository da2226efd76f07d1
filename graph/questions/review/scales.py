"""Finds the boards that a paper may be on, and loads the scores of each of their metrics."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from math import fsum, log
from statistics import median

from citewalk.graph.model import ids
from citewalk.graph.model.dates import months_after
from citewalk.graph.model.manuscript import Manuscript
from citewalk.graph.model.measures import is_setting, quantity
from citewalk.graph.model.name_matching import name_of, share, stems, text_of
from citewalk.graph.model.nodes import Benchmark, Metric, Result
from citewalk.graph.model.scores import rounding_of
from citewalk.graph.questions.boards.twin_boards import are_twins
from citewalk.graph.stores.reader import Reader, SearchHit

_BY_NAME, _BY_CITATION = 120, 30
_MOST_RESULTS = 12_000
_RATIO_OF_OTHER_UNITS = 20


@dataclass(frozen=True, eq=False)
class Scale:
    """One metric of one board."""

    board: Benchmark
    metric: Metric
    scores: list[tuple[float, Result]]
    """The scores, sorted by value."""

    @property
    def is_cost(self) -> bool:
        return is_setting(self.metric.name)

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
        """Whether the two are one metric of twin boards."""
        shared = len(self.rows & other.rows)
        is_same = 2 * shared > len(self.papers & other.papers) > 0
        is_same |= quantity(self.metric.name) == quantity(other.metric.name)
        is_same &= self.metric.direction == other.metric.direction
        return is_same and self.board.id != other.board.id and are_twins(self.board, other.board)

    @cached_property
    def decimals(self) -> float:
        return median(decimals_of(value) for value in self.values)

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

    def months_from(self, date: str) -> float:
        """How far the nearest result is in time, up to five years. An undated draft is near."""
        place = bisect_left(self.by_month, (date,))
        around = self.by_month[max(0, place - 1) : place + 1]
        return (
            min([60, *(abs(months_after(date, other)) for other, _ in around)]) if date < "9" else 3
        )

    def near(self, value: float, margin: float) -> list[tuple[float, Result]]:
        start = bisect_left(self.values, value - margin)
        return self.scores[start : bisect_right(self.values, value + margin, start)]

    def margin(self, result: Result) -> float:
        """How far rounding may have moved the result's score."""
        score = result.score(self.metric.name)
        return min(0.05, rounding_of(score.raw, score.value)) if score and score.value else 0.0

    def is_better(self, value: float, than: float) -> bool:
        return value < than if self.metric.direction == "lower" else value > than


def is_of_a_zoo(result: Result) -> bool:
    """Whether the score is a model zoo's own run, whatever paper it names."""
    return bool(result.home) or "model-index" in (result.own_method or "")


def is_in_scale(value: float, other: float) -> bool:
    return max(abs(value), abs(other)) < _RATIO_OF_OTHER_UNITS * min(abs(value), abs(other))


def decimals_of(value: float) -> int:
    return len(f"{value:.6f}".rstrip("0").partition(".")[2])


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
        if scores[board.id, metric.name]
    ]


def dataset_names_in(boards: Iterable[SearchHit]) -> set[str]:
    sizes = Counter[str]()
    for board in boards:
        sizes[name_of(board.name.partition(" on ")[2]).whole] += board.weight
    return {name for name, size in sizes.items() if size > 1 and name[2:] and not name.isdigit()}


def likely_boards(
    graph: Reader, every: Iterable[SearchHit], paper: Manuscript, cited: Collection[str]
) -> list[Benchmark]:
    """Find boards whose datasets the paper names, or on which its references have results."""
    about = f"{paper.paper.title or ''}. {paper.paper.abstract or ''}"
    cells = {cell.text for grid in paper.tables for row in grid.rows for cell in row}
    said = [about, *(f"{grid.caption} {grid.context}" for grid in paper.tables), *sorted(cells)]
    everywhere = text_of(" . ".join(text for text in said if not text.replace(".", "").isdigit()))
    abstract_words, prose, named = text_of(about), text_of(paper.text), {}
    for hit in every:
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


def titles_on(graph: Reader, scales: Iterable[Scale]) -> dict[str, str]:
    papers = graph.papers({paper for scale in scales for paper in scale.papers})
    return {name: paper.title for name, paper in papers.items() if paper.title}


def kinship(
    paper: Manuscript, scales: Iterable[Scale], titled: Mapping[str, str]
) -> dict[str, float]:
    """Score each board by how similar its papers' titles are to this title and abstract."""
    on_board = defaultdict[str, set[str]](set)
    for scale in scales:
        on_board[scale.board.id].update(r.paper.paper for _, r in scale.scores if r.paper)
    titles = {name: stems(title) for name, title in titled.items()}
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
