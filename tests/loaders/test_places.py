"""Where a paper cites, in its LaTeX and in the PDF that is made from it."""

import shutil
import subprocess

import pytest

from citewalk.graph import limits
from tests.citers import BOATS, BUOY, COMPARISON, KELP, MENTION, TIDAL, USE, source
from tests.support import unavailable


def places(graph, save, text):
    graph.load(save(f"{BUOY[6:]}.tex", source(BUOY, (text, ""))))
    return {item.id: item.places for item in graph.references(BUOY).items}


def test_each_place_has_its_section_and_its_sentence_or_row(graph, save):
    sentence, row = places(graph, save, COMPARISON.replace("NAME", "BoatNet"))[BOATS]
    assert (sentence.kind, sentence.section, sentence.text) == (
        "sentence",
        "Results",
        "We compare with the baseline BoatNet [cited], and outperform it.",
    )
    assert (row.kind, row.text, row.column) == ("row", "BoatNet [cited] | 81.35", "Method")
    assert row.table.endswith("Comparison with the state of the art.")


def test_a_baseline_that_is_only_named_in_its_row_is_found(graph, save):
    text = COMPARISON.replace(r"NAME~\cite{NAME} &", "BoatNet-L &").replace("NAME", "BoatNet")
    [_, row] = places(graph, save, text)[BOATS]
    assert (row.text, row.name, row.together) == ("BoatNet-L | 81.35", "BoatNet", 0)


def test_a_group_of_citations_has_its_size_and_abbreviations_end_no_sentence(graph, save):
    found = places(
        graph, save, r"Some, e.g.\ in Fig. 2, count~\cite{BoatNet, Kelp}\cite{Tidal}. No."
    )
    assert {(p.text, p.together) for paper in (BOATS, KELP, TIDAL) for p in found[paper]} == {
        ("Some, e.g. in Fig. 2, count [cited].", 3)
    }


@pytest.mark.parametrize(
    ("text", "purposes"),
    [
        (r"\section{Method} Some exist that we do not cover, e.g.\ \cite{Kelp}.", "mentions"),
        (r"It is quick on GPUs~\cite{Kelp}. \section{Setup} We use eight GPUs.", "mentions"),
        (
            r"\section{Experiments} \begin{table}\caption{Training settings.}\begin{tabular}{lcc}"
            r"Name & A & B \\ smoothing~\cite{Kelp} & 0.1 & 0.2 \end{tabular}\end{table}",
            "mentions or uses",
        ),
    ],
)
def test_what_only_looks_like_a_use_or_a_comparison(graph, save, text, purposes):
    places(graph, save, text)
    [purpose] = graph.references(BUOY).items[0].purposes
    assert purpose in purposes


def test_places_are_limited_in_number_and_length(graph, save):
    text = "".join(rf"Run {n} {'goes on ' * 200} to~\cite{{Kelp}} here. " for n in range(99))
    found = places(graph, save, text)[KELP]
    assert len(found) == limits.PLACES
    assert all(len(place.text) <= 500 and "[cited] here" in place.text for place in found)


@pytest.mark.parametrize("style", ["numbers", "authoryear,round"])
def test_a_pdf_gives_the_purposes_that_its_source_gives(graph, save, tmp_path, style):
    if not shutil.which("pdflatex"):
        unavailable("there is no pdflatex")
    filler = (r"\section{Introduction} " + "Harbours are busy places on most days. " * 30, "")
    passages = filler, (MENTION, "Tidal"), (USE, "Kelp"), (COMPARISON, "BoatNet")
    preamble = rf"\usepackage[{style}]{{natbib}} \let\cite\citep"
    text = source(BUOY, *passages, preamble=preamble)
    path = save(f"{BUOY[6:]}.tex", text.replace(r"\begin{table}", r"\begin{table}[h]"))
    for _ in range(2):
        subprocess.run(["pdflatex", "-halt-on-error", path], cwd=tmp_path, capture_output=True)
    graph.load(path.with_suffix(".pdf"))
    found = {item.id: item for item in graph.references(BUOY).items}
    assert {paper: item.purposes for paper, item in found.items()} == {
        BOATS: ["compares"],
        KELP: ["uses"],
        TIDAL: ["mentions"],
    }
    assert "BoatNet [cited] | 81.35" in [place.text for place in found[BOATS].places]
    assert found[KELP].places[0].section == "Experiments > Implementation details"
