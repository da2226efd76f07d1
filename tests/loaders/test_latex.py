"""A paper's LaTeX is read as TeX reads it, and what cannot be read is refused or reported."""

import pytest

from citewalk import InvalidInputError
from citewalk.graph import limits
from citewalk.loaders.discovery import read_sources
from tests.drafts import BBL, PAPERS, RESULTS, draft

TITLES = {"a": "Anchors in Deep Water", "b": "Buoys of the North", "c": "Cranes on the Quay"}
LIBRARY = "".join(f"@misc{{{key}, title={{{title}}}}}\n" for key, title in TITLES.items())
BOARD = {"task": "Counting", "dataset": "Boats"}


def document(body, preamble="", title="Wicks for Lanterns"):
    return (
        f"\\documentclass{{article}}{preamble}\n\\title{{{title}}}\\begin{{document}}\n"
        f"{body}\n\\bibliography{{refs}}\\end{{document}}\n"
    )


@pytest.fixture
def cited(graph, save):
    """The citation keys found in a document, and whether its reference list is complete."""

    def read(body, preamble="", **files):
        for name, text in {"refs.bib": LIBRARY, **files}.items():
            save(f"paper/{name}", text)
        graph.load(save("paper/main.tex", document(body, preamble)))
        titles = {paper.title for paper in graph.references("Wicks for Lanterns").items}
        keys = "".join(key for key, title in TITLES.items() if title in titles)
        return keys, graph.paper("Wicks for Lanterns").reference_list

    return read


@pytest.mark.parametrize(
    "body",
    [
        r"\parencites[ch.~1]{a}[see][2]{b}",
        r"\Textcites(compare)(and others)[1]{a} [2]{b} {\em c}",
        r"\footcitetexts{a}{b} and \cite{a} {c}",
        r"\volcite[see]{3}[12]{a} \pvolcites(all){1}[2]{a}{4}{b}",
        r"\cite<for one,>[p.~3]{a} \citeNP<cf.>{b}",
        r"\Citep*[see {[1]}][]{ a ,%" "\n" r" b}",
        r"\cite{{a,b}}",
        r"\cite{a,*[Also ]b}",
        r"\textcquote[3]{a}{c} \foreignblockcquote{german}{b}{c}",
        r"\citetext{in press; \citealp{a}} \nocite{b} \setcitestyle{round} \defcitealias{c}{I}",
        r"\newcommand{\twocite}[2]{\cite[#1]{#2}} \twocite{c}{a} \let\quoting\citep \quoting{b}",
        r"\NewDocumentCommand{\see}{O{} m}{\cite[#1]{#2}} \see{a} \see[c]{b}",
        r"\def\see#1{\@ifempty{#1}{}{\cite{#1}}} \see{a,b}",
        r"\url{https://a.example/x%20y} \cite{a} \verb|5% \cite{c}| \cite{b} \\% \cite{c}",
        r"\cite{a} \begin{verbatim}\cite{c} 5%\end{verbatim} \cite{b}",
    ],
)
def test_every_form_of_citation_counts(cited, body):
    assert cited(body) == ("ab", "complete")


@pytest.mark.parametrize(
    ("preamble", "body"),
    [
        ("", "\\if 0\nOld \\cite{b}.\n\\fi \\cite{a}"),
        ("", r"\if0 \section{Old} \ifx\x\y \cite{b}\else \cite{c}\fi \else \cite{a}\fi"),
        ("", r"\iftrue \cite{a}\else \cite{b}\fi \iffalse $x \iff y$ \cite{c}\fi"),
        ("", r"\ifnum 1=0 \cite{b}\fi \ifx 1 0 \cite{c}\fi \unless\iffalse \cite{a}\fi"),
        (r"\newif\iflong", r"\iflong \cite{b}\else \cite{a}\fi"),
        (r"\newif\iflong \longtrue", r"\iflong \cite{a}\fi \longfalse \iflong \cite{b}\fi"),
        (r"\newif\ifx@ \newif\ifa \newif\ifb \atrue", r"\ifa \ifb \cite{b}\else \cite{a}\fi\fi"),
        (r"\let\iflong\iffalse", r"\iflong \cite{b}\fi \cite{a}"),
        (r"\newif\iflong \def\more#1{\iflong #1\fi}", r"\more{\cite{b}} \cite{a}"),
        (
            r"\newif\iflong \iflong \def\more#1{#1}\else \def\more#1{}\fi",
            r"\more{\cite{b}} \cite{a}",
        ),
        (r"\newcommand{\blind}{1}", r"\if1\blind \cite{a}\fi \if0\blind \cite{b}\fi"),
        (r"\def\full{}", r"\ifdefined\full \cite{a}\fi \ifdefined\notes \cite{b}\fi"),
        (r"\newtoggle{long}\toggletrue{long}", r"\iftoggle{long}{\cite{a}}{\cite{b}}"),
        (r"\newboolean{long}", r"\ifthenelse{\boolean{long}}{\cite{b}}{\cite{a}}"),
        (r"\usepackage{url,own}", r"\ifnotes \cite{b}\fi \cite{a}"),
        (r"\excludecomment{old}", r"\begin{old}\cite{b}\end{old} \cite{a}"),
        ("", r"\begin{comment}\iffalse \input{gone} \cite{b}\end{comment} \cite{a}"),
        ("", r"\iffalse \input{gone} \end{document} \fi \input{ended}"),
    ],
)
def test_what_latex_does_not_print_does_not_count(cited, preamble, body):
    files = {"own.sty": r"\newif\ifnotes", "ended.tex": r"\cite{a}\endinput \cite{b}"}
    assert cited(body, preamble, **files) == ("a", "complete")


