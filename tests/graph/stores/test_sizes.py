"""What changes with a store's size must not change its answers."""

import shutil

import pytest

import citewalk
from bench.scale.generate import generate
from citewalk.graph import limits
from citewalk.graph.stores.sqlite.index import cache
from citewalk.graph.stores.sqlite.write import run_rules
from tests.support import CONVAI2, OPT


def test_the_cache_keeps_to_its_budget_and_other_stores_give_way(pages, store, monkeypatch):
    def ask(graph):
        return [graph.results_citing(CONVAI2, depth=3) for _ in range(3)]

    cache.clear()
    expected = ask(pages)
    needed = sum(cache.sizes().values())
    monkeypatch.setattr(limits, "CACHE_SIZE", needed)
    other = shutil.copy(store, store.with_name("other.db"))
    assert ask(citewalk.open(other)) == expected
    assert {file for file, _ in cache.sizes()} == {str(other)}

    cache.clear()
    monkeypatch.setattr(limits, "CACHE_SIZE", needed // 2)
    assert ask(pages) == expected
    assert 0 < sum(cache.sizes().values()) <= needed // 2


@pytest.mark.parametrize("batch", [1, 250])
def test_a_write_in_many_batches_derives_what_one_batch_does(graph, tmp_path, batch):
    generate(tmp_path / "tables", 600)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "BATCH_SIZE", batch)
        patch.setattr(limits, "MANY_TITLES", 200)
        assert graph.load(tmp_path / "tables").added.papers == 600
    assert graph.verify().sound


def test_new_citations_between_known_papers_run_no_rule(pages, save, monkeypatch):
    monkeypatch.setattr(run_rules, "_derive", lambda _, task: pytest.fail(f"It ran {task}."))
    assert pages.load(save("more.csv", f"citing,cited\n{CONVAI2},{OPT}\n")).added.citations == 1
