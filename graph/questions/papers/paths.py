"""How a paper, method, result or board leads to a paper."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, pairwise
from typing import Annotated, Any, Literal

from pydantic import Field

from citewalk.graph import limits
from citewalk.graph.algorithms.k_shortest import Chain
from citewalk.graph.answers import advice
from citewalk.graph.answers.answer import Action, Advice, Answer, Taken
from citewalk.graph.answers.chains import Chooser
from citewalk.graph.answers.evidence import (
    LeadIn,
    Path,
    PathEdge,
    from_method,
    from_result,
    with_evidence,
)
from citewalk.graph.answers.options import About, Inferred, PurposeNames, read_purposes
from citewalk.graph.errors import NotFoundError, about_argument
from citewalk.graph.model.papers import Paper
from citewalk.graph.model.purposes import Purpose, in_order
from citewalk.graph.model.roles import CITING_ROLES
from citewalk.graph.model.text import count, shorten
from citewalk.graph.names import naming
from citewalk.graph.questions.boards.standings import methods_of, standings
from citewalk.graph.stores.reader import Reader, Route


class Paths(Answer):
    """Simple paths, the fewest citations first."""

    paths: list[Path]
    reverse_hops: int | None = Field(
        None, description="If there is no path, the length of one in the other direction."
    )
    as_short: int | None = Field(None, description="How many paths are as short as the first.")
    purposes: list[Purpose] = Field(description="If any, only such citations were followed.")


def path(
    graph: Reader,
    start: Annotated[str, About("A paper, or method:…, result:… or benchmark:….", alias="from")],
    goal: Annotated[str, About("A paper.", alias="to")],
    *,
    k: Annotated[int, About("How many paths.", (1, limits.PATHS))] = 3,
    max_depth: Annotated[
        int | None, About("The most citations on a path.", (1, limits.PATH_DEPTH))
    ] = None,
    undirected: Annotated[bool, About("Follow citations both ways.")] = False,
    purpose: PurposeNames = (),
    inferred: Inferred = True,
    sort: Annotated[
        Literal["best", "id"],
        About("Of equally short paths, best prefers the best result, then uses and comparisons."),
    ] = "best",
) -> Paths:
    """Find the shortest citation paths from a paper, method, result or board to a paper."""
    with about_argument("start"):
        taken_start, leads = _lead_ins(graph, start, inferred)
    with about_argument("goal"):
        target, taken_goal = naming.find_paper(graph, goal)
    # Keep one lead-in per paper, or the k paths would differ only in their first result.
    best: dict[str, LeadIn] = {}
    is_by_rank = sort == "best" and taken_start.kind == "benchmark"
    for lead in leads if is_by_rank else sorted(leads, key=lambda lead: lead.inferred):
        best.setdefault(lead.paper, lead)
    route = Route(max_hops=max_depth, undirected=undirected, purposes=read_purposes(purpose))
    chooser = Chooser(graph, by_id=sort == "id")
    found = chooser.shortest(list(best), target.id, route)
    if is_by_rank:
        found = _unique(_from_each(graph, list(best), target.id, route), found)
    chains = list(islice(found, k))
    answer = Paths(
        paths=with_evidence(graph, ((best[chain[0]], chain) for chain in chains)),
        purposes=in_order(route.purposes),
        taken_for=[taken_start, taken_goal],
    )
    if route.purposes:
        answer.advise(_on_filter(graph, list(best), target.id, route, chains))
    elif chains:
        answer.as_short = chooser.count_shortest(list(best), target.id, route)
        answer.advise(_on_shorter(graph, list(best), chains[0], undirected))
    if chains and taken_start.kind == "benchmark":
        answer.advise(_other_results(leads, [chain[0] for chain in chains]))
    if not chains:
        if taken_start.kind == "paper" and not undirected:
            back = next(chooser.shortest([target.id], taken_start.id, route), None)
            answer.reverse_hops = len(back) - 1 if back else None
        asked: dict[str, Any] = {"start": start, "goal": goal, "undirected": undirected or None}
        asked["purpose"] = answer.purposes or None
        if not inferred and _has_guessed_path(graph, start, target.id, route):
            finding = "There is a path if guessed links are followed."
            action = Action.of("path", **asked, max_depth=max_depth)
            answer.advise([Advice.of("guesses-left-out", finding, action)])
        asked["inferred"] = None if inferred else False
        papers = graph.papers(best)
        answer.advise(_why_none(graph, answer, [papers[paper] for paper in best], route, asked))
    return answer


def _from_each(graph: Reader, starts: list[str], goal: str, route: Route) -> Iterator[Chain]:
    """Yield the best path from each start, the nearest first and ties in the starts' order."""
    yield from [(goal,)] * (goal in starts)
    waiting = [start for start in starts if start != goal]
    while waiting and (steps := graph.shortest_steps(waiting, goal, route)):
        graph.deadline.check()
        chains = Chooser(graph).best(goal, steps)
        yield from (chains[start] for start in waiting if start in steps)
        waiting = [start for start in waiting if start not in steps]


def _unique(*lists: Iterator[Chain]) -> Iterator[Chain]:
    seen = set[Chain]()
    for found in (one for listed in lists for one in listed if one not in seen):
        seen.add(found)
        yield found


