import gzip
import io
import tarfile
import zipfile

import pypdfium2
import pytest

import citewalk
from bench import references
from citewalk import InvalidInputError
from citewalk.graph import limits
from citewalk.loaders.papers import bbl
from tests.drafts import BBL, BOATS, KELP, PAPERS, archive, draft
from tests.support import BERT, CONVAI2, finding, ids

OWN = "arxiv:2101.00009"
SOURCE = {
    "main.tex": draft(ending=r"\input{parts/end}"),
    "parts/end.tex": r"\bibliography{refs}",
    "main.bbl": BBL,
}
LIBRARY = (
    "@misc{boats, title={{BoatNet}: Counting Boats in Harbour Images}, year=2019}\n"
    "@misc{kelp, title={Kelp}, eprint={1902.00002}}\n@misc{unused, title={Never Cited at All}}\n"
)


@pytest.mark.parametrize(
    "entry",
    [
        r"Ola Ade and Kai van Brin.\newblock Tides: A study.\newblock In \emph{Harbours}, 2019.",
        r"Ola Ade and Kai van Brin. 2019a.\newblock \href{https://a.example/%20}{Tides: A study}.",
        r"Ade, Ola and van Brin, Kai.\newblock {\em Tides: A study}, volume~2.\newblock P, 2019.",
        r"Ade, O.; and van Brin, K. (2019).\newblock Tides: A study, March 2019.",
        r"O.~Ade and K.~van Brin, ``Tides: A study,'' in \emph{Harbours}, 2019, pp. 1--9.",
        r"Ade, O., van Brin, K.: Tides: A study. In: Harbours. pp. 1--9 (2019)",
        r"Ade O, van Brin K (2019) Tides: A study. \emph{Harbours} 1(2):3--4.",
        r"Ola Ade and Kai van Brin, \emph{Tides: A study}, Harbours \textbf{1} (2019), 3--4.",
        r"\bibfield{author}{\bibinfo{person}{Ola Ade} {and} \bibinfo{person}{Kai van Brin}.} "
        r"\bibinfo{year}{2019}\natexlab{}. \newblock \showarticletitle{Tides: A study}.",
    ],
)
def test_every_style_gives_the_same_reference(entry):
    [(key, read)] = bbl.entries(rf"\bibitem[{{A(2019)}}]{{k}} {entry} \end{{thebibliography}}")
    assert (key, read.title, read.date) == ("k", "Tides: A study", "2019")
    assert [name.split(" ", 1)[1] for name in read.authors] == ["Ade", "van Brin"]


def test_a_comment_may_stand_between_a_label_and_its_key(graph, save):
    text = "\\bibitem[Ade(2019)]%\n  {k}\nOla Ade. 2019.\\newblock Tides.\n\\end{thebibliography}"
    graph.load(save("a.bbl", text), cited_by=OWN)
    assert [paper.title for paper in graph.references(OWN).items] == ["Tides"]


def test_biblatex_has_fields(graph, save):
    text = r"""\entry{k}{article}{} \true{moreauthor}
      \name{author}{1}{}{{{hash=1}{family={Brin},
        given={Kai\bibnamedelima L.}, prefix={van}}}}
      \field{title}{Tides} \field{year}{2019}
      \verb{doi}
      \verb 10.1000/a_1
      \endverb \endentry \enddatalist"""
    graph.load(save("a.bbl", text), cited_by="My Draft")
    paper = graph.paper("10.1000/a_1")
    assert (paper.title, paper.year, paper.authors, paper.more_authors) == (
        "Tides",
        2019,
        ["Kai L. van Brin"],
        True,
    )


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as file:
        for name, text in files.items():
            file.writestr(f"paper/{name}", text)
    return packed.getvalue()


@pytest.mark.parametrize(
    "files",
    [
        {"2101.00009v2.tex": draft()},
        {"2101.00009.gz": gzip.compress(draft().encode())},
        {"2101.00009.tar.gz": archive(SOURCE)},
        {"2101.00009.zip": zipped(SOURCE)},
        {
            f"2101.00009/{name}": text
            for name, text in (SOURCE | {"rebuttal.tex": r"\begin{document}"}).items()
        },
        {
            "2101.00009.tgz": archive(
                {"a.tex": draft(ending=r"\bibliography{refs}"), "refs.bib": LIBRARY}
            )
        },
    ],
)
def test_a_source_in_any_form_gives_the_paper_and_what_it_cites(graph, load, save, tmp_path, files):
    load(papers=PAPERS)
    for name, content in files.items():
        save(name, content)
    graph.load(tmp_path / name.partition("/")[0])
    paper = graph.paper(OWN)
    assert paper.title == "WickNet: Wicks for Harbour Image Classification"
    assert (paper.authors, paper.abstract) == (
        ["Ola Ade", "Kai Brin"],
        "We classify harbour images.",
    )
    assert (set(ids(graph.references(OWN))), paper.reference_list) == ({BOATS, KELP}, "complete")
    [edge] = graph.path(OWN, BOATS).paths[0].edges
    assert edge.sentences == ["We build on the counting of [cited], as all do."]


def test_a_sentence_keeps_a_word_for_another_work_that_it_names(graph, load, save):
    load(papers=PAPERS)
    graph.load(save("2101.00009.tex", draft().replace("as all do", r"as \citet{kelp} do")))
    [edge] = graph.path(OWN, BOATS).paths[0].edges
    assert edge.sentences == ["We build on the counting of [cited], as [another work] do."]


