"""Time a load of the corpus of papers, and measure `review`'s speed and suggestions.

python -m bench.reviewing
"""

import csv
import gzip
import random
import resource
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from statistics import fmean, median

import citewalk
from bench.support import DATA, REAL, timed
from citewalk.api.drafts import read_draft
from citewalk.api.library import in_one_snapshot, review_read
from citewalk.graph.questions.review.references import in_store
from citewalk.loaders.papers import bbl

CORPUS = DATA / "papers" / "corpus"
LEFT_OUT, SEED = 200, 17
ADAM = "arxiv:1412.6980"


def command(store: Path, *words: object) -> float:
    line = [sys.executable, "-m", "citewalk", *map(str, words), "--store", str(store)]
    return timed(lambda: subprocess.run(line, check=True, capture_output=True))


def share_found(graph: citewalk.Citewalk, path: Path, about: dict[str, str]) -> float | None:
    """Hide a fifth of a paper's references, and return the share of the known ones suggested."""
    draft = read_draft(path)
    paper = draft.manuscript
    paper.paper.title, paper.paper.abstract = about["title"], about["abstract"]
    random.Random(path.name).shuffle(paper.references)
    hidden, paper.references = (
        paper.references[::5],
        [r for n, r in enumerate(paper.references) if n % 5],
    )
    known = in_one_snapshot(graph, lambda s: [in_store(s.graph, cited.paper) for cited in hidden])
    suggested = {item.paper.id for item in review_read(graph, draft, None, (), 20).suggested}
    hits = [any(twin.id in suggested for twin in twins) for twins in known if twins]
    return fmean(hits) if hits else None


def main(folder: Path) -> None:
    with tarfile.open(CORPUS / "bbl.tar.xz") as tar:
        tar.extractall(folder, filter="data")
    with gzip.open(CORPUS / "papers.csv.gz", "rt", encoding="utf-8") as file:
        about = {row["id"]: row for row in csv.DictReader(file)}
    real, whole = folder / "real.db", folder / "whole.db"
    citewalk.open(real).load(*(DATA / name for name in REAL))
    seconds = command(shutil.copy(real, whole), "load", CORPUS, "--papers")
    memory = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(f"The corpus loads in {seconds:.0f} s and {memory:.0f} MB.")

    paths = sorted((folder / "bbl").iterdir())
    title = b"adamamethodforstochasticoptimization"
    holding = {
        f"arxiv:{p.stem.partition('v')[0]}"
        for p in paths
        if title in bytes(filter(lambda c: chr(c).isalpha(), p.read_bytes().lower()))
    }
    citing = {item.id for item in citewalk.open(whole).citers(ADAM, limit=10_000).items}
    print(f"{len(holding & citing):,} of {len(holding):,} lists with Adam's title cite {ADAM}.")
    times = sorted(command(whole, "review", path) for path in (DATA / "papers/latex").iterdir())
    print(f"{len(times)} reviews: median {median(times):.1f} s, slowest {times[-1]:.1f} s.")

    recent = [
        path for path in paths if path.name >= "23" and bbl.has_entries(path.read_text("latin-1"))
    ]
    (aside := folder / "aside").mkdir()
    left_out = [
        path.rename(aside / path.name) for path in random.Random(SEED).sample(recent, LEFT_OUT)
    ]
    with (folder / "bbl" / "papers.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, ["id", "title", "abstract"])
        table.writeheader()
        table.writerows(row for name, row in about.items() if not (aside / f"{name}.bbl").exists())
    graph = citewalk.open(real)
    graph.load(folder / "bbl", papers=True)
    shares = [
        share for p in left_out if (share := share_found(graph, p, about[p.stem])) is not None
    ]
    print(f"Suggestions find {fmean(shares):.3f} of the hidden references of {len(shares)} papers.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as place:
        main(Path(place))
