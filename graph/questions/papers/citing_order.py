"""The order of the results that cite a paper."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter

from citewalk.graph import limits
from citewalk.graph.answers.answer import Window
from citewalk.graph.model.nodes import Method, Result
from citewalk.graph.model.papers import Paper
from citewalk.graph.model.purposes import IN_PASSING, tier
from citewalk.graph.model.roles import ROLES
from citewalk.graph.model.text import short_names, slug, words
from citewalk.graph.stores.reader import CitingFilter, Hit, Reader, Surroundings

Row = tuple[Hit, Result]
_AROUND = 300
_A_TURN, _BEFORE_OTHERS = 2, 4
"""Papers take turns with this many rows. Past its fourth, a paper's rows yield to unknown ones."""


def surroundings(graph: Reader, target: Paper) -> Surroundings:
    """The boards and tasks of the paper's own results, and the papers with its name in theirs."""
    own = graph.pointing_to(Result, "REPORTED_IN", [target.id])
    methods = [m for m in graph.pointing_to(Method, "INTRODUCED_IN", [target.id]) if m.in_catalogue]
    names = {*short_names(target.title or ""), *(n for m in methods for n in (m.name, m.full_name))}
    forms = (words(f"{name}{ending}") for name in names if name for ending in ("", "s"))
    hits = (graph.search("paper", form, limits.NAMESAKES)[1] for form in forms if form)
    return Surroundings(
        boards=frozenset(result.benchmark.id for result in own),
        tasks=frozenset(slug(r.task) for r in own) or _tasks_around(graph, target),
        naming=frozenset(hit.id for some in hits for hit in some),
    )


def _tasks_around(graph: Reader, target: Paper) -> frozenset[str]:
    """The tasks of the boards on which its citers are densest."""
    citers = [paper.id for paper in graph.most_cited_neighbours(target.id, "citers", _AROUND)]
    entered = defaultdict(set)
    for result in graph.pointing_to(Result, "REPORTED_IN", citers):
        board = slug(result.task), result.benchmark.id, result.ranked
        entered[board].add(result.paper and result.paper.paper)
    density = {
        board: len(some) * (len(some) - 1) / (board[2] + 5) for board, some in entered.items()
    }
    enough = max(density.values(), default=0) / 2
    return frozenset(task for (task, *_), share in density.items() if share >= enough > 0)


def hit_order(hit: Hit) -> tuple[bool, int, int, int]:
    """A sort key that prefers a citation to a mere use, then a short path, then a telling one."""
    return not hit.hops, hit.hops, tier(hit.purposes), ROLES.index(hit.role)


def best_hits(hits: Iterable[Hit]) -> list[Hit]:
    """The best hit of each result."""
    best: dict[str, Hit] = {}
    for hit in sorted(hits, key=hit_order):
        best.setdefault(hit.result, hit)
    return list(best.values())


def nearest_first(graph: Reader, hits: list[Hit], window: Window) -> list[Row]:
    """Order by hops, paper, board and rank. Only the results of the page's papers are read."""
    needed: list[Hit] = []
    passed, place = 0, attrgetter("hops", "paper")
    for _, of_paper in groupby(sorted(hits, key=place), place):
        group = list(of_paper)
        if passed + len(needed) >= window.end:
            break
        if passed + len(group) <= window.offset and not needed:
            passed += len(group)
        else:
            needed += group
    rows = sorted(
        _rows(graph, needed), key=lambda row: (place(row[0]), row[1].benchmark.id, row[1].position)
    )
    return rows[window.offset - passed : window.end - passed]


def best_first(graph: Reader, hits: list[Hit], scope: CitingFilter, window: Window) -> list[Row]:
    """Order by `CitingFilter.standing`, except that the papers take turns."""
    hits = sorted(hits, key=lambda hit: (scope.standing(hit), hit.paper, hit.result))
    leading = _leading([hit for hit in hits if hit.hops], scope, window.end)
    by_paper = defaultdict(list)
    for hit, result in _rows(graph, [h for h in hits if not h.hops or h.paper in leading]):
        reporter = result.paper.paper if result.paper else result.id
        by_paper[hit.paper if hit.hops else reporter, bool(hit.hops)].append((hit, result))
    placed = (pair for rows in by_paper.values() for pair in _placed(rows, scope))
    return window.cut([row for _, row in sorted(placed, key=lambda pair: pair[0])])


def _leading(hits: list[Hit], scope: CitingFilter, enough: int) -> set[str]:
    """The first papers, up to the one whose first turn fills the page."""
    tiers, leading = defaultdict(list), set[str]()
    for hit in hits:
        tiers[hit.paper].append(scope.tier(hit))
    for paper, own in tiers.items():
        if enough > 0:
            leading.add(paper)
            enough -= min(_A_TURN, own.count(own[0]))
    return leading


def _placed(rows: list[Row], scope: CitingFilter) -> Iterator[tuple[tuple[object, ...], Row]]:
    """Give each of a paper's rows its sort key. Its second row on a board follows other boards."""
    firsts = {result.benchmark.id: result.id for _, result in reversed(rows)}
    rows = sorted(rows, key=lambda r: (scope.tier(r[0]), firsts[r[1].benchmark.id] != r[1].id))
    for number, (hit, result) in enumerate(rows):
        turn, own = number // _A_TURN, scope.tier(hit)
        leader = rows[turn * _A_TURN][0]
        block = turn, scope.standing(leader), leader.paper, leader.result
        yield (own == IN_PASSING, number >= _BEFORE_OTHERS, own, *block, number), (hit, result)


def _rows(graph: Reader, hits: list[Hit]) -> list[Row]:
    results = graph.nodes(Result, [hit.result for hit in hits])
    return [(hit, results[hit.result]) for hit in hits]
