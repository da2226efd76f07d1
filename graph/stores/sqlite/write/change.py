"""The state that the stages of one write share."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeVar

import numpy as np

from citewalk.graph import limits
from citewalk.graph.model.nodes import Benchmark
from citewalk.graph.model.tags import Tag
from citewalk.graph.stores.sqlite.bulk_connection import BulkConnection
from citewalk.graph.stores.sqlite.database import as_json
from citewalk.graph.stores.sqlite.index.adjacency import Keys, KeySet
from citewalk.graph.stores.sqlite.read import contexts
from citewalk.graph.stores.sqlite.write.title_blocks import Moves

Item = TypeVar("Item")


def chunks(items: Iterable[Item], size: int | None = None) -> Iterator[list[Item]]:
    iterator = iter(items)
    while chunk := list(islice(iterator, size or limits.BATCH_SIZE)):
        yield chunk


def in_batches(keys: Keys) -> list[Keys]:
    return np.split(keys, range(limits.BATCH_SIZE, len(keys), limits.BATCH_SIZE))


@dataclass
class Change:
    db: BulkConnection
    revision: int
    aliases: KeySet = field(default_factory=KeySet)
    """The ids whose records or decisions were added or removed."""
    redescribed: KeySet = field(default_factory=KeySet)
    """The ids whose paper must get its heading from the stored records."""
    blocks: Moves = field(default_factory=Moves)
    """The titled records that were added or removed."""
    jobs: set[str] = field(default_factory=set)
    """The jobs that must run again: see `resolve.rules`."""
    completed: KeySet = field(default_factory=KeySet)
    """The papers whose reference list became, or ceased to be, complete."""
    sources: set[int] = field(default_factory=set)
    """The sources that this write loaded."""
    unsealed: set[int] = field(default_factory=set)
    """Those of them that have no checksum yet."""
    doubts: dict[str, str] = field(default_factory=dict)
    """A warning for each paper that may be two papers, because its titles are unrelated."""
    superseded: dict[str, str] = field(default_factory=dict)
    """Maps a source to the one whose reference list replaces its own, if either was just loaded."""
    boards: list[tuple[Benchmark | None, Benchmark]] = field(default_factory=list)
    """The first few boards that were made or changed, as (before, after)."""
    totals: Counter[str] = field(default_factory=Counter)
    removed: Counter[str] = field(default_factory=Counter)
    """How many of each kind left the graph."""

    def __post_init__(self) -> None:
        self.has_readers = self.db.execute("SELECT 1 FROM dependency LIMIT 1").fetchall() != []
        self.had_contexts = contexts.has_any(self.db)
        self.last_node: int = self.db.execute("SELECT max(key) FROM node").fetchone()[0] or 0

    def invalidate(self, tags: Iterable[str]) -> None:
        """Schedule every job that read one of the tags to run again."""
        for chunk in chunks(tags if self.has_readers else ()):
            rows = self.db.execute(
                "SELECT job FROM json_each(?) JOIN dependency ON tag = value", [as_json(chunk)]
            )
            self.jobs.update(job for (job,) in rows)

    def invalidate_papers(self, kind: Tag, ids: Iterable[str]) -> None:
        """Invalidate the tags of one kind for the papers that now have these ids."""
        papers = self.db.execute(
            """
            SELECT paper.name FROM json_each(?)
            CROSS JOIN alias ON alias.name = value JOIN alias AS paper ON paper.key = alias.paper
            """,
            [as_json(ids)],
        )
        self.invalidate([kind + name for (name,) in papers])

    def note_removed(self, kind: str, ids: Iterable[str]) -> None:
        rows = [(kind, node_id, self.revision) for node_id in ids]
        self.removed[kind] += len(rows)
        self.db.insert("OR REPLACE INTO removed", rows)
