"""What the benchmarks share."""

import socket
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import neo4j

from citewalk.graph.stores.neo4j.local import LocalServer

DATA = Path(__file__).resolve().parent.parent.parent / "shared" / "data"


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def throwaway_neo4j(memory: str = "1g") -> Iterator[LocalServer]:
    """Prepared but not started, so that an offline import can come first."""
    with tempfile.TemporaryDirectory() as home:
        server = LocalServer(Path(home), free_port(), free_port(), memory)
        try:
            server.prepare()
            yield server
        finally:
            server.stop(at_once=True)


def driver_for(server: LocalServer) -> neo4j.Driver:
    address = server.address
    login = (address.user, address.password)
    return neo4j.GraphDatabase.driver(address.uri, auth=login, notifications_min_severity="OFF")
