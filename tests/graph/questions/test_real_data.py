"""Answers on the real data equal those that were worked out separately with NetworkX."""

import json

import pytest

from tests.support import PAGES


@pytest.fixture(scope="module")
def expected(data):
    return json.loads((data / "arxiv-answers.json").read_text())


def test_counts(arxiv, expected):
    assert arxiv.stats().model_dump(include=set(expected["stats"])) == expected["stats"]
    assert {paper: arxiv.citers(paper).total for paper in expected["citers"]} == expected["citers"]


def test_citing_results(arxiv, expected):
    for paper, totals in expected["results_citing_total_at_depth_1_2_3"].items():
        assert [arxiv.results_citing(paper, depth=depth).total for depth in (1, 2, 3)] == totals


def test_shortest_paths(arxiv, expected):
    for ends, hops in expected["shortest_path_hops"].items():
        paths = arxiv.path(*ends.split()).paths
        assert (paths[0].hops if paths else None) == hops


def test_palm_is_not_taken_for_googles_palm(arxiv_copy):
    arxiv_copy.load(*PAGES)
    assert arxiv_copy.paper("PaLM").id == "arxiv:2204.02311"
    assert arxiv_copy.origins("Cornell Movie Dialog 110K").items[0].paper.id != "arxiv:2204.02311"


def test_a_bare_edge_list(graph, data):
    loaded = graph.load(data / "snap")
    assert (loaded.stats.papers, loaded.stats.citations) == (27_770, 352_768)
    assert loaded.sources[0].self_citations == 39


def test_a_review_places_no_column_against_its_heading_and_shows_the_papers_own_score(arxiv, data):
    review = arxiv.review(data / "papers/latex/1910.13461")
    placed = {(column.column.split()[0], column.dataset.split()[0]) for column in review.placed}
    assert ("RTE", "RTE") in placed
    assert placed.isdisjoint([("SST", "WNLI"), ("MRPC", "Quora")])
    lines = [*review.stronger, *review.unlike]
    assert {line.own_cell.row for line in lines} == {"BART"}
    assert {line.own for line in lines if "SQuAD2.0" in line.benchmark.name} <= {89.2, 86.1}