@pytest.mark.parametrize(
    "preamble", ["", r"\newif\iflong \ifpdf \longtrue\fi", r"\newif\iflong \AtEnd{\longtrue}"]
)
def test_both_branches_count_where_a_switch_is_not_known(cited, preamble):
    assert cited(r"\iflong \cite{a}\else \cite{b}\fi", preamble) == ("ab", "complete")


@pytest.mark.parametrize(
    "body",
    [
        r"\import{parts/}{one}",
        r"\subimport*{parts}{one.tex}",
        r"\subfile{parts/whole}",
        r"\def\here{parts}\def\part#1{\import{\here/}{#1}} \part{one}",
    ],
)
def test_an_imported_file_has_its_inputs_beside_it(cited, body):
    files = {
        "parts/one.tex": r"\input{two} \subimport{deep/}{three}",
        "parts/two.tex": r"\cite{a}",
        "parts/deep/three.tex": r"\cite{b}",
        "parts/whole.tex": r"\documentclass[../main]{subfiles}\begin{document}\input{one}"
        r"\end{document}\cite{lost}",
    }
    assert cited(rf"{body} \cite{{c}}", **files) == ("abc", "complete")


@pytest.mark.parametrize("loss", [r"\input{gone}", r"\cite{gone}", r"\cite[see {b}"])
def test_a_list_that_lost_something_is_partial(graph, cited, tmp_path, loss):
    assert cited(rf"\cite{{a}} {loss}") == ("a", "partial")
    with pytest.raises(InvalidInputError, match="--strict"):
        graph.load(tmp_path / "paper", strict=True)


def test_a_broken_entry_is_a_loss_where_the_whole_library_is_cited(cited):
    library = {"refs.bib": LIBRARY.replace("{b, title={", "{b, title {")}
    assert cited(r"\nocite{*}", **library) == ("ac", "partial")


def test_a_printed_list_keeps_its_links_and_its_labels_cite_nothing(graph, save):
    entry = (
        r"\bibitem[\protect\citeauthoryear{Ade}{2019}\citename{Ade}2019]{a} Ola Ade. 2019."
        "\n\\newblock \\href{https://a.example/deep%20water}{Anchors in deep water}.\n"
    )
    body = rf"\cite{{a}} \begin{{thebibliography}}{{1}}{entry}\end{{thebibliography}}"
    graph.load(save("a.tex", document(body)), strict=True)
    assert [p.title for p in graph.references("Wicks for Lanterns").items] == [
        "Anchors in deep water"
    ]


def test_a_title_may_use_a_macro_that_is_defined_below_it(graph, save):
    graph.load(save("a.tex", document(r"\def\net{WickNet}\maketitle", title=r"\net{} Burns")))
    assert graph.paper("WickNet Burns").title == "WickNet Burns"


def test_a_long_sentence_is_quoted_around_its_citation(graph, cited):
    cited(f"{'Many words ' * 300}come before \\cite{{a}} and it.")
    [sentence] = graph.path("Wicks for Lanterns", TITLES["a"]).paths[0].edges[0].sentences
    assert sentence.endswith("words come before [cited] and it.")


@pytest.mark.parametrize(
    "files",
    [
        {"main.tex": draft().partition("Kelp forests")[0]},
        {"main.tex": draft().partition(r"\begin{table}")[0]},
        {"main.tex": draft(ending=r"\input{end}"), "end.tex": BBL[:-60]},
        {"main.tex": draft(ending=""), "main.bbl": BBL[:-60]},
    ],
)
def test_a_paper_that_is_cut_short_is_refused(graph, save, files):
    paths = [save(name, text) for name, text in files.items()]
    with pytest.raises(InvalidInputError, match="cut short"):
        graph.load(paths[0])


# Encodings


