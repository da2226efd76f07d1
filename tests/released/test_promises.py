"""The stores that released versions wrote open whole.

Never change a `format-N.db.gz`. Each holds the bundled examples, a table `mine.csv` whose rows
merge by id and by title, and the four decisions that are checked below. A new format adds its own.
From format 3 on, two results are also declared different.
"""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import citewalk
from citewalk import NotFoundError
from citewalk.graph.stores.sqlite.database import format_version
from tests.citers import BOATS, KELP, SOURCES
from tests.support import CONVAI2, OPT, all_answers, finding

SYNTHETIC = "language-generation-on-synthetic-data-v1-test"
COUNTS = [39, 31, 2, 23, 13, 7]  # Papers, citations, benchmarks, results, methods, sources.


@pytest.fixture(params=range(1, format_version() + 1))
def kept(request, graph, store):
    packed = Path(__file__).with_name(f"format-{request.param}.db.gz")
    store.write_bytes(gzip.decompress(packed.read_bytes()))
    with closing(sqlite3.connect(store)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (request.param,)
    return graph


def test_a_released_store_opens_whole(kept):
    assert list(kept.stats().model_dump(exclude={"advice", "taken_for"}).values()) == COUNTS
    assert kept.verify().sound
    assert kept.paper("doi:10.1000/convai").id == CONVAI2
    assert kept.paper("mine:opt").id == OPT
    assert kept.paper("mine:draft").id == "arxiv:2401.00001"
    assert kept.paper("mine:twin").id == "mine:twin"
    assert kept.results_citing(CONVAI2).total == 3
    assert kept.path(OPT, CONVAI2).paths[0].edges[0].sources[0].startswith("https://mlsanity")
    assert kept.leaderboard("Cornell").benchmark.id == kept.leaderboard(SYNTHETIC).benchmark.id
    assert kept.leaderboard("aggregate").direction_basis == "set by you"
    assert [source.skipped for source in kept.sources().items].count(1) == 1


def test_a_released_store_that_was_published_is_installed(kept, store, tmp_path):
    assert citewalk.open(tmp_path / "mine.db").get(store).stats.results == 23


def test_a_paper_that_was_read_without_purposes_keeps_its_sentences_and_asks_for_a_reload(
    graph, store, save
):
    packed = Path(__file__).with_name("format-4-with-a-paper.db.gz")
    store.write_bytes(gzip.decompress(packed.read_bytes()))
    [cited] = graph.references(KELP).items
    assert (cited.purposes, cited.sentences[0][:14]) == ([], "We use BoatNet")
    for answer in (graph.stats(), graph.results_citing(BOATS), graph.impact(BOATS)):
        assert "1601.00001.tex" in finding(answer, "sources-outdated")
    assert [source.format for source in graph.sources().items if source.is_outdated] == ["latex"]
    graph.load(save("1601.00001.tex", SOURCES[KELP]))
    assert graph.references(KELP).items[0].purposes == ["uses"]


def test_a_released_store_can_still_be_changed(kept):
    before = all_answers(kept, [CONVAI2, OPT])
    kept.rebuild()
    assert all_answers(kept, [CONVAI2, OPT]) == before
    assert kept.different("mine:twin", CONVAI2, undo=True).added.papers == -1
    assert kept.unload("mine.csv").added.sources == -1
    with pytest.raises(NotFoundError):
        kept.paper("mine:opt")
