"""How a paper, method, result or board leads to a paper."""

import shlex
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from pydantic import Field

from citewalk.graph import limits
from citewalk.graph.model.nodes import Paper
from citewalk.graph.model.text import count
from citewalk.graph.model.ties import CITING_ROLES
from citewalk.graph.questions import coverage, naming, trails
from citewalk.graph.questions.answers import Answer, Taken
from citewalk.graph.questions.chains import shortest_chains
from citewalk.graph.questions.standings import methods_of, standings
from citewalk.graph.questions.trails import LeadIn, Path, PathEdge
from citewalk.graph.stores.reader import Reader, Route


class Paths(Answer):
    """Simple paths, the fewest citations first."""

    paths: list[Path]
    reverse_hops: int | None = Field(
        None, description="With no path, the length of one that goes the other way round."
    )


def path(
    graph: Reader,
    start: str,
    goal: str,
    *,
    k: int,
    max_depth: int | None,
    undirected: bool,
    guesses: bool,
) -> Paths:
    limits.check_range("k", k, 1, limits.PATHS)
    if max_depth is not None:
        limits.check_range("max-depth", max_depth, 1, limits.PATH_DEPTH)
    taken_start, leads = _lead_ins(graph, start, guesses)
    target, taken_goal = naming.find_paper(graph, goal)
    # One lead-in stands for each paper, or the k paths would differ only in their result.
    best: dict[str, LeadIn] = {}
    for lead in sorted(leads, key=lambda lead: lead.inferred):
        best.setdefault(lead.paper, lead)
    route = Route(max_hops=max_depth, undirected=undirected)
    chains = list(islice(shortest_chains(graph, best, target.id, route), k))
    answer = Paths(
        paths=trails.with_evidence(graph, ((best[chain[0]], chain) for chain in chains)),
        taken_for=[taken_start, taken_goal],
    )
    if chains and taken_start.kind == "benchmark":
        answer.notes += _other_results(leads, [chain[0] for chain in chains])
    if not chains:
        if taken_start.kind == "paper" and not undirected:
            back = next(shortest_chains(graph, [target.id], taken_start.id, route), None)
            answer.reverse_hops = len(back) - 1 if back else None
        answer.notes += _why_none(graph, answer, list(graph.papers(best).values()), route)
    return answer


def _lead_ins(graph: Reader, name: str, guesses: bool) -> tuple[Taken, list[LeadIn]]:
    kind, _, rest = naming.checked(name).partition(":")
    match kind.lower() if rest else "paper":
        case "benchmark":
            table = standings(graph, rest)
            methods = methods_of(graph, table.results)
            return table.taken, [
                lead.after(table.board, PathEdge(type="ON", sources=result.sources, backwards=True))
                for result in table.results
                for lead in trails.from_result(
                    result, methods.get(result.id), CITING_ROLES, guesses
                )
            ]
        case "result":
            result, taken = naming.find_result(graph, rest)
            used = methods_of(graph, [result]).get(result.id)
            return taken, trails.from_result(result, used, ("reporting", "uses"), guesses)
        case "method":
            method, taken = naming.find_method(graph, rest)
            return taken, trails.from_method(method, guesses, components=True)
    paper, taken = naming.find_paper(graph, name)
    return taken, [LeadIn(paper.id)]


def _other_results(leads: list[LeadIn], papers: list[str]) -> Iterator[str]:
    results = Counter(paper for paper, _ in {(lead.paper, lead.nodes[1].id) for lead in leads})
    for paper in dict.fromkeys(papers):
        if results[paper] > 1:
            yield f"{results[paper]:,} of the board's results lead to {paper}; the best is shown."


def _why_none(graph: Reader, answer: Paths, starts: list[Paper], route: Route) -> Iterator[str]:
    start, goal = answer.taken_for
    if not starts:
        yield f"No paper is known for this {start.kind}, so no path can start from it."
        if start.kind == "method":
            yield (
                "A method leads to the paper in a table's `origin` column. To start from the paper "
                "that reports it, name that paper."
            )
        return
    within = f" of at most {count(route.max_hops, 'citation')}" if route.max_hops else ""
    yield f"No path{within} is known among the loaded citations."
    if within and graph.shortest_steps(
        [p.id for p in starts], goal.id, replace(route, max_hops=None)
    ):
        yield "There is a longer one: raise --max-depth."
    if answer.reverse_hops:
        hops = count(answer.reverse_hops, "citation")
        command = shlex.join(["citewalk", "path", goal.id, start.id])
        yield f"There is one the other way round, of {hops}: `{command}`."
    if start.kind == "paper":
        yield from coverage.reference_notes(starts[0], graph.details([start.id])[start.id])
    elif unknown := sum(not paper.complete for paper in starts):
        yield f"The references of {unknown:,} of its {count(len(starts), 'paper')} are incomplete."
