"""The news of everything that is watched, the most important first."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Annotated, Literal, get_args

from pydantic import Field, PrivateAttr

from citewalk.graph.answers.answer import Action, Advice, Page, PaperRef, Window
from citewalk.graph.answers.circumstances import Circumstances, circumstances_of
from citewalk.graph.answers.options import DEFAULT_LIMIT, About, Limit, Offset
from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model.nodes import Benchmark, Ref, Result, Score, Watch
from citewalk.graph.model.papers import Paper, Why
from citewalk.graph.model.purposes import IN_PASSING, TELLING, Purposes, tier
from citewalk.graph.model.records import SourceNames
from citewalk.graph.model.text import count, digest
from citewalk.graph.model.watches import Seen
from citewalk.graph.questions.boards.standings import origins_of
from citewalk.graph.questions.news.changes import Boards, Changes, Move, is_older
from citewalk.graph.questions.news.subjects import Subject, holdings_of
from citewalk.graph.stores.reader import Pair, Reader

Kind = Literal["record", "rank", "result", "paper", "citer"]
OnlyKind = Annotated[Kind | None, About("Only news of this kind.")]
_NEAR_THE_TOP = 10
_PERSONAL_FIRST = ("paper", "author", "benchmark", "task")


class Entrant(Circumstances):
    id: str
    method: str | None
    paper: PaperRef | None
    score: Score | None = Field(description="With its rank on that metric.")
    was: int | None = Field(description="Its earlier rank, if it is watched and that has changed.")


class NewsItem(Why):
    id: str = Field(description="The same item has the same id in every answer.")
    kind: Kind
    subject: Subject = Field(description="The watched thing that this is about.")
    also: list[Subject] = Field(description="Other watched things that it is about.")
    since: str = Field(description="When the subject's news was last marked as seen.")
    date: str | None = Field(description="The date of the result or the paper.")
    is_older: bool = Field(description="Whether it is new in the store, but appeared long before.")
    sources: SourceNames
    benchmark: Ref | None = None
    result: Entrant | None = None
    ranked: int | None = Field(None, description="How many results have a score on that metric.")
    is_tied: bool = Field(False, description="Whether a result that took the lead shares it.")
    main_metric: str | None = Field(None, description="Set if the result has no score on it.")
    rival: Entrant | None = Field(
        None, description="The best that a record is ahead of, or who took a first place."
    )
    paper: PaperRef | None = Field(None, description="The citer, or an author's new paper.")
    cited: list[PaperRef] = Field(
        default_factory=list,
        description="The watched papers that it cites. `purposes` is about the first.",
    )


class News(Page[NewsItem]):
    """Records first, then lost or gained leads, top results, and citers that use the work."""

    watched: int
    by_kind: dict[str, int]
    since: str | None = Field(description="When news was last marked as seen, in UTC.")
    _marks: dict[str, Seen] | None = PrivateAttr(None)
    """What each watch will have seen once this answer is read, by its id."""


@dataclass
class _Story:
    """One piece of news, before the details are read that only a listed item needs."""

    subjects: list[Subject]
    since: str
    move: Move | None = None
    cites: dict[Pair, Purposes] = field(default_factory=dict)
    paper: Paper | None = None  # The citer, the author's paper, or the paper of the result.

    @property
    def kind(self) -> Kind:
        return self.move.kind if self.move else "citer" if self.cites else "paper"

    @property
    def date(self) -> str | None:
        return (self.move and self.move.result.date) or (self.paper and self.paper.appeared)

    @property
    def is_older(self) -> bool:
        return self.kind != "rank" and is_older(self.date, self.since)

    @property
    def pairs(self) -> list[Pair]:
        return sorted(self.cites, key=lambda pair: (tier(self.cites[pair]), pair))

    def importance(self) -> tuple[int, int, int, int]:
        if not self.move:
            why = min(
                map(tier, self.cites.values()), default=IN_PASSING if self.is_older else TELLING
            )
            level = {TELLING: 3, IN_PASSING: 7}.get(why, 6)
            return level, self.is_older, -len(self.cites), -(self.paper.citers if self.paper else 0)
        move, is_own = self.move, self.subjects[0].kind in ("paper", "author")
        rank = (move.score and move.score.rank) or move.result.ranked + _NEAR_THE_TOP
        highest = min(rank, move.was or rank)
        if move.kind == "result":
            is_high = rank <= _NEAR_THE_TOP and move.result.ranked > 2 * rank
            level = 2 if is_own or is_high else 5
        elif move.kind == "rank":
            level = 1 if highest == 1 else 4 if highest <= _NEAR_THE_TOP else 8
        else:
            level = 0
        return level, -is_own, -move.result.weight, rank


def news(
    graph: Reader, *, kind: OnlyKind = None, limit: Limit = DEFAULT_LIMIT, offset: Offset = 0
) -> News:
    """What is new on the watched papers, authors, boards and tasks?"""
    window, watches = Window(limit, offset), graph.every(Watch)
    changes, missing = _changes(graph, watches)
    stories = {k: s for k, s in _stories(graph, changes.values()).items() if kind in (None, s.kind)}
    listed = window.cut(sorted(stories, key=lambda key: (stories[key].importance(), key)))
    kinds = [story.kind for story in stories.values()]
    answer = News(
        **window.of(len(stories)),
        items=_items(graph, {key: stories[key] for key in listed}),
        watched=len(watches),
        by_kind={name: kinds.count(name) for name in get_args(Kind)},
        since=max((watch.seen.at for watch in watches), default=None),
        advice=list(_advice(watches, missing, changes.values())),
    )
    answer._marks = None if kind else {watch: one.all_seen() for watch, one in changes.items()}
    return answer


def marks_of(answer: News) -> dict[str, Seen]:
    if answer._marks is None:
        raise InvalidInputError("News is marked as seen all at once, so leave out --kind.")
    return answer._marks


def _changes(graph: Reader, watches: list[Watch]) -> tuple[dict[str, Changes], list[Watch]]:
    """By the watch's id, and then the watches whose subject is not loaded.

    After a merge, two watches may have one subject. They then share what they have seen.
    """
    boards, subjects, changes, missing = Boards(graph), dict[str, Changes](), {}, []
    for watch in sorted(watches, key=lambda w: (_PERSONAL_FIRST.index(w.about), w.subject)):
        graph.deadline.check()
        if not (now := holdings_of(graph, watch)):
            missing.append(watch)
            continue
        found = changes[watch.id] = subjects.setdefault(
            now.subject.typed, Changes(now, watch.seen, boards)
        )
        if found.now is not now:
            found.seen = found.seen.with_later(watch.seen)
    return changes, missing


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
        for paper in found.papers:
            story(f"paper:{paper.id}", found).paper = paper
    _fold_lost_leads(stories)
    behind = {k: told.move.result.paper if told.move else None for k, told in stories.items()}
    names = {key: link.paper if link else key for key, link in behind.items()}
    papers = graph.papers(set(names.values()))
    for key, told in stories.items():
        told.paper = told.paper or papers.get(names[key])
    return stories


def _fold_lost_leads(stories: dict[str, _Story]) -> None:
    """Merge a watched result's loss of the lead into the story of the one that took it."""
    for key, fall in list(stories.items()):
        if not (lost := fall.move) or lost.was != 1 or not lost.rival:
            continue
        rise = stories.get(f"result:{lost.rival.id}")
        if rise and rise.move and rise.kind != "result" and not rise.move.rival_was:
            rise.move.rival, rise.move.rival_was = lost.result, 1
            others = (one for one in rise.subjects if one not in fall.subjects)
            rise.subjects = [*stories.pop(key).subjects, *others]


