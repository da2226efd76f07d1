"""Users' files and data are never overwritten or lost without a message."""

import json
import sqlite3
import subprocess
import sys

import httpx2
import pytest

import citewalk
from citewalk.graph.files import draft_for
from citewalk.graph.stores.neo4j.local import missing_tools
from tests.support import (
    UNPRIVILEGED,
    advice_of,
    finding,
    ids,
    numbers_in,
    running,
    serving,
    unavailable,
)

RESULTS = "task,dataset,metric,value,method,paper\nT,D,F1,{},Réseau 深,x:1\n"
LIBRARY = "@article{a, title={Tides}, doi={10.1000/a}}\n"


@pytest.fixture
def results(graph, save):
    graph.load(path := save("results.csv", RESULTS.format(80)))
    return path


@pytest.mark.parametrize(
    ("mine", "command"),
    [
        ("results.csv", ["export", "--paper", "x:1", "-o", "."]),
        ("results.csv", ["origins", "D", "-o", "results.csv"]),
        ("out/papers.csv", ["export", "-o", "out"]),
        ("mine.bib", ["export", "-o", "mine.bib"]),
        ("mine.graphml", ["export", "-o", "mine.graphml"]),
        ("mine.json", ["origins", "D", "--json", "-o", "mine.json"]),
        ("mine.txt", ["origins", "D", "--bib", "mine.txt"]),
        *(
            (f"a.{e}", ["origins", "D", "-o", f"a.{e}"])
            for e in ("md", "html", "svg", "dot", "mmd")
        ),
    ],
)
def test_a_users_data_is_overwritten_only_by_force(cli, results, save, mine, command):
    path = save(mine, text := LIBRARY if mine.endswith("bib") else RESULTS.format(80))
    refused = cli(*command)
    assert (refused.exit_code, "--force" in refused.stderr) == (2, True)
    assert path.read_text() == text
    assert not (path.parent / "citations.csv").exists()
    assert cli(*command, "--force").exit_code == 0
    assert path.read_text() != text


@pytest.mark.parametrize(
    ("written", "command"),
    [
        ("out/results.csv", ["export", "-o", "out"]),
        *((name, ["export", "-o", name]) for name in ("a.bib", "a.graphml")),
        *((name, ["leaderboard", "D", "-o", name]) for name in ("a.csv", "a.tex", "a.md")),
        *((name, ["origins", "D", "-o", name]) for name in ("a.md", "a.html", "a.svg")),
        ("a.csv", ["review", "x:1", "-o", "a.csv"]),
        ("a.json", ["origins", "D", "--json", "-o", "a.json"]),
    ],
)
def test_our_own_output_is_replaced_until_it_is_edited(cli, results, graph, written, command):
    path = results.parent / written
    for score in (81, 82):
        results.write_text(RESULTS.format(score).replace("x:1", f"x:{score}") + "T,D,F1,7,B,x:1\n")
        graph.load(results)
        assert cli(*command).exit_code == 0
    path.write_bytes(edited := path.read_bytes().replace(b"\n", b" \n", 1))
    assert (cli(*command).exit_code, path.read_bytes()) == (2, edited)


def test_a_table_is_known_as_ours_on_another_machine(cli, results, tmp_path):
    cli("leaderboard", "D", "-o", "a.tex", "--bib", "a.bib")
    elsewhere = {"XDG_CACHE_HOME": str(tmp_path / "elsewhere")}
    assert cli("origins", "D", "-o", "a.tex", "--bib", "a.bib", **elsewhere).exit_code == 0


@pytest.mark.parametrize(
    "command",
    [("copy", "b.db"), ("export", "-o", "a.bib"), ("export", "--format=neo4j", "-o", "n")],
)
def test_the_next_run_removes_what_a_killed_one_left(cli, results, tmp_path, command):
    killed = """
import os, sys, pathlib
from citewalk.graph.files import draft_for
with draft_for(pathlib.Path(sys.argv[1])) as draft:
    draft.write_text("half")
    pathlib.Path(f"{draft}-journal").touch()
    os._exit(9)
"""
    with draft_for(tmp_path / "other") as in_use:
        in_use.touch()
        subprocess.run([sys.executable, "-c", killed, tmp_path / "b.db"])
        assert len(list(tmp_path.glob(".citewalk-*"))) == 5
        assert cli(*command).exit_code == 0
        assert {path.stem for path in tmp_path.glob(".citewalk-*")} == {in_use.name}
    assert not list(tmp_path.glob(".citewalk-*"))


def test_a_neo4j_configuration_of_the_users_stays(cli, save):
    if problem := missing_tools():
        unavailable(problem)
    conf = save("mine/conf/neo4j.conf", "server.memory.heap.max_size=8g\n")
    assert cli("neo4j", "--home", "mine").exit_code == 2
    assert conf.read_text() == "server.memory.heap.max_size=8g\n"


