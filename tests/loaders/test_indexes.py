"""Exports of the large indexes. Each sample is a paper with two references, one with a DOI."""

import json

import pytest

from tests.support import finding, ids, numbers_in, table

WITH_DOI, WITHOUT = "Brin K, 2010, J HARB, V1, P1, DOI 10.1000/b_2", "Cho M, 2015, TIDES"
SCOPUS = "Brin, K., Boats (2010) J. Harb., https://doi.org/10.1000/b_2; Cho, M., (2015) Tides"
WOS, EID = "WOS:000000000000001", "2-s2.0-85"
WORK = {
    "DOI": "10.1000/a",
    "title": ["Tides of the <i>North</i>"],
    "author": [{"given": "Ola", "non-dropping-particle": "van", "family": "Ade"}],
    "issued": {"date-parts": [[2020, 1]]},
    "reference": [{"DOI": "10.1000/b_2"}, {"unstructured": WITHOUT}],
}
WITH_REFERENCES = [
    (
        "wos-text",
        "FN Clarivate\nVR 1.0\nPT J\nAU van Ade, O\nAF van Ade, Ola\nTI Tides of\n   the North\n"
        f"CR {WITH_DOI}\n   {WITHOUT}\nPY 2020\nDI 10.1000/a\nUT {WOS}\nER\n\nEF",
    ),
    (
        "wos-table",
        "PT\tAU\tAF\tTI\tAB\tCR\tPY\tDI\tUT\nJ\tvan Ade, O\tvan Ade, Ola\tTides of the North\t"
        f'"Quoted" words\t{WITH_DOI}; {WITHOUT}\t2020\t10.1000/a\t{WOS}\t\n',
    ),
    (
        "bibtex",
        f"@article{{ {WOS},\nAuthor = {{van Ade, Ola}},\nTitle = {{{{Tides of the North}}}},\n"
        f"Year = {{{{2020}}}},\nDOI = {{10.1000/a}},\n"
        f"Cited-References = {{{WITH_DOI}.\n   {WITHOUT}.}}}}",
    ),
    (
        "scopus-csv",
        table(
            "Authors,Author full names,Title,Year,Source title,DOI,References,EID",
            [
                (
                    "van Ade O.",
                    "van Ade, Ola (5732168380)",
                    "Tides of the North",
                    2020,
                    "J",
                    "10.1000/a",
                    SCOPUS,
                    EID,
                )
            ],
        ),
    ),
    (
        "ris",
        "TY  - JOUR\nTI  - Tides of the North\nAU  - van Ade, Ola\nPY  - 2020\nDO  - 10.1000/a\n"
        "N1  - References: " + SCOPUS.replace("; ", ";\n") + "\nN1  - Cited By: 2\n"
        f"UR  - https://www.scopus.com/inward/record.uri?eid={EID}&md5=1\nER  - \n",
    ),
    ("csl-json", json.dumps({"status": "ok", "message": {"items": [WORK]}}, indent=1)),
    ("csl-json", json.dumps({"status": "ok", "message": WORK})),
]
WITHOUT_REFERENCES = [
    (
        "pubmed",
        "PMID- 7\nDP  - 2020 Jan\nTI  - Tides of\n      the North.\nFAU - van Ade, Ola\n"
        "AU  - van Ade O\nAID - S01 [pii]\nAID - 10.1000/a [doi]\n",
    ),
    (
        "springer-csv",
        "Item Title,Item DOI,Authors,Publication Year\n"
        "Tides of the North,10.1000/a,Ola van Ade,2020\n",
    ),
    (
        "opencitations-meta",
        table(
            "id,title,author,pub_date,venue,page",
            [
                (
                    "omid:br/1 doi:10.1000/a isbn:1",
                    "Tides of the North",
                    "van Ade, Ola [omid:ra/2]",
                    "2020-01",
                    "",
                    "",
                )
            ],
        ),
    ),
    (
        "ris",
        "TY  - JOUR\nT1  - Tides of the North\nA1  - van Ade, Ola\n"
        "Y1  - 2020/08//\nL3  - 10.1000/a\nER  - \n",
    ),
]


@pytest.mark.parametrize(("name", "text"), WITH_REFERENCES + WITHOUT_REFERENCES)
def test_each_gives_the_same_paper(graph, load, name, text):
    [source] = load(export=text).sources
    paper = graph.paper("10.1000/a")
    assert (source.format, source.problems) == (name, [])
    assert (paper.title, paper.year, paper.authors) == ("Tides of the North", 2020, ["Ola van Ade"])
    for number in {WOS, EID} & {word for word in (WOS, EID) if word in text}:
        assert any(name.endswith(number[-9:]) for name in paper.ids)


@pytest.mark.parametrize("text", [text for _, text in WITH_REFERENCES])
def test_cited_references_are_kept_or_counted(graph, load, text):
    assert numbers_in(load(export=text), "about-file") == [1]
    references = graph.references("10.1000/a")
    assert (ids(references), references.declared) == (["doi:10.1000/b_2"], 2)
    assert graph.paper("10.1000/a").reference_list == "partial"


def test_pubmeds_table_abbreviates_names(graph, load):
    load(
        export=table("PMID,Title,Authors,Journal/Book", [(7, "Tides", "van Ade O, Brin KL.", "J")])
    )
    assert graph.paper("pmid:7").authors == ["O van Ade", "KL Brin"]


def test_omids_join_through_the_meta_table(graph, load):
    assert "Meta" in finding(
        load(index="oci,citing,cited\n1-2,omid:br/1,omid:br/2\n"), "about-file"
    )
    load(meta=WITHOUT_REFERENCES[2][1])
    assert ids(graph.references("10.1000/a")) == ["omid:br/2"]


def test_markup_leaves_a_services_title_but_not_the_users(graph, load):
    work = {"id": "https://openalex.org/W7", "title": "CO<sub>2</sub> &amp; <mask>"}
    load(work=json.dumps(work), papers="id,title\n1,<b>Bold</b>\n")
    assert [graph.paper(name).title for name in ("W7", "1")] == ["CO2 & <mask>", "<b>Bold</b>"]


@pytest.mark.parametrize(
    ("text", "papers"),
    [
        ("https://doi.org/10.1371/journal. pone.0000308", []),
        ("doi:10.1007/s11263- 015-0816-y", []),
        ("doi:10.1016/s0140-6736(19) 30041-8", []),
        ("DOI [10.1039/c1jm12003d/, 10.1039/c1jm12003d]", ["doi:10.1039/c1jm12003d"]),
        ("(doi:10.1000/a1234). In press", ["doi:10.1000/a1234"]),
    ],
)
def test_a_doi_in_running_text_is_whole_or_none(graph, load, text, papers):
    load(work=json.dumps(WORK | {"reference": [{"unstructured": text}]}))
    assert ids(graph.references("10.1000/a")) == papers
