"""`get`, `fetch --all` and the archive's successor, against servers on loopback."""

import gzip
import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import citewalk
from citewalk import AmbiguousError, InvalidInputError, NotFoundError, UnavailableError
from citewalk.loaders.paperswithcode import archive
from tests import hub as hubs
from tests.services import HANG, A, B, C
from tests.support import all_answers, numbers_in, running, table, wait_until

BOARDS, METHODS, DATASETS, LINKS = (file.name for file in archive.CORE)
RESULTS = "task,dataset,metric,value,method,paper"


@pytest.fixture
def graph(services, store):
    return citewalk.open(store)


def finished(*words):
    done = subprocess.run(
        [sys.executable, "-m", "citewalk", *words], capture_output=True, text=True
    )
    return done.returncode, done.stderr + done.stdout


def test_the_field_arrives_through_a_broken_download_and_an_interrupt(hub, services, graph, store):
    padded = gzip.decompress((hub.folder / BOARDS).read_bytes()) + b" " * 11_000_000
    (hub.folder / BOARDS).write_bytes(gzip.compress(padded, 0))  # More than the client's chunk.
    hub.script = {BOARDS: [hubs.BREAK], DATASETS: [hubs.HANG], LINKS: [403]}
    with running("get", "--store", store) as process:
        assert "CC BY-SA 4.0" in process.stderr.readline()
        assert hub.hanging.wait(60)
        os.kill(process.pid, signal.SIGINT)
        assert process.wait() == 130
    assert [start > 0 for name, start in hub.downloads if name == BOARDS] == [False, True]
    assert not store.exists()

    hub.downloads.clear()
    code, said = finished("get", "--store", store)
    assert (code, "it answered 403" in said, "Traceback" in said) == (4, True, False)
    code, said = finished("get", "--papers", "--no-references", "--store", store)
    assert [name for name, _ in hub.downloads] == [DATASETS, LINKS, LINKS, archive.PAPERS.name]
    assert code == 0
    for words in ("625 MB", "skipped as spam: 1", "`citewalk get`", "differ from the known copy"):
        assert words in said
    assert [row.method for row in graph.leaderboard("ImageNet", has_code=True).items] == ["Lantern"]
    assert graph.paper("Lantern").abstract == "It glows."
    assert "loaded already" in graph.get(references=False).outcome

    graph.get()
    assert [row.method for row in graph.results_citing(C).items] == ["Ember"]
    assert graph.unload("pwc-archive").stats.results == 0


@pytest.fixture
def field(load, services):
    papers = [f"2101.{n:05}" for n in range(1, 121)]
    services.references = {paper: [A] for paper in papers}
    load(results=table(RESULTS, [("T", "D", "F1", n, "M", p) for n, p in enumerate(papers)]))
    return papers


def test_all_takes_the_best_first_and_goes_on_after_an_interrupt(field, services, graph, store):
    services.script = [None, HANG]
    with running("fetch", "--all", "--store", store) as process:
        said = process.stderr.readline()
        assert "120 papers" in said
        wait_until(lambda: len(services.requests) == 2)
        os.kill(process.pid, signal.SIGINT)
        assert process.wait() == 130
    assert {p.id for p in graph.citers(A).items} == {f"arxiv:{paper}" for paper in field[-50:]}
    assert graph.fetch(all=True).outcome == "Made 2 requests."
    assert graph.citers(A).total == 120
    assert "nothing new" in graph.fetch(all=True).outcome


def test_all_goes_on_to_an_origin_that_only_a_fetched_title_reveals(load, services, graph):
    load(
        results=table(RESULTS, [("T", "D", "F1", 1, "TideNet", C), ("T", "D", "F1", 2, "Kiln", C)])
    )
    services.titles[B] = "TideNet: Forecasting the Sea"
    services.references[B], services.references[C] = [A], [B]
    graph.fetch(all=True, service="s2")
    assert graph.method("TideNet").origin.id == f"arxiv:{B}"
    assert graph.paper(B).references == 1


def test_all_asks_openalex_only_about_what_is_left(field, services, graph):
    services.references[field[0]] = None
    assert numbers_in(graph.fetch(all=True), "references-missing") == [1]
    asked = " ".join(path for path, _ in services.requests if "/works" in path)
    assert [paper for paper in field if paper in asked] == field[:1]


def test_details_fill_an_entry_in_one_request_and_leave_the_references_to_all(field, graph):
    [advice] = graph.bibliography(*field[:3]).advice
    assert (
        graph.fetch(*advice.action.arguments["papers"], details=True).outcome == "Made 1 request."
    )
    assert [entry.missing for entry in graph.bibliography(*field[:3]).items] == [[]] * 3
    graph.fetch(all=True)
    assert graph.citers(A).total == 120


@pytest.mark.parametrize(
    "options",
    [{"all": True, "benchmark": "D"}, {"all": True, "depth": 2}, {"all": True, "service": "pwc"}],
)
def test_options_that_do_not_go_together_are_refused(services, graph, options):
    with pytest.raises(InvalidInputError):
        graph.fetch(**options)
    assert not services.requests


def evaluation(number, score, **more):
    return {"id": number, "model_name": f"M{number}", "metrics": {"F1": score}, **more}


