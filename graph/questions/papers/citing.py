"""Which results cite a paper."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Annotated, Any, Literal

from pydantic import Field

from citewalk.graph import limits
from citewalk.graph.answers import advice
from citewalk.graph.answers.answer import Action, Advice, Page, PaperRef, Window
from citewalk.graph.answers.blind_spots import blind_spots
from citewalk.graph.answers.evidence import (
    LeadIn,
    Path,
    PathEdge,
    first_chain,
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
)
from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model.nodes import Benchmark, Dataset, Ref, Result, Score
from citewalk.graph.model.papers import Paper
from citewalk.graph.model.records import Model, Setting
from citewalk.graph.model.roles import CITING_ROLES, ROLES, Role
from citewalk.graph.model.text import count, shorten
from citewalk.graph.names.naming import find_paper, find_task
from citewalk.graph.questions.boards.standings import methods_of
from citewalk.graph.stores.reader import CitingFilter, CitingHits, Hit, Reader


class CitingResult(Model):
    id: str
    method: str | None = Field(examples=["OPT"])
    benchmark: Ref
    scores: list[Score]
    rank: int | None = Field(description="The rank on the board's main metric.")
    ranked: int = Field(description="How many of the board's results have a rank.")
    config: dict[str, Setting] = Field(examples=[{"Params": "2.7B"}])
    via: Role
    hops: int
    inferred: bool
    reason: str | None
    path: list[PaperRef] = Field(description="From the result's paper to the one asked about.")
    evidence: Path = Field(description="The whole path from the result, with each step's sources.")


class CitingResults(Page[CitingResult]):
    """Each result once, the best first. With `sort=nearest`, by hops, paper, board and rank."""

    paper: PaperRef
    depth: int
    via: list[Role]
    unchecked: int = Field(
        description="How many other results lack a paper or a complete reference list."
    )
    more_by_use: int = Field(description="How many results `via=uses` would add.")
    citers: int
    declared_citers: int | None
    inferred: bool = Field(description="Whether guessed links were followed.")


def read_roles(via: str | Iterable[str], usual: Iterable[Role] = CITING_ROLES) -> frozenset[Role]:
    """`uses` and `dataset` are added to the default roles, unless a citing role is named too."""
    parts = [via] if isinstance(via, str) else via
    names = {name.strip().lower() for part in parts for name in part.split(",")} - {""}
    if unknown := names.difference(ROLES):
        raise InvalidInputError(f"via takes {', '.join(ROLES)}, not {shorten(min(unknown))!r}.")
    if names.isdisjoint(CITING_ROLES):
        names.update(usual)
    return frozenset(role for role in ROLES if role in names)


def results_citing(
    graph: Reader,
    paper: PaperName,
    *,
    depth: Depth = 1,
    via: Annotated[
        str | Sequence[str],
        About("reporting, origin (both by default), uses, dataset; separated by commas."),
    ] = "reporting,origin",
    inferred: Inferred = True,
    task: Annotated[str | None, About("Only results on this task.")] = None,
    sort: Annotated[
        Literal["best", "nearest"], About("best puts leading results on large boards first.")
    ] = "best",
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> CitingResults:
    """Which results cite this paper?

    A result counts if its reporting or origin paper does. Each comes with a shortest path.
    """
    window = Window(limit, offset)
    roles = read_roles(via)
    target, taken = find_paper(graph, paper)
    taken_tasks = [find_task(graph, task)[1]] if task else []
    task_id = taken_tasks[0].id if task else None
    scope = CitingFilter(depth, roles, inferred, task_id, sort == "best")
    found = graph.citing_results(target.id, scope, window.end)
    details = graph.details([target.id])[target.id]
    hits = _best_hit_of_each_result(found.hits)
    rows = (_best_page if sort == "best" else _page)(graph, hits, window)
    return CitingResults(
        **window.of(found.total),
        items=with_paths(graph, target, rows, inferred),
        paper=PaperRef.of(target),
        depth=depth,
        via=[role for role in ROLES if role in roles],
        unchecked=found.unchecked,
        more_by_use=found.more_by_use,
        citers=target.citers,
        declared_citers=details.declared_citers,
        inferred=inferred,
        taken_for=[taken, *taken_tasks],
        advice=[
            *_advice(graph, target, scope, found),
            *blind_spots(graph, target, found, [result for _, result in rows], scope.task),
            *advice.on_citers(target, details),
        ],
    )


def hit_order(hit: Hit) -> tuple[bool, int, int]:
    """A sort key that prefers a citation to a mere use, and then the shorter path."""
    return not hit.hops, hit.hops, ROLES.index(hit.role)


def _best_hit_of_each_result(hits: Iterable[Hit]) -> list[Hit]:
    best: dict[str, Hit] = {}
    for hit in sorted(hits, key=hit_order):
        best.setdefault(hit.result, hit)
    return sorted(best.values(), key=lambda hit: (hit.hops, hit.paper))


def _page(graph: Reader, hits: list[Hit], window: Window) -> list[tuple[Hit, Result]]:
    """Cut the page in `nearest` order, reading only the results of the papers on that page."""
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


def _best_page(graph: Reader, hits: list[Hit], window: Window) -> list[tuple[Hit, Result]]:
    shown = window.cut(sorted(hits, key=lambda hit: (-hit.weight, hit.hops, hit.paper, hit.result)))
    results = graph.nodes(Result, [hit.result for hit in shown])
    return [(hit, results[hit.result]) for hit in shown]


def with_paths(
    graph: Reader, target: Paper, rows: list[tuple[Hit, Result]], inferred: bool
) -> list[CitingResult]:
    methods = methods_of(graph, (result for _, result in rows))
    far = {hit.paper: hit.hops for hit, _ in rows if hit.hops > 1}
    steps = {hit.paper: [target.id] for hit, _ in rows if hit.hops == 1}
    if far:
        steps |= graph.steps_towards(far, target.id, max(far.values()))

    def lead_in(hit: Hit, result: Result) -> LeadIn:
        if hit.role == "dataset":
            return _through_dataset(graph, result, inferred)
        leads = from_result(result, methods.get(result.id), [hit.role], inferred)
        return next(lead for lead in leads if lead.paper == hit.paper)

    trails = ((lead_in(hit, r), first_chain(hit.paper, target.id, steps)) for hit, r in rows)
    paths = with_evidence(graph, trails)
    return [_item(hit, result, path) for (hit, result), path in zip(rows, paths, strict=True)]


def _through_dataset(graph: Reader, result: Result, inferred: bool) -> LeadIn:
    [board] = graph.nodes(Benchmark, [result.benchmark.id]).values()
    [dataset] = graph.nodes(Dataset, [board.on_dataset.id]).values()
    [lead] = to_paper(dataset, "INTRODUCED_IN", dataset.origin, inferred)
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
        ranked=result.ranked,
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


def _advice(
    graph: Reader, target: Paper, scope: CitingFilter, found: CitingHits
) -> Iterator[Advice]:
    asked: dict[str, Any] = {
        "paper": target.id,
        "depth": scope.depth if scope.depth > 1 else None,
        "via": None if scope.roles == set(CITING_ROLES) else sorted(scope.roles),
        "task": scope.task,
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
    elif target.citers and not found.total:
        results = "result of this task" if scope.task else "result"
        finding = f"No loaded {results} is within {count(scope.depth, 'citation')} of this paper."
        deeper = Action.of("results-citing", **asked | {"depth": scope.depth + 1})
        yield Advice.of(
            "none-within-depth", finding, deeper if scope.depth < limits.DEPTH else None
        )
    if found.more_by_use:
        results = count(found.more_by_use, "result")
        finding = f"Counting uses of this paper's methods would add {results}."
        action = Action.of("results-citing", **asked | {"via": [*(asked["via"] or ()), "uses"]})
        yield Advice.of("more-by-use", finding, action)
