import json
import os
import random
import re
import signal
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import httpx2
import pytest

import citewalk
from bench.support import free_port
from citewalk.api.settings import Settings
from citewalk.graph.stores.neo4j.connection import Connection
from citewalk.graph.stores.neo4j.importing import is_empty
from citewalk.graph.stores.neo4j.local import LocalServer
from tests.support import (
    FULL,
    OPT,
    PAGES,
    Neo4j,
    advice_of,
    codes,
    running,
    serving,
    table,
    wait_until,
)


def test_only_what_changed_is_written(neo4j, store, save):
    local, graph = citewalk.open(store), neo4j.open(store)
    graph.load(*PAGES)
    local.load(*PAGES)
    assert graph.sync().written == 0
    local.load(save("c.csv", f"citing,cited\nnew,{OPT}\n"))
    assert advice_of(graph.stats(), "neo4j-behind").action.command == "sync"
    assert graph.sync().written == 3  # The two papers, and the source.


def test_what_is_not_ours_is_left_alone(neo4j, store):
    graph = neo4j.open(store)
    neo4j.rows(f"CREATE (:Paper {{id: '{OPT}', mine: true}})-[:CITES]->(:Result {{mine: true}})")
    graph.load(*PAGES)
    neo4j.rows(f"MATCH (p:Citewalk {{id: '{OPT}'}}) SET p.read = true CREATE (:Note)-[:ABOUT]->(p)")
    assert graph.results_citing("ConvAI2").unchecked == 20
    graph.unload(*PAGES)
    graph.sync(force=True)
    assert neo4j.rows("MATCH (n:Citewalk) RETURN n") == []
    assert len(neo4j.rows("MATCH ({mine: true})-->({mine: true}) RETURN 1")) == 1
    assert len(neo4j.rows("MATCH (:Note)-->(:Unloaded {read: true}) RETURN 1")) == 1


def test_another_stores_graph_is_replaced_only_when_told(neo4j, tmp_path):
    first, second = neo4j.open(tmp_path / "1.db"), neo4j.open(tmp_path / "2.db")
    first.load(PAGES[0])
    with pytest.raises(citewalk.InvalidInputError, match=r"another store.*is saved"):
        second.load(PAGES[1])
    assert first.stats().papers == 31
    second.sync(force=True)
    assert (first.stats().papers, first.stats().results) == (2, 4)


