"""Which results cite a paper."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import Field

from citewalk.graph import limits
from citewalk.graph.answers import advice
from citewalk.graph.answers.answer import Action, Advice, Page, PaperRef, Window
from citewalk.graph.answers.blind_spots import blind_spots
from citewalk.graph.answers.chains import Chooser
from citewalk.graph.answers.circumstances import Circumstances, circumstances_of
from citewalk.graph.answers.evidence import (
    LeadIn,
    Path,
    PathEdge,
    from_result,
    to_paper,
    with_evidence,
)
from citewalk.graph.answers.options import (
    DEFAULT_LIMIT,
    About,
    Depth,
    Inferred,
    Limit,
    Offset,
    PaperName,
    PurposeNames,
    chosen,
    read_purposes,
)
from citewalk.graph.model.nodes import Benchmark, Dataset, Ref, Result, Score
from citewalk.graph.model.papers import Paper
from citewalk.graph.model.purposes import Purpose, in_order, passes
from citewalk.graph.model.records import Setting
from citewalk.graph.model.roles import CITING_ROLES, ROLES, Role
from citewalk.graph.model.text import count
from citewalk.graph.names.naming import checked_date, find_paper, find_task
from citewalk.graph.questions.boards.selection import Since
from citewalk.graph.questions.boards.standings import methods_of
from citewalk.graph.questions.papers.citing_order import (
    Row,
    best_first,
    best_hits,
    nearest_first,
    surroundings,
)
from citewalk.graph.questions.papers.recent import Recent
from citewalk.graph.stores.reader import CitingFilter, CitingHits, Hit, Reader, Route


class CitingResult(Circumstances):
    id: str
    method: str | None = Field(examples=["OPT"])
    benchmark: Ref
    scores: list[Score]
    rank: int | None = Field(description="The rank on the board's main metric.")
    ranked: int = Field(description="How many of the board's results have a rank.")
    config: dict[str, Setting] = Field(examples=[{"Params": "2.7B"}])
    via: Role
    hops: int
    purposes: list[Purpose] = Field(description="Those of the citation, if `hops` is 1.")
    purpose_reason: str | None
    inferred: bool
    reason: str | None
    path: list[PaperRef] = Field(description="From the result's paper to the one asked about.")
    evidence: Path = Field(description="The whole path from the result, with each step's sources.")


class CitingResults(Page[CitingResult]):
    """Each result once: those that use the paper or compare with it first, and mentions last.

    With `sort=nearest`, the order is by hops, paper, board and rank.
    """

    paper: PaperRef
    depth: int
    via: list[Role]
    since: str | None
    purposes: list[Purpose] = Field(description="If any, only such citations were followed.")
    unchecked: int = Field(
        description="How many other results lack a paper or a complete reference list."
    )
    more_by_use: int = Field(description="How many results `via=uses` would add.")
    citers: int
    declared_citers: int | None
    inferred: bool = Field(description="Whether guessed links were followed.")


def read_roles(
    via: str | Sequence[str], purposes: Collection[Purpose], usual: Iterable[Role] = CITING_ROLES
) -> frozenset[Role]:
    """`uses` and `dataset` are added to the default roles, unless a citing role is named too.

    They are kinds of use, so a filter on other purposes leaves them out.
    """
    names = set(chosen("via", via, ROLES))
    if names.isdisjoint(CITING_ROLES):
        names.update(usual)
    allowed = ROLES if passes(["uses"], purposes) else CITING_ROLES
    return frozenset(role for role in allowed if role in names)


def results_citing(
    graph: Reader,
    paper: PaperName,
    *,
    depth: Depth = 1,
    via: Annotated[
        str | Sequence[str],
        About("reporting, origin (both by default), uses, dataset; separated by commas."),
    ] = "reporting,origin",
    purpose: PurposeNames = (),
    inferred: Inferred = True,
    task: Annotated[str | None, About("Only results on this task.")] = None,
    since: Since = None,
    sort: Annotated[
        Literal["best", "nearest"],
        About("best puts uses and comparisons first, and mentions last."),
    ] = "best",
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> CitingResults:
    """Which results cite this paper?

    A result counts if its reporting or origin paper does. Each comes with a shortest path.
    """
    window = Window(limit, offset)
    purposes = read_purposes(purpose)
    roles = read_roles(via, purposes)
    target, taken = find_paper(graph, paper)
    taken_tasks = [find_task(graph, task)[1]] if task else []
    task_id = taken_tasks[0].id if task else None
    around = surroundings(graph, target) if sort == "best" else None
    scope = CitingFilter(depth, roles, inferred, task_id, purposes, around)
    since = checked_date(since)
    found = graph.citing_results(target.id, scope, graph.counts().results if since else window.end)
    details, hits = graph.details([target.id])[target.id], best_hits(found.hits)
    recent = since and Recent.of_results(
        graph, since, graph.nodes(Result, [h.result for h in hits])
    )
    hits = [hit for hit in hits if not recent or recent.keeps(hit.result)]
    rows = best_first(graph, hits, scope, window) if around else nearest_first(graph, hits, window)
    known = sum(graph.purpose_counts(target.id, "citers").values())
    return CitingResults(
        **window.of(len(hits) if since else found.total),
        since=since,
        items=with_paths(graph, target, rows, scope),
        paper=PaperRef.of(target),
        depth=depth,
        via=[role for role in ROLES if role in roles],
        purposes=in_order(purposes),
        unchecked=found.unchecked,
        more_by_use=found.more_by_use,
        citers=target.citers,
        declared_citers=details.declared_citers,
        inferred=inferred,
        taken_for=[taken, *taken_tasks],
        advice=[
            *(recent.advice("result") if recent else _advice(graph, target, scope, found)),
            *blind_spots(graph, target, found, [result for _, result in rows], scope.task),
            *advice.on_citers(target, details),
            *advice.on_purposes(
                graph, target, known, target.citers * bool(found.total or purposes)
            ),
        ],
    )


def with_paths(
    graph: Reader, target: Paper, rows: list[Row], scope: CitingFilter
) -> list[CitingResult]:
    methods, inferred = methods_of(graph, (result for _, result in rows)), scope.inferred
    far = {hit.paper: hit.hops for hit, _ in rows if hit.hops > 1}
    steps = {hit.paper: [target.id] for hit, _ in rows if hit.hops == 1}
    if far:
        route = Route(max(far.values()), purposes=scope.purposes)
        steps |= graph.steps_towards(far, target.id, route)
    chains = Chooser(graph).best(target.id, steps)

    def lead_in(hit: Hit, result: Result) -> LeadIn:
        if hit.role == "dataset":
            return _through_dataset(graph, result, inferred)
        leads = from_result(result, methods.get(result.id), [hit.role], inferred)
        return next(lead for lead in leads if lead.paper == hit.paper)

    trails = ((lead_in(hit, r), chains[hit.paper]) for hit, r in rows)
    paths = with_evidence(graph, trails)
    origins = {r.id: methods.get(r.id, r).origin for _, r in rows}
    known = circumstances_of(graph, [result for _, result in rows], origins, inferred)
    return [_item(*row, path, known[row[1].id]) for row, path in zip(rows, paths, strict=True)]


def _through_dataset(graph: Reader, result: Result, inferred: bool) -> LeadIn:
    [board] = graph.nodes(Benchmark, [result.benchmark.id]).values()
    [dataset] = graph.nodes(Dataset, [board.on_dataset.id]).values()
    [lead] = to_paper(dataset, "INTRODUCED_IN", dataset.origin, inferred)
    lead = lead.after(board, PathEdge(type="ON_DATASET", sources=dataset.sources))
    return lead.after(result, PathEdge(type="ON", sources=result.sources))


def _item(hit: Hit, result: Result, path: Path, known: Circumstances) -> CitingResult:
    reason = next((edge.reason for edge in path.edges if edge.inferred), None)
    return CitingResult(
        **dict(known),
        id=result.id,
        method=result.method and result.method.name,
        benchmark=result.benchmark,
        scores=result.scores,
        rank=result.rank,
        ranked=result.ranked,
        config=result.config,
        via=hit.role,
        hops=hit.hops,
        purposes=list(hit.purposes),
        purpose_reason=path.edges[-1].purpose_reason if hit.purposes else None,
        inferred=reason is not None,
        reason=reason,
        path=[
            PaperRef(id=node.id, title=None if node.name == node.id else node.name, year=node.year)
            for node in path.nodes
            if node.kind == "paper"
        ],
        evidence=path,
    )


def _advice(
    graph: Reader, target: Paper, scope: CitingFilter, found: CitingHits
) -> Iterator[Advice]:
    asked: dict[str, Any] = {
        "paper": target.id,
        "depth": scope.depth if scope.depth > 1 else None,
        "via": None if scope.roles == set(CITING_ROLES) else sorted(scope.roles),
        "task": scope.task,
        "purpose": in_order(scope.purposes) or None,
        "inferred": None if scope.inferred else False,
    }
    guessed = 0
    if not scope.inferred:
        with_guesses = graph.citing_results(target.id, replace(scope, inferred=True), 0)
        guessed = with_guesses.total - found.total
    if guessed > 0:
        finding = f"Following guessed links would add {count(guessed, 'result')}."
        action = Action.of("results-citing", **asked | {"inferred": None})
        yield Advice.of("guesses-left-out", finding, action)
    elif not graph.counts().results:
        yield Advice.of("no-boards", "No leaderboard is loaded, so there are no results to check.")
    elif target.citers and not found.total and not scope.purposes:
        results = "result of this task" if scope.task else "result"
        finding = f"No loaded {results} is within {count(scope.depth, 'citation')} of this paper."
        deeper = Action.of("results-citing", **asked | {"depth": scope.depth + 1})
        yield Advice.of(
            "none-within-depth", finding, deeper if scope.depth < limits.DEPTH else None
        )
    if found.more_by_use and passes(["uses"], scope.purposes):
        results = count(found.more_by_use, "result")
        finding = f"Counting uses of this paper's methods would add {results}."
        action = Action.of("results-citing", **asked | {"via": [*(asked["via"] or ()), "uses"]})
        yield Advice.of("more-by-use", finding, action)
