"""How well the purposes of citations are told, from LaTeX sources and from PDFs.

    python -m bench.purposes          # The figures.
    python -m bench.purposes --fit    # Writes the weights, and prints a cross-validation.

The labels are model-labelled: `purposes.csv` here, and `labels/purposes.csv` of the real data.
A third of the citing papers, chosen by a digest of their ids, is held out from fitting.
"""

import csv
import json
import sys
import tarfile
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from multiprocessing import Pool
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from bench.support import DATA
from citewalk.graph.model.records import Place
from citewalk.graph.model.text import digest, words
from citewalk.graph.resolve import purposes
from citewalk.graph.resolve.purpose_signs import signs_of
from citewalk.loaders.input.file import InputFile
from citewalk.loaders.input.options import Options
from citewalk.loaders.papers import manuscripts

LABELS = {"ours": Path(__file__).with_name("purposes.csv"), "given": DATA / "labels/purposes.csv"}
PENALTY, WORD_PENALTY = 1.5, 2.0
FEWEST_PAPERS = 4  # A sign that fewer citing papers show gets no weight.
FOLDS = 5
Places = dict[str, list[Place]]


class Case(NamedTuple):
    labels: str
    citing: str
    places: list[Place]
    purposes: list[str]

    @property
    def is_held_out(self) -> bool:
        return int(digest(self.citing), 16) % 3 == 0


def letters(title: str | None) -> str:
    return "".join(words(title or ""))


def read(path: Path) -> Places:
    paper = manuscripts.read(InputFile(path, path.name, Options()), "mine:paper")
    return {letters(cited.paper.title): cited.places for cited in paper.references}


def read_all() -> tuple[dict[str, Places], dict[str, Places]]:
    """The places of each reference by its title, in each source and in each PDF that has one."""
    with tempfile.TemporaryDirectory() as folder, Pool(2) as pool:
        with tarfile.open(DATA / "papers/sources.tar.xz") as tar:
            tar.extractall(folder, filter="data")
        sources = [*Path(folder).iterdir(), *filter(Path.is_dir, (DATA / "papers/latex").iterdir())]
        latex = dict(zip((path.name for path in sources), pool.map(read, sources), strict=True))
        pdfs = [path for path in (DATA / "papers/pdf").glob("*.pdf") if path.stem in latex]
        return latex, dict(zip((path.stem for path in pdfs), pool.map(read, pdfs), strict=True))


def cases_of(latex: dict[str, Places]) -> Iterator[Case]:
    for name, path in LABELS.items():
        with path.open(encoding="utf-8") as file:
            for row in csv.DictReader(file):
                places = latex[row["citing"]].get(letters(row["cited_title"]), [])
                yield Case(name, row["citing"], places, row["purposes"].split("+"))


def fit(cases: Sequence[Case], purpose: str) -> dict[str, float]:
    """Maximise the likelihood of the labels, where a case's odds are the sum of its places'."""
    cases = [case for case in cases if case.places]
    signs = [(n, signs_of(place)) for n, case in enumerate(cases) for place in case.places]
    papers = Counter(s for _, s in {(cases[n].citing, s) for n, some in signs for s in some})
    names = sorted(sign for sign, seen in papers.items() if seen >= FEWEST_PAPERS)
    columns = {name: column for column, name in enumerate(names)}
    cells = [(row, columns[s]) for row, (_, some) in enumerate(signs) for s in some if s in columns]
    present = csr_matrix((np.ones(len(cells)), np.array(cells).T), (len(signs), len(names)))
    case_of = np.array([n for n, _ in signs])
    holds = np.array([purpose in case.purposes for case in cases], float)
    penalty = np.array([WORD_PENALTY if "“" in name else PENALTY for name in names])

    def loss(w: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(np.clip(present @ w, -30, 30))
        summed = np.bincount(case_of, odds)
        slope = (1 / (1 + summed) - holds / summed)[case_of] * odds
        value = np.log1p(summed).sum() - holds @ np.log(summed) + penalty @ w**2
        return value, present.T @ slope + 2 * penalty * w

    best = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return {
        name: round(w, 2) for name, w in zip(names, best.tolist(), strict=True) if abs(w) > 0.02
    }


def figures(pairs: Sequence[tuple[bool, bool]]) -> str:
    """Precision, recall and F1 of (found, labelled) pairs."""
    right, (found, labelled) = sum(map(all, pairs)), map(sum, zip(*pairs, strict=True))
    return (
        f"P {right / found:.3f}, R {right / labelled:.3f}, F1 {2 * right / (found + labelled):.3f}"
    )


def cross_validate(cases: Sequence[Case], purpose: str) -> Iterator[tuple[float, bool]]:
    papers = sorted({case.citing for case in cases})
    for fold in (papers[n::FOLDS] for n in range(FOLDS)):
        weights = fit([case for case in cases if case.citing not in fold], purpose)
        for case in (case for case in cases if case.citing in fold):
            odds = sum(np.exp(sum(weights.get(s, 0) for s in signs_of(p))) for p in case.places)
            yield odds / (1 + odds), purpose in case.purposes


def told(places: list[Place]) -> list[str]:
    return [verdict.purpose for verdict in purposes.judge(places)] if places else []


def write_weights(cases: Sequence[Case]) -> None:
    weights = {purpose: fit(cases, purpose) for purpose in purposes.THRESHOLDS}
    purposes.WEIGHTS.write_text(json.dumps(weights, indent=0, ensure_ascii=False) + "\n", "utf-8")
    for purpose, threshold in purposes.THRESHOLDS.items():
        pairs = [(p >= threshold, holds) for p, holds in cross_validate(cases, purpose)]
        print(f"{purpose}, cross-validated on {len(cases):,} references: {figures(pairs)}")


def report(cases: Sequence[Case], latex: dict[str, Places], pdfs: dict[str, Places]) -> None:
    for labels in (["ours"], ["given"], list(LABELS)):
        chosen = [(told(case.places), case.purposes) for case in cases if case.labels in labels]
        print(f"Held out, {' and '.join(labels)}, {len(chosen):,} references")
        for purpose in purposes.THRESHOLDS:
            print(f"  {purpose}: {figures([(purpose in a, purpose in b) for a, b in chosen])}")
    agree = [
        told(places) == told(latex[paper][title])
        for paper, listed in pdfs.items()
        for title, places in listed.items()
        if latex[paper].get(title)
    ]
    print(f"PDF and source agree on {np.mean(agree):.3f} of {len(agree)}, in {len(pdfs)} papers")


if __name__ == "__main__":
    from_latex, from_pdfs = read_all()
    every = list(cases_of(from_latex))
    if "--fit" in sys.argv:
        write_weights([case for case in every if not case.is_held_out])
    else:
        report([case for case in every if case.is_held_out], from_latex, from_pdfs)