def _on_filter(
    graph: Reader, starts: list[str], goal: str, route: Route, chains: list[Chain]
) -> Iterator[Advice]:
    """Name a shorter path that the filter left out, and the texts that could let it pass."""
    other = next(Chooser(graph).shortest(starts, goal, replace(route, purposes=frozenset())), None)
    if other and (not chains or len(other) < len(chains[0])):
        known = graph.purposes(other, "references")
        unread = [a for a, b in pairwise(other) if (a, b) not in known and (b, a) not in known]
        finding = f"Without the filter, there is a path of {count(len(other) - 1, 'citation')}."
        finding += f" The purpose of {len(unread)} of them is not known." if unread else ""
        yield Advice.of(
            "other-purposes", finding, advice.load_texts(graph.details(unread).values())
        )


def _on_shorter(
    graph: Reader, starts: list[str], first: Chain, undirected: bool
) -> Iterator[Advice]:
    """A missing reference of any paper two or more steps from the goal could be a shortcut."""
    hops, ends = len(first) - 1, [*dict.fromkeys([first[0], *starts, *first[-1:] * undirected])]
    level, seen = ends, set(ends)
    for _ in range(hops - 1):
        graph.deadline.check()
        papers = graph.papers(level)
        if unread := [papers[name] for name in level if not papers[name].complete]:
            finding = (
                f"A shorter path may exist: the references of {_named(unread)} are incomplete."
            )
            yield advice.fetch_papers("shorter-path", finding, unread)
            return
        if undirected and hops > 2:
            finding = "A shorter path may exist: some citers may not be loaded."
            yield Advice.of("shorter-path", finding)
            return
        level = sorted(set[str]().union(*graph.neighbours(level, "references").values()) - seen)
        seen.update(level)


def _lead_ins(graph: Reader, name: str, inferred: bool) -> tuple[Taken, list[LeadIn]]:
    kind, _, rest = naming.checked(name).partition(":")
    match kind.lower() if rest else "paper":
        case "benchmark":
            table = standings(graph, rest)
            methods = methods_of(graph, table.results)
            return table.taken, [
                lead.after(table.board, PathEdge(type="ON", sources=result.sources, backwards=True))
                for result in table.results
                for lead in from_result(result, methods.get(result.id), CITING_ROLES, inferred)
            ]
        case "result":
            result, taken = naming.find_result(graph, rest)
            used = methods_of(graph, [result]).get(result.id)
            return taken, from_result(result, used, ("reporting", "uses"), inferred)
        case "method":
            method, taken = naming.find_method(graph, rest)
            return taken, from_method(method, inferred, components=True)
    try:
        paper, taken = naming.find_paper(graph, name)
    except NotFoundError:
        for other in ("benchmark", "method") if not naming.public_id(name) else ():
            with suppress(NotFoundError):
                return _lead_ins(graph, f"{other}:{name}", inferred)
        raise
    return taken, [LeadIn(paper.id)]


def _has_guessed_path(graph: Reader, start: str, goal: str, route: Route) -> bool:
    starts = [lead.paper for lead in _lead_ins(graph, start, inferred=True)[1]]
    return any(Chooser(graph).shortest(list(dict.fromkeys(starts)), goal, route))


def _other_results(leads: list[LeadIn], papers: list[str]) -> Iterator[Advice]:
    results = Counter(paper for paper, _ in {(lead.paper, lead.nodes[1].id) for lead in leads})
    for paper in dict.fromkeys(papers):
        if results[paper] > 1:
            share = f"{results[paper]:,} of the board's results"
            yield Advice.of("best-shown", f"{share} lead to {paper}; the best is shown.")


def _why_none(
    graph: Reader, answer: Paths, starts: list[Paper], route: Route, asked: dict[str, Any]
) -> Iterator[Advice]:
    start, goal = answer.taken_for
    if not starts:
        finding = f"No paper is known for this {start.kind}, so no path can start from it."
        yield Advice.of("no-start", finding)
        if start.kind == "method":
            finding = "Start from a paper instead, or name one in your table's “origin” column."
            yield Advice.of("origin-unknown", finding)
        return
    within = f" of at most {count(route.max_hops, 'citation')}" if route.max_hops else ""
    that = f" whose purpose is {' or '.join(answer.purposes)}" if answer.purposes else ""
    yield Advice.of("no-path", f"No path{within} is known among the loaded citations{that}.")
    unbounded = replace(route, max_hops=None)
    if within and graph.shortest_steps([paper.id for paper in starts], goal.id, unbounded):
        yield Advice.of("longer-path", "There is a longer path.", Action.of("path", **asked))
    if answer.reverse_hops:
        finding = f"A path of {count(answer.reverse_hops, 'citation')} goes the other way round."
        back = Action.of("path", **asked | {"start": goal.id, "goal": start.id})
        yield Advice.of("reverse-path", finding, back)
    if start.kind == "paper":
        yield from advice.on_references(starts[0], graph.details([start.id])[start.id])
    elif unread := [paper for paper in starts if not paper.complete]:
        finding = f"The references of {_named(unread)} are not all loaded."
        yield advice.fetch_papers("references-missing", finding, unread)


def _named(papers: list[Paper]) -> str:
    others = f" and {count(len(papers) - 1, 'other paper')}" if papers[1:] else ""
    return f"“{shorten(papers[0].name, 50)}”{others}"
