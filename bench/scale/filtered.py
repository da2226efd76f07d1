"""Walks from the hub with and without a filter on purposes.

    python -m bench.scale.filtered [SIZE]

A third of the papers get a purpose for each of their citations, in the shares of real papers.
"""

import random
import statistics
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from zlib import crc32

import citewalk
from bench.scale import tables
from bench.scale.__main__ import shown
from bench.scale.contest import DEPTH, PAGE
from bench.scale.generate import generate
from bench.support import timed
from citewalk.graph.model.ids import normalise
from citewalk.graph.model.records import Account, CitationContext, Source, Tally
from citewalk.graph.stores.sqlite.store import SqliteStore

_INTENTS = [("methodology",)] * 5 + [("result",)] * 3 + [("background",)] * 12
_FILTERS = ((), ("uses",), ("uses", "compares"), ("uses", "compares", "mentions"))


def contexts(folder: Path) -> Iterator[CitationContext]:
    chance = random.Random(1)
    for citing, cited in tables.body(folder, "citations"):
        if crc32(citing.encode()) % 3 == 0:
            intents = chance.choice(_INTENTS)
            yield CitationContext(citing=normalise(citing), cited=normalise(cited), intents=intents)


def main(work: Path, size: int) -> None:
    generate(folder := work / "tables", size)
    (graph := citewalk.open(work / "bench.db")).load(folder)
    with SqliteStore(work / "bench.db").write() as writer:
        writer.load(Source("intents", Account(format="intents", tally=Tally()), contexts(folder)))
    first = islice(tables.body(folder, "citations"), size)
    [(hub, _)] = Counter(cited for _, cited in first).most_common(1)
    for purpose in _FILTERS:
        ask = partial(graph.results_citing, hub, depth=DEPTH, limit=PAGE, purpose=purpose)
        total, seconds = ask().total, statistics.median(timed(ask) for _ in range(9))
        print(f"{', '.join(purpose) or 'No filter':26}{shown(seconds):>10}{total:>10,} results")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as place:
        main(Path(place), int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
