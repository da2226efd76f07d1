"""A PDF's tables are read as its source's are."""

import shutil
import subprocess

import pytest

from citewalk.api.drafts import read_draft
from citewalk.graph.model.series import series_in
from tests.drafts import BBL, PAPERS, PLAIN, RESULTS, TIDES, draft
from tests.support import finding, unavailable

PROSE = "Harbours hold many boats, and we count all of them with great care every day. " * 12
RULED = r"""\toprule & \multicolumn{2}{c}{Harbour-10} \\ \cmidrule(l){2-3} Method & Top-1 & Top-5 \\
\midrule \multicolumn{3}{l}{With boats} \\ BoatNet~\cite{boats} & 81.3 & 95.15 \\
Kelp~\cite{kelp} & 84.7 $\pm$ 0.2 & -- \\ \midrule Ours & \textbf{88.4} & 97.5 \\ \bottomrule"""


@pytest.fixture
def typeset(save, tmp_path):
    if not shutil.which("pdflatex"):
        unavailable("there is no pdflatex on the PATH")

    def typeset(text, preamble=""):
        text = text.replace("We build", f"{PROSE}We build").replace("citet", "cite")
        text = text.replace("[Ade et~al.(2019)]", "")
        text = text.replace(
            r"\begin{document}", rf"\usepackage{{booktabs}}{preamble}\begin{{document}}\maketitle"
        )
        source = save("2101.00009.tex", text)
        for _ in range(2):
            command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", source.name]
            subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
        return source, source.with_suffix(".pdf")

    return typeset


def scores(path):
    [grid] = read_draft(path).manuscript.tables
    return [
        (grid.name, grid.caption, s.heading, e.block, e.label, len(e.cites), e.value, e.is_bold)
        for s in series_in(grid, by_row=False)
        for e in s.entries
    ]


@pytest.mark.parametrize(
    ("tabular", "preamble"),
    [(PLAIN, ""), (RULED, r"\twocolumn"), (RULED, r"\usepackage{lineno}\linenumbers")],
    ids=["two rules", "booktabs", "line numbers"],
)
def test_a_table_has_its_caption_headings_and_citations(typeset, tabular, preamble):
    source, pdf = typeset(draft(tabular), preamble)
    assert scores(pdf) == scores(source) != []


def test_a_pdf_is_judged_and_a_table_that_cannot_be_read_is_named(graph, load, typeset):
    load(papers=PAPERS, results=RESULTS)
    picture = r"\begin{table}\caption{Drawn, not set.}\centering\rule{2cm}{1cm}\end{table}"
    _, pdf = typeset(draft(PLAIN.replace("84.7", "82.7"), ending=picture + BBL))
    answer = graph.review(pdf)
    assert [(line.paper.id, line.own_cell.row) for line in answer.stronger] == [(TIDES, "WickNet")]
    assert [(line.quoted, line.reported) for line in answer.differing] == [(82.7, 84.7)]
    assert "Table 2" in finding(answer, "tables-unread")
