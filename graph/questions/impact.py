"""On which boards a paper has left a mark."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from citewalk.graph.model.nodes import Dataset, Ref, Result
from citewalk.graph.model.records import Model
from citewalk.graph.model.roles import CITING_ROLES
from citewalk.graph.model.text import count
from citewalk.graph.questions.citing import read_roles
from citewalk.graph.questions.shared import advice
from citewalk.graph.questions.shared.answers import Advice, Page, PaperRef, Window, by_rank
from citewalk.graph.questions.shared.blind_spots import blind_spots
from citewalk.graph.questions.shared.naming import find_paper
from citewalk.graph.questions.shared.options import (
    DEFAULT_LIMIT,
    About,
    Depth,
    Inferred,
    Limit,
    Offset,
    PaperName,
)
from citewalk.graph.stores.reader import CitingFilter, Reader


class BoardImpact(Model):
    benchmark: Ref
    results: int = Field(description="Those that cite the paper, use its method or its dataset.")
    citing: int
    using: int
    on_dataset: int = Field(description="Counted only with `via=dataset`.")
    best_rank: int | None = Field(description="Of those that cite or use it, if there are any.")
    ranked: int = Field(description="How many of the board's results have a rank.")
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
    via: Annotated[
        str | Sequence[str],
        About(
            "reporting, origin and uses count by default; dataset adds results on its dataset.",
            for_people="dataset",
        ),
    ] = (),
    inferred: Inferred = True,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> Impact:
    """On which boards do results cite this paper, or use its method or dataset?"""
    window = Window(limit, offset)
    target, taken = find_paper(graph, paper)
    scope = CitingFilter(depth, read_roles(via, usual=(*CITING_ROLES, "uses")), inferred)
    found = graph.citing_results(target.id, scope, graph.counts().results)
    citing = {hit.result for hit in found.hits if hit.hops}
    using, on_dataset = (
        {hit.result for hit in found.hits if hit.role == role} for role in ("uses", "dataset")
    )
    boards = defaultdict(list)
    reached = graph.nodes(Result, citing | using | on_dataset)
    for result in reached.values():
        boards[result.benchmark.id].append(result)

    def summary(results: list[Result]) -> BoardImpact:
        best = min(results, key=lambda r: (r.id not in citing and r.id not in using, r.position))
        return BoardImpact(
            benchmark=best.benchmark,
            results=len(results),
            citing=sum(result.id in citing for result in results),
            using=sum(result.id in using for result in results),
            on_dataset=sum(result.id in on_dataset for result in results),
            best_rank=best.rank,
            ranked=best.ranked,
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
    if "dataset" not in scope.roles and graph.pointing_to(Dataset, "INTRODUCED_IN", [target.id]):
        caveats += [
            advice.count_dataset({"paper": target.id, "depth": depth, "inferred": inferred})
        ]
    if own := len(graph.pointing_to(Result, "REPORTED_IN", [target.id])):
        finding = (
            f"The paper itself reports {count(own, 'result')}, counted only if they use its method."
        )
        caveats += [Advice.of("own-results", finding)]
    caveats += blind_spots(graph, target, found, reached.values(), None)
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
