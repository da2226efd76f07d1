"""Keeping an older store's result ids working after an upgrade.

A result's id is a checksum of what its row says. So it changes when an upgrade removes a token
from the row, or when a newer rule reads the row differently.
"""

import json
import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

from citewalk.graph.model.decisions import FormerIds, StatedRow
from citewalk.graph.model.nodes import Result
from citewalk.graph.model.privacy import public_settings
from citewalk.graph.model.records import Config, ResultRecord
from citewalk.graph.model.text import method_key
from citewalk.graph.resolve.decisions import on_boards, same_boards
from citewalk.graph.stores.sqlite.read.lookups import name_lookup
from citewalk.graph.stores.sqlite.write.writer import Writer


class OldResult(NamedTuple):
    ids: list[str]
    board: str
    method: str
    cells: set[str]
    config: Config

    def was_made_of(self, record: ResultRecord) -> bool:
        return (
            method_key(record.method or self.method) == method_key(self.method)
            and {score.raw for score in record.scores} <= self.cells
            and record.config.items() <= self.config.items()
        )


def old_results(db: sqlite3.Connection) -> list[OldResult]:
    """Read only the fields that a result has in every store format."""
    try:
        rows = db.execute("SELECT body FROM node WHERE kind = 'result'")
    except sqlite3.OperationalError:  # The derived tables may be lost, which must not stop it.
        return []
    return [
        OldResult(
            [body["id"], *body.get("former_ids", ())],
            body["benchmark"]["id"],
            body.get("method", {}).get("name", ""),
            {score["raw"] for score in body.get("scores", ())},
            public_settings(body.get("config", {})),
        )
        for body in (json.loads(text) for (text,) in rows)
    ]


def lost_ids(writer: Writer, before: list[OldResult]) -> Iterator[FormerIds]:
    """The old ids that resolve to nothing, each with a row of the result that it named."""
    inputs = writer.inputs()
    for old in before:
        if lost := [name for name in old.ids if not _is_known(writer.change.db, name)]:
            rows = on_boards(same_boards(old.board, inputs), ResultRecord, inputs)
            if fitting := [record for _, record in rows if old.was_made_of(record)]:
                fullest = max(fitting, key=lambda row: (bool(row.method), len(row.config)))
                yield FormerIds(row=StatedRow.of(fullest), ids=lost)


def _is_known(db: sqlite3.Connection, result_id: str) -> bool:
    found = db.execute(
        "SELECT 1 FROM node WHERE (kind, id) = (?, ?) UNION SELECT 1 FROM lookup WHERE name = ?",
        [Result.kind, result_id, name_lookup(Result.kind, f"id:{result_id}")],
    )
    return found.fetchone() is not None
