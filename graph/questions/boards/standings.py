"""A board's results in the order of one metric, and the advice that goes with that order."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from citewalk.graph.answers import advice
from citewalk.graph.answers.answer import Advice, Taken
from citewalk.graph.errors import AmbiguousError, Candidate, NotFoundError
from citewalk.graph.model.measures import quantity
from citewalk.graph.model.nodes import Benchmark, Method, Metric, PaperLink, Result, Score
from citewalk.graph.model.text import count, fold, metric_key, shorten, slug
from citewalk.graph.names.naming import checked, find_benchmark
from citewalk.graph.resolve.metrics import is_named
from citewalk.graph.stores.reader import Reader


@dataclass(frozen=True)
class Standings:
    board: Benchmark
    taken: Taken
    metric: Metric | None
    results: list[Result]

    def by(self, metric: Metric | None) -> "Standings":
        table = replace(self, metric=metric)
        best_first = sorted(self.results, key=lambda r: (table._place(r), r.position))
        return replace(table, results=best_first)

    def unguessed(self) -> "Standings":
        """Split rows that a guess merged, and drop the names that were taken from tables.

        A split row keeps the merged method, as its own has no node.
        """
        rows = [
            part.model_copy(update=_stated_name(part, result))
            for result in self.results
            for part in result.unguessed or [result]
        ]
        return replace(self, results=sorted(rows, key=self._place))

    def score(self, result: Result) -> Score | None:
        return result.score(self.metric and self.metric.name)

    def rank(self, result: Result) -> int | None:
        return score.rank if (score := self.score(result)) else None

    def value(self, result: Result) -> float | None:
        return score.value if (score := self.score(result)) else None

    def place_of(self, value: float | None) -> tuple[bool, float]:
        """Sort by value, because a metric of unknown direction has an order but no ranks."""
        return value is None, (value or 0) * (1 if self.metric and self.metric.lowest_first else -1)

    def _place(self, result: Result) -> tuple[bool, float]:
        return self.place_of(self.value(result))

    def caveats(self) -> Iterator[Advice]:
        board, metric = self.board, self.metric
        if board.declared_results and board.results < board.declared_results:
            share = f"{board.results:,} of the board's {count(board.declared_results, 'result')}"
            finding = f"The store has only {share}, so ranks may be wrong. Load its other pages."
            yield Advice.of("board-partial", finding)
        if not metric:
            return
        if metric.results == 1:
            finding = f"Only one result has a score for {metric.name}, so rank 1 means little."
            yield Advice.of("only-result", finding)
        yield from advice.on_direction(board.id, metric)
        yield from (Advice.of("metric-warning", warning) for warning in metric.warnings)
        if twins := [d for d in board.doubts if (d.kind, d.about) == ("suggestion", "result")]:
            finding = (
                f"{count(len(twins), 'result')} may be counted twice, as two sources give the same "
                "paper and score with different details. "
                f"See “{twins[0].first.name.removesuffix(f' on {board.name}')}”."
            )
            yield advice.join_them("counted-twice", finding, twins[0])
        for doubt in (d for d in board.doubts if (d.kind, d.about) == ("suggestion", "metric")):
            if doubt.first.id == f"metric:{board.id}/{metric.name}":
                other = doubt.second.name.removesuffix(f" on {board.name}")
                finding = f"{other} may be the same metric: {doubt.reason}."
                yield advice.join_them("same-metric", finding, doubt)

    def age(self) -> Iterator[Advice]:
        if newest := self.board.newest:
            finding = f"The newest dated result is from {newest[:7]}. Later ones may be better."
            yield Advice.of("data-ends", finding)


def _stated_name(part: Result, whole: Result) -> dict[str, object]:
    is_stated = part.method and not whole.name_reason
    return {"method": whole.method if is_stated else None, "name_reason": None}


def standings(graph: Reader, name: str, metric: str | None = None) -> Standings:
    board, taken = find_benchmark(graph, name)
    results = graph.pointing_to(Result, "ON", [board.id])
    return Standings(board, taken, None, results).by(find_metric(board, metric))


def side_by_side(graph: Reader, names: Sequence[str]) -> list[Standings]:
    """Each board once. A dataset that has several boards means that of the other boards' task."""
    found, unclear = dict[str, Standings](), dict[str, AmbiguousError]()
    for name in names:
        try:
            found[name] = standings(graph, name)
        except AmbiguousError as error:
            unclear[name] = error
    tasks = {table.board.task for table in found.values()}
    for name, refusal in unclear.items():
        boards = graph.named(Benchmark, f"dataset:{slug(name)}")
        if len(fitting := [board for board in boards if {board.task} == tasks]) != 1:
            raise refusal
        table = standings(graph, fitting[0].id)
        taken = table.taken.model_copy(update={"asked": name, "how": "the other boards' task"})
        found[name] = replace(table, taken=taken)
    return list({found[name].board.id: found[name] for name in names}.values())


