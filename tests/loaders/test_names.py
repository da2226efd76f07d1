"""Authors, from a library to the BibTeX that cites them."""

import json

import pytest
from pybtex.database import parse_string

import citewalk
from citewalk.api.present.exports.bibtex import of_bibliography
from tests.support import table

BOARD = "Southern Reef Board"


def bib(authors, title="Reefs"):
    return f"@misc{{k, title={{{title}}}, author={{{authors}}}, doi={{10.1000/{title}}}}}\n"


def ris(*authors):
    lines = "".join(f"AU  - {name}\n" for name in authors)
    return f"TY  - JOUR\nTI  - Reefs\n{lines}DO  - 10.1000/reefs\nER  - \n"


def csl(*authors):
    return json.dumps([{"DOI": "10.1000/reefs", "title": "Reefs", "author": authors}])


def cell(authors):
    return table("doi,title,authors", [("10.1000/reefs", "Reefs", authors)])


def family_names(graph):
    """As BibTeX finds them."""
    printed = of_bibliography(graph.bibliography("10.1000/reefs"))
    [entry] = parse_string(printed, "bibtex").entries.values()
    return [" ".join(one.prelast_names + one.last_names) for one in entry.persons["author"]]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (bib(f"{{{BOARD}}}"), BOARD),
        (bib("{Blue Anchor} and Holt, Ines"), "Blue Anchor"),
        (bib("family={Blue Anchor}"), "Blue Anchor"),
        (bib("Team, Sonar"), "Sonar Team"),
        (csl({"literal": "Blue Anchor"}), "Blue Anchor"),
        (csl({"family": "Blue Anchor"}, {"given": "Ines", "family": "Holt"}), "Blue Anchor"),
        (ris(BOARD), BOARD),
        (ris("Blue Anchor,"), "Blue Anchor"),
        (ris("University of Reefs, Kelp Bay"), "University of Reefs, Kelp Bay"),
        ("PMID- 1\nTI  - Reefs\nCN  - Blue Anchor\nAID - 10.1000/reefs [doi]\n", "Blue Anchor"),
        (cell("Reef and Kelp Administration"), "Reef and Kelp Administration"),
        (cell("{Holt and Daughters}; Ines Holt"), "Holt and Daughters"),
    ],
)
def test_an_organisation_keeps_its_braces(graph, load, cli, tmp_path, text, name):
    load(library=text)
    assert family_names(graph)[0] == f"{{{name}}}"
    cli("export", "--format", "tables", "-o", "tables")
    again = citewalk.open(tmp_path / "again.db")
    again.load(tmp_path / "tables")
    assert again.paper("Reefs").authors == graph.paper("Reefs").authors
    assert again.paper("Reefs").families == graph.paper("Reefs").families or "Team" in name


@pytest.mark.parametrize(
    "text",
    [
        bib("family=Holt, given=Ines, prefix=van, useprefix=true and given=Tom, family=Board"),
        bib("{van Holt, Ines and Board, Tom}"),
        bib("Ines van Holt 0002 and Board 0011, Tom"),
        bib("Prof. Dr. Ines van Holt and Board, Dr. Tom"),
        csl({"literal": "Ines van Holt"}, {"literal": "Tom Board"}),
        ris("Ines van Holt", "Tom Board"),
        cell("van Holt, Ines; Board, Tom; "),
        cell("van Holt, Ines and Board, Tom"),
        cell("Ines van Holt, Tom Board"),
        cell("Ines van Holt & Tom Board et al."),
        cell("Ines van Holt\nTom Board"),
        cell('["Ines van Holt", "Tom Board"]'),
    ],
)
def test_people_are_no_organisations(graph, load, text):
    load(library=text)
    assert graph.paper("Reefs").authors == ["Ines van Holt", "Tom Board"]
    assert family_names(graph)[:2] == ["van Holt", "Board"]


@pytest.mark.parametrize(
    "text",
    [
        bib("Ortiz Vega, Jr., Ana and Board, Anna Maria"),
        bib("given=Ana, family={Ortiz Vega}, suffix=Jr. and Anna Maria Board"),
        csl(
            {"given": "Ana", "family": "Ortiz Vega", "suffix": "Jr."},
            {"given": "Anna Maria", "family": "Board"},
        ),
    ],
)
def test_a_family_name_of_two_words_stays_whole(graph, load, text):
    load(library=text)
    assert graph.paper("Reefs").authors == ["Ana Ortiz Vega Jr.", "Anna Maria Board"]
    assert family_names(graph) == ["Ortiz Vega", "Board"]


@pytest.mark.parametrize(
    ("written", "authors"),
    [
        ("Tom Board, Jr., Ines Holt", ["Tom Board Jr.", "Ines Holt"]),
        ("Sonar Team and Ines Holt", ["Sonar Team", "Ines Holt"]),
        ("Holt, I., Board, T., & Lind, A.", ["I. Holt", "T. Board", "A. Lind"]),
        ("Holt I, Board TK.", ["I Holt", "TK Board"]),
        ("Wen LU, Ines HOLT", ["Wen LU", "Ines HOLT"]),
        ("王海, 李小波", ["王海", "李小波"]),
        ("Holt, Ines, 1950-", ["Ines Holt"]),
    ],
)
def test_commas_in_a_cell(graph, load, written, authors):
    load(papers=cell(written))
    assert graph.paper("Reefs").authors == authors


def test_a_large_table_reads_authors_as_a_small_one_does(graph, load):
    bylines = ["Holt, Ines", BOARD, "Dr. Tom Board", "Wen Lu 0001", "Ines Holt and Tom Board"]
    rows = [(f"{n}", "", byline, "") for n, byline in enumerate(bylines)]
    filling = [(n, "", "Ann Lind", "sand " * 15_000) for n in range(10, 18)]
    said = []
    for more in ([], filling):
        load(papers=table("id,title,authors,abstract", rows + more))
        papers = (graph.paper(f"id:{n}") for n in range(len(rows)))
        said.append([(paper.authors, paper.families, paper.author_ids) for paper in papers])
    assert said[0] == said[1]


def test_dblps_numbers_tell_namesakes_apart(graph, load):
    load(
        library=bib("Wen Lu 0001 and Tom Okafor", "Reefs")
        + bib("Wen Lu 0002 and Tom Okafor", "Kelp")
        + bib("Wen Lu 0002 and Wen Lu 0001", "Sand")
        + bib("Wen Lu 0002", "Silt")
    )
    people = {person.id: person.papers for person in graph.author("Wen Lu").people}
    assert people == {"dblp:wen-lu-0002": 3, "dblp:wen-lu-0001": 2}
    assert [graph.author(name).total for name in ("Wen Lu 0001", "dblp:wen-lu-0002")] == [2, 3]


def test_neo4j_gives_the_same_names(graph, neo4j, store, save):
    synced = neo4j.open(store)
    synced.load(save("a.bib", bib("{Blue Anchor} and Ortiz Vega, Ana and Wen Lu 0001")))
    for ask in (lambda g: g.bibliography("Reefs").items, lambda g: g.author("Wen Lu 0001").items):
        assert ask(synced) == ask(graph)
    assert family_names(synced) == ["{Blue Anchor}", "Ortiz Vega", "Lu"]
