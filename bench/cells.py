"""What papers' tables tell of results, against the model-labelled samples beside this script.

    python -m bench.cells [STORE]

The store is the real one, with the papers of `papers/tables*.tar.xz` and `sources.tar.xz` loaded.
The samples are drawn as in `bench.samples`.
"""

import re
import sys
import tarfile
from collections.abc import Iterator

import citewalk
from bench.samples import Case, judge
from bench.support import DATA, real_store
from citewalk.graph.questions.boards.leaderboard import Standing

TABLES = sorted((DATA / "papers").glob("tables*.tar.xz"))
TUNED_ON = 150
"""The cases that hash lowest were used to write the rules, and are left out."""


def names(board: str, row: Standing) -> Iterator[tuple[Case, str]]:
    if row.method and row.name_reason:
        yield (board, row.id, row.method), f"{_described(row)}; {row.name_reason}"


def quotes(board: str, row: Standing) -> Iterator[tuple[Case, str]]:
    claims = [f"quoted by {paper.id}" for paper in row.quoted_by]
    for claim in claims + ["reproduced"] * (row.provenance == "reproduced"):
        yield (board, row.id, claim), f"{row.method}: {_described(row)}"


def _described(row: Standing) -> str:
    scores = ", ".join(f"{score.metric} {score.raw}" for score in row.scores[:4])
    return f"{scores}; in {row.paper and row.paper.id} {row.paper and row.paper.title}"


def _papers_with_tables() -> Iterator[str]:
    for archive in TABLES:
        with tarfile.open(archive) as packed:
            files = (name.rpartition("/")[2] for name in packed.getnames())
            yield from (f"arxiv:{re.sub(r'(v[0-9]+)?[.]tex$', '', name)}" for name in files)


def main(graph: citewalk.Citewalk) -> None:
    boards = (graph.leaderboard(b.id, limit=100_000) for b in graph.benchmarks(limit=100_000).items)
    rows = [(board.benchmark.id, row) for board in boards for row in board.items]
    loaded = set(_papers_with_tables())
    theirs = [row for _, row in rows if row.paper and row.paper.id in loaded]
    named = [bool(row.method) for row in theirs if row.name_reason or not row.method]
    print(f"Nameless results of those papers that get a name: {sum(named):,} of {len(named):,}")
    judge("names", dict(case for pair in rows for case in names(*pair)), TUNED_ON)
    judge("quotes", dict(case for pair in rows for case in quotes(*pair)), TUNED_ON)


if __name__ == "__main__":
    with real_store() as store:
        if not sys.argv[1:]:
            store.load(*TABLES, DATA / "papers/sources.tar.xz", papers=True)
        main(store)
