"""Where a literature is evaluated: the boards and tasks on which its papers have results."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from pydantic import Field

from citewalk.graph.answers.answer import PaperRef
from citewalk.graph.model.nodes import Benchmark, Dataset, Ref, Result
from citewalk.graph.model.records import Model
from citewalk.graph.model.text import slug
from citewalk.graph.stores.reader import Reader

_BOARDS, _OF_A_TASK, _TASKS, _FEWEST_RESULTS = 6, 2, 3, 3
_LEAST = 0.2  # Of the best paper's weight, which a board's papers must have together.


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


def grounds_of(graph: Reader, weights: Mapping[str, float]) -> Grounds:
    """`weights` says how well each paper fits. One with results everywhere counts less for each."""
    on_boards, introduced = defaultdict[str, set[str]](set), dict[str, str]()
    results = graph.pointing_to(Result, "REPORTED_IN", weights)
    worked_on = {slug(result.task) for result in results}
    for result in results:
        if result.paper:
            on_boards[result.paper.paper].add(result.benchmark.id)
    datasets = {d.id: d.origin for d in graph.pointing_to(Dataset, "INTRODUCED_IN", weights)}
    for board in graph.pointing_to(Benchmark, "ON_DATASET", datasets):
        if slug(board.task) in worked_on and (origin := datasets.get(board.on_dataset.id)):
            introduced[board.id] = origin.paper
            on_boards[origin.paper].add(board.id)
    scores, papers = defaultdict[str, float](float), Counter[str]()
    for paper, own in sorted(on_boards.items()):
        papers.update(own)
        for name in own:
            scores[name] += weights.get(paper, 0) / len(own) ** 0.5
    boards = graph.nodes(Benchmark, sorted(scores, key=lambda b: (-round(scores[b], 6), b))[:60])
    chosen, tasks, datasets_seen = list[Benchmark](), Counter[str](), set[str]()
    for board in sorted(
        boards.values(), key=lambda b: (-round(scores[b.id] / b.results**0.15, 6), b.id)
    ):
        is_backed = board.results >= _FEWEST_RESULTS and (
            papers[board.id] > 1 or board.id in introduced
        )
        if (
            is_backed
            and scores[board.id] >= _LEAST * max(weights.values())
            and tasks[slug(board.task)] < _OF_A_TASK
            and slug(board.dataset) not in datasets_seen
        ):
            chosen.append(board)
            tasks[slug(board.task)] += 1
            datasets_seen.add(slug(board.dataset))
    del chosen[_BOARDS:]

    def ground(board: Benchmark) -> Ground:
        among = f"of the {len(weights)} best papers"
        why = f"{papers[board.id]} {among} have results on it"
        if board.id in introduced and papers[board.id] == 1:
            why = f"one {among} introduced its dataset"
        return Ground(
            benchmark=board.ref(), results=board.results, why=why, leader=_leader(graph, board)
        )

    names = list({slug(board.task): board.task for board in chosen}.values())[:_TASKS]
    return Grounds(boards=list(map(ground, chosen)), tasks=[Ref(id=slug(n), name=n) for n in names])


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
