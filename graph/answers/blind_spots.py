"""Advice on results that may cite a paper although the store has no such citation."""

from collections import Counter
from collections.abc import Collection, Iterator

from citewalk.graph.answers import advice
from citewalk.graph.answers.answer import Advice
from citewalk.graph.model import ids
from citewalk.graph.model.nodes import Benchmark, Result
from citewalk.graph.model.papers import Paper
from citewalk.graph.model.text import slug
from citewalk.graph.stores.reader import CitingHits, Reader

_BOARDS_CHECKED, _BOARDS_NAMED = 10, 3


def blind_spots(
    graph: Reader, target: Paper, found: CitingHits, known: Collection[Result], task: str | None
) -> Iterator[Advice]:
    """Check the boards of the `known` results, or else the paper's own or the largest boards."""
    if not target.title and not found.total:
        finding = "This paper has no title in the store, so references by title cannot match it."
        yield Advice.of("untitled", finding)
    if not found.unchecked:
        return
    seen = Counter(result.benchmark.id for result in known)
    near = seen or Counter(_other_boards(graph, target, task))
    likeliest = sorted(near, key=lambda board: (-near[board], board))[:_BOARDS_CHECKED]
    boards = graph.nodes(Benchmark, likeliest).values()
    since = int((target.appeared or "0")[:4])
    in_task = [board.id for board in boards if task in (None, slug(board.task))]
    unchecked = Counter(graph.unchecked(in_task, since))
    unchecked -= _unchecked_but_known(graph, known, since)
    worst = sorted(
        (board for board in boards if unchecked[board.id]),
        key=lambda board: (-unchecked[board.id] * near[board.id], board.id),
    )[:_BOARDS_NAMED]
    if worst:
        where = "; ".join(f"{unchecked[board.id]:,} on {board.name}" for board in worst)
        results = f"results from {since} on" if since else "results"
        finding = (
            f"Other {results} could not be checked, because their paper or its full reference "
            f"list is not loaded: {'' if len(known) >= found.total else 'up to '}{where}."
        )
        yield advice.fetch_board(finding, worst[0].id, "results-unchecked")


def may_hide(graph: Reader, citing: Paper, cited: Paper) -> bool:
    """Whether `citing` could cite `cited` although no such citation is loaded.

    Even a complete list may, if a reference shares neither a title nor an id scheme with `cited`.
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
        return [board.id for board in boards[:_BOARDS_CHECKED]]
    own = [result.benchmark.id for result in graph.pointing_to(Result, "REPORTED_IN", [target.id])]
    return own or [hit.id for hit in graph.search("benchmark", [], _BOARDS_CHECKED)[1]]


def _unchecked_but_known(graph: Reader, known: Collection[Result], since: int) -> Counter[str]:
    """Count, by board, the results that are known to cite the paper yet count as unchecked."""
    stated = {result.id: result.paper and result.paper.followed(inferred=False) for result in known}
    papers = graph.papers(set(filter(None, stated.values())))

    def is_counted(result: Result) -> bool:
        paper = papers.get(stated[result.id] or "")
        return not (paper and paper.complete) and (not result.year or result.year >= since)

    return Counter(result.benchmark.id for result in known if is_counted(result))
