"""A reference list, checked against what the store knows."""

import json

import pytest

from citewalk.api.present import reviews
from tests.services import A
from tests.support import codes, table

TITLE, AUTHORS = "Counting Boats in Harbour Images", "Ola Ade and Kai Brin and Mia Cole"
VENUE = "International Conference on Learning Representations"


def entry(**fields):
    fields = {"title": TITLE, "author": AUTHORS, "booktitle": "ICLR", "year": 2019} | fields
    return "@inproceedings{boats,\n" + "".join(f"{n} = {{{v}}},\n" for n, v in fields.items()) + "}"


def printed(graph, save, *lists):
    for number, (authors, venue, year) in enumerate(lists):
        item = rf"\bibitem{{b}}{authors}.\newblock {TITLE}. \newblock In \emph{{{venue}}}, {year}."
        text = rf"\begin{{thebibliography}}{{1}}{item}\end{{thebibliography}}"
        graph.load(save(f"2101.0000{number}.bbl", text))


@pytest.fixture
def check(graph, save):
    graph.load(
        save("p.csv", table("id,title", [("1810.00001", TITLE), ("1811.00002", "Kelp Grows Fast")]))
    )
    return lambda text, **options: graph.review(save("refs.bib", text), **options).checked[0]


@pytest.mark.parametrize(
    ("fields", "verdict", "said"),
    [
        ({}, "agrees", ""),
        ({"author": "Ade, O. and Brin, K. and others", "booktitle": "Proc. ICLR"}, "agrees", ""),
        ({"author": "John Doe and Jane Smith"}, "differs", "Ade, Brin, Cole"),
        ({"author": AUTHORS.replace("Kai", "Peter")}, "differs", "Kai Brin is given as Peter"),
        ({"author": "Kai Brin and Ola Ade and Mia Cole"}, "differs", "Ade, Brin, Cole"),
        ({"booktitle": "CVPR"}, "differs", "(ICLR), 2019"),
        ({"year": 2018}, "differs", "(ICLR), 2019"),
        ({"eprint": "1811.00002"}, "differs", "Kelp Grows Fast"),
        ({"title": "A Work That Nobody Here Has Heard Of"}, "not known", ""),
        ({"booktitle": "arXiv preprint arXiv:1810.00001", "year": 2018}, "agrees", ""),
    ],
)
def test_an_entry_is_judged_by_what_several_lists_agree_on(
    graph, save, check, fields, verdict, said
):
    short = "O. Ade, K. Brin, and M. Cole"
    printed(graph, save, (AUTHORS, VENUE, 2018), (short, "ICLR", 2019), (short, "Proc. ICLR", 2018))
    checked = check(entry(**fields))
    assert (checked.verdict, bool(reviews.remarks(checked))) == (verdict, bool(said))
    assert said in reviews.remarks(checked)
    assert bool(checked.published) == ("arXiv" in fields.get("booktitle", ""))


def test_one_printed_list_proves_no_fault(graph, save, check):
    printed(graph, save, ("Jo Marsh and Al Reed", "CVPR", 2020))
    assert check(entry()).verdict == "not known"


@pytest.mark.parametrize(
    ("later", "verdict"), [("Correction", "retracted"), ("Reinstatement", "not known")]
)
def test_retraction_watch_marks_a_reference(graph, save, check, later, verdict):
    header = "Record ID,Title,"
    header += "RetractionDOI,OriginalPaperDOI,OriginalPaperPubMedID,RetractionNature,Reason"
    rows = [
        (n, TITLE, "10.1000/notice", "10.1000/boats", 0, nature, "+Duplication;+Error in Data;")
        for n, nature in enumerate(("Retraction", later))
    ]
    rows.append((9, "Another Bad Paper", "unavailable", "unavailable", 0, "Retraction", ""))
    [source] = graph.load(save("watch.csv", table(header, rows)), strict=True).sources
    checked = check(entry(doi="10.1000/boats"))
    assert (source.format, checked.verdict) == ("retraction-watch", verdict)
    assert ("Duplication, Error in Data" in reviews.remarks(checked)) == (verdict == "retracted")


def test_openalex_marks_a_reference_and_that_is_the_headline(graph, save, check):
    work = {"id": "https://openalex.org/W7", "title": TITLE, "is_retracted": True}
    graph.load(save("work.json", json.dumps(work)))
    answer = graph.review(save("refs.bib", entry()))
    assert reviews.finding(answer).startswith(f"It cites retracted work: “{TITLE}”")


def test_nothing_leaves_the_machine_unless_the_user_asks(services, graph, save, check):
    services.titles[A] = title = "Lanterns That Only the Service Knows"
    before, plain = graph.stats(), entry(title=title, author="Ola Berg")
    assert (check(plain).verdict, services.requests) == ("not known", [])
    for text, verdict in (
        (plain, "agrees"),
        (entry(title=title, eprint=A), "differs"),
        (entry(title="Something Else Entirely, Unknown"), "not known"),
    ):
        assert graph.review(save("refs.bib", text), ask=True).checked[0].verdict == verdict
    services.script.append((403, {}, ""))
    assert "service-refused" in codes(graph.review(save("refs.bib", text), ask=True))
    assert graph.stats() == before


def test_an_entry_is_written_by_what_the_lists_agree_on(graph, save, check):
    short, garbled = "O. Ade, K. Brin, and M. Cole", "O. Ade2019CountingAde, K. Brin, and M. Cole"
    printed(graph, save, (garbled, "APACaddressPublisher ICML", 2018))
    assert graph.bibliography(TITLE).items[0].venue == "arXiv preprint arXiv:1810.00001"
    printed(graph, save, (garbled, "ICML", 2018), (AUTHORS, VENUE, 2018), (short, "ICLR", 2018))
    [written] = graph.bibliography(TITLE).items
    assert (written.key, written.venue, written.year) == (
        "ade2019counting",
        f"{VENUE} (ICLR)",
        2019,
    )
    assert written.authors == graph.paper(TITLE).authors == AUTHORS.split(" and ")


def test_only_the_users_own_library_gives_a_key(graph, save, tmp_path):
    for name in ("one", "other"):
        save(f"theirs/{name}.bib", entry().replace("{boats,", f"{{{name},"))
    graph.load(tmp_path / "theirs")
    assert graph.bibliography(TITLE).items[0].key == "ade2019counting"
    graph.load(save("mine.bib", entry()))
    assert graph.bibliography(TITLE).items[0].key == "boats"


def test_a_book_is_not_merged_with_an_article_of_its_title(graph, save):
    article = entry(title="Deep Rowing", doi="10.1000/rowing")
    book = entry(title="Deep Rowing", author="Al Reed and Kai Brin and Jo Marsh", year=2020)
    graph.load(save("both.bib", article + book.replace("inproceedings{boats", "book{book")))
    assert (graph.stats().papers, graph.paper("10.1000/rowing").authors[0]) == (2, "Ola Ade")


@pytest.mark.parametrize(("others", "doi"), [(2, "10.1234/boats"), (24, None)])
def test_a_doi_that_one_of_many_lists_gives_is_not_written(graph, save, check, others, doi):
    for number, link in enumerate([r"\doi{10.1234/boats}", *[""] * others]):
        item = rf"\bibitem{{b}}{AUTHORS}.\newblock {TITLE}. \newblock In ICLR, 2019. {link}"
        text = rf"\begin{{thebibliography}}{{1}}{item}\end{{thebibliography}}"
        graph.load(save(f"2101.{number + 1:05}.bbl", text))
    assert graph.bibliography("1810.00001").items[0].doi == doi
