"""Deriving the whole graph and its indexes again, from the records alone."""

import re
from collections.abc import Callable
from contextlib import suppress
from sqlite3 import OperationalError

from citewalk.graph.model.records import Account
from citewalk.graph.stores.sqlite import database
from citewalk.graph.stores.sqlite.bulk_connection import BulkConnection
from citewalk.graph.stores.sqlite.index.adjacency import make_room
from citewalk.graph.stores.sqlite.write.change import chunks
from citewalk.graph.stores.sqlite.write.intake import file_entries
from citewalk.graph.stores.sqlite.write.rule_inputs import read_entry
from citewalk.graph.stores.sqlite.write.writer import Writer

_IN_GRAPH = "SELECT 'paper', id FROM paper UNION ALL SELECT kind, id FROM node"


def derive_all(db: BulkConnection, announce: Callable[[str], None]) -> None:
    announce("Reading the records")
    with suppress(OperationalError):  # A damaged store may lack these tables.
        revision = database.new_revision(db)
        db.execute(f"INSERT OR REPLACE INTO removed SELECT *, ? FROM ({_IN_GRAPH})", [revision])
    derived = database.schema("derived")
    kinds = dict(db.execute("SELECT name, type FROM sqlite_schema"))
    for name in re.findall(r"CREATE (?:VIEW|(?:VIRTUAL )?TABLE) (\w+)", derived):
        db.execute(f"DROP {kinds.get(name, 'TABLE')} IF EXISTS {name}")
    database.run_script(db, derived)
    db.execute("UPDATE alias SET paper = key")

    writer = Writer(db)
    change = writer.change
    change.aliases.add(key for (key,) in db.execute("SELECT key FROM alias"))
    change.redescribed.add(change.aliases.in_order())
    make_room(db, 0, int(change.aliases.in_order().max(initial=0)))
    change.blocks.join(db.execute("SELECT key, alias, title FROM paper_record WHERE title NOTNULL"))
    for keys in chunks([key for (key,) in db.execute("SELECT key FROM entry ORDER BY key")]):
        rows = db.execute(
            "SELECT key, type, body FROM entry WHERE key BETWEEN ? AND ?", [keys[0], keys[-1]]
        )
        file_entries(change, [(key, read_entry(*stored)) for key, *stored in rows])
    accounts = db.execute("SELECT name, account, outdated FROM source WHERE account NOTNULL")
    for name, account, outdated in accounts.fetchall():
        writer.describe(name, Account.model_validate_json(account), is_outdated=bool(outdated))
    writer.resolve(announce)
    db.execute(f"DELETE FROM removed WHERE (kind, id) IN ({_IN_GRAPH})")
