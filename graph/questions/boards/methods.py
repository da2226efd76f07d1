"""One method: where it comes from, and where it is used."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from citewalk.graph import limits
from citewalk.graph.answers.answer import Advice, Page, PaperRef, Window, by_rank
from citewalk.graph.answers.circumstances import Circumstances, circumstances_of
from citewalk.graph.answers.evidence import Path, from_method, with_evidence
from citewalk.graph.answers.options import DEFAULT_LIMIT, About, Limit, Offset
from citewalk.graph.model.nodes import Component, Method, Ref, Result, Score, rerun_key
from citewalk.graph.model.records import Model, Setting
from citewalk.graph.model.reruns import plain_name
from citewalk.graph.model.scores import read_number
from citewalk.graph.model.text import count, method_key, squash, words
from citewalk.graph.names.naming import find_method
from citewalk.graph.questions.boards.leaderboard import LinkedPaper
from citewalk.graph.questions.boards.standings import main_methods, origins_of
from citewalk.graph.stores.reader import Reader

_ACCOUNTS, _ASKED = 20, 60


class Use(Circumstances):
    id: str
    method: Ref | None = Field(description="Null for a row of the origin paper that has no name.")
    benchmark: Ref
    scores: list[Score]
    rank: int | None
    ranked: int
    config: dict[str, Setting]


class Reproduction(Model):
    raw: str
    value: float
    paper: PaperRef | None
    reason: str


class Account(Model):
    """The score that the method's own paper gives on one board, beside what others say of it."""

    result: str
    benchmark: Ref
    method: str
    metric: str
    reported: str
    quoted_by: list[PaperRef]
    reproduced: list[Reproduction] = Field(description="The lowest first.")


class MethodAnswer(Page[Use]):
    """`items` are the results that use the method, a variant or one built on it, the best first."""

    id: str
    name: str
    full_name: str | None
    description: str | None
    origin: LinkedPaper | None
    builds_on: list[Component]
    repositories: list[str]
    sources: list[str]
    evidence: list[Path]
    accounts: list[Account] = Field(description="The reported scores that others quote or ran.")
    is_decided: bool = Field(description="Whether you have set its origin.")


