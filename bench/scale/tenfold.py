"""citewalk alone, at sizes that the peers cannot hold: its load, and then usual questions.

python -m bench.scale.tenfold [SIZE]...
"""

import json
import random
import statistics
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from pathlib import Path

from bench.scale import tables
from bench.scale.__main__ import compete, shown
from bench.scale.generate import generate
from bench.scale.workload import Workload, search_for
from bench.support import p95

_SAMPLE = 200


def draw(folder: Path) -> Workload:
    """Draw from the tables' first rows, which are shuffled. Paths have at most two hops."""
    chance = random.Random(1)
    papers = list(islice(tables.body(folder, "papers"), _SAMPLE))
    cites = dict(islice(tables.body(folder, "citations"), 1_000_000))
    walks = [
        [start, cites[step]] for start, step in cites.items() if cites.get(step, start) != start
    ]
    boards = sorted({result.board for result in tables.results(folder)})
    return {
        "citing": [row[:1] for row in papers],
        "path": walks[:_SAMPLE],
        "origins": [[board] for board in chance.choices(boards, k=_SAMPLE)],
        "similar": [row[:1] for row in papers],
        "search": [search_for(row[1], chance) for row in papers],
    }


def prepare(work: Path, size: int) -> None:
    generate(work / "tables", size)
    (work / "workload.json").write_text(json.dumps(draw(work / "tables")))


def main(sizes: list[int]) -> None:
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            work = Path(folder)
            with ProcessPoolExecutor(1) as apart:  # Its memory is freed before the load.
                apart.submit(prepare, work, size).result()
            outcome = compete("citewalk", work / "tables", work)
            print(f"\n{size:,} papers: a file of {(work / 'bench.db').stat().st_size >> 20:,} MB")
        for task, seconds in outcome["seconds"].items():
            peak = outcome["peak_mb"].get(task)
            more = f"peak {peak:,} MB" if peak else f"p95 {shown(p95(seconds))}"
            print(f"  {task:8} {shown(statistics.median(seconds)):>10}  {more}", flush=True)


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [1_000_000, 10_000_000])
