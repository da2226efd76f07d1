"""Extracts the whole graph, or the part around a paper or a board, for export."""

from dataclasses import dataclass

from citewalk.graph import limits
from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model.nodes import Benchmark, Dataset, Method, Node, Result
from citewalk.graph.model.papers import PaperDetails
from citewalk.graph.model.purposes import Purposes
from citewalk.graph.names.naming import find_benchmark, find_paper
from citewalk.graph.questions.boards.standings import methods_of
from citewalk.graph.stores.reader import Pair, Reader, Side


@dataclass(frozen=True)
class Extract:
    """A subgraph that includes everything that its nodes point to."""

    papers: list[PaperDetails]
    citations: list[Pair]
    purposes: dict[Pair, Purposes]
    complete: set[str]
    """The papers whose complete reference list is all within the extract."""
    nodes: list[Node]


def extract(graph: Reader, paper: str | None, benchmark: str | None, depth: int) -> Extract:
    """Start from a paper and follow citations both ways, or from a board and follow references."""
    limits.check_range("depth", depth, 0, limits.DEPTH)
    if paper and benchmark:
        raise InvalidInputError("Give a paper or a benchmark, not both.")
    if paper:
        ids = _spread(graph, {find_paper(graph, paper)[0].id}, ("references", "citers"), depth)
        introduced = [method.id for method in graph.pointing_to(Method, "INTRODUCED_IN", ids)]
        reported = graph.pointing_to(Result, "REPORTED_IN", ids)
        reported += graph.pointing_to(Result, "INTRODUCED_IN", ids)
        nodes = _with_targets(graph, reported + graph.pointing_to(Result, "USES", introduced))
    elif benchmark:
        board, _ = find_benchmark(graph, benchmark)
        nodes = _with_targets(graph, graph.pointing_to(Result, "ON", [board.id]))
        ids = _spread(graph, _papers_of(nodes), ("references",), depth)
    else:
        kinds: list[type[Node]] = [Benchmark, Result, Method, Dataset]
        nodes = [node for kind in kinds for node in graph.every(kind)]
        ids = set(graph.paper_ids())
    ids |= _papers_of(nodes)
    references = graph.neighbours(ids, "references")
    complete = (paper.id for paper in graph.papers(ids).values() if paper.complete)
    return Extract(
        papers=sorted(graph.details(ids).values(), key=lambda details: details.id),
        citations=sorted((a, b) for a, listed in references.items() for b in listed if b in ids),
        purposes=graph.purposes(ids, "references"),
        complete={paper for paper in complete if ids.issuperset(references[paper])},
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
