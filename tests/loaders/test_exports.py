"""The tables that indexes export, each with its own headings and its own way to list authors."""

import json

import pytest

from citewalk import InvalidInputError
from tests.support import ids, table

TITLE, VENUE, DOI = "Mapping reefs by sonar", "Reef Letters", "10.1000/reef.1"
AUTHORS = ["Ines van Holt", "Tom Okafor"]
SPOKEN, INVERTED = "Ines van Holt; Tom Okafor", "van Holt, Ines; Okafor, Tom"
S2_AUTHORS = str([{"authorId": None, "name": name} for name in AUTHORS])
EXPORTS = [
    (
        "pop-csv",
        "Cites,Authors,Title,Year,Source,Publisher,ArticleURL,GSRank,DOI,ECC,CitesPerYear",
        (41, ", ".join(AUTHORS), TITLE, 2021, VENUE, "Pier", "https://a.org/1", 1, DOI, 41, 8.2),
    ),
    (
        "scholar-csv",
        "Authors,Title,Publication,Volume,Number,Pages,Year,Publisher",
        (f"{INVERTED}; ", TITLE, VENUE, 3, 1, "5-9", 2021, "Pier"),
    ),
    (
        "openalex-csv",
        "id,authorships.author.display_name,cited_by_count,display_name,fwci,"
        "primary_location.source.display_name,publication_date",
        ("https://openalex.org/W7", "|".join(AUTHORS), 41, TITLE, 1.5, VENUE, "2021-03-04"),
    ),
    (
        "openalex-csv",
        "Work ID,Title,Author,Year,Source,Citation count,Cites",
        ("https://openalex.org/W7", TITLE, "|".join(AUTHORS), 2021, VENUE, 41, ""),
    ),
    (
        "lens-csv",
        "Lens ID,Title,Date Published,Source Title,Author/s,DOI,References,Citing Works Count",
        ("001-002-003-004-005", TITLE, 44259, VENUE, SPOKEN, DOI, "", 41),
    ),
    (
        "dimensions-csv",
        "Rank,Publication ID,DOI,Title,Source title/Anthology title,PubYear,Authors,Times cited",
        (100, "pub.1001", DOI, TITLE, VENUE, 2021, INVERTED, 41),
    ),
    (
        "ieee-csv",
        "Document Title,Authors,Publication Title,Publication Year,DOI,PDF Link,Reference Count",
        (TITLE, SPOKEN, VENUE, 2021, DOI, "https://ieeexplore.ieee.org/stamp?arnumber=1", 30),
    ),
    (
        "acm-csv",
        "type,id,author,title,article_no,num_pages,doi,journal,year,booktitle",
        ("article", 3001, " and ".join(AUTHORS), TITLE, 4, 9, DOI, "", 2021, VENUE),
    ),
    (
        "springer-csv",
        "Item Title,Publication Title,Item DOI,Authors,Publication Year",
        (TITLE, VENUE, DOI, "Prof. Dr.-Ing. Ines van HoltDr. rer. nat. Tom Okafor PhD", 2021),
    ),
    (
        "papers",
        "paperId,title,authors,year,venue,citationCount,referenceCount,influentialCitationCount",
        ("ab" * 20, TITLE, S2_AUTHORS, 2021, VENUE, 41, 30, 2),
    ),
    ("papers", "Cites,Authors,Title,Year,Source,Journal", (41, SPOKEN, TITLE, 2021, "x", VENUE)),
]


@pytest.mark.parametrize(("name", "header", "row"), EXPORTS)
def test_each_gives_one_paper_and_no_citation(graph, load, name, header, row):
    loaded = load(export=table(header, [row]))
    [source], paper = loaded.sources, graph.paper(TITLE)
    assert (source.format, source.problems) == (name, [])
    assert (paper.authors, paper.year, paper.venue) == (AUTHORS, 2021, VENUE)
    assert (loaded.stats.papers, loaded.stats.citations, loaded.stats.results) == (1, 0, 0)


