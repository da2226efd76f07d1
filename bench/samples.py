"""Joined rows and inferred origins on the real store, against the model-labelled samples.

    python -m bench.samples [STORE]

A sample is the 100 cases whose ids hash lowest, so a change of the rules replaces only the cases
that it changes. A case with no label in `joins.csv` or `origins.csv` is printed, to be labelled.
"""

import csv
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

import citewalk
from bench.support import real_store
from citewalk.graph.model.text import digest
from citewalk.graph.questions.boards.leaderboard import Leaderboard, Standing

SIZE = 100
Case = tuple[str, str, str]
"""A board, a result, and what is claimed of it."""


def joins(board: Leaderboard) -> Iterator[tuple[Case, str]]:
    for row in board.items:
        if len(row.sources) > 1:
            yield (board.benchmark.id, row.id, " ".join(row.former_ids)), _described(row)


def origins(board: Leaderboard) -> Iterator[tuple[Case, str]]:
    for row in board.items[:10]:
        if row.origin and row.origin.inferred:
            yield (
                (board.benchmark.id, row.id, row.origin.id),
                f"{row.origin.name} <- {_described(row)}",
            )


def unjoined(board: Leaderboard) -> Iterator[tuple[Standing, Standing]]:
    """Missed joins: two sources' rows that share a paper and a score, and fit only each other."""
    by_paper = defaultdict(list)
    for row in board.items:
        by_paper[row.paper and row.paper.id].append(row)
    for rows in (rows for paper, rows in by_paper.items() if paper):
        pairs = [
            (one, other)
            for one, other in combinations(rows, 2)
            if set(one.sources).isdisjoint(other.sources)
            and _numbers(one) & _numbers(other)
            and not _disagree(one, other)
        ]
        ways = Counter(row.id for pair in pairs for row in pair)
        yield from (pair for pair in pairs if all(ways[row.id] == 1 for row in pair))


def _numbers(row: Standing) -> set[tuple[str, float]]:
    return {(score.metric, score.value) for score in row.scores if score.value is not None}


def _disagree(one: Standing, other: Standing) -> bool:
    ours, theirs = (
        {"method": (row.method or "").casefold() or None, **row.config}
        | {score.metric: score.raw if score.value is None else score.value for score in row.scores}
        for row in (one, other)
    )
    return any(
        None not in (ours[k], theirs[k]) and ours[k] != theirs[k] for k in ours.keys() & theirs
    )


def _described(row: Standing) -> str:
    scores = ", ".join(score.raw for score in row.scores[:3])
    return f"{row.method}: {scores}; {row.date}; in {row.paper.name if row.paper else None}"


def judge(name: str, cases: dict[Case, str], skipped: int = 0) -> None:
    with Path(__file__).with_name(f"{name}.csv").open(encoding="utf-8") as file:
        verdicts = {tuple(case): verdict for *case, verdict in csv.reader(file)}
    sample = sorted(cases, key=lambda case: digest(*case[:2]))[skipped : skipped + SIZE]
    counts = Counter(verdicts.get(case, "unlabelled") for case in sample)
    print(f"{name}: {len(cases):,} cases. Of the sample: {dict(counts)}")
    for case in sample:
        if case not in verdicts:
            print(f"  {','.join(case)} | {cases[case]}")


def main(graph: citewalk.Citewalk) -> None:
    listed = graph.benchmarks(limit=100_000).items
    boards = [graph.leaderboard(board.id, limit=100_000) for board in listed]
    left = [(board.benchmark.id, a.id, b.id) for board in boards for a, b in unjoined(board)]
    print(f"Pairs of rows that should be one: {len(left)}", *left, sep="\n  ")
    covered = sum(bool(row.origin) for board in boards for row in board.items[:10])
    print(f"Rows of the top tens with an origin: {covered:,}")
    judge("joins", dict(case for board in boards for case in joins(board)))
    judge("origins", dict(case for board in boards for case in origins(board)))


if __name__ == "__main__":
    with real_store() as store:
        main(store)
