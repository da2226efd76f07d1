"""The tables that are read from PDFs, against those read from the same papers' LaTeX.

    python -m bench.pdf_tables [-v]

A decimal cell is right if the PDF has its number, with nearly the same row name and lowest heading.
"""

import sys
import tarfile
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from rapidfuzz import fuzz

from bench.support import DATA
from citewalk.graph.model.manuscript import Manuscript
from citewalk.graph.model.series import series_in
from citewalk.graph.model.text import squash
from citewalk.loaders.input.file import InputFile
from citewalk.loaders.papers.formats import one_manuscript

PAPERS = DATA / "papers"
ALIKE = 80


def pairs(folder: Path) -> Iterator[tuple[Path, Path, bool]]:
    """Each PDF with its source, and whether the reader was written without a look at it."""
    with tarfile.open(PAPERS / "sources.tar.xz") as packed:
        packed.extractall(folder, filter="data")
    for pdf in sorted((PAPERS / "pdf").iterdir()):
        sources = [
            path for place in (PAPERS / "latex", folder) if (path := place / pdf.stem).exists()
        ]
        yield from ((pdf, source, source.parent == folder) for source in sources[:1])


def cells(paper: Manuscript) -> list[tuple[str, float, str, str]]:
    return [
        (grid.name, entry.value, squash(entry.head), squash(series.lowest_heading))
        for grid in paper.tables
        for series in series_in(grid, by_row=False)
        for entry in series.entries
        if "." in entry.raw
    ]


def is_alike(one: str, other: str) -> bool:
    return fuzz.ratio(one, other) >= ALIKE or (
        bool(one and other) and (one in other or other in one)
    )


def main(folder: Path) -> None:
    right, seconds = defaultdict(list), []
    for pdf, source, is_held_out in pairs(folder):
        start = time.perf_counter()
        read = one_manuscript(InputFile(pdf, str(pdf)))
        seconds.append(time.perf_counter() - start)
        found, own = defaultdict(list), []
        printed = {*read.unread_tables, *(grid.name for grid in read.tables)}
        for _, value, *names in cells(read):
            found[value].append(names)
        for table, value, *names in cells(one_manuscript(InputFile(source, str(source)))):
            if table not in printed:  # Some of the PDFs have no appendix.
                continue
            own.append(any(all(map(is_alike, names, theirs)) for theirs in found[value]))
            if "-v" in sys.argv and not own[-1] and not is_held_out:
                print(f"  {table}: {value} {names} against {found[value]}")
        right[is_held_out] += own
        print(f"{pdf.stem}: {sum(own)} of {len(own)}; not read: {read.unread_tables}")
    for name, own in (("Tuned on", right[False]), ("Held out", right[True])):
        print(f"{name}: {sum(own) / len(own):.3f} of {len(own):,} cells")
    print(f"Seconds for a whole PDF: median {median(seconds):.2f}, at most {max(seconds):.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as place:
        main(Path(place))