@pytest.mark.parametrize(
    "text",
    [
        "paper,cites\n10.1000/a,12\n10.1000/b,0\n",
        "id,cited\n10.1000/a,yes\n10.1000/b,no\n",
        "title,year,source,reference\nReefs,2021,Reef Letters,R1\nKelp,2020,Sea Notes,R2\n",
    ],
)
def test_counts_and_venues_are_no_ends_of_citations(load, text):
    stats = load(papers=text).stats
    assert (stats.papers, stats.citations) == (2, 0)


@pytest.mark.parametrize(
    "text", ["Source,Cites\nNature,12\nCell,3\n", "10.1000/a 12\n10.1000/b 3\n"]
)
def test_a_list_of_counts_is_refused(load, text):
    with pytest.raises(InvalidInputError):
        load(counts=text)


def test_what_scholar_shortened_is_not_taken_for_whole(graph, load):
    row = (
        3,
        "I Holt, T Okafor…",
        TITLE,
        0,
        "Advances in reef …",
        "https://arxiv.org/abs/2103.00007",
    )
    loaded = load(export=table("Cites,Authors,Title,Year,Source,ArticleURL", [row]))
    paper = graph.paper("2103.00007")
    assert (paper.authors, paper.more_authors, paper.venue) == (["I Holt", "T Okafor"], True, None)
    assert not loaded.sources[0].problems


@pytest.mark.parametrize("more", ["Publisher", "Notes"])
def test_a_profile_has_its_arxiv_ids_in_the_venue(graph, load, more):
    row = (INVERTED, TITLE, "arXiv preprint arXiv:2103.00007", "")
    load(export=table(f"Authors,Title,Publication,{more}", [row]))
    assert graph.paper("arxiv:2103.00007").authors == AUTHORS


def test_openalex_gives_references_and_authors_ids(graph, load):
    header = (
        "id,display_name,authorships.author.display_name,authorships.author.id,referenced_works"
    )
    works = "https://openalex.org/W8|https://openalex.org/W9"
    row = ("https://openalex.org/W7", TITLE, "|".join(AUTHORS), "|https://openalex.org/A5", works)
    load(export=table(header, [row]))
    assert sorted(ids(graph.references("W7"))) == ["openalex:W8", "openalex:W9"]
    assert graph.paper("W7").reference_list == "partial"
    assert graph.author("A5").name == "Tom Okafor"


def test_lens_ids_link_the_rows_of_one_load(graph, load):
    header, first = "Lens ID,Title,Source Title,DOI,References", "001-001-001-001-00X"
    citing = ("002-002-002-002-002", "Kelp", "J", "10.1000/b", f"{first}; 003-003-003-003-003")
    load(a=table(header, [citing]), b=table(header, [(first, TITLE, "J", DOI, "")]))
    references = graph.references("10.1000/b")
    assert (ids(references), references.declared) == ([f"doi:{DOI}"], 2)


def test_dimensions_lists_references_by_doi_or_its_own_id(graph, load):
    cited = (
        f"[Holt, I; Okafor, T]|[ur.1; ur.2]|Reef Letters|2021|3|1|5-9|{DOI}|pub.9|41;"
        "[Okafor, T]|[ur.2]|Sea Notes|2019|||||pub.2|0;[Lind, A]|[]|Tides|2001|||||pub.8|0"
    )
    rows = [("pub.1", "Kelp", 2022, cited), ("pub.2", "Sand", 2019, "")]
    header = "Publication ID,Title,PubYear,Cited references"
    load(export='"About the data: Exported on Jan 01, 2025."\n' + table(header, rows))
    references = graph.references("Kelp")
    assert (sorted(ids(references)), references.declared) == (["dimensions:pub.2", f"doi:{DOI}"], 3)


@pytest.mark.parametrize(
    ("cited", "number"),
    [
        (
            "Holt I.; de Lind A.-K.; Okafor T., Reefs, Reef Lett, 3, (2021); Lind A., Sand, (2019)",
            2,
        ),
        ("Holt I., Okafor T., Reefs; a survey, Reef Lett, (2021); (2014); Tide tables", 3),
        ("Holt, I.; Okafor, T., Reefs (2021) Reef Lett.; Lind A. Jr.; Cho M., Sand, (2019)", 2),
    ],
)
def test_scopus_references_are_counted_once(graph, load, cited, number):
    load(export=table("Title,Source title,DOI,References,EID", [(TITLE, "J", DOI, cited, "")]))
    assert graph.references(DOI).declared == number


