"""Reference lists in the styles that papers print them, typeset here with the real pdflatex."""

import shutil
import subprocess

import pytest

from tests.support import unavailable

OWN = "mine:draft"
WORKS = [
    ("Ola Ade and Kai Brin", "Counting gulls on northern piers", 2011),
    ("Ola Ade and Kai Brin", "Kelp growth under thin winter ice", 2012),
    ("Min Cho and Eva Dahl", "Sorting buoys by their colour at dusk", 2013),
    ("Eva Dahl and Md. Rafi Hoque", "Routing tugs through narrow sounds", 2014),
    ("Li Gao and Bo Hunt", "Dredging plans from sparse soundings", 2015),
    ("Ken Ito and Ida Juhl", "Reading tide gauges with cheap cameras", 2016),
    ("Ann Lund and Per Moe", "Rope wear in salt water", 2017),
    ("Siv Nord and Dag Olin", "Fog horns as a source of distance", 2018),
]
TITLES = sorted(title for _, title, _ in WORKS)
LIBRARY = "".join(
    f"@article{{k{n}, author={{{authors}}}, title={{{title}}}, year={year},"
    " journal={Transactions of the Northern Harbour Society}, volume=3, pages={11--19}}\n"
    for n, (authors, title, year) in enumerate(WORKS)
)
PROSE = "Harbours are busy places, and what happens in them is worth counting with care. " * 30


@pytest.fixture
def typeset(save, tmp_path):
    if not shutil.which("pdflatex"):
        unavailable("there is no pdflatex on the PATH")

    def typeset(ending, preamble="", options=""):
        save("refs.bib", LIBRARY)
        save(
            "a.tex",
            rf"\documentclass[{options}]{{article}}{preamble}\title{{Wicks for Harbours}}"
            rf"\author{{Tea Rask}}\begin{{document}}\maketitle {PROSE}{ending}\end{{document}}",
        )
        latex = ["pdflatex", "-interaction=batchmode", "a"]
        for step in [latex, ["bibtex", "a"], latex] if "nocite" in ending else [latex]:
            subprocess.run(step, cwd=tmp_path, check=True, capture_output=True)
        return tmp_path / "a.pdf"

    return typeset


def in_style(style):
    return rf"\nocite{{*}}\bibliographystyle{{{style}}}\bibliography{{refs}}"


def listed(entries):
    items = "".join(rf"\bibitem{{k{n}}} {entry} " for n, entry in enumerate(entries))
    return rf"\begin{{thebibliography}}{{9}}{items}\end{{thebibliography}}"


def references(graph, path):
    graph.load(path, cited_by=OWN)
    return sorted((graph.paper(p.id) for p in graph.references(OWN).items), key=lambda p: p.year)


@pytest.mark.parametrize(
    ("style", "preamble", "options"),
    [
        ("plain", r"\usepackage{lineno}\linenumbers", ""),
        ("plain", r"\usepackage[switch]{lineno}\linenumbers", "twocolumn"),
        ("apalike", r"\usepackage[right]{lineno}\linenumbers", ""),
        ("amsplain", "", ""),
        ("alpha", "", "twocolumn"),
    ],
)
def test_line_numbers_and_styles_change_no_field(graph, typeset, style, preamble, options):
    found = references(graph, typeset(in_style(style), preamble, options))
    assert [(paper.title, paper.year) for paper in found] == [work[1:] for work in WORKS]
    families = [[name.split()[-1] for name in paper.authors] for paper in found]
    assert families == [[n.split()[-1] for n in work[0].split(" and ")] for work in WORKS]
    assert graph.paper(OWN).reference_list == "complete"


def test_a_web_reference_keeps_its_year_and_the_id_in_its_address(graph, typeset):
    entries = [
        *(f"{authors}. {title}. In Harbours, {year}." for authors, title, year in WORKS[:3]),
        r"PierAI. Meet the new beacon, 2023a. URL \url{https://pier.example/beacon}.",
        r"Bo Quist. Steering by echo, 2024. URL \url{https://arxiv.org/abs/2401.01234}.",
    ]
    *_, web, preprint = references(graph, typeset(listed(entries), r"\usepackage{url}"))
    assert (web.title, web.year, web.authors) == ("Meet the new beacon", 2023, ["PierAI"])
    assert (preprint.id, preprint.title) == ("arxiv:2401.01234", "Steering by echo")


@pytest.mark.parametrize(
    "loss", [r"\bibitem{odd} Ibid.", r"\stepcounter{enumiv}"], ids=["unreadable", "missing"]
)
def test_a_list_that_lost_an_entry_is_not_complete(graph, typeset, loss):
    entries = [f"{authors}. {title}. In Harbours, {year}." for authors, title, year in WORKS]
    entries[3] += loss
    assert sorted(paper.title for paper in references(graph, typeset(listed(entries)))) == TITLES
    assert graph.paper(OWN).reference_list == "partial"


APACITE = r"""\bibitem [\protect \citeauthoryear {Ade \BBA {} Brin}{Ade \BBA {} Brin}{%
{\protect \APACyear {2019}}}]{k} \APACinsertmetastar {k}%
\begin{APACrefauthors}Ade, O.\BCBT {}\ \BBA {} Brin, K.\end{APACrefauthors}%
\unskip\ \newblock \APACrefYear{2019}. \newblock \APACrefbtitle {Gulls and piers} {Gulls and piers}.
\newblock \APACaddressPublisher{}{Harbour Press}. \PrintBackRefs{\CurrentBib}"""
AMSREFS = r"""\begin{bibdiv}\begin{biblist}\bib{k}{article}{
  author={Ade, Ola}, author={Brin, Kai}, title={Gulls and piers}, date={2019},
  journal={Harbour Letters},
}\end{biblist}\end{bibdiv}"""


@pytest.mark.parametrize(
    ("text", "title", "authors", "venue"),
    [
        (
            r"\bibitem{k} O.~Ade, ``{``Whose pier?''} counting gulls,'' in {\em Harbours}, 2019.",
            "“Whose pier?” counting gulls",
            ["O. Ade"],
            "Harbours",
        ),
        (
            r"\bibitem{k} Ola Ade, Md.~Ali Reza, and Kai Brin, "
            r"\emph{Gulls and piers}, Tides, 2019.",
            "Gulls and piers",
            ["Ola Ade", "Md. Ali Reza", "Kai Brin"],
            "Tides",
        ),
        (APACITE, "Gulls and piers", ["O. Ade", "K. Brin"], "Harbour Press"),
        (AMSREFS, "Gulls and piers", ["Ola Ade", "Kai Brin"], "Harbour Letters"),
    ],
    ids=["quotation", "short given name", "apacite", "amsrefs"],
)
def test_a_bbl_file_gives_clean_fields(graph, save, text, title, authors, venue):
    if "biblist" not in text:
        text = rf"\begin{{thebibliography}}{{1}}{text}" + "\n\\end{thebibliography}"
    [paper] = references(graph, save("a.bbl", text))
    assert (paper.title, paper.authors, paper.venue, paper.year) == (title, authors, venue, 2019)
