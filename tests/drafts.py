"""A small paper, and the board that it belongs on."""

import io
import tarfile

from tests.support import table

BOATS, KELP, TIDES, LATE = (
    f"arxiv:{n}" for n in ("1901.00001", "1902.00002", "1903.00003", "2301.00004")
)
TITLES = {
    BOATS: "BoatNet: Counting Boats in Harbour Images",
    KELP: "Kelp Forests for Harbour Image Classification",
    TIDES: "Tidal Attention Classifies Harbour Images",
    LATE: "Much Later Lanterns for Harbours",
}
PAPERS = table("id,title", TITLES.items())
RESULTS = table(
    "task,dataset,metric,value,method,paper",
    [
        ("Image Classification", dataset, "Accuracy", value, method, paper)
        for dataset, values in {
            "Harbour-10": (81.3, 84.7, 91.2, 95.5),
            "Ferry": (61.3, 64.7, 66.2, 70.5),
        }.items()
        for value, method, paper in zip(
            values, ("BoatNet", "Kelp", "Tidal", "Late"), TITLES, strict=True
        )
    ],
)
BBL = r"""\begin{thebibliography}{3}
\bibitem[Ade et~al.(2019)]{boats} Ade, O., van Brin, K., et~al.
\newblock {BoatNet}: Counting boats in harbour images.
\newblock In \emph{Proc. Harbours}, pp.\ 1--9, 2019.
\bibitem{kelp} M.~M{\"u}ller, ``Kelp forests for harbour image classification,''
  \emph{arXiv preprint arXiv:1902.00002}, 2019.
\end{thebibliography}
"""
PLAIN = r"""Method & Accuracy \\ \hline
BoatNet~\cite{boats} & 81.3 \\ Kelp~\cite{kelp} & 84.7 \\ \hline \net{} & \textbf{88.4} \\"""


def draft(tabular=PLAIN, caption="Image classification on Harbour-10.", ending=BBL):
    return rf"""\documentclass{{article}}
\newcommand{{\net}}{{WickNet}} \def\best#1{{\textbf{{#1}}}}
\title{{\net: Wicks for Harbour Image Classification}}
\author{{Ola Ade\thanks{{Equal}} \\ Harbour University \and Kai Brin}}
\begin{{document}}
\begin{{abstract}}We classify harbour images. % not this
\end{{abstract}}
We build on the counting of \citet{{boats}}, as all do. Others grow kelp~\cite{{kelp}} to classify.
\iffalse Not \cite{{unused}}. \fi
\begin{{table}}\caption{{{caption}}}
\begin{{tabular}}{{lcc}}{tabular}\end{{tabular}}\end{{table}}
{ending}
\end{{document}}
"""


def archive(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            tar.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()
