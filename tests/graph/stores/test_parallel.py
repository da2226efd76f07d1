"""Work on several cores gives what work on one gives."""

import os

import pytest

import citewalk
from bench.scale.generate import generate
from citewalk import InvalidInputError
from citewalk.graph import limits, parallel
from citewalk.graph.stores.neo4j import importing
from citewalk.graph.stores.sqlite.write import matches, run_rules
from tests.drafts import archive
from tests.graph.stores.test_any_history import derived
from tests.support import all_answers, table


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(parallel, "_cores", lambda: 2)


def test_outcomes_keep_their_order_and_an_error_is_raised_here():
    texts = [str(number) for number in range(30)]
    assert list(parallel.in_order(int, texts, here=str)) == list(range(30))
    with pytest.raises(ValueError, match="seven"):
        list(parallel.in_order(int, [*texts, "seven"]))


def test_the_tasks_of_a_worker_that_died_are_done_here():
    assert list(parallel.in_order(os._exit, range(9), here=str)) == [*"012345678"]


def papers():
    def paper(number):
        cited = f"Ann Lee.\n\\newblock On the tides of bay {number % 7}.\n\\newblock In ACL, 2019."
        return f"\\begin{{thebibliography}}{{1}}\n\\bibitem{{a}} {cited}\n\\end{{thebibliography}}"

    texts = {f"2101.{number:05}.bbl": paper(number) for number in range(1, 46)}
    return texts | {"2101.00020.bbl": "\\begin{thebibliography}{1}\\end{thebibliography}"}


@pytest.mark.parametrize("is_packed", [True, False])
def test_papers_load_alike(save, tmp_path, monkeypatch, is_packed):
    for name, text in papers().items():
        save(f"corpus/{name}", text)
    given = save("corpus.tar.gz", archive(papers())) if is_packed else tmp_path / "corpus"
    apart, together = (citewalk.open(tmp_path / name) for name in ("apart.db", "together.db"))
    with pytest.raises(InvalidInputError, match=r"2101\.00020"):
        apart.load(given, papers=True, strict=True)
    loaded = apart.load(given, papers=True)
    assert (loaded.stats.citations, sum(source.skipped for source in loaded.sources)) == (44, 1)
    monkeypatch.setattr(limits, "MANY_TASKS", 10**6)
    assert together.load(given, papers=True) == loaded
    assert all_answers(apart, ["2101.00001"]) == all_answers(together, ["2101.00001"])


def test_titles_match_alike(save, tmp_path, monkeypatch):
    subjects = ["Tides", "Kelp", "Harbours", "Lanterns", "Gulls", "Anchors", "Sails", "Reefs"]
    titles = [f"{subject}: A Study of {subject} at Night" for subject in subjects]
    rows = [(f"{site}:{t[:4]}", t, 2020, "Ann Lee") for t in titles for site in ("lab", "site")]
    papers = save("papers.csv", table("id,title,year,authors", rows))
    monkeypatch.setattr(matches, "_A_TASK", 2)
    assert citewalk.open(tmp_path / "apart.db").load(papers).stats.papers == len(subjects)


def test_a_task_may_ask_its_parent_in_each_of_several_runs():
    with parallel.Workers(answer=lambda number: (os.getpid(), -number)) as workers:
        for numbers in (range(20), range(3)):
            answers = workers.in_order(parallel.ask, numbers, here=str)
            assert list(answers) == [(os.getpid(), -number) for number in numbers]


def test_rules_derive_alike_from_a_write_that_is_not_committed(graph, store, tmp_path, monkeypatch):
    generate(tables := tmp_path / "tables", 1_000)
    monkeypatch.setattr(run_rules, "RULES", [rule._replace(batch=1) for rule in run_rules.RULES])
    monkeypatch.setattr(limits, "MANY_TASKS", 2)
    with monkeypatch.context() as patch:
        patch.setattr(run_rules.StoreInputs, "read_ahead", None)  # No job may be done here.
        assert graph.load(tables).added.results == 200
    apart = derived(store)
    monkeypatch.setattr(limits, "MANY_TASKS", 10**6)
    graph.rebuild()
    assert derived(store) == apart


def test_an_import_holds_one_state_even_if_the_store_changes(pages, store, tmp_path, monkeypatch):
    def files(name, meanwhile):
        (folder := tmp_path / name).mkdir()
        with importing.SqliteStore(store).history() as history:
            meanwhile()
            importing.write_import(history, folder, importing.Progress())
        return {p.name: p.read_text() for p in folder.iterdir() if "citewalksync" not in p.name}

    monkeypatch.setattr(importing, "_BATCH", 8)
    quiet = files("quiet", lambda: None)
    assert sum(text.count("\n") - 1 for name, text in quiet.items() if "paper" in name) == (
        pages.stats().papers
    )
    assert files("busy", lambda: pages.unload(pages.sources().items[0].name)) == quiet
