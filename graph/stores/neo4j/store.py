"""Asking Neo4j a question, and making sure that the answer comes from a single revision."""

from collections.abc import Callable

from citewalk.graph.errors import MidSyncError, NoStoreError, UnavailableError
from citewalk.graph.stores.neo4j import layout
from citewalk.graph.stores.neo4j.address import Address
from citewalk.graph.stores.neo4j.citing_results import CheckedResults
from citewalk.graph.stores.neo4j.connection import Connection, Outcome, Transaction
from citewalk.graph.stores.neo4j.marker import Marker, read_marker
from citewalk.graph.stores.neo4j.reader import Neo4jReader
from citewalk.graph.stores.reader import Deadline, Reader


class Neo4jStore:
    def __init__(self, address: Address) -> None:
        self.connection = Connection(address)
        self._checked = CheckedResults()

    def ask(self, question: Callable[[Reader], Outcome], seconds: float | None) -> Outcome:
        """Neo4j has no snapshot reads, so the question is asked again if a sync ran meanwhile."""
        deadline = Deadline(seconds)

        def work(tx: Transaction) -> Outcome:
            while True:
                deadline.check()
                marker = self._whole(read_marker(tx))
                try:
                    outcome = question(Neo4jReader(tx, marker, deadline, self._checked))
                except (LookupError, ValueError, TypeError):
                    if read_marker(tx) == marker:
                        raise
                else:
                    if read_marker(tx) == marker:
                        return outcome

        return self.connection.read(work, deadline)

    def _whole(self, marker: Marker) -> Marker:
        where = f"Neo4j at {self.connection.address.shown}"
        if marker.target:
            message = f"{where} is in mid-sync. If no sync is running, `citewalk sync` finishes it."
            raise MidSyncError(message, marker.target)
        if not marker.revision:
            raise NoStoreError(
                f"{where} holds no citewalk graph yet. Run `citewalk load` or `sync`."
            )
        if marker.layout != layout.VERSION:
            raise UnavailableError(f"{where} was written by another citewalk. Run `citewalk sync`.")
        return marker
