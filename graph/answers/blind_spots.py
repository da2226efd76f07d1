"""Where more results may cite a paper than the store can know."""

from collections import Counter
from collections.abc import Collection, Iterator

from citewalk.graph.answers import advice
from citewalk.graph.answers.answer import Advice
from citewalk.graph.model import ids
from citewalk.graph.model.nodes import Benchmark, Result
from citewalk.graph.model.papers import Paper
from citewalk.graph.model.text import slug
from citewalk.graph.stores.reader import CitingHits, Reader

_LOOKED_AT, _NAMED = 10, 3


def blind_spots(
    graph: Reader, target: Paper, found: CitingHits, known: Collection[Result], task: str | None
) -> Iterator[Advice]:
    """On the boards of the `known` results or, with none, the paper's own or the largest."""
    if not target.title and not found.total:
        finding = "It has no title here, so references that give only its title do not lead to it."
        yield Advice.of("untitled", finding)
    if not found.unchecked:
        return
    seen = Counter(result.benchmark.id for result in known)
    near = seen or Counter(_other_boards(graph, target, task))
    likeliest = sorted(near, key=lambda board: (-near[board], board))[:_LOOKED_AT]
    boards = graph.nodes(Benchmark, likeliest).values()
    since = int((target.appeared or "0")[:4])
    unchecked = Counter(
        {
            board.id: sum(n for year, n in board.unchecked.items() if not year or year >= since)
            for board in boards
            if task in (None, slug(board.task))
        }
    )
    unchecked -= _known_to_cite(graph, known, since)
    worst = sorted(
        (board for board in boards if unchecked[board.id]),
        key=lambda board: (-unchecked[board.id] * near[board.id], board.id),
    )[:_NAMED]
    if worst:
        where = "; ".join(f"{unchecked[board.id]:,} on {board.name}" for board in worst)
        results = f"Results from {since} on" if since else "Results"
        finding = (
            f"More may cite it. {results} that could not be checked, for lack of a paper or of its "
            f"complete reference list: {'' if len(known) >= found.total else 'up to '}{where}."
        )
        yield advice.fetch_board(finding, worst[0].id, "results-unchecked")


def may_hide(graph: Reader, citing: Paper, cited: Paper) -> bool:
    """Whether a paper could cite another though no such citation is loaded.

    Even a complete list can, if one of its references and that paper have nothing to compare.
    """
    details = graph.details([citing.id, cited.id])
    if not citing.complete or citing.references < (details[citing.id].declared_references or 0):
        return True
    schemes = set(map(ids.scheme_of, details[cited.id].ids)) - {"title"}
    suggested = {
        n for link in details[cited.id].id_links if link.basis == "suggestion" for n in link.ids
    }
    return any(
        not suggested.isdisjoint(other.ids)
        or not ((other.title and cited.title) or schemes & set(map(ids.scheme_of, other.ids)))
        for other in graph.details(graph.neighbours([citing.id], "references")[citing.id]).values()
    )


def _other_boards(graph: Reader, target: Paper, task: str | None) -> list[str]:
    if task:
        boards = sorted(graph.named(Benchmark, f"task:{task}"), key=lambda board: -board.results)
        return [board.id for board in boards[:_LOOKED_AT]]
    own = [result.benchmark.id for result in graph.pointing_to(Result, "REPORTED_IN", [target.id])]
    return own or [hit.id for hit in graph.search("benchmark", [], _LOOKED_AT)[1]]


def _known_to_cite(graph: Reader, known: Collection[Result], since: int) -> Counter[str]:
    """By board, those that it counts as unchecked."""
    stated = {result.id: result.paper and result.paper.followed(inferred=False) for result in known}
    papers = graph.papers(set(filter(None, stated.values())))

    def is_counted(result: Result) -> bool:
        paper = papers.get(stated[result.id] or "")
        date = result.date or (paper.appeared if paper else None)
        return not (paper and paper.complete) and (not date or int(date[:4]) >= since)

    return Counter(result.benchmark.id for result in known if is_counted(result))
