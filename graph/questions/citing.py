"""Which results cite a paper."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from pydantic import Field

from citewalk.graph import limits
from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model.nodes import Benchmark, Dataset, Paper, Ref, Result, Score
from citewalk.graph.model.records import Model, Setting
from citewalk.graph.model.text import count, shorten
from citewalk.graph.model.ties import CITING_ROLES, ROLES, Role
from citewalk.graph.questions import coverage, trails
from citewalk.graph.questions.answers import Page, PaperRef, Window
from citewalk.graph.questions.naming import find_paper, find_task
from citewalk.graph.questions.standings import methods_of
from citewalk.graph.questions.trails import LeadIn, Path, PathEdge
from citewalk.graph.stores.reader import Hit, Reach, Reader, Scope


class CitingResult(Model):
    id: str
    method: str | None = Field(examples=["OPT"])
    benchmark: Ref
    scores: list[Score]
    rank: int | None = Field(description="On the board's main metric.")
    config: dict[str, Setting] = Field(examples=[{"Params": "2.7B"}])
    via: Role
    hops: int
    inferred: bool
    reason: str | None
    path: list[PaperRef] = Field(description="From the result's paper to the one asked about.")
    evidence: Path = Field(description="The same from the result on, with each hop's sources.")


class CitingResults(Page[CitingResult]):
    """Each result once: the nearest first, then by paper, board and rank."""

    paper: PaperRef
    depth: int
    via: list[Role]
    unchecked: int = Field(
        description="The other results that have no paper, or one whose references are incomplete."
    )
    more_by_use: int = Field(description="How many results `via=uses` would add.")
    citers: int
    declared_citers: int | None


def read_roles(via: str | Iterable[str]) -> frozenset[Role]:
    """`uses` and `dataset` add to the citing roles, unless one of those is named too."""
    parts = [via] if isinstance(via, str) else via
    names = {name.strip().lower() for part in parts for name in part.split(",")} - {""}
    if unknown := names.difference(ROLES):
        raise InvalidInputError(f"via takes {', '.join(ROLES)}, not {shorten(min(unknown))!r}.")
    if names.isdisjoint(CITING_ROLES):
        names.update(CITING_ROLES)
    return frozenset(role for role in ROLES if role in names)


def results_citing(
    graph: Reader,
    name: str,
    *,
    depth: int,
    via: str | Iterable[str],
    guesses: bool,
    task: str | None,
    window: Window,
) -> CitingResults:
    limits.check_range("depth", depth, 1, limits.DEPTH)
    roles = read_roles(via)
    target, taken = find_paper(graph, name)
    taken_tasks = [find_task(graph, task)[1]] if task else []
    scope = Scope(depth, roles, guesses, taken_tasks[0].id if task else None)
    reach = graph.reach(target.id, scope, window.end)
    details = graph.details([target.id])[target.id]
    return CitingResults(
        **window.of(reach.total),
        items=_items(graph, target, _page(graph, best_hits(reach.hits), window), guesses),
        paper=PaperRef.of(target),
        depth=depth,
        via=[role for role in ROLES if role in roles],
        unchecked=reach.unchecked,
        more_by_use=reach.more_by_use,
        citers=target.citers,
        declared_citers=details.declared_citers,
        taken_for=[taken, *taken_tasks],
        notes=[*_notes(graph, target, scope, reach), *coverage.citer_notes(target, details)],
    )


def best_hits(hits: Iterable[Hit]) -> list[Hit]:
    """One hit a result, in the answer's order. A citation is preferred to a mere use."""
    best: dict[str, Hit] = {}
    for hit in sorted(hits, key=lambda hit: (not hit.hops, hit.hops, ROLES.index(hit.role))):
        best.setdefault(hit.result, hit)
    return sorted(best.values(), key=lambda hit: (hit.hops, hit.paper))


def _page(graph: Reader, hits: list[Hit], window: Window) -> list[tuple[Hit, Result]]:
    """Reads only the results of the papers that the window touches."""
    needed: list[Hit] = []
    passed = 0
    for _, of_paper in groupby(hits, key=lambda hit: (hit.hops, hit.paper)):
        group = list(of_paper)
        if passed + len(needed) >= window.end:
            break
        if passed + len(group) <= window.offset and not needed:
            passed += len(group)
        else:
            needed += group
    results = graph.nodes(Result, [hit.result for hit in needed])
    rows = sorted(
        ((hit, results[hit.result]) for hit in needed),
        key=lambda row: (row[0].hops, row[0].paper, row[1].benchmark.id, row[1].position),
    )
    return rows[window.offset - passed : window.end - passed]


def _items(
    graph: Reader, target: Paper, rows: list[tuple[Hit, Result]], guesses: bool
) -> list[CitingResult]:
    methods = methods_of(graph, (result for _, result in rows))
    far = {hit.paper: hit.hops for hit, _ in rows if hit.hops > 1}
    steps = {hit.paper: [target.id] for hit, _ in rows if hit.hops == 1}
    if far:
        steps |= graph.steps_towards(far, target.id, max(far.values()))

    def lead_in(hit: Hit, result: Result) -> LeadIn:
        if hit.role == "dataset":
            return _through_dataset(graph, result, guesses)
        leads = trails.from_result(result, methods.get(result.id), [hit.role], guesses)
        return next(lead for lead in leads if lead.paper == hit.paper)

    paths = trails.with_evidence(
        graph,
        (
            (lead_in(hit, result), trails.first_chain(hit.paper, target.id, steps))
            for hit, result in rows
        ),
    )
    return [_item(hit, result, path) for (hit, result), path in zip(rows, paths, strict=True)]


def _through_dataset(graph: Reader, result: Result, guesses: bool) -> LeadIn:
    [board] = graph.nodes(Benchmark, [result.benchmark.id]).values()
    [dataset] = graph.nodes(Dataset, [board.on_dataset.id]).values()
    [lead] = trails.to_paper(dataset, "INTRODUCED_IN", dataset.origin, guesses)
    lead = lead.after(board, PathEdge(type="ON_DATASET", sources=dataset.sources))
    return lead.after(result, PathEdge(type="ON", sources=result.sources))


def _item(hit: Hit, result: Result, path: Path) -> CitingResult:
    reason = next((edge.reason for edge in path.edges if edge.inferred), None)
    return CitingResult(
        id=result.id,
        method=result.method and result.method.name,
        benchmark=result.benchmark,
        scores=result.scores,
        rank=result.rank,
        config=result.config,
        via=hit.role,
        hops=hit.hops,
        inferred=reason is not None,
        reason=reason,
        path=[
            PaperRef(id=node.id, title=None if node.name == node.id else node.name, year=node.year)
            for node in path.nodes
            if node.kind == "paper"
        ],
        evidence=path,
    )


def _notes(graph: Reader, target: Paper, scope: Scope, reach: Reach) -> Iterator[str]:
    guessed = 0
    if not scope.guesses:
        guessed = graph.reach(target.id, replace(scope, guesses=True), 0).total - reach.total
    if guessed > 0:
        yield f"Left out, because they rest on an inferred link: {count(guessed, 'result')}."
    elif not graph.counts().results:
        yield "No leaderboard is loaded, so there are no results to check."
    elif target.citers and not reach.total:
        yield (
            f"No loaded result has a paper within {count(scope.depth, 'citation')} of this one. "
            "A larger --depth looks further."
        )
    if reach.more_by_use:
        yield (
            f"`--via uses` adds {count(reach.more_by_use, 'result')} whose method is, or builds "
            "on, one that this paper introduced."
        )
    yield from coverage.unchecked_notes(reach.unchecked)
