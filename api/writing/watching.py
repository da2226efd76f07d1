"""`watch`, and marking news as seen."""

from collections.abc import Sequence
from datetime import UTC, datetime

from citewalk.api.changes import Changed, Watched
from citewalk.api.present.wording import listing
from citewalk.api.writing.outcome import counts_of
from citewalk.graph.answers.answer import Action, Advice, Taken
from citewalk.graph.errors import InvalidInputError, NotFoundError
from citewalk.graph.model.decisions import WatchDecision
from citewalk.graph.model.nodes import Watch
from citewalk.graph.model.text import shorten
from citewalk.graph.model.watches import Seen
from citewalk.graph.names.naming import checked
from citewalk.graph.questions.news.changes import Boards, Changes
from citewalk.graph.questions.news.news import News, marks_of
from citewalk.graph.questions.news.subjects import Subject, find_subject, holdings_of
from citewalk.graph.stores.reader import Reader
from citewalk.graph.stores.sqlite.store import SqliteStore
from citewalk.graph.stores.sqlite.write.writer import Writer

_NEXT = Advice.of("not-updated", "News starts from what the store has now.", Action.of("update"))


def watch(store: SqliteStore, names: Sequence[str], undo: bool) -> Watched:
    """Either all the names are taken, or none is."""
    if undo and not names:
        raise InvalidInputError("Name what you no longer want to watch.")
    outcome, taken = None, list[Taken]()
    if names:
        with store.write(create=not undo) as writer:
            outcome, taken = (_stop if undo else _start)(writer, names)
    with store.read() as graph:
        watched = sorted(
            {one.typed: one for _, one in _watched(graph)}.values(),
            key=lambda s: (s.kind, s.name, s.id),
        )
    counts = counts_of(store)
    answer = Watched(**dict(Changed.between(counts, counts, outcome)), watched=watched)
    answer.taken_for = taken
    answer.advise([_NEXT] * bool(names and not undo))
    return answer


def mark_seen(store: SqliteStore, answer: News) -> None:
    """Mark the state that the answer came from. What was loaded since then is still news."""
    if not (marks := marks_of(answer)):
        return
    with store.write(create=False) as writer:
        watches, at = list(writer.graph.nodes(Watch, marks).values()), _now()
        _retract(writer, watches)
        for one in watches:
            seen = one.seen.with_later(marks[one.id].model_copy(update={"at": at}))
            writer.decide(WatchDecision(**dict(one) | {"seen": seen}))


def _start(writer: Writer, names: Sequence[str]) -> tuple[str, list[Taken]]:
    known = {subject.typed for _, subject in _watched(writer.graph)}
    boards = Boards(writer.graph)
    added, taken = [], []
    for name in names:
        writer.graph.deadline.restart()
        now, how = find_subject(writer.graph, name)
        taken.append(how)
        if now.subject.typed not in known:
            known.add(now.subject.typed)
            added.append(now.subject.name)
            seen = Changes(now, Seen(at=_now()), boards).all_seen()
            about, called = now.subject.kind, now.subject.name
            writer.decide(
                WatchDecision(about=about, subject=now.lasting_id, name=called, seen=seen)
            )
    outcome = f"Now watching {listing(added, 3, '; ')}." if added else "That is watched already."
    return outcome, taken


def _stop(writer: Writer, names: Sequence[str]) -> tuple[str, list[Taken]]:
    """The watch list's own names come first, so that what is no longer loaded can be dropped."""
    watched, dropped = _watched(writer.graph), dict[str, Watch]()
    for name in map(checked, names):
        asked = name.casefold()
        meant = [w for w, s in watched if asked in map(str.casefold, (s.typed, s.id, s.name))]
        if len(meant) != 1:
            found = find_subject(writer.graph, name, {one.about for one, _ in watched})[0].subject
            meant = [one for one, subject in watched if subject == found]
        if not meant:
            raise NotFoundError(
                f"“{shorten(name)}” is not watched. `citewalk watch` lists what is."
            )
        dropped |= {one.id: one for one in meant}
    _retract(writer, list(dropped.values()))
    return f"Stopped watching {listing([one.name for one in dropped.values()], 3, '; ')}.", []


def _watched(graph: Reader) -> list[tuple[Watch, Subject]]:
    """Each watch, with its subject under the id that it has now."""

    def subject(one: Watch) -> Subject:
        graph.deadline.restart()
        now = holdings_of(graph, one)
        return now.subject if now else Subject(kind=one.about, id=one.subject, name=one.name)

    return [(one, subject(one)) for one in graph.every(Watch)]


def _retract(writer: Writer, watches: list[Watch]) -> None:
    subjects = {(one.about, one.subject) for one in watches}
    writer.retract(WatchDecision, lambda decision: (decision.about, decision.subject) in subjects)


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
