"""How well and how fast `search` answers questions, and titles with a typo.

    python -m bench.questions STORE

STORE is the real one with `papers/corpus --papers`. Run it with CITEWALK_MODEL=off, and with a
model. The questions are PaSa's AutoScholarQuery, of which a third, by a digest, was held out.
"""

import random
import sys
import time
from statistics import fmean

import citewalk
from bench.labelled import cases
from bench.support import most_cited, p95
from citewalk.api.library import in_one_snapshot
from citewalk.graph.model.text import digest, words

TITLES = 100


def questions(graph: citewalk.Citewalk) -> None:
    held_out = [case for case in cases("queries") if int(digest(case["query"]), 16) % 3 == 0]
    for state in ("first", "warm"):
        shares, seconds = [], []
        for case in held_out:
            start = time.perf_counter()
            answer = graph.search(case["query"], kind="paper", limit=20)
            seconds.append(time.perf_counter() - start)
            found = {item.id for item in answer.items}
            shares.append(
                fmean(paper in found for paper in case["papers"].replace(";", " ").split())
            )
        print(f"{len(shares)} {state}, {answer.model}: {fmean(shares):.3f}, p95 {p95(seconds):.2f}")


def typos(graph: citewalk.Citewalk) -> None:
    """Each title loses a letter of one word, so that some other title has the word that is left."""
    chance, right, tried = random.Random(1), 0, 0
    for paper in most_cited(graph):
        said = words(graph.paper(paper).title or "")
        slips = [
            (n, w[:k] + w[k + 1 :])
            for n, w in enumerate(said)
            if w[4:]
            for k in range(1, len(w) - 1)
        ]
        chance.shuffle(slips)
        known = (s for s in slips if s[1] not in said and _is_in_a_title(graph, s[1]))
        if slip := next(known, None):
            typed = " ".join([*said[: slip[0]], slip[1], *said[slip[0] + 1 :]])
            is_found = paper in [item.id for item in graph.search(typed, limit=3).items]
            right, tried = right + is_found, tried + 1
            print(end="" if is_found else f"  missed: {typed}\n")
        if tried == TITLES:
            break
    print(f"Titles with a typo among the first three: {right} of {tried}")


def _is_in_a_title(graph: citewalk.Citewalk, word: str) -> bool:
    return in_one_snapshot(graph, lambda snapshot: snapshot.graph.search("paper", [word], 0)[0]) > 0


if __name__ == "__main__":
    questions(store := citewalk.open(sys.argv[1]))
    typos(store)
