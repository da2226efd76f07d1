"""A board whose rows have no names, and papers whose tables hold its scores."""

from tests.support import table

BOATS, KELP, WICK, LATE = (
    f"arxiv:{n}" for n in ("1901.00001", "1902.00002", "2003.00003", "2104.00004")
)
BOARD = "image-classification-on-harbour-10"
_TITLES = {
    BOATS: "BoatNet: Counting Boats in Harbour Images",
    KELP: "Forests for Harbour Image Classification",
    WICK: "WickNet: Wicks for Harbour Image Classification",
    LATE: "Lantern: Much Later Lights for Harbours",
}
_SCORES = (
    (81.53, "BoatNet", BOATS),
    (84.72, "", KELP),
    (88.41, "", WICK),
    (89.96, "", WICK),
    (77.77, "", LATE),
    (92.18, "", LATE),
)


def _paper(title, rows, caption=""):
    entries = "".join(
        rf"\bibitem{{{paper[-1]}}} O. Ade. \newblock {name}. \newblock arXiv:{paper[6:]}."
        for paper, name in _TITLES.items()
        if rf"\cite{{{paper[-1]}}}" in rows
    )
    return rf"""\documentclass{{article}}\title{{{title}}}\begin{{document}}
\begin{{table}}\caption{{Image classification on Harbour-10. {caption}}}
\begin{{tabular}}{{lc}}Method & Accuracy \\ \hline {rows}\end{{tabular}}\end{{table}}
\begin{{thebibliography}}{{3}}{entries}\end{{thebibliography}}\end{{document}}"""


FILES = {
    "papers.csv": table("id,title", _TITLES.items()),
    "results.csv": table(
        "task,dataset,metric,value,method,paper",
        [("Image Classification", "Harbour-10", "Accuracy", *row) for row in _SCORES],
    ),
    "2003.00003.tex": _paper(
        _TITLES[WICK],
        r"BoatNet~\cite{1} & 81.53 \\ KelpNet~\cite{2} & 84.72 \\ BoatNet (our impl.) & 80.9 \\"
        r"\hline Ours & 88.41 \\ Ours (ensemble) & 89.96 \\ Ours (no wicks) & 85.55 \\",
    ),
    "2104.00004.tex": _paper(
        _TITLES[LATE],
        r"BoatNet~\cite{1} & 81.53 \\ BoatNet$^\dagger$~\cite{1} & 81.71 \\"
        r"WickNet~\cite{3} & 88.41 \\ \hline Lantern & 92.18 \\",
        r"$\dagger$: reproduced by us.",
    ),
}
