"""Transactions on a Neo4j server or cluster, and its failures in plain words."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import neo4j
from neo4j import exceptions

from citewalk.graph.errors import UnavailableError
from citewalk.graph.stores.neo4j.address import Address
from citewalk.graph.stores.reader import Deadline

Transaction = neo4j.ManagedTransaction
Outcome = TypeVar("Outcome")

_CONNECT_SECONDS = 4.0
_RETRY_SECONDS = 4.0  # A person is waiting, and any member of a cluster can answer.
_WRITE_RETRY_SECONDS = 60.0  # A cluster may take over 20 s to notice that its leader is lost.
_WRITE_SECONDS = 600.0


class Connection:
    def __init__(self, address: Address) -> None:
        self.address = address
        self._driver: neo4j.Driver | None = None
        self._lock = threading.Lock()

    def read(self, work: Callable[[Transaction], Outcome], deadline: Deadline) -> Outcome:
        with self._session(deadline) as session:
            return session.execute_read(neo4j.unit_of_work(timeout=deadline.seconds)(work))

    def write(self, work: Callable[[Transaction], Outcome]) -> Outcome:
        with self._session() as session:
            return session.execute_write(neo4j.unit_of_work(timeout=_WRITE_SECONDS)(work))

    def close(self) -> None:
        driver, self._driver = self._driver, None
        if driver:
            driver.close()

    @contextmanager
    def _session(self, deadline: Deadline | None = None) -> Iterator[neo4j.Session]:
        try:
            driver = self._connected()
            # Bookmarks make sure that reads on a cluster see this process's writes.
            bookmarks = driver.execute_query_bookmark_manager
            with driver.session(
                database=self.address.database,
                bookmark_manager=bookmarks,
                max_transaction_retry_time=_RETRY_SECONDS if deadline else _WRITE_RETRY_SECONDS,
            ) as session:
                yield session
        except (exceptions.DriverError, exceptions.Neo4jError) as error:
            if deadline and "TransactionTimedOut" in (getattr(error, "code", None) or ""):
                raise deadline.error() from None
            raise self._unavailable(_cause(error)) from None

    def _connected(self) -> neo4j.Driver:
        if driver := self._driver:
            return driver
        logger = logging.getLogger("neo4j")
        if not logger.handlers:
            logger.addHandler(logging.NullHandler())  # Otherwise each retry is printed.
        try:
            driver = neo4j.GraphDatabase.driver(
                self.address.uri,
                auth=(self.address.user, self.address.password),
                connection_timeout=_CONNECT_SECONDS,
                connection_acquisition_timeout=2 * _CONNECT_SECONDS,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
            try:
                driver.verify_connectivity()  # Fails at once, where a transaction would retry.
            except BaseException:
                driver.close()
                raise
        except ValueError:
            raise self._unavailable("is not a valid address") from None
        with self._lock:
            if self._driver:
                driver.close()
            self._driver = self._driver or driver
            return self._driver

    def _unavailable(self, cause: str) -> UnavailableError:
        return UnavailableError(f"Neo4j at {self.address.shown} {cause}.")


def _cause(error: Exception) -> str:
    if isinstance(error, exceptions.ConfigurationError):
        return "is not a valid address: it should read neo4j://HOST:PORT, with no password in it"
    if not isinstance(error, exceptions.Neo4jError):
        return "cannot be reached"
    code = error.code or ""
    if isinstance(error, exceptions.AuthError) or "AuthenticationRateLimit" in code:
        return "refused the login: check CITEWALK_NEO4J_USER and CITEWALK_NEO4J_PASSWORD"
    if "DatabaseNotFound" in code:
        return "has no such database: check CITEWALK_NEO4J_DATABASE"
    return f"failed: {(error.message or code).splitlines()[0].rstrip('.')}"
