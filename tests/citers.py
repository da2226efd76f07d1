"""Papers that cite BoatNet for every purpose, each as a LaTeX source, and their results."""

from tests.support import table

NAMES = ("BoatNet", "Kelp", "Tidal", "Lantern", "Wick", "Buoy")
IDS = BOATS, KELP, TIDAL, LANTERN, WICK, BUOY = [f"arxiv:{15 + n}01.0000{n}" for n in range(6)]
TITLES = {
    paper: f"{name}: {topic} in Harbour Images"
    for paper, name, topic in zip(
        IDS,
        NAMES,
        ("Counting", "Forests", "Attention", "Lights", "Candles", "Floating Markers"),
        strict=True,
    )
}
USE = r"""\section{Experiments} \subsection{Implementation details}
We use NAME~\cite{NAME} as our backbone, and train it with its default settings."""
COMPARISON = r"""\section{Results} We compare with the baseline NAME~\cite{NAME}, and outperform it.
\begin{table}\caption{Comparison with the state of the art.}\begin{tabular}{lc}
Method & Accuracy \\ \hline NAME~\cite{NAME} & 81.35 \\ Ours & 91.2 \\ \end{tabular}\end{table}"""
MENTION = r"""\section{Related Work}
Many recent works have explored harbours, such as~\cite{NAME}."""


def source(paper, *passages, preamble=""):
    """`passages` are pairs of a template and the name of the work that it cites."""
    body = "\n\n".join(template.replace("NAME", name) for template, name in passages)
    entries = "\n".join(
        rf"\bibitem[Ade{name}({2015 + n})]{{{name}}} O.~Ade{name}. \newblock {TITLES[cited]}."
        rf" \newblock arXiv:{cited[6:]}, {2015 + n}."
        for n, (name, cited) in enumerate(zip(NAMES, IDS, strict=True))
        if cited != paper and name in body
    )
    return rf"""\documentclass{{article}} {preamble} \title{{{TITLES[paper]}}} \author{{Ola Ade}}
\begin{{document}} \maketitle
{body}
\begin{{thebibliography}}{{9}}
{entries}
\end{{thebibliography}} \end{{document}}"""


SOURCES = {
    KELP: source(KELP, (USE, "BoatNet")),
    TIDAL: source(TIDAL, (COMPARISON, "BoatNet")),
    LANTERN: source(LANTERN, (MENTION, "BoatNet")),
    BUOY: source(BUOY, (MENTION, "Lantern"), (USE, "Kelp")),
}
TABLES = {
    "papers.csv": table("id,title", TITLES.items()),
    "citations.csv": table("citing,cited", [(WICK, BOATS), (BUOY, WICK)]),
    "results.csv": table(
        "task,dataset,metric,value,method,paper",
        [
            ("Counting", "Harbour-10", "Accuracy", value, name, paper)
            for value, name, paper in zip((81.35, 84.7, 91.2, 99, 95, 70), NAMES, IDS, strict=True)
        ],
    ),
}


def files(save):
    texts = TABLES | {f"{paper[6:]}.tex": text for paper, text in SOURCES.items()}
    return [save(name, text) for name, text in texts.items()]


def filtered_answers(graph):
    """Every question that takes a purpose, with each filter."""
    return [
        answer.model_dump()
        for purpose in ((), "uses", "compares", "mentions", ["uses", "compares"])
        for answer in (
            *(graph.results_citing(BOATS, depth=depth, purpose=purpose) for depth in (1, 3)),
            graph.results_citing(BOATS, via="uses,dataset", sort="nearest", purpose=purpose),
            graph.citers(BOATS, purpose=purpose),
            graph.references(BUOY, purpose=purpose),
            graph.path(BUOY, BOATS, k=5, purpose=purpose),
            graph.path(TIDAL, BUOY, k=5, undirected=True, purpose=purpose),
            graph.path("benchmark:Harbour-10", BOATS, k=9, purpose=purpose),
            graph.impact(BOATS, depth=2, purpose=purpose),
            graph.map(BOATS, purpose=purpose),
        )
    ]
