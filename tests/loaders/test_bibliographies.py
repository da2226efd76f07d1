import json

import pytest

from citewalk import InvalidInputError
from tests.support import BERT, ids, table

ENTRY = "@article{{k{0},\n  title = {{Paper {0}}},\n  doi = {{10.1000/{0}}}\n}}\n"


@pytest.mark.parametrize(
    ("field", "paper"),
    [
        ("eprint = {1810.04805v2}", BERT),
        ("URL = {https://arxiv.org/pdf/1810.04805.pdf}", BERT),
        ("journal = {arXiv preprint arXiv:1810.04805}", BERT),
        ("journal = {CoRR}, volume = {abs/1810.04805}", BERT),
        (r"doi = {10.1162/tacl\_a\_00051}", "doi:10.1162/tacl_a_00051"),
        (r"howpublished = {\url{https://aclanthology.org/N19-1423}}", "acl:N19-1423"),
    ],
)
def test_ids_are_found_wherever_people_put_them(graph, load, field, paper):
    entry = r"@misc{k, Title = {{\"U}ber {Nets}}, author = {Doe, J. and {A and B}}, FIELD}"
    load(library=entry.replace("FIELD", field))
    found = graph.paper("Über Nets")
    assert (found.id, found.authors) == (paper, ["J. Doe", "A and B"])


def test_a_broken_entry_costs_only_itself(load):
    [source] = load(
        library=ENTRY.format(1) + "@article{bad,\n title = {Open\n\n" + ENTRY.format(2)
    ).sources
    assert (source.loaded, source.skipped, source.problems[0].place) == (2, 1, "line 5")


def test_a_repeated_key_loses_nothing(graph, load):
    loaded = load(library=ENTRY.format(1) * 2 + ENTRY.format(2).replace("k2", "k1"))
    assert (loaded.stats.papers, loaded.sources[0].repeats) == (2, 1)
    assert graph.paper("10.1000/2").title == "Paper 2"


def test_a_library_cut_short_is_refused(load):
    with pytest.raises(InvalidInputError, match="cut short"):
        load(library=(ENTRY.format(1) + ENTRY.format(2))[:-14])


LIBRARIES = {
    "ris": "\ufeffTY  - JOUR\nTI  - No End\nTY  - JOUR\nTI  - BERT\nAU  - Doe, J\nPY  - 2018///\n"
    "UR  - http://arxiv.org/abs/1810.04805\nER  - \n",
    "csl-json": json.dumps(
        [
            {"id": "a", "type": "book", "title": "No End"},
            {
                "title": "<i>BERT</i>",
                "author": [{"given": "J", "family": "Doe"}],
                "issued": {"date-parts": [[2018, 10]]},
                "note": "arXiv: 1810.04805",
            },
        ]
    ),
    "zotero-csv": table(
        "Key,Item Type,Publication Year,Author,Title,DOI,Url,Extra",
        [
            ("A1", "book", "", "", "No End", "", "", ""),
            ("B2", "preprint", 2018, "Doe, J", "BERT", "", "", "arXiv:1810.04805 [cs]"),
        ],
    ),
}


@pytest.mark.parametrize("name", LIBRARIES)
def test_every_library_format_gives_the_same_papers(graph, load, name):
    loaded = load(library=LIBRARIES[name])
    paper = graph.paper(BERT)
    assert (loaded.sources[0].format, loaded.stats.papers) == (name, 2)
    assert (paper.title, paper.year, paper.authors) == ("BERT", 2018, ["J Doe"])


def test_a_draft_is_placed_in_the_graph_by_its_references(graph, save):
    library = save("draft.bib", ENTRY.format(1))
    for _again in range(2):
        graph.load(library, cited_by="My Next Paper", complete=True)
        assert ids(graph.references("My Next Paper")) == ["doi:10.1000/1"]
    assert graph.paper("My Next Paper").reference_list == "complete"


def test_a_readme_that_quotes_an_entry_is_no_library(load):
    with pytest.raises(InvalidInputError, match="known format"):
        load(readme="Our data\n\nIt is large.\nIt is free.\nPlease cite:\n" + ENTRY.format(1))


def test_comments_and_notes_on_other_papers_bring_no_ids(graph, load):
    entry = "@misc{a, title={Reply},\n % a remark\n doi={10.1000/1}, note={On arXiv:1810.04805}}\n"
    assert load(library=entry + "% @misc{b, title={Left Out}}\n").stats.papers == 1
    assert graph.paper("Reply").ids == ["doi:10.1000/1"]