def test_a_killed_sync_is_noticed_and_the_next_gives_the_exact_graph(neo4j, store, save):
    numbers = random.Random(1)
    size = 9_000 if FULL else 4_000  # A sync of either size takes several transactions.
    pairs = [(numbers.randrange(size), numbers.randrange(size)) for _ in range(size * 4 // 3)]
    citewalk.open(store).load(save("c.csv", table("citing,cited", pairs)), PAGES[2])
    with running("sync", "--store", store, **neo4j.environment):
        wait_until(lambda: neo4j.rows("MATCH (p:Paper) RETURN p LIMIT 1"))
    graph = neo4j.open(store)
    with pytest.raises(citewalk.UnavailableError, match="mid-sync"):
        neo4j.open("absent.db").stats()
    assert codes(graph.stats()) == ["neo4j-syncing"]
    graph.load(save("c.csv", table("citing,cited", pairs[: size // 3])))
    resumed = neo4j.contents()
    graph.sync(force=True)
    assert neo4j.contents() == resumed
    assert graph.stats() == citewalk.open(store).stats()


@pytest.mark.parametrize("fault", ["down", "password", "password in the address"])
def test_a_fault_is_one_line_and_loses_nothing(neo4j, cli, store, fault):
    wrong = neo4j.environment | {"CITEWALK_NEO4J_PASSWORD": "s3cret-word"}
    if fault != "password":
        login = "" if fault == "down" else "neo4j:s3cret-word@"
        wrong["CITEWALK_NEO4J_URI"] = f"neo4j://{login}127.0.0.1:{free_port()}"
    result = cli("load", *PAGES, **wrong)
    assert (result.exit_code, len(result.stderr.splitlines())) == (4, 1)
    assert "s3cret" not in result.output
    assert cli("sync", **neo4j.environment).exit_code == 0
    assert neo4j.open("absent.db").stats().papers == 37


def test_a_server_that_is_down_is_a_503(neo4j):
    from fastapi.testclient import TestClient

    from citewalk.api.http.server import create_app

    down = replace(neo4j.address, uri=f"bolt://127.0.0.1:{free_port()}")
    app = create_app(citewalk.Citewalk(Settings(Path("absent.db"), down)))
    assert TestClient(app).get("/api/v1/stats").status_code == 503


def test_the_command_line_and_the_server_need_no_file(neo4j, cli, store, tmp_path):
    neo4j.open(tmp_path / "elsewhere.db").load(*PAGES)
    assert "3 results cite" in cli("results-citing", "ConvAI2", **neo4j.environment).stdout
    with serving(CITEWALK_STORE=str(store), **neo4j.environment) as url:
        assert httpx2.get(f"{url}/api/v1/papers/ConvAI2/citing-results").json()["total"] == 3
    assert not store.exists()


def test_the_largest_records_that_the_file_accepts_sync(neo4j, store, save):
    name, paper = "𠀀" * 249 + "語" * 250, "語" * 490
    row = (name, name, name, "1e308", name, paper, '{"a": [null, 1], "b": "\\ud800"}', "x" * 1999)
    graph = neo4j.open(store)
    loaded = graph.load(
        save("r.csv", table("task,dataset,metric,value,method,paper,config,code", [row])),
        save("p.csv", table("id,title,abstract", [(paper, "語" * 2000, "a" * 99_000)])),
    )
    assert (loaded.stats.results, graph.paper(paper).results) == (1, 1)


def test_an_author_is_one_node_for_each_id_or_spelling_and_goes_with_the_last_paper(
    neo4j, store, save
):
    def work(number, name):
        said = {
            "id": f"https://openalex.org/W{number}",
            "authorships": [{"author": {"id": "A1", "display_name": name}}],
        }
        return save(f"{number}.json", json.dumps([said]))

    def authors():
        query = (
            "MATCH (a:Author)<-[:WRITTEN_BY]-(p) RETURN a.id AS id, a.name, count(p) ORDER BY id"
        )
        return [tuple(row) for row in neo4j.rows(query)]

    graph = neo4j.open(store)
    graph.load(full := work(1, "Jo Marsh"))
    graph.load(work(2, "J. Marsh"), plain := save("p.csv", "id,authors\na,Kai Brin\nb,Kai Brin\n"))
    assert authors() == [("name:Kai Brin", "Kai Brin", 2), ("openalex:A1", "Jo Marsh", 2)]
    assert graph.author("A1") == citewalk.open(store).author("A1")
    graph.unload(full, plain)
    assert authors() == [("openalex:A1", "J. Marsh", 1)]
    assert len(neo4j.rows("MATCH (a:Author) RETURN a")) == 1


@pytest.mark.slow  # It starts a second server.
def test_a_new_local_server_is_imported_to_just_what_a_sync_writes(neo4j, store, save, tmp_path):
    odd = 'a "b"; c, \\ \\" 語\U00020000 \u2026'
    works = [
        {
            "id": f"https://openalex.org/W{len(n)}",
            "authorships": [{"author": {"id": "A1", "display_name": n}}],
        }
        for n in ("J. Marsh", "Jo Marsh II")
    ]
    row = (odd, odd, odd, "1e-7", odd, odd, '{"a": 1}', "https://a.b/c;d")
    neo4j.open(store).load(
        *PAGES,
        save("w.json", json.dumps(works)),
        save("r.csv", table("task,dataset,metric,value,method,paper,config,code", [row])),
    )
    server = LocalServer(tmp_path / "home", free_port(), free_port())
    ports = ("--bolt-port", server.bolt_port, "--http-port", server.http_port)
    command = [
        sys.executable,
        "-m",
        "citewalk",
        "neo4j",
        "--home",
        server.home,
        "--store",
        store,
        *ports,
    ]
    with subprocess.Popen(
        map(str, command), stdout=subprocess.PIPE, start_new_session=True
    ) as process:
        try:
            assert b"is running" in process.stdout.readline()
            with Neo4j(server.address) as imported, imported.open(store) as graph:
                assert imported.contents() == neo4j.contents()
                assert graph.results_citing("ConvAI2") == neo4j.open(store).results_citing(
                    "ConvAI2"
                )
                citewalk.open(store).load(save("c.csv", f"citing,cited\nnew,{OPT}\n"))
                assert graph.sync().written == 3
        finally:
            os.killpg(process.pid, signal.SIGKILL)


def test_an_import_replaces_no_database_that_holds_anything(neo4j):
    with closing(Connection(neo4j.address)) as connection:
        for kind in ("CONSTRAINT", "INDEX"):
            for name, *_ in neo4j.rows(f"SHOW {kind} YIELD name WHERE name STARTS WITH 'citewalk'"):
                neo4j.rows(f"DROP {kind} {name}")
        assert connection.write(is_empty)
        for making, undoing in (
            ("CREATE (:Mine)", "MATCH (n:Mine) DELETE n"),
            ("CREATE INDEX mine FOR (n:Mine) ON n.a", "DROP INDEX mine"),
            ("CREATE CONSTRAINT mine FOR (n:Mine) REQUIRE n.a IS UNIQUE", "DROP CONSTRAINT mine"),
        ):
            neo4j.rows(making)
            assert not connection.write(is_empty)
            neo4j.rows(undoing)


def test_the_export_for_an_import_names_its_files_and_overwrites_nothing(pages, cli, tmp_path):
    command = cli("export", "--format", "neo4j", "-o", "out").stdout
    assert "cd out && neo4j-admin database import full" in command
    named = set(re.findall(r"[\w-]+\.csv", command))
    assert named == {path.name for path in (tmp_path / "out").iterdir()} > {"00-paper.csv"}
    assert cli("export", "--format", "neo4j", "-o", "out").exit_code == 2
