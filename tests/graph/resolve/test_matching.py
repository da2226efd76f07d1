import json

import pytest

from bench.matching import measure
from tests.support import BERT, finding, table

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
        (("W1", TITLE.replace("Images", "Videos"), BASE[2], 2020), "suggested"),
        (("W1", TITLE.replace("Images", "Videos"), BASE[2], ""), "suggested"),
        (("W1", TITLE.replace("Sparse", "Sparse Federated"), BASE[2], 2020), "suggested"),
        (("W1", f"Hierarchical {TITLE}", BASE[2], 2020), "suggested"),
        (("W1", f"{TITLE} with Shifting Tides", BASE[2], 2020), "suggested"),
        (("W1", f"{TITLE}: A Study of Tides", BASE[2], 2020), "merged"),
        (("W1", f"A. Turing (2020). {TITLE}. In Proc. of X", "A Lovelace", ""), "merged"),
        (("W1", TITLE.replace("Sparse ", ""), BASE[2], ""), "merged"),
        (("W1", TITLE.replace("Sparse", "<i>Sparse</i>"), BASE[2], 2020), "merged"),
        (("W1", TITLE, "Grace Hopper", 2020), "suggested"),
        (("W1", TITLE, BASE[2], 2009), "suggested"),
        (("W1", TITLE.replace("Images", "Videos"), "Grace Hopper", 2020), "apart"),
        (("2001.00002", *BASE[1:]), "apart"),
    ],
)
def test_verdicts(graph, load, other, verdict):
    papers = load(papers=table(HEADER, [BASE, other])).stats.papers
    assert {(1, 0): "merged", (2, 1): "suggested", (2, 0): "apart"}[
        papers, graph.matches(about="paper").total
    ] == verdict


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("the AVRP", "the SVRP"),
        ("the avrp", "the svrp"),
        ("ER+ Tides", "ER- Tides"),
        ("Microeconomic Tides", "Macroeconomic Tides"),
        ("DenseNets", "DanseNets"),
        ("Ferries (Part I)", "Ferries (Part II)"),
        ("the Ferry Challenge (2019)", "the Ferry Challenge (2020)"),
    ],
)
def test_an_acronym_or_a_number_tells_works_apart(load, one, other):
    start = "An Experimental Comparison of Many Well-Known Local Search Heuristics for"
    rows = [(n, f"{start} {end}", *BASE[2:]) for n, end in enumerate((one, other))]
    assert load(papers=table(HEADER, rows)).stats.papers == 2


def test_a_title_without_its_subtitle_does_not_join_two_works(load):
    titles = (TITLE, f"{TITLE}: Breakwaters", f"{TITLE}: Dredging")
    assert (
        load(papers=table(HEADER, [(n, t, *BASE[2:]) for n, t in enumerate(titles)])).stats.papers
        == 3
    )


def test_a_venues_regular_column_is_not_one_paper(load):
    rows = [
        (n, "Notes on Influential Papers", BASE[2], 2020 + n // 2, "Bulletin") for n in range(6)
    ]
    assert load(papers=table(f"{HEADER},venue", rows)).stats.papers == 6


@pytest.mark.parametrize("wrong", ["Soil Nitrogen in Alpine Meadows", "Sparse Codes of Soils"])
def test_one_id_on_two_works_gives_one_works_details(graph, load, wrong):
    work = {"id": "https://openalex.org/W7", "doi": "10.1000/x", "title": wrong}
    work |= {
        "publication_year": 1998,
        "authorships": [{"author": {"display_name": "Zed Young" * 9}}],
    }
    loaded = load(
        right=table(HEADER, [("10.1000/x", TITLE, "Ola Ade", 2021)]), wrong=json.dumps(work)
    )
    paper = graph.paper("W7")
    assert (paper.title, paper.authors, paper.year) == (TITLE, ["Ola Ade"], 2021)
    assert wrong in finding(loaded, "titles-disagree")


def test_generic_titles_and_different_publishers_never_merge(load):
    rows = [("a", "Introduction", *BASE[2:]), ("b", "Introduction", *BASE[2:])]
    rows += [("10.1000/x", *BASE[1:]), ("10.2000/y", *BASE[1:])]
    assert load(papers=table(HEADER, rows)).stats.papers == 4


def test_a_record_that_fits_two_papers_joins_neither(graph, load):
    load(papers=table(HEADER, [BASE, ("W1", *BASE[1:])]))
    assert "the same title, the same authors" in graph.paper("W1").id_links[0].reason
    assert load(more=table(HEADER, [("2001.00002", *BASE[1:])])).stats.papers == 3


@pytest.mark.parametrize(
    ("name", "f1"),
    [pytest.param("dblp-acm-train", 0.97, marks=pytest.mark.slow), ("dblp-scholar-valid", 0.869)],
)
def test_quality_on_labelled_pairs(data, name, f1):
    quality = measure(data / "matching" / f"{name}.txt")
    assert quality.precision >= 0.985
    assert quality.f1 >= f1


@pytest.mark.slow
def test_twins_under_other_ids_join(arxiv_copy, data):
    loaded = arxiv_copy.load(data / "mag")
    assert 9_474 - loaded.added.papers >= 3_400
    assert arxiv_copy.path(BERT, "1706.03762").paths[0].hops == 1
