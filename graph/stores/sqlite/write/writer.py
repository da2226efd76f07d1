"""The one way to change a store."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from citewalk.graph.model.nodes import LoadedSource
from citewalk.graph.model.records import Source
from citewalk.graph.model.text import digest
from citewalk.graph.stores.sqlite import database
from citewalk.graph.stores.sqlite.reader import SqliteReader
from citewalk.graph.stores.sqlite.write.change import Change
from citewalk.graph.stores.sqlite.write.citations import refresh_citations
from citewalk.graph.stores.sqlite.write.intake import Intake
from citewalk.graph.stores.sqlite.write.matches import refresh_matches
from citewalk.graph.stores.sqlite.write.nodes import replace_nodes
from citewalk.graph.stores.sqlite.write.papers import refresh_papers
from citewalk.graph.stores.sqlite.write.regroup import regroup
from citewalk.graph.stores.sqlite.write.units import run_units


class Writer:
    """Until the write ends, `graph` shows the graph as it was before."""

    def __init__(self, change: Change) -> None:
        self.change = change
        self.graph = SqliteReader(change.db)
        self.before = self.after = self.graph.counts()
        self.refused: list[str] = []

    def load(self, source: Source) -> LoadedSource:
        """Replace whatever this source said before."""
        intake = Intake(self.change, source.name)
        intake.clear()
        intake.add(source.records)
        loaded = LoadedSource(
            id=digest(source.name, length=24),
            name=source.name,
            format=source.format,
            file=source.file,
            tally=source.tally,
            next_page=source.next_page,
        )
        self.describe(loaded)
        return loaded

    def describe(self, source: LoadedSource) -> None:
        replace_nodes(self.change, f"source:{source.name}", [source])

    def unload(self, name: str) -> None:
        Intake(self.change, name).remove()
        replace_nodes(self.change, f"source:{name}", [])

    def resolve(self, announce: Callable[[str], None]) -> None:
        change = self.change
        announce("Matching titles")
        refresh_matches(change)
        announce("Working out which ids are one paper")
        regrouped = regroup(change)
        self.refused = regrouped.refused
        announce("Linking citations")
        affected = refresh_citations(change, regrouped)
        announce("Indexing papers")
        refresh_papers(change, affected)
        announce("Ranking results")
        run_units(change)
        change.db.executemany(
            "INSERT INTO total VALUES (?, ?) ON CONFLICT DO UPDATE SET value = value + ?2",
            change.totals.items(),
        )
        self.after = self.graph.counts()
        announce("Saving")


@contextmanager
def write(path: Path, announce: Callable[[str], None] = lambda _: None) -> Iterator[Writer]:
    """All that the block does takes effect together when it ends, or not at all."""
    announce("Waiting for another writer")  # Only a stage that lasts is shown.
    with seldom_collected(), database.writing(path) as db:
        writer = Writer(Change(db, database.new_revision(db)))
        announce("Writing")
        yield writer
        writer.resolve(announce)


@contextmanager
def seldom_collected() -> Iterator[None]:
    """A write makes millions of objects and few cycles. Looking as usual costs a third more."""
    usual = gc.get_threshold()
    gc.set_threshold(500_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