def test_the_successors_rows_join_those_of_the_loaded_board(services, load, graph):
    load(results=table(RESULTS, [("Image Classification", "ImageNet", "F1", 90, "M0", A)]))
    services.boards["Image Generation", "ImageNet-1k"] = [evaluation(999, "1")]
    services.boards["Image Classification", "ImageNet-1k"] = [
        evaluation(0, "90", paper_arxiv_id=A, code_url=None),
        evaluation(1, 95.5, paper_arxiv_id=B, external=True, num_parameters=7_000_000),
        *(evaluation(n, "50", paper_published_date="2026-03-01") for n in range(2, 130)),
    ]
    services.script = [(429, {"retry-after": "0"}, "{}")]
    assert graph.fetch(benchmark="ImageNet", service="pwc").added.results == 129
    best, second = graph.leaderboard("ImageNet").items[:2]
    assert (best.value, best.paper, best.origin.id) == (95.5, None, f"arxiv:{B}")
    assert len(second.sources) == 2
    assert graph.leaderboard("ImageNet", where="Params<8M").total == 1

    with pytest.raises(UnavailableError, match="--budget"):
        graph.fetch(benchmark="ImageNet", service="pwc", budget=3)
    assert graph.stats().results == 130
    assert graph.unload("fetched/pwc").stats.results == 1


def test_the_successors_records_for_each_metric_are_one_result(services, graph):
    scores = [{"F1": "90"}, {"EM": "80"}, {"F1": "90", "EM": "80"}, {"F1": "70"}]
    services.boards["Parsing", "Tides"] = [
        {"id": n, "paper_id": 7, "model_name": "Kiln", "metrics": own}
        for n, own in enumerate(scores)
    ]
    graph.fetch(benchmark="Tides", service="pwc")
    rows = graph.leaderboard("Tides", metric="F1").items
    assert [{s.metric: s.value for s in row.scores} for row in rows] == [
        {"F1": 90, "EM": 80},
        {"F1": 70},
    ]


def test_a_board_that_is_not_loaded_is_found_by_its_name(services, graph):
    services.boards = {("Parsing", "Tides"): [evaluation(1, "2")], ("Tagging", "Tides"): []}
    with pytest.raises(AmbiguousError) as several:
        graph.fetch(benchmark="Tides", service="pwc")
    with pytest.raises(NotFoundError):
        graph.fetch(benchmark="Rhyming on Tides", service="pwc")
    graph.fetch(benchmark=several.value.candidates[0].id, service="pwc")
    assert graph.leaderboard("parsing-on-tides").total == 1


def test_the_successor_says_which_way_a_metric_is_better(services, graph):
    services.boards["Parsing", "Tides"] = [evaluation(1, "2"), evaluation(2, "9")]
    services.directions = {"F1": "lower_is_better", "Other": None}
    graph.fetch(benchmark="Tides", service="pwc")
    board = graph.leaderboard("Tides")
    assert ([row.value for row in board.items], board.direction_basis) == ([2, 9], "stated")


def test_a_row_with_no_arxiv_paper_keeps_its_page(services, graph):
    page, doi = "https://example.org/news/kiln", "https://doi.org/10.1000/ember"
    services.boards["Parsing", "Tides"] = [
        evaluation(1, "9", paper_title="Kiln 4", result_url=page),
        evaluation(2, "8", paper_title="Ember", result_url=doi),
        evaluation(3, "7", paper_title="Ash 2", result_url=doi, external=True),
    ]
    graph.fetch(benchmark="Tides", service="pwc")
    kiln, ember, ash = graph.leaderboard("Tides").items
    assert (kiln.paper.title, kiln.links, ember.paper.id) == ("Kiln 4", [page], "doi:10.1000/ember")
    assert (ash.paper, ash.origin) == (None, None)


def test_a_board_that_loses_rows_between_pages_is_not_taken(services, graph):
    rows = services.boards["Parsing", "Tides"] = [evaluation(n, str(n + 1)) for n in range(250)]
    assert graph.fetch(benchmark="Tides", service="pwc").stats.results == 250
    rows[100] = rows[99]
    with pytest.raises(UnavailableError, match="249 rows of 250"):
        graph.fetch(benchmark="Tides", service="pwc")
    assert graph.stats().results == 250


@pytest.fixture
def published(pages, tmp_path):
    pages.watch("ConvAI2")
    return Path(pages.copy(tmp_path / "group.db").file)


@pytest.mark.parametrize("is_remote", [True, False])
def test_a_published_store_is_installed(published, pages, services, tmp_path, is_remote):
    services.script = [(200, {}, published.read_bytes())]
    address = services.url.replace("//", "//me:secret@") + "/group.db" if is_remote else published
    mine = citewalk.open(tmp_path / "mine.db")
    assert "secret" not in mine.get(address).outcome
    assert all_answers(mine, ["ConvAI2"]) == all_answers(pages, ["ConvAI2"])
    with pytest.raises(InvalidInputError, match="not overwritten"):
        mine.get(address)
    assert len(services.requests) == is_remote


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda content: b"<html>Sign in</html>", "not a whole"),
        (lambda content: b"", "empty"),
        (lambda content: content[: len(content) // 2], "not a whole"),
        (lambda content: content.replace(b'"raw":"12.9"', b'"raw":"92.9"'), "damaged"),
        (lambda content: content[:63] + b"\x63" + content[64:], "newer"),
    ],
)
def test_a_spoiled_store_is_not_installed(published, tmp_path, spoil, cause):
    published.write_bytes(spoil(published.read_bytes()))
    (folder := tmp_path / "mine").mkdir()
    with pytest.raises(InvalidInputError, match=cause):
        citewalk.open(folder / "mine.db").get(published)
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize(
    "script",
    [
        "CREATE TRIGGER emptying AFTER INSERT ON revision BEGIN DELETE FROM entry; END",
        "DROP VIEW paper; CREATE VIEW paper AS SELECT * FROM heading CROSS JOIN standing",
    ],
)
def test_a_store_with_code_of_its_own_is_not_installed(published, tmp_path, script):
    with closing(sqlite3.connect(published)) as db:
        db.executescript(script)
    with pytest.raises(InvalidInputError, match="triggers or views that citewalk did not make"):
        citewalk.open(tmp_path / "mine.db").get(published)
