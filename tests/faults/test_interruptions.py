"""However a write ends, the store is as before it or as after it, and a server answers throughout.

Each write is timed once, and then stopped at `KILLS` random moments within that time.
"""

import os
import random
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager

import httpx2
import pytest

import citewalk
from bench.scale.generate import generate
from tests.services import A
from tests.support import CONVAI2, FULL, PAGES, running, serving

KILLS = int(os.environ.get("KILLS", "2"))
# This runs the command line, and prints a line after its imports so that the kills hit real work.
ON_CUE = """
import sys
import citewalk.api.cli.bar, citewalk.api.writing.deciding
import citewalk.api.writing.fetching.fetch, citewalk.api.writing.loading
from citewalk.__main__ import main
from citewalk.api.cli.main import app
from citewalk.loaders.services.semantic_scholar import SemanticScholar
SemanticScholar.seconds_between_requests = 0
if "load" in sys.argv:  # A load that lasts long enough to be stopped is a large one, so use polars.
    import citewalk.loaders.tables.paper_columns
    citewalk.graph.limits.LARGE_FILE = 0
print(file=sys.stderr, flush=True)
main()
"""


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    generate(folder, 1_500)
    return folder


def state(store):
    graph = citewalk.open(store)
    hub = graph.influential(limit=1).items[0].paper.id
    answers = graph.stats(), graph.sources(), graph.results_citing(hub, depth=2), graph.search("a")
    with closing(sqlite3.connect(store)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    return [answer.model_dump() for answer in answers]


def copy(source, target):
    """Copy with SQLite's backup, since a server may have the target open."""
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)


def run(store, arguments, stop=None, after=None):
    """Run a command, send it the signal `stop` after some seconds, and return its duration."""
    command = [sys.executable, "-c", ON_CUE, "--store", store, *arguments]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        process.stderr.readline()
        start = time.monotonic()
        if stop:
            time.sleep(after)
            process.send_signal(stop)
        assert b"Traceback" not in process.stderr.read()
        assert process.wait() in ((0, 130, -stop) if stop else (0,))
        return time.monotonic() - start


@contextmanager
def watched(store):
    """Poll a server on the store. Yield the set of answers seen, and a function that asks it."""
    seen, done = set(), threading.Event()
    with serving(CITEWALK_STORE=str(store)) as address, httpx2.Client(base_url=address) as client:

        def ask():
            answer = client.get("/api/v1/stats", timeout=60)
            return answer.status_code, answer.text

        def watch():
            while not done.wait(0.02):
                seen.add(ask())

        thread = threading.Thread(target=watch)
        thread.start()
        try:
            yield seen, ask
        finally:
            done.set()
            thread.join()


def stops(seconds):
    chance = random.Random(1)
    for number in range(KILLS):
        yield (signal.SIGKILL, signal.SIGINT)[number % 2], seconds * chance.uniform(0.1, 1)


@pytest.mark.parametrize("write", ["load", "unload", "same"] if FULL else ["load"])
def test_a_stopped_write_is_all_or_nothing(pages, store, tables, tmp_path, write):
    hub = CONVAI2
    if write != "load":
        pages.load(tables)
        hub = pages.influential(limit=1).items[0].paper.id
    arguments = [write, CONVAI2, hub] if write == "same" else [write, tables]
    copy(store, tmp_path / "before.db")
    with watched(store) as (seen, ask):
        before, served_before = state(store), ask()
        seconds = run(store, arguments)
        after, served_after = state(store), ask()
        for stop, moment in stops(seconds):
            copy(tmp_path / "before.db", store)
            run(store, arguments, stop, moment)
            assert (state(store), ask()) in ((before, served_before), (after, served_after))
    assert served_before != served_after
    assert seen <= {served_before, served_after}


def test_a_stopped_fetch_keeps_whole_answers_and_goes_on(pages, store, services, tmp_path):
    services.references |= {f"2101.{n:05}": [A] for n in range(1, 2_200)}
    arguments = ["fetch", A, "--service", "s2"]
    copy(store, tmp_path / "before.db")
    with watched(store) as (seen, _):
        seconds, after = run(store, arguments), state(store)
        for stop, moment in stops(seconds):
            copy(tmp_path / "before.db", store)
            run(store, arguments, stop, moment)
            assert pages.stats().citations - 30 in (0, 1, 1_001, 2_001, 2_201)
            citewalk.open(store).fetch(A, service="s2")
            assert state(store) == after
    assert {status for status, _ in seen} == {200}


def test_ctrl_c_as_the_command_exits_is_quiet(pages, store):
    late = "import atexit, signal; atexit.register(signal.raise_signal, signal.SIGINT)"
    command = [sys.executable, "-c", late + ON_CUE, "--store", store, "stats"]
    ended = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (ended.returncode, ended.stderr.strip()) == (-signal.SIGINT, "")


IN_A_FINALISER = """
class Garbage:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)
def work(*_):
    Garbage()
    while True:
        time.sleep(0.01)
"""
IN_PYDANTIC = """
def work(*_):
    pydantic_core.to_json(object(), fallback=lambda _: signal.raise_signal(signal.SIGINT))
"""


@pytest.mark.parametrize("work", [IN_A_FINALISER, IN_PYDANTIC], ids=["finaliser", "pydantic"])
def test_ctrl_c_stops_the_command_wherever_it_arrives(store, work):
    script = f"""
import signal, time
import citewalk, pydantic_core
from citewalk.__main__ import main
{work}
citewalk.Citewalk._ask = work
main()
"""
    command = [sys.executable, "-c", script, "--store", store, "stats"]
    ended = subprocess.run(command, capture_output=True, text=True, check=False, timeout=60)
    assert (ended.returncode, ended.stderr.strip()) == (130, "")


def test_a_killed_first_load_leaves_no_store_or_a_whole_one(graph, store, tables, tmp_path):
    seconds = run(tmp_path / "whole.db", ["load", tables])
    run(store, ["load", tables], signal.SIGKILL, seconds / 2)
    try:
        assert state(store) == state(tmp_path / "whole.db")
    except citewalk.UnavailableError as error:
        assert "no store" in str(error)  # noqa: PT017
    assert graph.load(*PAGES).added.results == 23


@pytest.mark.parametrize("room", [100_000, 900_000])
def test_a_full_disk_changes_nothing(pages, store, tables, room):
    before = state(store)
    with running("load", tables, "--store", store, under=["prlimit", f"--fsize={room}"]) as process:
        assert "disk" in process.stderr.read()
        assert process.wait() == 4
    assert state(store) == before
    assert pages.load(tables).added.results == 300