@pytest.mark.parametrize(
    "command", [("export", "-o", "out"), ("origins", "Cornell", "-o", "out/a.html")]
)
def test_a_failed_write_leaves_the_last_one_whole(cli, pages, store, tmp_path, command):
    (tmp_path / "out").mkdir()
    cli(*command)
    before = {path: path.read_bytes() for path in (tmp_path / "out").iterdir()}
    with sqlite3.connect(store) as held:  # Keeps the WAL files, too large for the limit.
        held.execute("SELECT * FROM source").fetchall()
        with running(*command, "--store", store, under=["prlimit", "--fsize=3000"]) as process:
            assert "Cannot write" in process.stderr.read()
            assert process.wait() == 4
    held.close()
    assert {path: path.read_bytes() for path in (tmp_path / "out").iterdir()} == before


def test_one_library_is_the_list_of_several_drafts(graph, save):
    path = save("refs.bib", LIBRARY)
    for draft in ("Draft One", "Draft Two", None, "Draft One"):
        loaded = graph.load(path, cited_by=draft)
    assert (graph.citers("10.1000/a").total, loaded.stats.sources) == (2, 3)
    assert graph.unload(path).stats.papers == 0


def test_a_load_names_what_it_removed_and_what_has_vanished(graph, save):
    old = save("runs/old.csv", RESULTS.format(99))
    graph.load(old.parent)
    save("runs/old.csv", RESULTS.format(90))
    assert numbers_in(graph.load(old.parent), "removed") == [1, 1]  # Sources, results.
    old.rename(old.with_name("new.csv")).write_text(RESULTS.format(80))
    action = advice_of(graph.load(old.parent), "vanished").action
    assert (action.command, action.arguments) == ("unload", {"sources": [str(old)]})
    graph.unload(old)
    assert [row.scores[0].raw for row in graph.leaderboard("D").items] == ["80"]


def test_names_that_differ_in_spaces_are_two_files(graph, save):
    paths = [save(f"runs/run{' ' * n}1.csv", RESULTS.format(n)) for n in (1, 2)]
    assert graph.load(paths[0].parent).stats.results == 2
    graph.unload(paths[1])
    assert [row.scores[0].raw for row in graph.leaderboard("D").items] == ["1"]


def test_a_folder_of_links_loads_and_unloads(graph, save, tmp_path):
    (links := tmp_path / "links").mkdir()
    (links / "a.csv").symlink_to(save("real/a.csv", RESULTS.format(1)))
    (links / "more").symlink_to(save("other/b.csv", RESULTS.format(2)).parent)
    (links / "circle").symlink_to(links)
    assert graph.load(links).stats.results == 2
    (links / "a.csv").unlink()
    assert "a.csv" in finding(graph.load(links), "vanished")
    assert graph.unload(links).stats.results == 0


def test_a_store_that_was_read_only_can_be_written_again(results, store):
    for mode, command in ((0o444, ["stats"]), (0o644, ["load", results])):
        store.chmod(mode)
        with running(*command, "--store", store, under=UNPRIVILEGED) as process:
            assert process.wait() == 0, process.stderr.read()


@pytest.mark.parametrize("undone", [("1", "3"), ("3", "1"), ("1", "2")])
def test_boards_part_by_the_names_that_joined_them(graph, load, undone):
    load(boards="task,dataset,metric,value\n" + "".join(f"T,D{n},F1,{n}\n" for n in (1, 2, 3)))
    for pair in (("2", "3"), ("1", "3")):
        graph.same(*(f"benchmark:t-on-d{n}" for n in pair))
    graph.same(*(f"benchmark:t-on-d{n}" for n in undone), undo=True)
    assert ids(graph.benchmarks()) == ["t-on-d2", "t-on-d1"]


def test_an_export_keeps_an_error_bar(graph, load, tmp_path):
    load(results="task;dataset;metric;value\nT;D;F1;80,1 ± 0,3\nT;D;F1;1.234,5\n")
    graph.export(tmp_path / "out")
    written = (tmp_path / "out" / "results.csv").read_text()
    assert ("80.1 ± 0.3" in written, "1234.5" in written) == (True, True)


def run(store, *command, stdout=subprocess.PIPE, **environment):
    words = [sys.executable, "-m", "citewalk", *command, "--store", store]
    return subprocess.run(words, stdout=stdout, stderr=subprocess.PIPE, env=environment)


def test_data_is_utf8_whatever_the_terminal(results, store):
    done = run(store, "leaderboard", "D", "--json", PYTHONIOENCODING="cp1252")
    assert json.loads(done.stdout)["items"][0]["method"] == "Réseau 深"


def test_output_to_a_full_disk_is_a_clear_failure(results, store):
    with open("/dev/full", "w") as full:
        done = run(store, "stats", stdout=full)
    assert (done.returncode, b"Traceback" in done.stderr) == (4, False)


def test_a_foreign_host_name_is_refused(results, store):
    hosts = ("foreign.example", "localhost:1", "[::1]:1", "a.lab.example")
    with serving(CITEWALK_STORE=str(store), CITEWALK_ALLOWED_HOSTS="*.lab.example") as address:
        answers = [httpx2.get(f"{address}/api/v1/sources", headers={"host": h}) for h in hosts]
    assert [answer.status_code for answer in answers] == [400, 200, 200, 200]


def test_an_old_sqlite_is_named(results, graph, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(citewalk.UnavailableError, match=r"SQLite 3\.35"):
        graph.stats()
