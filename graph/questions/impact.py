"""The boards whose results cite or use some papers, or an author's papers."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Annotated

from pydantic import Field

from citewalk.graph import limits
from citewalk.graph.answers import advice
from citewalk.graph.answers.answer import Advice, Page, PurposeCounts, Taken, Window, by_rank
from citewalk.graph.answers.blind_spots import blind_spots
from citewalk.graph.answers.options import (
    DEFAULT_LIMIT,
    About,
    Depth,
    Inferred,
    Limit,
    Offset,
    PurposeNames,
    read_purposes,
    several,
)
from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model.nodes import Ref, Result
from citewalk.graph.model.papers import Paper, PaperDetails
from citewalk.graph.model.purposes import Purpose, in_order, tier
from citewalk.graph.model.records import Model
from citewalk.graph.model.roles import ROLES, Role
from citewalk.graph.model.text import count
from citewalk.graph.names.naming import find_paper
from citewalk.graph.questions.papers.citing import read_roles
from citewalk.graph.questions.papers.reach import Credit, Linked, Quote, Reach, YearCount
from citewalk.graph.questions.people.lookup import find_person, on_limit
from citewalk.graph.questions.people.name_variants import other_spellings
from citewalk.graph.stores.reader import CitingFilter, Reader

_BEST_RESULTS, _QUOTES = 10, 5


class BoardImpact(Model):
    benchmark: Ref
    results: int = Field(description="Results that cite the paper or use its method or dataset.")
    citing: int
    using: int
    on_dataset: int
    by_purpose: PurposeCounts
    best_rank: int | None = Field(
        description="That of `best_result`. Uses and comparisons go first."
    )
    ranked: int = Field(description="How many of the board's results have a rank.")
    best_result: Ref = Field(description="`path result:ID PAPER` shows its evidence.")


class Impact(Page[BoardImpact]):
    """Boards, ordered by their results that use or compare, then by all such results."""

    results: int = Field(description="How many results of other papers cite or use them.")
    results_by_purpose: PurposeCounts = Field(description="Only those under `uses` rest on them.")
    unchecked: int
    author: str | None = None
    papers: list[Credit] = Field(description="The papers asked about, the most cited first.")
    citers: int = Field(description="How many papers cite at least one of them.")
    declared_citers: int | None = Field(description="A source's count, if there is one paper.")
    citers_by_purpose: PurposeCounts
    citers_by_year: list[YearCount]
    quotes: list[Quote]
    best_results: list[Linked] = Field(description="The best results of other papers, one each.")
    self_citations: bool = Field(description="Whether self-citations are counted.")
    depth: int
    via: list[Role]
    purposes: list[Purpose] = Field(description="If any, only such citations were counted.")


def impact(
    graph: Reader,
    paper: Annotated[str | None, About("An id, URL, title, short name or method.")] = None,
    *also: Annotated[str, About("More papers.", optional=True)],
    author: Annotated[
        str | Sequence[str], About("All the papers of this name or id. Repeatable.")
    ] = (),
    depth: Depth = 1,
    via: Annotated[
        str | Sequence[str], About("Only these roles: reporting, origin, uses, dataset.")
    ] = (),
    purpose: PurposeNames = (),
    self_citations: Annotated[bool, About("Count citers that share an author.")] = True,
    inferred: Inferred = True,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> Impact:
    """Who uses these papers, compares with them or mentions them, and on which boards?"""
    window = Window(limit, offset)
    names = [*([] if paper is None else [paper]), *also]
    targets, taken, caveats = _targets(graph, names, several(author), inferred)
    purposes = read_purposes(purpose)
    scope = CitingFilter(depth, read_roles(via, purposes, ROLES), inferred, purposes=purposes)
    reach = Reach.of(graph, targets, scope)
    if not self_citations:
        caveats.append(_without_own(graph, reach))
    credits, boards = reach.credit(graph), _boards(reach)
    first = graph.details([credits[0].paper.id])[credits[0].paper.id]
    caveats += _advice(graph, reach, first)
    return Impact(
        **window.of(len(boards)),
        items=window.cut(boards),
        results=len(reach.results),
        results_by_purpose=PurposeCounts.of(Counter(reach.result_purposes().values())),
        unchecked=min(found.unchecked for found in reach.found.values()),
        author=next((said.name for said in taken if said.kind == "author"), None),
        papers=credits,
        citers=len(reach.all_citers),
        declared_citers=None if targets[1:] else first.declared_citers,
        citers_by_purpose=PurposeCounts.of(Counter(reach.citer_purposes().values())),
        citers_by_year=reach.by_year(),
        quotes=reach.quotes(graph, _QUOTES),
        best_results=reach.best(graph, _BEST_RESULTS),
        self_citations=self_citations,
        depth=depth,
        via=[role for role in ROLES if role in scope.roles],
        purposes=in_order(purposes),
        taken_for=taken,
        advice=caveats,
    )


def _targets(
    graph: Reader, papers: list[str], authors: list[str], inferred: bool
) -> tuple[list[Paper], list[Taken], list[Advice]]:
    if not papers and not authors:
        raise InvalidInputError("Give a paper or an author.")
    limits.check_range("The number of papers and authors", len(papers + authors), 1, limits.SEEDS)
    found = [find_paper(graph, name) for name in papers]
    people = [find_person(graph, name) for name in authors]
    authorships = [authorship for person, _ in people for authorship in person.authorships]
    written = {authorship.paper for authorship in authorships if inferred or not authorship.guess}
    targets = {paper for paper, _ in found}.union(graph.papers(written).values())
    caveats: list[Advice] = []
    if persons := [person for person, _ in people]:
        guessed = sum(bool(authorship.guess) for authorship in authorships)
        caveats += [*on_limit(persons), *other_spellings(graph, persons)]
        caveats += advice.on_authorship(guessed, inferred)
    taken = [taken for _, taken in (*found, *people)]
    return sorted(targets, key=lambda paper: paper.id), taken, caveats


def _without_own(graph: Reader, reach: Reach) -> Advice:
    citers, results = len(reach.all_citers), len(reach.results)
    unknown = reach.leave_out_own(graph)
    finding = (
        f"Left out as self-citations: {count(citers - len(reach.all_citers), 'citer')} and "
        f"{count(results - len(reach.results), 'result')}."
    )
    unchecked = f"The authors of {count(unknown, 'citer')} are not known"
    finding += f" {unchecked if unknown else 'Sources cut long author lists'}, so some may remain."
    return Advice.of("self-citations", finding)


def _boards(reach: Reach) -> list[BoardImpact]:
    hits = [hit for some in reach.hits.values() for hit in some]
    citing = {hit.result for hit in hits if hit.hops}
    using, on_dataset = ({h.result for h in hits if h.role == role} for role in ("uses", "dataset"))
    boards, purposes = defaultdict(list), reach.result_purposes()
    for result in reach.results.values():
        boards[result.benchmark.id].append(result)

    def summary(results: list[Result]) -> BoardImpact:
        direct = [result for result in results if result.id in citing or result.id in using]
        best = min(direct or results, key=lambda r: (tier(purposes[r.id]), r.position))
        return BoardImpact(
            benchmark=best.benchmark,
            results=len(results),
            citing=sum(result.id in citing for result in results),
            using=sum(result.id in using for result in results),
            on_dataset=sum(result.id in on_dataset for result in results),
            by_purpose=PurposeCounts.of(Counter(purposes[result.id] for result in results)),
            best_rank=best.rank,
            ranked=best.ranked,
            best_result=best.ref(),
        )

    return sorted(
        map(summary, boards.values()),
        key=lambda b: (
            b.by_purpose.mentions + b.by_purpose.not_known - b.results,
            b.by_purpose.mentions - b.results,
            by_rank(b.best_rank),
            b.benchmark.id,
        ),
    )


def _advice(graph: Reader, reach: Reach, details: PaperDetails) -> Iterator[Advice]:
    """`details` are those of the most cited of the papers."""
    first, hits = reach.targets[details.id], (h for some in reach.hits.values() for h in some)
    if reach.scope.inferred and any(hit.role == "uses" for hit in hits):
        yield Advice.of("uses-inferred", "Most uses of a method are guessed from results' names.")
    if len(reach.targets) == 1:
        yield from blind_spots(graph, first, reach.found[first.id], reach.results.values(), None)
        yield from advice.on_citers(first, details)
    else:
        yield advice.on_loaded_citers(first)
    citations = sum(paper.citers for paper in reach.targets.values())
    yield from advice.on_purposes(graph, first, len(reach.known), citations)
