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
from citewalk.graph.model.papers import Paper
from citewalk.graph.model.records import Model
from citewalk.graph.model.roles import Entrant, Role
from citewalk.graph.model.text import count
from citewalk.graph.names.naming import find_benchmark
from citewalk.graph.questions.boards.standings import Standings, find_metric
from citewalk.graph.questions.inventory import BenchmarkItem
from citewalk.graph.stores.reader import Reader

FeederRole = Literal["origin", "component", "reporter"]
_ROLES: dict[Role, FeederRole] = {"origin": "origin", "uses": "component", "reporting": "reporter"}
_NO_SCORE = None, None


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
    result: Entrant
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
    board, taken = find_benchmark(graph, benchmark)
    table = Standings(board, taken, find_metric(board, metric), [])
    name, results = table.metric.name if table.metric else "", graph.entrants(board.id)
    results.sort(key=lambda r: (table.place_of(r.scores.get(name, _NO_SCORE)[0]), r.position))
    feeds = [feed for result in results for feed in _feeds(result, name, inferred)]
    groups = _grouped(feeds)
    papers = graph.papers([group[0].paper for group in window.cut(groups)])
    introducing = [feed.paper for feed in feeds if feed.role == "origin"]
    stated = {feed.paper for feed in feeds if feed.role == "origin" and not feed.reason}
    without_origin = len(results) - len(introducing)
    return Origins(
        **window.of(len(groups)),
        items=[_feeder(group, papers) for group in window.cut(groups)],
        benchmark=BenchmarkItem.of(table.board),
        metric=table.metric and table.metric.name,
        without_origin=without_origin,
        origin_papers=len(set(introducing)),
        guessed_origins=len(set(introducing) - stated),
        with_paper=len({feed.result.position for feed in feeds}),
        named=sum(bool(result.method) for result in results),
        inferred=inferred,
        taken_for=[table.taken],
        advice=[*_gaps(results, inferred), *table.caveats(), *table.age()],
    )


def _feeds(result: Entrant, metric: str, inferred: bool) -> Iterator[_Feed]:
    """An origin's link comes before those of use, which repeat it or are of components."""
    rank, origin = result.scores.get(metric, _NO_SCORE)[1], None
    for role, stated, guessed, reason, method in result.links:
        origin = guessed if role == "origin" else origin
        if (paper := guessed if inferred else stated) and (role != "uses" or guessed != origin):
            name = result.method if role == "reporting" else method
            yield _Feed(_ROLES[role], paper, name, result, rank, reason if inferred else None)


def _grouped(feeds: Iterable[_Feed]) -> list[list[_Feed]]:
    """Group the feeds, which come best result first. At equal rank, an origin sorts first."""
    groups: dict[str, list[_Feed]] = {}
    for feed in feeds:
        groups.setdefault(feed.paper, []).append(feed)
    return sorted(
        groups.values(), key=lambda g: (by_rank(g[0].rank), g[0].role != "origin", g[0].paper)
    )


def _feeder(feeds: list[_Feed], papers: dict[str, Paper]) -> Feeder:
    held = {feed.role for feed in feeds}
    roles = [role for role in _ROLES.values() if role in held]
    stated = {feed.role for feed in feeds if not feed.reason}
    named = (feed.method for feed in feeds if feed.role != "reporter" or roles == ["reporter"])
    return Feeder(
        paper=PaperRef.of(papers[feeds[0].paper]),
        roles=roles,
        methods=list(dict.fromkeys(filter(None, named))),
        results=len({feed.result.position for feed in feeds}),
        best_rank=feeds[0].rank,
        inferred=not stated,
        guessed_roles=[role for role in roles if role not in stated],
        reasons=list(dict.fromkeys(feed.reason for feed in feeds if feed.reason)),
        sources=sorted({source for feed in feeds for source in feed.result.sources}),
    )


def _gaps(results: list[Entrant], inferred: bool) -> Iterator[Advice]:
    links = {r.position: link for r in results for link in r.links if link.role == "origin"}
    known = {position for position, link in links.items() if inferred or link.stated}
    lacking = [result for result in results if result.position not in known]
    blank = sum(not result.method for result in lacking)
    if guessed := len(links) - len(known):
        finding = f"Following guessed links would give {count(guessed, 'more result')} an origin."
        yield Advice.of("guesses-left-out", finding)
    if blank == len(results) > 0:
        finding = "This board's sources name no methods, so only its reporting papers are known."
        yield Advice.of("origin-unknown", finding)
    elif lacking:
        verb = "have" if lacking[1:] else "has"
        finding = f"{count(len(lacking), 'result')} of {len(results):,} {verb} no known origin."
        if blank:
            finding += f" Of those, {count(blank, 'has', 'have')} no method name."
        yield Advice.of("origin-unknown", finding)