@pytest.mark.parametrize("name", ["main.tex", "part.tex", "main.bbl", "refs.bib"])
def test_a_file_in_another_encoding_is_refused_until_that_is_named(graph, save, tmp_path, name):
    files = {
        "main.tex": document(r"\input{part} \cite{a,b}", title="Wicks für Lanterns"),
        "part.tex": r"\author{Søren Brin}",
        "main.bbl": "\\bibitem{a} O. Ade.\\newblock Ancres à l'eau.\\end{thebibliography}",
        "refs.bib": "@misc{b, title={Buoys}, author={Åsa Dahl}}",
    }
    for each, text in files.items():
        save(f"paper/{each}", text.encode("latin-1" if each == name else "utf-8"))
    for read in (graph.load, graph.review):
        with pytest.raises(InvalidInputError, match=f"{name}: it is not UTF-8"):
            read(tmp_path / "paper")
    graph.load(tmp_path / "paper", encoding="latin-1")
    assert graph.paper("Wicks für Lanterns").authors == ["Søren Brin"]
    assert graph.paper("Ancres à l'eau").title == "Ancres à l'eau"
    assert graph.paper("Buoys").authors == ["Åsa Dahl"]
    assert graph.review(tmp_path / "paper", encoding="latin-1").paper.title == "Wicks für Lanterns"


def test_another_encoding_does_no_harm_where_nothing_reads_it(cited):
    files = {
        "part.tex": "% Søren's part\n\\cite{a}".encode("latin-1"),
        "refs.bib": f"{LIBRARY}@misc{{unused, title={{Fjørd}}}}".encode("latin-1"),
    }
    assert cited(r"\input{part}", **files) == ("a", "complete")


# Tables


def tabular(rows, kind="tabular", head="Model & Accuracy \\\\ \\hline\n"):
    lines = "".join(f"Net{n} & {50 + n / 100:.2f} \\\\\n" for n in range(rows))
    return f"\\begin{{{kind}}}{{lc}}\n{head}{lines}\\end{{{kind}}}\n"


LONG_HEAD = (
    r"\caption{Boats}\label{t}\\ Model & Accuracy \\ \endfirsthead Model & Accuracy \\ \endhead "
    r"\multicolumn{2}{r}{Continued} \\ \endfoot "
)


@pytest.mark.parametrize("latex", [tabular(700), tabular(700, "longtable", LONG_HEAD)], ids=len)
def test_a_long_table_is_read_whole(graph, save, latex):
    graph.load(save("t.tex", latex), strict=True, **BOARD)
    board = graph.leaderboard("counting-on-boats")
    assert (board.total, board.items[0].method) == (700, "Net699")


@pytest.mark.parametrize(
    "latex",
    [
        tabular(2) + tabular(3)[:-20],
        tabular(3)[:-20] + tabular(2),
        tabular(2) + tabular(3, "supertabular"),
        tabular(2) + r"\input{gone}",
    ],
)
def test_a_table_that_is_not_read_is_reported(graph, save, latex):
    path = save("t.tex", latex)
    with pytest.raises(InvalidInputError, match="--strict"):
        graph.load(path, strict=True, **BOARD)
    loaded = graph.load(path, **BOARD)
    assert (loaded.stats.results, loaded.sources[0].skipped) == (2, 1)


def test_a_review_reads_every_table(graph, load, save):
    load(papers=PAPERS, results=RESULTS)
    late = draft().replace(r"\begin{table}", tabular(0) * 210 + r"\begin{table}")
    assert [column.table for column in graph.review(save("a.tex", late)).placed] == ["Table 1"]


# Small files that would cost a naive reader minutes, or all its memory.


@pytest.mark.parametrize(
    "piece", [r"\def\x{", r"\caption{", r"\cite{", r"\cite[", r"\begin{tabular}", r"\title{"]
)
def test_thousands_of_unclosed_commands_are_passed(graph, load, save, piece):
    load(papers=PAPERS)
    text = draft(ending=rf"\begin{{table}}{tabular(1)}{piece * 20_000}\end{{table}}")
    assert graph.review(save("a.tex", text)).paper.title.startswith("WickNet")


def test_thousands_of_citations_may_share_a_sentence(save):
    body = "We follow " + " and ".join(rf"\citet{{k{n}}}" for n in range(3_000)) + ".\n"
    save("refs.bib", "@misc{k2999, title={The Last}}")
    [source] = read_sources(save("a.tex", document(body)))
    [place] = [p for record in source.records for p in getattr(record, "places", ())]
    assert place.text.endswith("[another work] and [cited].")


@pytest.mark.parametrize(
    ("ending", "cause"),
    [
        (r"\begin{tabular}{l}\multicolumn{1000000000}{c}{x}\end{tabular}", "columns"),
        (r"\begin{tabular}{l}" + r"\multicolumn{400}{c}{x}\\" * 400 + r"\end{tabular}", "cells"),
        (rf"\cite{{{','.join(map(str, range(limits.PAPER_REFERENCES)))}}}", "references"),
        (r"\iffalse", "never closed"),
    ],
    ids=len,
)
def test_a_paper_past_a_limit_is_refused(graph, save, ending, cause):
    with pytest.raises(InvalidInputError, match=cause):
        graph.review(save("a.tex", draft(ending=ending)))
