"""Where a literature is evaluated: the boards and tasks on which its papers have results."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain

from pydantic import Field

from citewalk.graph.answers.answer import PaperRef
from citewalk.graph.model.name_matching import stems
from citewalk.graph.model.nodes import Benchmark, Ref, Result
from citewalk.graph.model.records import Model
from citewalk.graph.model.text import slug
from citewalk.graph.stores.reader import Reader

_PAPERS, _FIRST, _SEVERAL = 100, 20, 3
_BOARDS, _OF_A_TASK, _TASKS = 6, 3, 3
_LEAST = 0.25  # Of the best board's fit.


class Leader(Model):
    method: str | None
    paper: PaperRef | None
    metric: str
    raw: str


class Ground(Model):
    benchmark: Ref
    results: int
    why: str
    leader: Leader | None = Field(description="Null if the board's direction is not known.")


class Grounds(Model):
    boards: list[Ground] = Field(default_factory=list, description="Where to evaluate.")
    tasks: list[Ref] = Field(default_factory=list)


def grounds_of(graph: Reader, papers: Sequence[str]) -> Grounds:
    """`papers` has the best first. One with results everywhere counts less for each board."""
    ranks = {paper: rank for rank, paper in enumerate(papers[:_PAPERS])}
    on_boards = defaultdict[str, set[str]](set)
    for result in graph.pointing_to(Result, "REPORTED_IN", ranks):
        if result.paper:
            on_boards[result.paper.paper].add(result.benchmark.id)
    scores, entrants = defaultdict[str, float](float), defaultdict[str, list[int]](list)
    for paper, own in sorted(on_boards.items()):
        for name in own:
            scores[name] += 1 / (ranks[paper] + _FIRST) / len(own) ** 0.5
            entrants[name].append(ranks[paper])
    titles = (paper.title or "" for paper in graph.papers(papers[:_FIRST]).values())
    subject = {stem for stem, n in Counter(chain(*map(_stems, titles))).items() if n > 1}

    def fit(board: Benchmark) -> float:
        """A task must be named in the first titles, unless several of the first papers agree."""
        named = len(_stems(board.task) & subject) / (len(_stems(board.task)) or 1)
        is_agreed = sum(rank < _FIRST for rank in entrants[board.id]) >= _SEVERAL
        is_named = named > 0.5 and len(entrants[board.id]) > 1
        is_backed = board.results >= _SEVERAL and (is_named or is_agreed)
        return round(float(is_backed * scores[board.id] * (0.5 + named) ** 2), 9)

    likely = sorted(scores, key=lambda name: (-round(scores[name], 9), name))[:_PAPERS]
    boards = graph.nodes(Benchmark, likely)
    fits = {name: fit(board) for name, board in boards.items()}
    least = _LEAST * max(fits.values(), default=0)
    fitting = sorted((name for name in fits if fits[name] > least), key=lambda n: (-fits[n], n))
    chosen, tasks, datasets = list[Benchmark](), Counter[str](), set[str]()
    for board in (boards[name] for name in fitting):
        if tasks[slug(board.task)] < _OF_A_TASK and slug(board.dataset) not in datasets:
            chosen.append(board)
            tasks[slug(board.task)] += 1
            datasets.add(slug(board.dataset))
    del chosen[_BOARDS:]

    def ground(board: Benchmark) -> Ground:
        why = f"{len(entrants[board.id])} of the {len(ranks)} best papers are on it"
        return Ground(
            benchmark=board.ref(), results=board.results, why=why, leader=_leader(graph, board)
        )

    names = list({slug(board.task): board.task for board in chosen}.values())[:_TASKS]
    return Grounds(boards=list(map(ground, chosen)), tasks=[Ref(id=slug(n), name=n) for n in names])


def _stems(text: str) -> set[str]:
    return {stem.removesuffix("s") for stem in stems(text)}


def _leader(graph: Reader, board: Benchmark) -> Leader | None:
    if not board.metrics or (metric := board.metrics[0]).direction == "unknown":
        return None
    first = min(graph.pointing_to(Result, "ON", [board.id]), key=lambda result: result.position)
    if not (score := first.score(metric.name)):
        return None
    papers = graph.papers([first.paper.paper] if first.paper else [])
    paper = next(map(PaperRef.of, papers.values()), None)
    method = first.method and first.method.name
    return Leader(method=method, paper=paper, metric=metric.name, raw=score.text)