def find_metric(board: Benchmark, name: str | None) -> Metric | None:
    """The metric of this name, or without a name the board's main one."""
    if name is None:
        return board.metrics[0] if board.metrics else None
    if metric := metric_called(board, name):
        return metric
    raise NotFoundError(
        f"{board.name} has no metric “{shorten(checked(name))}”.",
        [Candidate("metric", metric.name, "") for metric in board.metrics],
    )


def metric_called(board: Benchmark, name: str) -> Metric | None:
    for fits in (lambda known, typed: metric_key(known) == metric_key(typed), is_named):
        for metric in board.metrics:
            if any(fits(known, checked(name)) for known in (metric.name, *metric.other_names)):
                return metric
    sizes = (metric for metric in board.metrics if quantity(metric.name) in ("parameters", "flops"))
    return next((size for size in sizes if quantity(size.name) == quantity(name)), None)


def methods_of(graph: Reader, results: Iterable[Result]) -> dict[str, Method]:
    """Map each result's id to its method."""
    used = {result.id: result.method.id for result in results if result.method}
    methods = graph.nodes(Method, set(used.values()))
    return {result: methods[method] for result, method in used.items()}


def main_methods(graph: Reader, papers: Collection[str]) -> dict[str, Method]:
    """For each paper, the one of its methods that its title names, or else a catalogue's."""
    introduced, titles = defaultdict(list), graph.papers(papers)
    for method in graph.pointing_to(Method, "INTRODUCED_IN", papers):
        introduced[method.origin.paper if method.origin else ""].append(method)
    main = {}
    for paper, methods in introduced.items():
        known = [method for method in methods if method.in_catalogue]
        titled = [m for m in known or methods if _is_in_title(m, titles[paper].title or "")]
        if titled or len(known) == 1:
            main[paper] = min(titled or known, key=lambda m: (-m.used_by, len(m.name), m.id))
    return main


def _is_in_title(method: Method, title: str) -> bool:
    names = filter(None, (method.name, method.full_name))
    return any(re.search(rf"\b{re.escape(fold(name))}s?\b", fold(title)) for name in names)


def origins_of(graph: Reader, results: Sequence[Result]) -> dict[str, PaperLink | None]:
    """Map each result's id to its origin, which is its method's if it has one."""
    methods = methods_of(graph, results)
    return {r.id: methods[r.id].origin if r.id in methods else r.origin for r in results}


def papers_and_guesses(
    graph: Reader, results: Sequence[Result], inferred: bool = True
) -> tuple[list[str], set[str]]:
    """Return the reporting and origin papers in order, and those that only a guess leads to."""
    origins = origins_of(graph, results)
    links = [link for result in results for link in (result.paper, origins.get(result.id)) if link]
    followed = dict.fromkeys(filter(None, (link.followed(inferred) for link in links)))
    stated = {link.followed(inferred=False) for link in links}
    return list(followed), {link.paper for link in links} - stated
