"""Searches for sentences among many papers, with no sentence model.

    python -m bench.scale.sentences [SIZE]

A sentence is twelve words of two titles, so its words are as common as the titles' are.
"""

import os
import random
import statistics
import sys
import tempfile
from functools import partial
from itertools import islice
from pathlib import Path

import polars as pl

import citewalk
from bench.scale.__main__ import shown
from bench.scale.generate import generate
from bench.support import p95, timed

SENTENCES, WORDS = 100, 12


def main(work: Path, size: int) -> None:
    generate(folder := work / "tables", size)
    (graph := citewalk.open(work / "bench.db")).load(folder)
    titles = pl.read_csv(folder / "papers.csv", n_rows=2 * SENTENCES)["title"].to_list()
    chance, seconds = random.Random(1), []
    for pair in zip(titles[::2], titles[1::2], strict=True):
        said = " ".join(pair).lower().split()
        chance.shuffle(said)
        ask = partial(graph.search, " ".join(islice(said, WORDS)))
        assert ask().items
        seconds.append(timed(ask))
    print(f"Median {shown(statistics.median(seconds))}, p95 {shown(p95(seconds))}")


if __name__ == "__main__":
    os.environ["CITEWALK_MODEL"] = "off"
    with tempfile.TemporaryDirectory() as place:
        main(Path(place), int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
