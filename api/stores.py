"""Which store answers a question, and keeping Neo4j in step with the file."""

import weakref
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from citewalk.api.progress import Progress
from citewalk.api.settings import Settings
from citewalk.graph.errors import CitewalkError, InvalidInputError, UnavailableError
from citewalk.graph.questions.answers import Answer
from citewalk.graph.stores.reader import Reader
from citewalk.graph.stores.sqlite import history, reader

if TYPE_CHECKING:
    from citewalk.api.changes import Changed
    from citewalk.graph.stores.neo4j.store import Neo4jStore
    from citewalk.graph.stores.neo4j.sync import Synced

Outcome = TypeVar("Outcome")


class Stores:
    def __init__(self, settings: Settings, progress: Progress) -> None:
        self._settings = settings
        self._progress = progress

    def ask(self, question: Callable[[Reader], Outcome], seconds: float | None = None) -> Outcome:
        if not self._settings.neo4j:
            with reader.read(self._settings.store, seconds) as graph:
                return question(graph)
        outcome, revision = self._neo4j.ask(
            lambda graph: (question(graph), graph.revision), seconds
        )
        if isinstance(outcome, Answer) and self._file_is_ahead_of(revision):
            outcome.notes.append("Neo4j is behind the store's file. `citewalk sync` catches it up.")
        return outcome

    def sync(self, *, force: bool = False) -> "Synced":
        from citewalk.graph.stores.neo4j.sync import sync

        connection = self._neo4j.connection
        return sync(self._settings.store, connection, force=force, watch=self._progress.stage)

    def after(self, changed: "Changed") -> "Changed":
        """Every write ends by bringing Neo4j up to date, if there is one."""
        if self._settings.neo4j:
            try:
                changed.notes += self.sync().notes
            except CitewalkError as error:
                saved = f"The change is saved in {self._settings.store}"
                later = ", and `citewalk sync` will catch up" * isinstance(error, UnavailableError)
                raise type(error)(f"{error} {saved}{later}.") from None
        return changed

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

    def _file_is_ahead_of(self, revision: str) -> bool:
        with suppress(UnavailableError), history.read_history(self._settings.store) as file:
            return file.revision != revision and file.number(revision) > 0
        return False
