"""Which papers feed a leaderboard."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from pydantic import Field

from citewalk.graph.answers.answer import Advice, Page, PaperRef, Window, by_rank
from citewalk.graph.answers.options import (
    DEFAULT_LIMIT,
    BenchmarkName,
    Inferred,
    Limit,
    MetricName,
    Offset,
)
from citewalk.graph.model.nodes import Method, PaperLink, Result
from citewalk.graph.model.papers import Paper
from citewalk.graph.model.records import Model
from citewalk.graph.model.text import count
from citewalk.graph.questions.boards.standings import Standings, methods_of, standings
from citewalk.graph.questions.inventory import BenchmarkItem
from citewalk.graph.stores.reader import Reader

FeederRole = Literal["origin", "component", "reporter"]


class Feeder(Model):
    paper: PaperRef
    roles: list[FeederRole]
    methods: list[str] = Field(description="Its methods, the best first.", examples=[["PALM"]])
    results: int
    best_rank: int | None
    inferred: bool = Field(description="Whether every one of its links is a guess.")
    guessed_roles: list[FeederRole] = Field(description="The roles that rest on guesses alone.")
    reasons: list[str] = Field(description="Why its guessed links were made.")
    sources: list[str]


class Origins(Page[Feeder]):
    """The papers behind the board's results, best rank first, each with its roles."""

    benchmark: BenchmarkItem
    metric: str | None
    without_origin: int = Field(description="How many results have no known origin.")
    origin_papers: int = Field(description="How many of the papers introduced one of its methods.")
    guessed_origins: int = Field(description="For how many of those that is only a guess.")
    with_paper: int = Field(description="How many results have a paper in any role.")
    named: int = Field(description="How many results name a method.")
    inferred: bool = Field(description="Whether guessed links were followed.")


class _Feed(NamedTuple):
    """One link from a result to a paper."""

    role: FeederRole
    paper: str
    method: str | None
    result: Result
    rank: int | None
    reason: str | None


def origins(
    graph: Reader,
    benchmark: BenchmarkName,
    *,
    metric: MetricName = None,
    inferred: Inferred = True,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> Origins:
    """Which papers feed this leaderboard?

    Lists the papers that introduced its methods and their components, or that report its rows.
    """
    window = Window(limit, offset)
    table = standings(graph, benchmark, metric)
    methods = methods_of(graph, table.results)
    feeds = list[_Feed]()
    for result in table.results:
        feeds += _feeds(result, table.rank(result), methods.get(result.id), inferred)
    groups = _grouped(feeds)
    papers = graph.papers([group[0].paper for group in window.cut(groups)])
    introducing = [feed.paper for feed in feeds if feed.role == "origin"]
    stated = {feed.paper for feed in feeds if feed.role == "origin" and not feed.reason}
    without_origin = len(table.results) - len(introducing)
    return Origins(
        **window.of(len(groups)),
        items=[_feeder(group, papers) for group in window.cut(groups)],
        benchmark=BenchmarkItem.of(table.board),
        metric=table.metric and table.metric.name,
        without_origin=without_origin,
        origin_papers=len(set(introducing)),
        guessed_origins=len(set(introducing) - stated),
        with_paper=len({feed.result.id for feed in feeds}),
        named=len(methods),
        inferred=inferred,
        taken_for=[table.taken],
        advice=[*_gaps(table, without_origin, methods, inferred), *table.caveats(), *table.age()],
    )


def _feeds(
    result: Result, rank: int | None, method: Method | None, inferred: bool
) -> Iterator[_Feed]:
    links: list[tuple[FeederRole, str | None, PaperLink | None]] = []
    if method:
        links.append(("origin", method.name, method.origin))
        own = method.origin and method.origin.paper
        links += [("component", p.name, p.link) for p in method.builds_on if p.origin != own]
    links.append(("origin", None, result.origin))
    links.append(("reporter", method and method.name, result.paper))
    for role, name, link in links:
        if link and (paper := link.followed(inferred)):
            yield _Feed(role, paper, name, result, rank, link.reason if inferred else None)


def _grouped(feeds: Iterable[_Feed]) -> list[list[_Feed]]:
    """Group the feeds, which come best result first. At equal rank, an origin sorts first."""
    groups: dict[str, list[_Feed]] = {}
    for feed in feeds:
        groups.setdefault(feed.paper, []).append(feed)
    return sorted(
        groups.values(), key=lambda g: (by_rank(g[0].rank), g[0].role != "origin", g[0].paper)
    )


def _feeder(feeds: list[_Feed], papers: dict[str, Paper]) -> Feeder:
    order: list[FeederRole] = ["origin", "component", "reporter"]
    roles = sorted({feed.role for feed in feeds}, key=order.index)
    stated = {feed.role for feed in feeds if not feed.reason}
    named = (feed.method for feed in feeds if feed.role != "reporter" or roles == ["reporter"])
    return Feeder(
        paper=PaperRef.of(papers[feeds[0].paper]),
        roles=roles,
        methods=list(dict.fromkeys(filter(None, named))),
        results=len({feed.result.id for feed in feeds}),
        best_rank=feeds[0].rank,
        inferred=not stated,
        guessed_roles=[role for role in roles if role not in stated],
        reasons=list(dict.fromkeys(feed.reason for feed in feeds if feed.reason)),
        sources=sorted({source for feed in feeds for source in feed.result.sources}),
    )


def _gaps(
    table: Standings, without_origin: int, methods: dict[str, Method], inferred: bool
) -> Iterator[Advice]:
    results, named = len(table.results), len(methods)
    links = filter(None, (methods.get(result.id, result).origin for result in table.results))
    if guessed := sum(not link.followed(inferred) for link in links):
        finding = f"Following guessed links would give {count(guessed, 'more result')} an origin."
        yield Advice.of("guesses-left-out", finding)
    if results == without_origin > 0 and not named:
        finding = "This board's sources name no methods, so only its reporting papers are known."
        yield Advice.of("origin-unknown", finding)
    elif without_origin:
        verb = "has" if without_origin == 1 else "have"
        finding = f"{count(without_origin, 'result')} of {results:,} {verb} no known origin."
        nameless = (
            r
            for r in table.results
            if not r.method and not (r.origin and r.origin.followed(inferred))
        )
        if blank := len(list(nameless)):
            finding += f" Of those, {count(blank, 'has', 'have')} no method name."
        yield Advice.of("origin-unknown", finding)
