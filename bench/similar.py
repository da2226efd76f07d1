"""How many of a paper's leaderboard rivals `similar` finds, from papers and citations alone.

The peer is Inciteful's published formula: Adamic-Adar coupling plus Salton co-citation.

    python -m bench.similar
"""

import csv
import gzip
import math
import statistics
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

import networkx as nx

import citewalk
from bench.support import DATA
from citewalk.graph.model.ids import normalise
from citewalk.graph.model.text import slug

TOP = 20
TABLES = DATA / "arxiv"


def rivals(network: nx.DiGraph) -> dict[str, set[str]]:
    """For papers with five or more citation edges, the titled papers that share a board."""
    boards = defaultdict(set)
    with gzip.open(TABLES / "results.csv.gz", "rt", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            if (paper := normalise(row["paper"])) in network:
                boards[slug(f"{row['task']} on {row['dataset']}")].add(paper)
    found = defaultdict(set)
    for papers in boards.values():
        for paper in papers:
            found[paper] |= papers - {paper}
    return {
        paper: others for paper, others in found.items() if others and network.degree(paper) >= 5
    }


def inciteful(network: nx.DiGraph, paper: str) -> list[str]:
    scores: Counter[str] = Counter()
    for cited in network.successors(paper):
        for other in set(network.predecessors(cited)) - {paper}:
            scores[other] += 1 / math.log(network.in_degree(cited))
    for citer in network.predecessors(paper):
        for other in set(network.successors(citer)) - {paper}:
            scores[other] += 1 / math.sqrt(network.in_degree(paper) * network.in_degree(other))
    return sorted(scores, key=lambda other: (-scores[other], other))[:TOP]


def recall(truth: dict[str, set[str]], find: Callable[[str], list[str]]) -> float:
    return statistics.fmean(
        len(others.intersection(find(paper))) / min(TOP, len(others))
        for paper, others in truth.items()
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        graph = citewalk.open(Path(folder, "bench.db"))
        graph.load(TABLES / "papers.csv.gz", TABLES / "citations.csv.gz")
        network = graph.to_networkx()
        truth = rivals(network)
        ours = recall(
            truth, lambda p: [item.paper.id for item in graph.similar(p, limit=TOP).items]
        )
    print(f"Mean recall@{TOP} over {len(truth):,} papers")
    print(f"citewalk   {ours:.3f}\nInciteful  {recall(truth, lambda p: inciteful(network, p)):.3f}")
