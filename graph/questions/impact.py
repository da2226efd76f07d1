"""On which boards a paper has left a mark."""

from collections import defaultdict

from pydantic import Field

from citewalk.graph import limits
from citewalk.graph.model.nodes import Ref, Result
from citewalk.graph.model.records import Model
from citewalk.graph.questions import coverage
from citewalk.graph.questions.answers import Page, PaperRef, Window, by_rank
from citewalk.graph.questions.citing import read_roles
from citewalk.graph.questions.naming import find_paper
from citewalk.graph.stores.reader import Reader, Scope


class BoardImpact(Model):
    benchmark: Ref
    results: int = Field(description="Those that cite the paper, use its method, or both.")
    citing: int
    using: int
    best_rank: int | None
    best_result: Ref = Field(description="`path result:ID PAPER` shows its evidence.")


class Impact(Page[BoardImpact]):
    """The boards with the most such results first, then by best rank."""

    paper: PaperRef
    results: int
    unchecked: int


def impact(graph: Reader, name: str, depth: int, guesses: bool, window: Window) -> Impact:
    limits.check_range("depth", depth, 1, limits.DEPTH)
    paper, taken = find_paper(graph, name)
    reach = graph.reach(paper.id, Scope(depth, read_roles("uses"), guesses), graph.counts().results)
    citing = {hit.result for hit in reach.hits if hit.hops}
    using = {hit.result for hit in reach.hits if not hit.hops}
    boards = defaultdict(list)
    for result in graph.nodes(Result, citing | using).values():
        boards[result.benchmark.id].append(result)

    def summary(results: list[Result]) -> BoardImpact:
        best = min(results, key=lambda result: result.position)
        return BoardImpact(
            benchmark=best.benchmark,
            results=len(results),
            citing=sum(result.id in citing for result in results),
            using=sum(result.id in using for result in results),
            best_rank=best.rank,
            best_result=best.ref(),
        )

    items = sorted(
        map(summary, boards.values()),
        key=lambda b: (-b.results, by_rank(b.best_rank), b.benchmark.id),
    )
    notes = [
        *(["Uses of a method are mostly inferred from its name."] if guesses and using else []),
        *coverage.unchecked_notes(reach.unchecked),
        *coverage.citer_notes(paper, graph.details([paper.id])[paper.id]),
    ]
    return Impact(
        **window.of(len(items)),
        items=window.cut(items),
        paper=PaperRef.of(paper),
        results=reach.total,
        unchecked=reach.unchecked,
        taken_for=[taken],
        notes=notes,
    )
