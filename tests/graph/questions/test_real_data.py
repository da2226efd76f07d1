"""Answers on the real data equal those that were worked out separately with NetworkX."""

import json

import pytest

from tests.support import PAGES, codes, finding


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


def test_a_review_says_when_only_an_unplaced_score_keeps_a_paper_from_being_beaten(arxiv, data):
    review = arxiv.review(data / "papers/latex/2111.06377")
    assert codes(review).count("perhaps-beaten") == 1
    assert "Self-Supervised Image Classification on ImageNet" in finding(review, "perhaps-beaten")
