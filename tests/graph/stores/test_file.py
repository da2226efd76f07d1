import sqlite3
from contextlib import closing

import pytest

from citewalk import Citewalk, InvalidInputError, UnavailableError
from citewalk.api.settings import Settings
from citewalk.graph.progress import Progress
from citewalk.graph.stores.sqlite import database
from tests.support import PAGES


def run_sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(statement).fetchall()


def assert_refused_untouched(graph, store, message):
    before = store.read_bytes()
    for attempt in (graph.stats, lambda: graph.load(PAGES[0])):
        with pytest.raises(UnavailableError, match=message):
            attempt()
    assert store.read_bytes() == before


def test_reading_never_creates_the_store(graph, tmp_path):
    with pytest.raises(UnavailableError, match="no store"):
        graph.stats()
    assert list(tmp_path.iterdir()) == []


def test_a_failed_first_load_leaves_no_file(graph, save, tmp_path):
    bad = save("bad.csv", 'citing,cited\na,"b\n')
    with pytest.raises(InvalidInputError):
        graph.load(PAGES[0], bad)
    assert list(tmp_path.iterdir()) == [bad]


def test_a_reader_does_not_wait_for_a_first_load(graph, store):
    with database.writing(store) as (db, _):
        db.execute("PRAGMA cache_size = 1")  # So that this write spills, and locks the file.
        db.execute("INSERT INTO revision (token) VALUES (zeroblob(1000000))")
        with pytest.raises(UnavailableError, match="is under way"):
            graph.stats()
    assert run_sql(store, "PRAGMA journal_mode") == [("wal",)]


def test_a_file_that_is_not_a_database(graph, store):
    store.write_text("my notes\n" * 100)
    assert_refused_untouched(graph, store, "not a citewalk store")


def test_another_programs_database(graph, store):
    run_sql(store, "CREATE TABLE theirs (x)")
    assert_refused_untouched(graph, store, "not a citewalk store")


def test_a_store_from_a_newer_version(pages, store):
    run_sql(store, "PRAGMA user_version = 99")
    assert_refused_untouched(pages, store, "newer citewalk")


def test_an_older_store_is_migrated_and_then_derived_once_in_plain_sight(pages, store, monkeypatch):
    version, stages, progress = database.format_version(), [], Progress()
    progress.stage = stages.append
    steps = ["CREATE TABLE added (x)", "DROP TABLE node;\nINSERT INTO added VALUES (1)"]
    monkeypatch.setattr(database, "MIGRATIONS", [*database.MIGRATIONS, *steps])
    assert Citewalk(Settings(store), progress).stats().results == 23
    assert stages.count("Upgrading the store: ranking results") == 1
    assert run_sql(store, "PRAGMA user_version") == [(version + 2,)]
    assert run_sql(store, "SELECT * FROM added") == [(1,)]