def test_a_cited_key_with_no_entry_leaves_the_list_partial(graph, save):
    loaded = graph.load(save("a.tex", draft(ending=rf"\cite{{lost}} {BBL}")))
    assert loaded.sources[0].problems[0].place == "lost"
    assert graph.paper("WickNet").reference_list == "partial"


def test_arxiv_serves_a_source(services, store, monkeypatch):
    monkeypatch.setenv("CITEWALK_ARXIV_URL", services.url)
    services.script = [(200, {}, archive(SOURCE))]
    graph = citewalk.open(store)
    graph.load("arXiv:2101.00009")
    assert (services.requests[0][0], graph.references(OWN).total) == ("/e-print/2101.00009", 2)


def test_a_folder_passes_papers_over_unless_asked(graph, save):
    folder = save("all/papers.csv", PAPERS).parent
    save("all/2101.00009v1.bbl", BBL)
    save("all/unnamed.bbl", BBL)
    save("all/broken.pdf", "%PDF-1.4 and no more")
    assert "--papers" in finding(graph.load(folder), "passed-over")
    with pytest.raises(InvalidInputError, match="damaged"):
        graph.load(folder, papers=True, strict=True)
    loaded = graph.load(folder, papers=True)
    reasons = " ".join(problem.reason for source in loaded.sources for problem in source.problems)
    assert ("--cited-by" in reasons, "damaged" in reasons, loaded.stats.citations) == (
        True,
        True,
        2,
    )


def test_the_majority_of_many_spellings_is_one_paper(graph, load, save):
    def spelled(n):
        entry = BBL.replace("Ade, O.", ["Ade, O.", "Ola Ade", "O.~Ade"][n % 3]).replace(
            "9, 2019", f"9, {2019 + (n % 4 == 0)}"
        )
        ending = {
            7: "arXiv:1905.55555, 1999",
            8: "arXiv:1901.00001, 2019",
            9: "arXiv:1901.00001, 2019",
        }
        return entry.replace("1--9, 2019", ending.get(n, "1--9, 2019"))

    load(papers=PAPERS)
    graph.load(save("many.tar.gz", archive({f"2101.{n:05}.bbl": spelled(n) for n in range(1, 61)})))
    paper = graph.paper(BOATS)
    assert (paper.citers, paper.year, paper.more_authors) == (59, 2019, True)
    assert "and others" in graph.export(format="bibtex", paper=BOATS, depth=0)


def test_nothing_outside_the_papers_folder_is_read(graph, save, tmp_path):
    secret = save("secret.tex", r"\title{Secret}")
    inputs = rf"\input{{../secret}}\input{{{secret}}}\input{{link}}"
    main = save("paper/a.tex", inputs + draft())
    (main.parent / "link.tex").symlink_to(secret)
    assert graph.load(main).sources[0].skipped == 3
    graph.load(save("a.tgz", archive({"a.tex": inputs + draft(), "../escaped.tex": "x"})))
    assert not graph.search("Secret").items
    assert not list(tmp_path.parent.glob("escaped.tex"))


def blank_pdf():
    document, saved = pypdfium2.PdfDocument.new(), io.BytesIO()
    document.new_page(600, 800).close()
    document.save(saved)
    document.close()
    return saved.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.tex", draft(ending=r"\def\a{\a} \a"), "without end"),
        ("a.tex", draft(ending=r"\def\a{\a\a\a\a} \a"), "without end"),
        ("a.tex", draft(ending=r"\def\a#1{\a{#1#1#1#1}} \a{x}"), "without end"),
        ("a.tex", draft(ending=r"\input{a}"), "circle"),
        ("a.tgz", archive({"a.tex": draft(), "b.tex": " " * 2**22}), "unpacked"),
        ("a.tgz", archive(SOURCE)[:-60], "cut short"),
        ("2101.00009.bbl", BBL[:-40], "cut short"),
        ("a.pdf", "%PDF-1.5\n1 0 obj", "damaged"),
        ("a.pdf", blank_pdf(), "scanned"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_bad_paper_is_refused_with_its_cause(graph, save, monkeypatch, name, content, cause):
    monkeypatch.setattr(limits, "ARCHIVE_SIZE", 2**21)
    with pytest.raises(InvalidInputError, match=cause):
        graph.load(save(name, content))


def test_a_pdf_gives_its_stamp_its_front_and_its_references(graph, data, save):
    graph.load(save("download.pdf", (data / "papers/pdf/1810.04805.pdf").read_bytes()))
    paper = graph.paper(BERT)
    assert (paper.title[:5], paper.authors[0], paper.references) == ("BERT:", "Jacob Devlin", 56)
    assert paper.abstract.startswith("We introduce a new language representation model")


def test_an_abstract_may_speak_of_an_introduction(graph, data):
    graph.load(data / "papers/pdf/2201.03545.pdf")
    assert graph.paper("2201.03545").abstract.endswith("efficiency of standard ConvNets.")


def test_accuracy_on_real_files(data):
    assert min(references.from_bbl_files(most=40)) >= 0.98
    assert min(references.from_pdfs(most=5)) >= 0.92


def test_a_real_list_reaches_convai2(pages, data, save):
    with tarfile.open(data / "papers/corpus/bbl.tar.xz") as tar:
        member = next(member for member in tar if "2202.06417" in member.name)
        pages.load(save("2202.06417.bbl", tar.extractfile(member).read()))
    assert CONVAI2 in ids(pages.references("2202.06417", limit=500))
