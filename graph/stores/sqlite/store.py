"""The entry points to the SQLite store. Each first upgrades a store in an older format."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from citewalk.graph.garbage import collected_rarely
from citewalk.graph.progress import Progress
from citewalk.graph.stores.reader import Deadline
from citewalk.graph.stores.sqlite import database
from citewalk.graph.stores.sqlite.failures import explained
from citewalk.graph.stores.sqlite.read.history import History
from citewalk.graph.stores.sqlite.read.reader import SqliteReader

if TYPE_CHECKING:
    from citewalk.graph.stores.sqlite.verifying import Damage
    from citewalk.graph.stores.sqlite.write.writer import Writer


@dataclass(frozen=True)
class SqliteStore:
    path: Path
    progress: Progress = field(default_factory=Progress)

    @contextmanager
    def read(self, seconds: float | None = None) -> Iterator[SqliteReader]:
        deadline = Deadline(seconds)
        with database.reading(self.path, self._upgrade, deadline) as db:
            yield SqliteReader(db, deadline)

    @contextmanager
    def history(self) -> Iterator[History]:
        with database.reading(self.path, self._upgrade) as db:
            yield History(db)

    @contextmanager
    def write(self, *, create: bool = True, rebuild: bool = False) -> Iterator["Writer"]:
        """One transaction: everything in the block takes effect when it ends, or not at all."""
        from citewalk.graph.stores.sqlite.write.rebuild import derive_all  # Readers skip these.
        from citewalk.graph.stores.sqlite.write.upgrade import finish_upgrade
        from citewalk.graph.stores.sqlite.write.writer import Writer

        if not create:
            with database.reading(self.path, upgrade=lambda: None):
                pass
        self.progress.stage("Waiting for another writer")  # Shown only if the wait is long.
        with collected_rarely(), database.writing(self.path) as (db, was_migrated):
            if was_migrated:
                finish_upgrade(db, self._announcer("Upgrading the store"))
            elif rebuild:
                derive_all(db, self._announcer("Rebuilding"))
            writer = Writer(db)
            self.progress.stage("Writing")
            yield writer
            writer.resolve(self.progress.stage)

    def copy(self, to: Path) -> None:
        """Copy one committed state of the store, page for page."""
        self.progress.stage("Copying")
        with database.reading(self.path, self._upgrade) as db, closing(sqlite3.connect(to)) as copy:
            db.backup(copy)

    def verify(self, scratch: Path) -> "Damage":
        from citewalk.graph.stores.sqlite.verifying import examine

        self.copy(scratch)
        with explained(scratch), collected_rarely():
            return examine(scratch, self.progress.stage)

    def _announcer(self, task: str) -> Callable[[str], None]:
        return lambda stage: self.progress.stage(f"{task}: {stage.lower()}")

    def _upgrade(self) -> None:
        with self.write():
            pass
