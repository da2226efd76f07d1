"""The news of everything that is watched, the most important first."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from pydantic import Field, PrivateAttr

from citewalk.graph.answers.answer import Action, Advice, Page, PaperRef, Window
from citewalk.graph.answers.circumstances import Circumstances, circumstances_of
from citewalk.graph.answers.options import DEFAULT_LIMIT, Limit, Offset
from citewalk.graph.model.dates import months_after
from citewalk.graph.model.nodes import Benchmark, Ref, Result, Score, Watch
from citewalk.graph.model.papers import Paper, Why
from citewalk.graph.model.purposes import IN_PASSING, TELLING, Purposes, tier
from citewalk.graph.model.records import SourceNames
from citewalk.graph.model.text import count, digest
from citewalk.graph.model.watches import Seen
from citewalk.graph.questions.boards.standings import origins_of
from citewalk.graph.questions.news.changes import Changes, Move
from citewalk.graph.questions.news.subjects import Subject, holdings_of
from citewalk.graph.stores.reader import Pair, Reader

_LATE_MONTHS = 6  # Services take a few months to list a paper. Anything slower is older work.
_PODIUM, _NEAR_THE_TOP = 3, 10
_PERSONAL_FIRST = ("paper", "author", "benchmark", "task")


class Entrant(Circumstances):
    id: str
    method: str | None
    paper: PaperRef | None
    score: Score | None = Field(description="With its rank on that metric.")


class NewsItem(Why):
    id: str = Field(description="It stays the same until the item is marked as seen.")
    kind: Literal["record", "rank", "result", "citer"]
    subject: Subject = Field(description="The watched thing that this is about.")
    also: list[Subject] = Field(description="Other watched things that it is about.")
    since: str = Field(description="When the subject's news was last marked as seen.")
    date: str | None = Field(description="The date of the result or the citer.")
    is_older: bool = Field(description="Whether it is new in the store, but appeared long before.")
    sources: SourceNames
    benchmark: Ref | None = None
    result: Entrant | None = None
    ranked: int | None = Field(None, description="How many results have a score on that metric.")
    was: int | None = Field(None, description="The result's earlier rank.")
    rival: Entrant | None = Field(
        None, description="The best that a record is ahead of, or who took a first place."
    )
    citer: PaperRef | None = None
    cited: list[PaperRef] = Field(
        default_factory=list, description="The purposes are those for the first of these."
    )


class News(Page[NewsItem]):
    """Records first, then lost or gained leads, top results, and citers that use the work."""

    watched: int
    by_kind: dict[str, int]
    since: str | None = Field(description="When news was last marked as seen, in UTC.")
    _marks: dict[str, Seen] = PrivateAttr(default_factory=dict)
    """What each watch will have seen once this answer is read, by its id."""


@dataclass
class _Story:
    """One piece of news, before the details are read that only a listed item needs."""

    subjects: list[Subject]
    since: str
    move: Move | None = None
    cites: dict[Pair, Purposes] = field(default_factory=dict)
    paper: Paper | None = None  # The citer, or the paper of the result.

    @property
    def kind(self) -> Literal["record", "rank", "result", "citer"]:
        return self.move.kind if self.move else "citer"

    @property
    def date(self) -> str | None:
        return (self.move and self.move.result.date) or (self.paper and self.paper.appeared)

    @property
    def is_older(self) -> bool:
        return self.kind != "rank" and months_after(self.since[:7], self.date) > _LATE_MONTHS

    @property
    def pairs(self) -> list[Pair]:
        return sorted(self.cites, key=lambda pair: (tier(self.cites[pair]), pair))

    def importance(self) -> tuple[int, bool, int, int]:
        if not self.move:
            level = {TELLING: 3, IN_PASSING: 7}.get(min(map(tier, self.cites.values())), 6)
            return level, self.is_older, -len(self.cites), -(self.paper.citers if self.paper else 0)
        move, is_own = self.move, self.subjects[0].kind in ("paper", "author")
        rank = (move.score and move.score.rank) or move.result.ranked + _NEAR_THE_TOP
        highest = min(rank, move.was or rank)
        if move.kind == "result":
            level = 2 if is_own or (rank <= _PODIUM and move.result.ranked > 2 * rank) else 5
        elif move.kind == "rank":
            level = 1 if highest == 1 else 4 if highest <= _NEAR_THE_TOP else 8
        else:
            level = 0
        return level, self.is_older, -is_own, -move.result.weight


def news(graph: Reader, *, limit: Limit = DEFAULT_LIMIT, offset: Offset = 0) -> News:
    """What is new on the watched papers, authors, boards and tasks?"""
    window, watches = Window(limit, offset), graph.every(Watch)
    changes, missing = dict[str, Changes](), list[Watch]()
    whole: dict[str, list[Result]] = {}
    for watch in sorted(watches, key=lambda w: (_PERSONAL_FIRST.index(w.about), w.subject)):
        graph.deadline.check()
        if holdings := holdings_of(graph, watch):
            changes[watch.id] = Changes(holdings, watch.seen, whole)
        else:
            missing.append(watch)
    stories = _stories(graph, changes.values())
    listed = window.cut(sorted(stories, key=lambda key: (stories[key].importance(), key)))
    kinds = [story.kind for story in stories.values()]
    answer = News(
        **window.of(len(stories)),
        items=_items(graph, {key: stories[key] for key in listed}),
        watched=len(watches),
        by_kind={kind: kinds.count(kind) for kind in ("record", "rank", "result", "citer")},
        since=max((watch.seen.at for watch in watches), default=None),
        advice=list(_advice(watches, missing)),
    )
    answer._marks = {watch: found.all_seen() for watch, found in changes.items()}
    return answer


def marks_of(answer: News) -> dict[str, Seen]:
    return answer._marks


def _stories(graph: Reader, changes: Iterable[Changes]) -> dict[str, _Story]:
    """Each result and each citer once, however many watched things it is about."""
    stories: dict[str, _Story] = {}

    def story(key: str, found: Changes) -> _Story:
        told = stories.setdefault(key, _Story([], found.seen.at))
        told.subjects += [found.now.subject] * (found.now.subject not in told.subjects)
        return told

    for found in changes:
        for move in found.moves():
            told = story(f"result:{move.result.id}", found)
            told.move = (
                move if move.kind == "record" and told.kind != "record" else told.move or move
            )
        purposes = graph.purposes(found.now.papers, "citers") if found.citers else {}
        for citer, cited in found.citers.items():
            pairs = ((citer, paper) for paper in cited)
            story(citer, found).cites |= {pair: purposes.get(pair, ()) for pair in pairs}
    for record in [told for told in stories.values() if told.kind == "record"]:
        key = f"result:{record.move and record.move.rival and record.move.rival.id}"
        if (fall := stories.get(key)) and fall.move and fall.move.was == 1:  # It is one event.
            others = (one for one in record.subjects if one not in fall.subjects)
            record.subjects = [*stories.pop(key).subjects, *others]
    behind = {k: told.move.result.paper if told.move else None for k, told in stories.items()}
    names = {key: link.paper if link else key for key, link in behind.items()}
    papers = graph.papers(set(names.values()))
    for key, told in stories.items():
        told.paper = papers.get(names[key])
    return stories


def _items(graph: Reader, stories: dict[str, _Story]) -> list[NewsItem]:
    moves = [told.move for told in stories.values() if told.move]
    results = [result for move in moves for result in (move.result, move.rival) if result]
    known = circumstances_of(graph, results, origins_of(graph, results), inferred=True)
    boards = graph.nodes(Benchmark, {move.result.benchmark.id for move in moves})
    citations = graph.citations([pair for told in stories.values() for pair in told.pairs[:1]])
    named = {end for told in stories.values() for pair in told.cites for end in pair}
    papers = graph.papers(named | {result.paper.paper for result in results if result.paper})

    def entrant(result: Result, score: Score | None) -> Entrant:
        return Entrant(
            **dict(known[result.id]),
            id=result.id,
            method=result.method and result.method.name,
            paper=result.paper and PaperRef.of(papers[result.paper.paper]),
            score=score,
        )

    def particulars(told: _Story) -> dict[str, object]:
        if not (move := told.move):
            first, cited = told.pairs[0], [PaperRef.of(papers[end]) for _, end in told.pairs]
            return dict(citations[first], citer=PaperRef.of(papers[first[0]]), cited=cited)
        metrics = boards[move.result.benchmark.id].metrics
        return {
            "sources": (move.rival if move.kind == "rank" and move.rival else move.result).sources,
            "benchmark": move.result.benchmark,
            "result": entrant(move.result, score := move.score),
            "ranked": next((m.results for m in metrics if score and m.name == score.metric), None),
            "was": move.was,
            "rival": move.rival and entrant(move.rival, move.rival.score(move.metric)),
        }

    def item(key: str, told: _Story) -> NewsItem:
        rank = told.move.score.rank if told.move and told.kind == "rank" and told.move.score else 0
        common = {
            "id": digest(told.kind, key, rank, length=16),
            "subject": told.subjects[0],
            "also": told.subjects[1:],
        }
        dated = {name: getattr(told, name) for name in ("kind", "since", "date", "is_older")}
        return NewsItem.model_validate(common | dated | particulars(told))

    return [item(key, told) for key, told in stories.items()]


def _advice(watches: list[Watch], missing: list[Watch]) -> Iterator[Advice]:
    if not watches:
        yield Advice.of("nothing-watched", "Nothing is watched yet.", Action.of("watch"))
    if missing:
        others = f", nor are {count(len(missing) - 1, 'other')}" * bool(missing[1:])
        finding = f"{missing[0].name} is watched, but is not in the store{others}."
        is_fetched = any(watch.about == "paper" for watch in missing)
        yield Advice.of("not-loaded", finding, Action.of("update") if is_fetched else None)
