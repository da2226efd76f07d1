"""Chooses whether SQLite or Neo4j answers a question, and keeps Neo4j in sync."""

import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from citewalk.api.catalogue import Questions
from citewalk.api.changes import Synced
from citewalk.api.present.terminal import AnyAnswer
from citewalk.api.settings import Settings
from citewalk.graph.answers.answer import Action, Advice, Answer
from citewalk.graph.errors import CitewalkError, InvalidInputError, MidSyncError, UnavailableError
from citewalk.graph.progress import Progress
from citewalk.graph.stores.reader import Reader
from citewalk.graph.stores.sqlite.store import SqliteStore

if TYPE_CHECKING:
    from citewalk.graph.stores.neo4j.store import Neo4jStore

Outcome = TypeVar("Outcome")
_BEHIND = "neo4j-behind", "Neo4j is behind the store's file."
_SYNCING = "neo4j-syncing", "Neo4j is in mid-sync, so the store's file has answered."


@dataclass(frozen=True)
class Snapshot(Questions):
    """Answers every question from the same committed state."""

    graph: Reader
    lag: tuple[str, str] | None = None
    """The code and finding of the advice to add when Neo4j is out of date."""

    def _ask(self, question: Callable[[Reader], AnyAnswer]) -> AnyAnswer:
        answer = question(self.graph)
        if self.lag:
            answer.advise([Advice.of(*self.lag, Action.of("sync"))])
        return answer


class Stores:
    def __init__(self, settings: Settings, progress: Progress) -> None:
        self._settings = settings
        self.file = SqliteStore(settings.store, progress)

    def read(self, work: Callable[[Snapshot], Outcome], seconds: float | None = None) -> Outcome:
        """Run `work` on one state. Neo4j has no snapshots, so it is rerun if a sync interferes."""
        if self._settings.neo4j:
            try:
                return self._neo4j.ask(lambda graph: work(self._of_neo4j(graph)), seconds)
            except MidSyncError as error:
                if not self._file_has(error.target):
                    raise
        with self.file.read(seconds) as graph:
            return work(Snapshot(graph, _SYNCING if self._settings.neo4j else None))

    def sync(self, *, force: bool = False) -> Synced:
        from citewalk.graph.stores.neo4j.marker import TakenOverError
        from citewalk.graph.stores.neo4j.sync import sync

        try:
            return Synced(**sync(self.file, self._neo4j.connection, force=force)._asdict())
        except TakenOverError:
            finding = "Another sync has taken over, and will finish the work."
            return Synced(advice=[Advice.of("sync-taken-over", finding)])

    def after(self, changed: AnyAnswer) -> AnyAnswer:
        """Every write ends by bringing Neo4j up to date, if there is one."""
        if self._settings.neo4j:
            try:
                changed.advise(self.sync().advice)
            except CitewalkError as error:
                saved = f"The change is saved in {self._settings.store}"
                if isinstance(error, UnavailableError):
                    saved += ", and `citewalk sync` will catch up"
                raise type(error)(f"{error} {saved}.") from None
        return changed

    @contextmanager
    def syncing(self) -> Iterator[None]:
        """For work in several writes: those that succeeded reach Neo4j even if the rest fails."""
        try:
            yield
        except UnavailableError:
            with suppress(CitewalkError):
                self.after(Answer())
            raise
        self.after(Answer())

    def close(self) -> None:
        if "_neo4j" in vars(self):
            self._neo4j.connection.close()

    @cached_property
    def _neo4j(self) -> "Neo4jStore":
        from citewalk.graph.stores.neo4j.store import Neo4jStore

        if not self._settings.neo4j:
            raise InvalidInputError("Set CITEWALK_NEO4J_URI and CITEWALK_NEO4J_PASSWORD first.")
        store = Neo4jStore(self._settings.neo4j)
        weakref.finalize(self, store.connection.close)
        return store

    def _of_neo4j(self, graph: Reader) -> Snapshot:
        with suppress(UnavailableError), self.file.history() as file:
            if file.revision != graph.revision and file.number(graph.revision):
                return Snapshot(graph, _BEHIND)
        return Snapshot(graph)

    def _file_has(self, revision: str) -> bool:
        with suppress(UnavailableError), self.file.history() as file:
            return file.number(revision) > 0
        return False
