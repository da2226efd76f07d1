"""The one node that says which revision of which store the database holds."""

from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING

from citewalk.graph.stores.neo4j import layout

if TYPE_CHECKING:  # The workers that write an import's files need no driver.
    from citewalk.graph.stores.neo4j.connection import Transaction


class TakenOverError(Exception):
    """Another sync changed the marker. Its snapshot of the store is at least as new as this one."""


@dataclass(frozen=True)
class Marker:
    revision: str | None = None  # The last revision that was written completely.
    target: str | None = None
    """The revision that a sync is writing, or was writing when it died."""
    clearing: bool = False  # Whether nodes of a previous graph may still be in the database.
    run: str | None = None
    layout: int = layout.VERSION
    counts: list[int] = field(default_factory=list)
    indexes: int = 0
    """How many of the schema's statements have run. A later version may have more."""


def read_marker(tx: "Transaction") -> Marker:
    row = tx.run("MATCH (marker:CitewalkSync {id: 1}) RETURN marker").single()
    stored = dict(row["marker"]) if row else {}
    return Marker(**{name: stored[name] for name in asdict(Marker()) if name in stored})


def move_marker(tx: "Transaction", expected: Marker, new: Marker) -> None:
    """Compare and set. The node stays locked until the transaction ends."""
    moved = tx.run(
        """
        MERGE (marker:CitewalkSync {id: 1})
        SET marker.name = 'citewalk sync'
        WITH marker WHERE coalesce(marker.run, '') IN $runs
        SET marker += $new
        RETURN marker.run
        """,
        runs=[expected.run or "", new.run],
        new=asdict(new),
    )
    if not moved.single():
        raise TakenOverError
