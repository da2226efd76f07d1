import pytest

from bench.matching import measure
from tests.support import BERT, table

TITLE = "Learning Sparse Codes for Supervised Parsing of Images"
HEADER = "id,title,authors,year"
BASE = ("2001.00001", TITLE, "Ada Lovelace; Alan Turing", 2020)


@pytest.mark.parametrize(
    ("other", "verdict"),
    [
        (("10.1000/x", TITLE.lower() + ".", "A. Lovelace; A. M. Turing", 2022), "merged"),
        (("W1", TITLE, "", 2020), "merged"),
        (
            (
                "W1",
                TITLE.replace("Sparse", "Sprase").replace("Parsing", "Parsng"),
                "Turing, Alan",
                "",
            ),
            "merged",
        ),
        (("W1", TITLE.replace("Parsing", "Parsng"), "Turing, Alan", ""), "merged"),
        (("W1", TITLE.replace("Supervised", "Unsupervised"), BASE[2], 2020), "suggested"),
        (("W1", TITLE + " II", BASE[2], 2020), "suggested"),
        (("W1", TITLE, "Grace Hopper", 2020), "suggested"),
        (("W1", TITLE, BASE[2], 2009), "suggested"),
        (("W1", TITLE.replace("Images", "Videos"), "Grace Hopper", 2020), "apart"),
        (("2001.00002", *BASE[1:]), "apart"),
    ],
)
def test_verdicts(graph, load, other, verdict):
    papers = load(papers=table(HEADER, [BASE, other])).stats.papers
    assert {(1, 0): "merged", (2, 1): "suggested", (2, 0): "apart"}[
        papers, graph.matches().total
    ] == verdict


def test_generic_titles_and_different_publishers_never_merge(load):
    rows = [("a", "Introduction", *BASE[2:]), ("b", "Introduction", *BASE[2:])]
    rows += [("10.1000/x", *BASE[1:]), ("10.2000/y", *BASE[1:])]
    assert load(papers=table(HEADER, rows)).stats.papers == 4


def test_a_record_that_fits_two_papers_joins_neither(graph, load):
    load(papers=table(HEADER, [BASE, ("W1", *BASE[1:])]))
    assert "the same title, the same authors" in graph.paper("W1").id_links[0].reason
    assert load(more=table(HEADER, [("2001.00002", *BASE[1:])])).stats.papers == 3


@pytest.mark.parametrize(("name", "f1"), [("dblp-acm-train", 0.96), ("dblp-scholar-valid", 0.85)])
def test_quality_on_labelled_pairs(data, name, f1):
    quality = measure(data / "matching" / f"{name}.txt")
    assert quality.precision >= 0.98
    assert quality.f1 >= f1


def test_twins_under_other_ids_join(arxiv_copy, data):
    loaded = arxiv_copy.load(data / "mag")
    assert 9_474 - loaded.added.papers >= 3_400
    assert arxiv_copy.path(BERT, "1706.03762").paths[0].hops == 1