def _items(graph: Reader, stories: dict[str, _Story]) -> list[NewsItem]:
    moves = [told.move for told in stories.values() if told.move]
    results = [result for move in moves for result in (move.result, move.rival) if result]
    known = circumstances_of(graph, results, origins_of(graph, results), inferred=True)
    boards = graph.nodes(Benchmark, {move.result.benchmark.id for move in moves})
    citations = graph.citations([pair for told in stories.values() for pair in told.pairs[:1]])
    named = {cited for told in stories.values() for _, cited in told.cites}
    papers = graph.papers(named | {result.paper.paper for result in results if result.paper})

    def entrant(result: Result, score: Score | None, was: int | None) -> Entrant:
        return Entrant(
            **dict(known[result.id]),
            id=result.id,
            method=result.method and result.method.name,
            paper=result.paper and PaperRef.of(papers[result.paper.paper]),
            score=score,
            was=was,
        )

    def particulars(told: _Story) -> dict[str, object]:
        if not (move := told.move):
            assert told.paper
            said = (
                citations[told.pairs[0]]
                if told.cites
                else graph.details([told.paper.id])[told.paper.id]
            )
            cited = [PaperRef.of(papers[end]) for _, end in told.pairs]
            why = dict(said) if cited else {"sources": said.sources}
            return why | {"paper": PaperRef.of(told.paper), "cited": cited}
        metrics, score = boards[move.result.benchmark.id].metrics, move.score
        main = next((m.name for m in metrics[:1] if not move.result.score(m.name)), None)
        return {
            "sources": (move.rival if move.was and move.rival else move.result).sources,
            "benchmark": move.result.benchmark,
            "result": entrant(move.result, score, move.was),
            "ranked": next((m.results for m in metrics if score and m.name == score.metric), None),
            "main_metric": main,
            "is_tied": move.is_tied,
            "rival": move.rival and entrant(move.rival, move.rival.scores[0], move.rival_was),
        }

    def item(key: str, told: _Story) -> NewsItem:
        change = (told.move.result.rank, told.since) if told.move and told.kind == "rank" else ()
        common = {
            "id": digest(told.kind, key, *change, length=16),
            "subject": told.subjects[0],
            "also": told.subjects[1:],
        }
        dated = {name: getattr(told, name) for name in ("kind", "since", "date", "is_older")}
        return NewsItem.model_validate(common | dated | particulars(told))

    return [item(key, told) for key, told in stories.items()]


def _advice(
    watches: list[Watch], missing: list[Watch], changes: Iterable[Changes]
) -> Iterator[Advice]:
    for board in sorted({board for found in changes for board in found.regrouped}):
        finding = f"{board} was joined or parted. Its news resumes once this is marked as seen."
        yield Advice.of("boards-joined", finding)
    if not watches:
        yield Advice.of("nothing-watched", "Nothing is watched yet.", Action.of("watch"))
    if missing:
        others = f", nor are {count(len(missing) - 1, 'other')}" * bool(missing[1:])
        finding = f"{missing[0].name} is watched, but is not in the store{others}."
        is_fetched = any(watch.about == "paper" for watch in missing)
        yield Advice.of("not-loaded", finding, Action.of("update") if is_fetched else None)