def method(
    graph: Reader,
    method: Annotated[str, About("A method's name or id.")],
    *,
    sort: Annotated[
        Literal["best", "rank"], About("best puts leading results on large boards first.")
    ] = "best",
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> MethodAnswer:
    """Show a method's origin, what it builds on, and the results that use it."""
    window = Window(limit, offset)
    found, taken = find_method(graph, method.removeprefix("method:"))
    family = {found.id, *found.folded}
    family |= {other.id for other in graph.pointing_to(Method, "BUILDS_ON", [found.id])}
    namesakes = _namesakes(graph, found) - family
    variants, nameless = _of_its_origin(graph, found)
    results = graph.pointing_to(Result, "USES", family | namesakes | variants) + nameless
    results += _reproductions(graph, results)
    results.sort(key=lambda r: (-r.weight if sort == "best" else 0, by_rank(r.rank)))
    leads = from_method(found, inferred=True, components=True)
    origin = LinkedPaper.behind(found.origin, graph.papers([lead.paper for lead in leads]))
    origins = origins_of(graph, results)
    known = circumstances_of(graph, results, origins, inferred=True)

    def is_its(result: Result) -> bool:
        """A method that only builds on this one has another origin."""
        link = origins[result.id]
        return not link or not origin or link.paper == origin.id or bool(result.reproduction)

    return MethodAnswer(
        **window.of(len(results)),
        **{**dict(found), "origin": origin},
        items=[Use(**dict(r) | dict(known[r.id])) for r in window.cut(results)],
        accounts=list(_accounts(graph, [r for r in results if is_its(r)], known, found.name))[
            :_ACCOUNTS
        ],
        evidence=with_evidence(graph, ((lead, [lead.paper]) for lead in leads)),
        taken_for=[taken],
        advice=list(_advice(found, results)),
    )


def _reproductions(graph: Reader, results: list[Result]) -> list[Result]:
    """Other parties' runs of these results' methods, on their boards. Those have no origin."""
    have = {result.id for result in results}
    keys = {rerun_key(r.benchmark.id, r.method.name) for r in results[:_ASKED] if r.method}
    return [r for key in sorted(keys) for r in graph.named(Result, key) if r.id not in have]


def _accounts(
    graph: Reader, results: list[Result], known: dict[str, Circumstances], method: str
) -> Iterator[Account]:
    reproducing = defaultdict(list)
    for result in results:
        if result.reproduction and result.method:
            reproducing[result.benchmark.id, plain_name(result.method.name)].append(result)
    ran = [rerun.paper for result in results for rerun in result.reruns]
    ran += [r.paper.paper for some in reproducing.values() for r in some if r.paper]
    papers = {name: PaperRef.of(paper) for name, paper in graph.papers(set(ran)).items()}

    def reruns(result: Result, name: str, metric: str) -> Iterator[Reproduction]:
        for other in reproducing[result.benchmark.id, plain_name(name)]:
            if (score := other.score(metric)) and score.value is not None:
                paper, why = other.paper and papers[other.paper.paper], other.reproduction or ""
                yield Reproduction(raw=score.text, value=score.value, paper=paper, reason=why)
        for rerun in (rerun for rerun in result.reruns if rerun.metric == metric):
            value, why = read_number(rerun.raw) or 0, f"it says so in {rerun.where}"
            yield Reproduction(raw=rerun.raw, value=value, paper=papers[rerun.paper], reason=why)

    for result in results:
        if known[result.id].provenance != "reported" or not result.scores:
            continue
        score, name = result.scores[0], result.method.name if result.method else method
        found = {(r.value, r.paper and r.paper.id): r for r in reruns(result, name, score.metric)}
        if found or result.quoted_by:
            yield Account(
                result=result.id,
                benchmark=result.benchmark,
                method=name,
                metric=score.metric,
                reported=score.text,
                quoted_by=known[result.id].quoted_by,
                reproduced=sorted(found.values(), key=lambda rerun: rerun.value),
            )


def _of_its_origin(graph: Reader, method: Method) -> tuple[set[str], list[Result]]:
    """The method's variants, which share its origin, and the origin's results that have no name.

    A paper may introduce several methods. Those that do not have this one's name count only if it
    is the paper's main one.
    """
    if not method.origin:
        return set(), []
    paper = method.origin.paper
    siblings = graph.pointing_to(Method, "INTRODUCED_IN", [paper])
    main = main_methods(graph, [paper]).get(paper)
    is_main = bool(main and method_key(main.name) == method_key(method.name))
    variants = {
        other.id
        for other in siblings
        if not other.in_catalogue and (is_main or squash(method.name) in squash(other.name))
    }
    return variants, graph.pointing_to(Result, "INTRODUCED_IN", [paper] * is_main)


def _namesakes(graph: Reader, method: Method) -> set[str]:
    """Find methods with no link to this one whose names contain it, such as "Deep LSTM".

    The rules link only by a catalogue method's main name, and only if the catalogue has its origin.
    """
    is_unlinked = method.in_catalogue and (not method.origin or method.is_decided)
    found = set()
    for name in filter(words, [method.name, *method.aliases] if is_unlinked else method.aliases):
        held = re.compile(
            rf"(?<![A-Z]){re.escape(name)}(?![a-z]{{2}})|^{re.escape(name.lower())}\b"
        )
        _, hits = graph.search("method", words(name), limits.ITEMS)
        found |= {hit.id for hit in hits if held.search(hit.name)}
    return found


def _advice(method: Method, results: list[Result]) -> Iterator[Advice]:
    if not method.origin and not method.is_decided:
        yield Advice.of("origin-unknown", "The paper that introduced this method is not known.")
    if not results:
        yield Advice.of("no-results", "No loaded result has this method in its name.")
    if by_name := sum(result.method.id != method.id for result in results if result.method):
        finding = (
            f"{count(by_name, 'result is', 'results are')} matched to this method by name only."
        )
        yield Advice.of("uses-inferred", finding)
    if nameless := sum(not result.method for result in results):
        rows = count(nameless, "result has no name, and is", "results have no name, and are")
        finding = f"{rows} listed as a guess: the method is taken to be that of the origin paper."
        yield Advice.of("guesses-followed", finding)
