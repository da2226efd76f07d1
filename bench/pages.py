"""How long the explorer's paper and leaderboard pages take, from a real server.

python -m bench.pages
"""

import random
import statistics
import tempfile
from functools import partial
from pathlib import Path

import httpx2

import citewalk
from bench.support import DATA, p95, serving, timed

SAMPLE = 200


def report(title: str, client: httpx2.Client, paths: list[str]) -> None:
    def get(path: str) -> None:
        client.get(path).raise_for_status()

    times = [1000 * timed(partial(get, path)) for path in paths]
    print(f"{title:32} p50 {statistics.median(times):5.0f} ms   p95 {p95(times):5.0f} ms")


def main(store: Path) -> None:
    graph = citewalk.open(store)
    graph.load(DATA / "arxiv")
    papers = [f"/papers/{item.paper.id}" for item in graph.influential(limit=10**5).items]
    boards = [f"/benchmarks/{item.id}" for item in graph.benchmarks(limit=10**5).items]
    chance = random.Random(1)
    with serving(store) as (address, _), httpx2.Client(base_url=address) as client:
        client.get(papers[-1]), client.get(boards[-1])
        report("Papers, at random", client, chance.sample(papers, SAMPLE))
        report("Boards, at random", client, chance.sample(boards, SAMPLE))
        report(f"The {SAMPLE} most influential papers", client, papers[:SAMPLE])
        report(f"The {SAMPLE} largest boards", client, boards[:SAMPLE])
        report("BERT", client, ["/papers/arxiv:1810.04805"] * 20)
        report("ImageNet", client, boards[:1] * 20)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder, "bench.db"))
