"""The titles that `load` reads from `.bbl` files and PDFs, against their authors' own entries.

python -m bench.references
"""

import gzip
import json
import tarfile
import tempfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import citewalk
from bench.support import DATA
from citewalk.graph.model.text import words


def letters(titles: Iterable[str | None]) -> set[str]:
    return {"".join(words(title or "")) for title in titles} - {""}


def read(path: Path) -> list[str | None]:
    """Load the file into an empty store, and return the titles of its references."""
    with tempfile.TemporaryDirectory() as folder:
        graph = citewalk.open(Path(folder, "store"))
        try:
            graph.load(path, cited_by="mine:paper")
        except citewalk.InvalidInputError:
            return []
        return [paper.title for paper in graph.references("mine:paper", limit=5_000).items]


def measure(labelled: Iterable[tuple[Path, Iterable[str | None]]]) -> tuple[float, float]:
    """Precision and recall."""
    sums = Counter[str]()
    for path, titles in labelled:
        found, wanted = read(path), letters(titles)
        sums.update(right=len(letters(found) & wanted), found=len(found), wanted=len(wanted))
    return sums["right"] / sums["found"], sums["right"] / sums["wanted"]


def from_bbl_files(most: int | None = None) -> tuple[float, float]:
    labels = json.loads(gzip.decompress((DATA / "labels/references.json.gz").read_bytes()))
    with (
        tempfile.TemporaryDirectory() as folder,
        tarfile.open(DATA / "papers/corpus/bbl.tar.xz") as tar,
    ):
        names = set(list(labels)[:most])
        tar.extractall(folder, (m for m in tar if Path(m.name).stem in names), filter="data")
        paths = sorted(Path(folder).rglob("*.bbl"))
        return measure((path, (entry["title"] for entry in labels[path.stem])) for path in paths)


def from_pdfs(most: int | None = None) -> tuple[float, float]:
    """The labels are what is read from each paper's `.bbl` file."""
    paths = sorted((DATA / "papers/pdf").glob("*.pdf"))[:most]
    return measure((path, read(DATA / "labels/pdf" / f"{path.stem}.bbl")) for path in paths)


if __name__ == "__main__":
    for name, (precision, recall) in {".bbl": from_bbl_files(), "PDF": from_pdfs()}.items():
        print(f"{name}: precision {precision:.3f}, recall {recall:.3f}")
