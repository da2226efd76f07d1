"""Automatic merges against the pairs that the Leipzig database group labelled.

python -m bench.matching
"""

import csv
import re
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import citewalk
from bench.support import DATA
from citewalk.api.library import in_one_snapshot
from citewalk.graph.model.text import digest, fold

COLUMNS = ("title", "authors", "venue", "year")


class Quality(NamedTuple):
    precision: float
    recall: float
    f1: float


def is_held_out(left: str) -> bool:
    """A hash of the left title holds out half of the pairs. The rules are tuned on the rest."""
    return int(digest(fold(_cells(left)[0])), 16) % 2 == 1


def measure(pairs_file: Path) -> Quality:
    """Each side's distinct records are loaded as a papers table. Held-out pairs are counted."""
    pairs = [line.split("\t") for line in pairs_file.read_text("utf-8").splitlines()]
    ids = [
        {text: f"side{side}:{n}" for n, text in enumerate(dict.fromkeys(p[side] for p in pairs))}
        for side in (0, 1)
    ]
    with tempfile.TemporaryDirectory() as folder:
        for side, records in enumerate(ids):
            with Path(folder, f"{side}.csv").open("w", encoding="utf-8", newline="") as file:
                table = csv.writer(file)
                table.writerow(("id", *COLUMNS))
                table.writerows((record_id, *_cells(text)) for text, record_id in records.items())
        graph = citewalk.open(Path(folder, ".store"))
        graph.load(folder)
        held_out = [(ids[0][a], ids[1][b], label) for a, b, label in pairs if is_held_out(a)]
        names = {name for pair in held_out for name in pair[:2]}
        papers = in_one_snapshot(graph, lambda s: {n: s.search(n).items[0].id for n in names})
    outcomes = Counter((papers[a] == papers[b], label == "1") for a, b, label in held_out)
    right = outcomes[True, True]
    precision, recall = (
        right / (right + outcomes[wrong]) for wrong in ((True, False), (False, True))
    )
    return Quality(precision, recall, 2 * precision * recall / (precision + recall))


def _cells(record: str) -> list[str]:
    title, authors, venue, year = (cell.strip() for cell in re.split(r"COL \w+ VAL", record)[1:])
    return [title, authors.replace(" , ", ";"), venue, year]


if __name__ == "__main__":
    for path in sorted((DATA / "matching").glob("*.txt")):
        print(
            f"{path.stem}: " + ", ".join(f"{k} {v:.3f}" for k, v in measure(path)._asdict().items())
        )
