"""Deriving the whole graph and its indexes again from the records and the decisions."""

from collections.abc import Callable
from contextlib import suppress
from sqlite3 import OperationalError

from citewalk.graph.model.nodes import LoadedSource
from citewalk.graph.stores.sqlite import database
from citewalk.graph.stores.sqlite.adjacency import make_room
from citewalk.graph.stores.sqlite.pipeline import Pipeline
from citewalk.graph.stores.sqlite.reader import SqliteReader
from citewalk.graph.stores.sqlite.write.change import Change
from citewalk.graph.stores.sqlite.write.intake import UNITS
from citewalk.graph.stores.sqlite.write.writer import Writer

_DERIVED = (
    *("blocking", "title_match", "refusal", "total", "paper_search", "paper", "adjacency"),
    *("node_search", "node", "lookup", "dependency", "tie", "gap_total"),
)
_STILL_THERE = "SELECT 'paper', id FROM paper UNION ALL SELECT kind, id FROM node"


def rebuild(db: Pipeline, announce: Callable[[str], None] = lambda _: None) -> Writer:
    sources = SqliteReader(db).every(LoadedSource)  # Their accounts are kept nowhere else.
    revision = database.new_revision(db)
    with suppress(OperationalError):  # The table may be what is missing.
        db.execute(f"INSERT OR REPLACE INTO removed SELECT *, ? FROM ({_STILL_THERE})", [revision])
    for table in _DERIVED:
        db.execute(f"DROP TABLE IF EXISTS {table}")
    database.create_tables(db, "derived.sql")
    db.execute("UPDATE alias SET paper = key")

    change = Change(db, revision)
    change.aliases.update(key for (key,) in db.execute("SELECT key FROM alias"))
    make_room(db, 0, max(change.aliases, default=0))
    change.blocks.join(db.execute("SELECT key, alias, title FROM paper_record WHERE title NOTNULL"))
    topics = db.execute("SELECT DISTINCT topic FROM filing")
    change.units.update(topic for (topic,) in topics if topic.startswith(UNITS))
    writer = Writer(change)
    for source in sources:
        writer.describe(source)
    writer.resolve(announce)
    db.execute(f"DELETE FROM removed WHERE (kind, id) IN ({_STILL_THERE})")
    return writer
