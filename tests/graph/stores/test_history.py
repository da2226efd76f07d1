"""The answers depend on what is loaded, and not on the order of loads and unloads."""

import tempfile
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

import citewalk
from tests.support import all_answers, thinned
from tests.worlds import PAPERS, sources


def saved(folder, texts):
    paths = [Path(folder, f"{number}.txt") for number in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text)
    return paths


@thinned(5)
@given(st.lists(sources, min_size=3, max_size=6), st.randoms(use_true_random=False))
def test_any_load_order_gives_the_same_answers(texts, random):
    with tempfile.TemporaryDirectory() as folder:
        paths = saved(folder, texts)
        together, singly = (citewalk.open(Path(folder, name)) for name in ("a.db", "b.db"))
        together.load(*paths)
        for path in random.sample(paths, len(paths)):
            singly.load(path)
        assert all_answers(singly, PAPERS) == all_answers(together, PAPERS)


@thinned(5)
@given(st.lists(sources, min_size=3, max_size=6))
def test_a_reload_changes_nothing_and_an_unload_restores_everything(texts):
    with tempfile.TemporaryDirectory() as folder:
        extra, *paths = saved(folder, texts)
        graph = citewalk.open(Path(folder, "a.db"))
        graph.load(*paths)
        before = all_answers(graph, PAPERS)
        graph.load(paths[0])
        graph.load(extra)
        graph.unload(extra)
        assert all_answers(graph, PAPERS) == before


@thinned(5)
@given(st.lists(sources, min_size=3, max_size=5), sources)
def test_loading_a_changed_file_replaces_what_it_said(texts, changed):
    with tempfile.TemporaryDirectory() as folder:
        paths = saved(folder, texts)
        revised, fresh = (citewalk.open(Path(folder, name)) for name in ("a.db", "b.db"))
        revised.load(*paths)
        paths[0].write_text(changed)
        revised.load(paths[0])
        fresh.load(*paths)
        assert all_answers(revised, PAPERS) == all_answers(fresh, PAPERS)
