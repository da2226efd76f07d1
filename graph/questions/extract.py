"""The whole graph, or the part around a paper or a board, for export."""

from dataclasses import dataclass

from citewalk.graph import limits
from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model.nodes import Benchmark, Dataset, Method, Node, Result
from citewalk.graph.model.papers import PaperDetails
from citewalk.graph.names.naming import find_benchmark, find_paper
from citewalk.graph.questions.boards.standings import methods_of
from citewalk.graph.stores.reader import Pair, Reader, Side


@dataclass(frozen=True)
class Extract:
    """Closed: whatever one of its nodes points to is in it."""

    papers: list[PaperDetails]
    citations: list[Pair]
    complete: set[str]
    """The papers whose complete reference list is all within the extract."""
    nodes: list[Node]


def extract(graph: Reader, paper: str | None, benchmark: str | None, depth: int) -> Extract:
    """Around a paper are its citers and references, around a board its papers and theirs."""
    limits.check_range("depth", depth, 0, limits.DEPTH)
    if paper and benchmark:
        raise InvalidInputError("Give a paper or a benchmark, not both.")
    if paper:
        ids = _spread(graph, {find_paper(graph, paper)[0].id}, ("references", "citers"), depth)
        introduced = [method.id for method in graph.pointing_to(Method, "INTRODUCED_IN", ids)]
        results = graph.pointing_to(Result, "REPORTED_IN", ids) + graph.pointing_to(
            Result, "USES", introduced
        )
        nodes = _with_targets(graph, results)
    elif benchmark:
        nodes = _with_targets(
            graph, graph.pointing_to(Result, "ON", [find_benchmark(graph, benchmark)[0].id])
        )
        ids = _spread(graph, _papers_of(nodes), ("references",), depth)
    else:
        nodes = [
            *graph.every(Benchmark),
            *graph.every(Result),
            *graph.every(Method),
            *graph.every(Dataset),
        ]
        ids = set(graph.paper_ids())
    ids |= _papers_of(nodes)
    references = graph.neighbours(ids, "references")
    return Extract(
        papers=sorted(graph.details(ids).values(), key=lambda details: details.id),
        citations=sorted((a, b) for a, listed in references.items() for b in listed if b in ids),
        complete={
            p.id
            for p in graph.papers(ids).values()
            if p.complete and ids.issuperset(references[p.id])
        },
        nodes=sorted({(n.kind, n.id): n for n in nodes}.values(), key=lambda n: (n.kind, n.id)),
    )


def _spread(graph: Reader, papers: set[str], sides: tuple[Side, ...], depth: int) -> set[str]:
    frontier = papers
    for _ in range(depth):
        lists = [listed for side in sides for listed in graph.neighbours(frontier, side).values()]
        frontier = {name for listed in lists for name in listed} - papers
        papers = papers | frontier
    return papers


def _with_targets(graph: Reader, results: list[Result]) -> list[Node]:
    methods = list(methods_of(graph, results).values())
    parts = graph.nodes(Method, {part.id for method in methods for part in method.builds_on})
    boards = graph.nodes(Benchmark, {result.benchmark.id for result in results})
    datasets = graph.nodes(Dataset, {board.on_dataset.id for board in boards.values()})
    return [*results, *methods, *parts.values(), *boards.values(), *datasets.values()]


def _papers_of(nodes: list[Node]) -> set[str]:
    return {edge.target for node in nodes for edge in node.edges() if edge.kind == "paper"}
