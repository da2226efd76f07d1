"""On which boards a paper has left a mark."""

from collections import defaultdict

from pydantic import Field

from citewalk.graph.model.nodes import Ref, Result
from citewalk.graph.model.records import Model
from citewalk.graph.model.roles import CITING_ROLES
from citewalk.graph.questions.shared import advice
from citewalk.graph.questions.shared.answers import Advice, Page, PaperRef, Window, by_rank
from citewalk.graph.questions.shared.naming import find_paper
from citewalk.graph.questions.shared.options import (
    DEFAULT_LIMIT,
    Depth,
    Inferred,
    Limit,
    Offset,
    PaperName,
)
from citewalk.graph.stores.reader import CitingFilter, Reader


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


def impact(
    graph: Reader,
    paper: PaperName,
    *,
    depth: Depth = 1,
    inferred: Inferred = True,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> Impact:
    """On which boards do results cite this paper or use its method?"""
    window = Window(limit, offset)
    target, taken = find_paper(graph, paper)
    scope = CitingFilter(depth, frozenset((*CITING_ROLES, "uses")), inferred)
    found = graph.citing_results(target.id, scope, graph.counts().results)
    citing = {hit.result for hit in found.hits if hit.hops}
    using = {hit.result for hit in found.hits if not hit.hops}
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
    caveats = []
    if inferred and using:
        caveats += [
            Advice.of("uses-inferred", "Uses of a method are mostly inferred from its name.")
        ]
    caveats += advice.on_unchecked(found.unchecked)
    caveats += advice.on_citers(target, graph.details([target.id])[target.id])
    return Impact(
        **window.of(len(items)),
        items=window.cut(items),
        paper=PaperRef.of(target),
        results=found.total,
        unchecked=found.unchecked,
        taken_for=[taken],
        advice=caveats,
    )
