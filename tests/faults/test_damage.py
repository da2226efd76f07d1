"""A damaged store is refused and left alone. A damaged index never gives a wrong answer."""

import os
import random
import re
import sqlite3
from contextlib import closing

import pytest

import citewalk
from bench.damage import trial
from citewalk import CitewalkError, UnavailableError
from citewalk.graph import limits
from citewalk.graph.stores.sqlite import database
from citewalk.graph.stores.sqlite.index import cache, ranks, role_bits
from citewalk.graph.stores.sqlite.store import SqliteStore
from tests.support import CONVAI2, FULL, OPT, PAGES, all_answers

PAGE_SIZE = 8192


def forget_what_is_in_memory():
    cache.clear()
    ranks.clear()


def test_a_store_that_is_cut_short(pages, store):
    os.truncate(store, store.stat().st_size // 2)
    before = store.read_bytes()
    for attempt in (pages.stats, pages.rebuild, lambda: pages.load(PAGES[0])):
        with pytest.raises(UnavailableError, match="is damaged"):
            attempt()
    assert store.read_bytes() == before


@pytest.mark.parametrize("filling", [bytes, random.Random(1).randbytes], ids=["zeros", "noise"])
def test_any_overwritten_page_is_refused_or_not_needed(pages, store, filling):
    questions = (
        lambda: pages.results_citing("ConvAI2"),
        lambda: pages.origins("Cornell"),
        lambda: pages.search("dialogue"),
        lambda: pages.load(PAGES[0]),
    )
    whole, right = store.read_bytes(), [ask() for ask in questions]
    refusals = 0
    for start in range(PAGE_SIZE, len(whole), PAGE_SIZE):
        damaged = whole[:start] + filling(PAGE_SIZE) + whole[start + PAGE_SIZE :]
        store.write_bytes(damaged)
        forget_what_is_in_memory()
        for ask, expected in zip(questions, right, strict=True):
            try:
                assert ask() == expected
            except CitewalkError as error:
                assert "is damaged" in str(error)  # noqa: PT017
                assert store.read_bytes() == damaged
                refusals += 1
    assert refusals > 20


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM adjacency",
        "DROP TABLE adjacency",
        "DROP TABLE paper_search",
        "UPDATE adjacency SET targets = zeroblob(length(targets))",
        "UPDATE adjacency SET degrees = zeroblob(length(degrees))",
    ],
)
def test_a_damaged_index_is_noticed_and_rebuilt(pages, store, cli, damage):
    before = all_answers(pages, [CONVAI2, OPT])
    with closing(sqlite3.connect(store, isolation_level=None)) as db:
        db.execute(damage)
    forget_what_is_in_memory()
    with pytest.raises(UnavailableError, match="citewalk rebuild"):
        pages.results_citing("ConvAI2")
    assert pages.verify().rebuild_mends
    assert "derived again" in cli("rebuild").stdout
    assert cli("verify").stdout == "The store is sound.\n"
    assert all_answers(pages, [CONVAI2, OPT]) == before


def test_ranks_are_computed_once_a_revision_and_their_file_is_disposable(
    pages, store, load, monkeypatch
):
    computed, compute = [], ranks.pagerank
    monkeypatch.setattr(limits, "RANKS_FILE_PAPERS", 0)
    monkeypatch.setattr(ranks, "pagerank", lambda *a: computed.append(1) or compute(*a))
    file = store.with_name(f"{store.name}-ranks")

    def in_a_new_process():
        forget_what_is_in_memory()
        return pages.influential(), len(computed)

    right, _ = in_a_new_process()
    assert in_a_new_process() == (right, 1)
    file.write_bytes(file.read_bytes()[:-20] + bytes(20))
    assert in_a_new_process() == (right, 2)
    file.unlink()
    assert in_a_new_process() == (right, 3)
    load(more="citing,cited\na,b\n")
    assert in_a_new_process()[0].papers == right.papers + 2


def test_a_rebuild_needs_nothing_but_the_records(pages, store):
    pages.same("PALM", "2004.07159")
    pages.direction("Synthetic", "NLL", "higher")
    before = all_answers(pages, [CONVAI2, OPT])
    with closing(sqlite3.connect(store, isolation_level=None)) as db:
        for name in re.findall(r"TABLE (\w+)", database.schema("derived")):
            db.execute(f"DROP TABLE {name}")
    assert pages.rebuild().stats.sources == len(PAGES)
    assert all_answers(pages, [CONVAI2, OPT]) == before
    assert pages.unload(*PAGES).stats.papers == 0


def test_a_result_key_that_does_not_fit_its_bits_is_refused(graph, monkeypatch):
    monkeypatch.setattr(role_bits, "MOST_NODES", 10)
    with pytest.raises(UnavailableError, match="at most 10 results"):
        graph.load(*PAGES)


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE paper_record SET title = replace(title, 'Second', 'Secund')",
        "UPDATE mention SET complete = 1 - complete WHERE alias = 1",
        "UPDATE reference_list SET cited = x'' WHERE rowid = 1",
        "UPDATE alias SET name = 'arxiv:1902.00099' WHERE name = 'arxiv:1902.00098'",
        "UPDATE entry SET body = replace(body, '12.9', '13.9')",
    ],
)
def test_a_changed_record_is_found_and_no_rebuild_hides_it(pages, store, cli, damage):
    with closing(sqlite3.connect(store, isolation_level=None)) as db:
        db.execute(damage)
    before, found = store.read_bytes(), pages.verify()
    assert (found.sound, found.rebuild_mends, len(found.damaged_sources)) == (False, False, 1)
    assert (cli("verify").exit_code, store.read_bytes()) == (4, before)
    pages.rebuild()
    assert pages.verify().damaged_sources == found.damaged_sources


def test_loading_a_damaged_source_again_mends_it(pages, store):
    with closing(sqlite3.connect(store, isolation_level=None)) as db:
        db.execute("UPDATE entry SET body = replace(body, '12.9', '13.9')")
    pages.load(*PAGES)
    assert pages.verify().sound


def test_every_change_of_a_byte_that_alters_an_answer_is_found(pages, store):
    seen = trial(store, int(os.environ.get("EXAMPLES", 6 if FULL else 3)))
    assert (seen["missed"], seen["rebuilt in vain"]) == (0, 0)


def test_a_copy_made_during_a_write_is_whole_and_overwrites_nothing(pages, store, tmp_path, cli):
    with SqliteStore(store).write() as writer:
        writer.unload(pages.sources().items[0].name)
        pages.copy(tmp_path / "copy.db")
    copy = citewalk.open(tmp_path / "copy.db")
    assert (copy.verify().sound, copy.stats().sources, pages.stats().sources) == (True, 4, 3)
    assert (cli("copy", "copy.db").exit_code, copy.stats().sources) == (2, 4)