ENW = f"""%0 Journal Article
%T Mapping reefs
by sonar
%A van Holt, Ines
%A Okafor, Tom
%J {VENUE}
%D 2021
%R {DOI}

%0 Book
%T Kelp
"""
XML = f"""<?xml version="1.0" encoding="UTF-8" ?><xml><records><record>
<contributors><authors><author><style>van Holt, Ines</style></author><author>Okafor, Tom</author>
</authors><secondary-authors><author>Lind, Ann</author></secondary-authors></contributors>
<titles><title><style>Mapping </style><style face="italic">reefs</style> by sonar</title>
<secondary-title>{VENUE}</secondary-title></titles><dates><year>2021</year></dates>
<electronic-resource-num>{DOI}</electronic-resource-num></record>
<record><titles><title>Kelp</title></titles></record></records></xml>"""


@pytest.mark.parametrize("text", [ENW, XML])
def test_endnote(graph, load, text):
    assert load(library=text).stats.papers == 2
    paper = graph.paper(DOI)
    assert (paper.title, paper.authors, paper.venue, paper.year) == (TITLE, AUTHORS, VENUE, 2021)


def test_endnotes_xml_cut_short_is_refused(load):
    with pytest.raises(InvalidInputError, match="cut short"):
        load(library=XML[:-40])


@pytest.mark.parametrize("lines", ["U1  - 314 [PMID]", "C2  - 314\nDB  - Scopus"])
def test_a_pmid_in_ris(graph, load, lines):
    load(library=f"TY  - JOUR\nTI  - {TITLE}\n{lines}\nER  - \n")
    assert graph.paper("pmid:314").title == TITLE


def test_excels_number_of_a_day_is_a_date(graph, load):
    load(papers="id,title,date\n1,Reefs,44259\n")
    assert (graph.paper("1").date, graph.paper("1").year) == ("2021-03-04", 2021)


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("Reefs and $K$-theory", "Reefs and K-theory"),
        (r"An $$\beta $$-stable \emph{reef} for {SONAR}", "An β-stable reef for SONAR"),
        ("Reefs from $5 to $10, in {1, 2} days", "Reefs from $5 to $10, in {1, 2} days"),
    ],
)
def test_tex_in_a_title_is_read_as_from_a_bib(graph, load, written, title):
    load(
        csl=json.dumps([{"DOI": "10.1000/a", "title": written}]),
        openalex=json.dumps({"id": "https://openalex.org/W7", "title": written}),
        ris=f"TY  - JOUR\nTI  - {written}\nDO  - 10.1000/b\nER  - \n",
    )
    assert {graph.paper(name).title for name in ("10.1000/a", "W7", "10.1000/b")} == {title}


@pytest.mark.parametrize("between", [" - ", "\xa0 -\xa0", "  – "])
def test_ris_that_was_pasted_from_a_page(graph, load, between):
    lines = [("TY", "JOUR"), ("TI", TITLE), ("AU", "van Holt, Ines"), ("ER", "")]
    load(library="".join(f"{tag}{between}{text}\n" for tag, text in lines))
    assert graph.paper(TITLE).authors == AUTHORS[:1]


def test_a_ris_entry_with_no_type_is_reported(load):
    loaded = load(library="TY  - JOUR\nTI  - Reefs\nER  - \n\nTI  - Kelp\nER  - \n")
    assert [problem.place for problem in loaded.sources[0].problems] == ["line 5"]


def test_pubmed_lists_a_group_after_its_people(graph, load):
    row = (7, TITLE, "van Holt I, Okafor TK Jr; Reef Study Group.", "J")
    load(export=table("PMID,Title,Authors,Journal/Book", [row]))
    assert graph.paper("pmid:7").authors == ["I van Holt", "TK Okafor Jr", "Reef Study Group"]


def test_an_entity_does_not_end_a_name(graph, load):
    load(
        export=table("Document Title,Authors,PDF Link", [(TITLE, "J. M&#252;ller; T. Okafor", "")])
    )
    assert graph.paper(TITLE).authors == ["J. Müller", "T. Okafor"]
