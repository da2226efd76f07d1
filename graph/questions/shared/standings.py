"""A board with its results and their methods, in the order of one metric."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from citewalk.graph.errors import Candidate, NotFoundError
from citewalk.graph.model.nodes import Benchmark, Method, Metric, Result
from citewalk.graph.model.text import count, metric_key, shorten
from citewalk.graph.questions.shared import advice
from citewalk.graph.questions.shared.answers import Advice, Taken, by_rank
from citewalk.graph.questions.shared.naming import checked, find_benchmark
from citewalk.graph.stores.reader import Reader


@dataclass(frozen=True)
class Standings:
    board: Benchmark
    taken: Taken
    metric: Metric | None
    results: list[Result]

    def rank(self, result: Result) -> int | None:
        score = result.score(self.metric and self.metric.name)
        return score.rank if score else None

    def caveats(self) -> Iterator[Advice]:
        board, metric = self.board, self.metric
        if board.declared_results and board.results < board.declared_results:
            yield Advice.of(
                "board-partial",
                f"{board.results:,} of the board's {count(board.declared_results, 'result')} are "
                "loaded, and ranks count only those. Load its other pages.",
            )
        if not metric:
            return
        if metric.direction == "unknown":
            yield advice.set_direction(board.id, metric.name)
        elif metric.direction_basis == "assumed":
            yield Advice.of(
                "direction-assumed",
                f"From its name alone, {metric.direction} {metric.name} is assumed to be better.",
            )
        yield from (Advice.of("metric-warning", warning) for warning in metric.warnings)
        if twins := self._twins(metric):
            yield Advice.of(
                "counted-twice",
                f"{count(twins, 'result')} may be counted twice: another source has the same paper "
                f"and {metric.name}, but differs in another score, the method or the "
                "configuration.",
            )

    def _twins(self, metric: Metric) -> int:
        if len(self.board.sources) < 2:
            return 0
        alike: defaultdict[tuple[str, float], Counter[tuple[str, ...]]] = defaultdict(Counter)
        for result in self.results:
            if result.paper and (score := result.score(metric.name)) and score.value is not None:
                alike[result.paper.paper, score.value][tuple(result.sources)] += 1
        return sum(rows.total() - max(rows.values()) for rows in alike.values())


def standings(graph: Reader, name: str, metric: str | None = None) -> Standings:
    board, taken = find_benchmark(graph, name)
    results = graph.pointing_to(Result, "ON", [board.id])
    table = Standings(board, taken, find_metric(board, metric), results)
    results.sort(key=lambda result: (by_rank(table.rank(result)), result.position))
    return table


def find_metric(board: Benchmark, name: str | None) -> Metric | None:
    """The metric of this name, or without a name the board's main one."""
    if name is None:
        return board.metrics[0] if board.metrics else None
    for metric in board.metrics:
        if metric_key(metric.name) == metric_key(checked(name)):
            return metric
    raise NotFoundError(
        f"{board.name} has no metric “{shorten(checked(name))}”.",
        [Candidate("metric", metric.name, "") for metric in board.metrics],
    )


def methods_of(graph: Reader, results: Iterable[Result]) -> dict[str, Method]:
    """Each result's method, by the result's id."""
    used = {result.id: result.method.id for result in results if result.method}
    methods = graph.nodes(Method, set(used.values()))
    return {result: methods[method] for result, method in used.items()}


def papers_behind(graph: Reader, results: Sequence[Result]) -> list[str]:
    """The results' reporting and origin papers, each once, in the results' order."""
    origins = {result: method.origin for result, method in methods_of(graph, results).items()}
    links = (link for result in results for link in (result.paper, origins.get(result.id)))
    return list(dict.fromkeys(link.paper for link in links if link))
