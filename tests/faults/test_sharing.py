"""Several writers, read-only folders, and a request that takes long."""

import os
import signal
import sqlite3
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from pathlib import Path

import httpx2
import pytest

from citewalk import UnavailableError
from citewalk.graph import limits
from citewalk.graph.stores.sqlite.bulk_connection import BulkConnection
from citewalk.graph.stores.sqlite.store import SqliteStore
from tests.support import PAGES, UNPRIVILEGED, running, serving, table, wait_until


def test_a_second_writer_waits_and_readers_do_not(pages, store, save):
    with ThreadPoolExecutor() as other:
        with SqliteStore(store).write():
            second = other.submit(pages.load, save("c.csv", "citing,cited\na,b\n"))
            assert pages.stats().papers == 37
            with pytest.raises(TimeoutError):
                second.result(0.2)
        assert second.result().stats.papers == 39


def test_a_writer_that_waits_too_long_is_told_why(pages, store, monkeypatch):
    monkeypatch.setattr(limits, "WRITER_WAIT_SECONDS", 0.05)
    with (
        SqliteStore(store).write(),
        pytest.raises(UnavailableError, match="being written by another process"),
    ):
        pages.load(PAGES[0])


def test_writers_that_race_for_a_new_store_all_land(graph, store):
    with ExitStack() as stack:
        writers = [stack.enter_context(running("load", page, "--store", store)) for page in PAGES]
        assert [(writer.stderr.read(), writer.wait()) for writer in writers] == [("", 0)] * 4
    assert graph.stats().model_dump(include={"papers", "results"}) == {"papers": 37, "results": 23}


def test_no_insert_lands_after_one_that_ended_the_transaction(store):
    with closing(BulkConnection(store, isolation_level=None, check_same_thread=False)) as db:
        db.executescript("CREATE TABLE t (x UNIQUE); BEGIN")
        db.insert("OR ROLLBACK INTO t", [(0,)] * 1_000)
        db.insert("INTO t", [(n,) for n in range(1_000)])
        with pytest.raises(sqlite3.IntegrityError):
            db.commit()
        db.rollback()
        assert db.execute("SELECT count(*) FROM t").fetchall() == [(0,)]


def test_a_read_only_folder_is_served_and_refuses_writes(pages, store):
    store.chmod(0o444)
    store.parent.chmod(0o555)
    try:
        with serving(under=UNPRIVILEGED, CITEWALK_STORE=str(store)) as address:
            assert (
                httpx2.get(f"{address}/api/v1/papers/ConvAI2/citing-results").json()["total"] == 3
            )
            assert httpx2.get(address).status_code == 200
        with running("load", PAGES[0], "--store", store, under=UNPRIVILEGED) as process:
            assert "read-only" in process.stderr.read()
            assert process.wait() == 4
        assert list(store.parent.iterdir()) == [store]
    finally:
        store.parent.chmod(0o755)


def children(process):
    return Path(f"/proc/{process}/task/{process}/children").read_text().split()


def test_a_server_that_is_stopped_while_its_workers_start_ends_quietly(pages, store):
    with running("serve", "--port", "0", "--store", store) as server:
        httpx2.get(server.stderr.readline().split()[2], timeout=60).raise_for_status()
        server.terminate()
        assert server.stderr.read() == ""


def test_look_ups_go_on_beside_expensive_requests_and_one_too_many_is_refused(load, store):
    rungs = [(f"{a}{n}", f"{b}{n + 1}") for n in range(400) for a in "ab" for b in "ab"]
    load(lattice=table("citing,cited", rungs))
    with (
        ThreadPoolExecutor(limits.A_WORKER + 1) as others,
        running("serve", "--port", 0, "--workers", 1, "--store", store) as server,
        httpx2.Client(base_url=server.stderr.readline().split()[2], timeout=None) as client,
    ):
        path = "/api/v1/paths?from=a0&to=a400&k="
        short = client.get(f"{path}1").text
        wait_until(lambda: children(server.pid))
        [worker] = children(server.pid)
        threads = Path(f"/proc/{worker}/task")
        # The worker starts a third thread with its first answer, which shows that it is ready.
        wait_until(
            lambda: client.get(f"{path}1").text == short and len(list(threads.iterdir())) > 2
        )

        expensive = [others.submit(client.get, f"{path}100") for _ in range(limits.A_WORKER + 1)]
        [refused], _ = wait(expensive, return_when=FIRST_COMPLETED)
        assert (refused.result().status_code, refused.result().headers["retry-after"]) == (503, "1")
        assert client.get("/api/v1/papers/a1/citers").json()["total"] == 2
        assert sum(request.done() for request in expensive) == 1

        os.kill(int(worker), signal.SIGKILL)
        assert {request.result().status_code for request in expensive} == {503}
        assert client.get(f"{path}1").text == short
