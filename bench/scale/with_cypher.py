"""Hand-written Cypher on a plain graph, filled by Neo4j's offline import."""

import csv
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from bench.scale import tables
from bench.scale.contest import DEPTH, PAGE
from bench.scale.generate import TWIN
from bench.support import driver_for, throwaway_neo4j
from citewalk.graph.model.ids import normalise
from citewalk.graph.model.text import fold

_INDEXES = (
    "CREATE CONSTRAINT FOR (n:Paper) REQUIRE n.id IS UNIQUE",
    "CREATE CONSTRAINT FOR (n:Board) REQUIRE n.id IS UNIQUE",
    """CREATE FULLTEXT INDEX titles FOR (n:Paper) ON EACH [n.words]
    OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}}""",
    "CALL db.awaitIndexes(900)",
)
_CITING = f"""
    MATCH (target:Paper {{id: $paper}})
    MATCH walk = (target)<-[:CITES*1..{DEPTH}]-(paper)
    WITH target, paper, min(length(walk)) AS hops WHERE paper <> target
    MATCH (paper)<-[:REPORTED_IN|ORIGIN]-(result)
    WITH target, result, paper ORDER BY hops
    WITH target, result, collect(paper)[0] AS paper
    WITH target, count(*) AS total, collect([result, paper])[..{PAGE}] AS page
    UNWIND page AS row
    WITH target, total, row[0] AS result, row[1] AS paper
    MATCH path = shortestPath((paper)-[:CITES*..{DEPTH}]->(target))
    RETURN total, collect([length(path), result {{.*}}, [p IN nodes(path) | [p.id, p.title]]])
"""
_PATH = """
    MATCH (start:Paper {id: $start}), (goal:Paper {id: $goal})
    MATCH path = shortestPath((start)-[:CITES*]->(goal))
    RETURN length(path), [p IN nodes(path) | [p.id, p.title]]
"""
_ORIGINS = """
    MATCH (:Board {id: $board})<-[:ON]-(result)
    OPTIONAL MATCH (result)-[:ORIGIN]->(paper)
    WITH paper, count(*) AS results, max(result.value) AS best,
         collect(DISTINCT result.method) AS methods
    ORDER BY best DESC
    RETURN collect([paper.id, results, paper.title, best, methods])
"""
# Shared references and co-citations under citewalk's caps, but no boards, titles or prior works.
_SIMILAR = """
    MATCH (seed:Paper {id: $paper})
    CALL (seed) {
        MATCH (seed)-[:CITES]->(between) WHERE between.citers <= 1000
        MATCH (between)<-[:CITES]-(other)
        RETURN other, 1 AS shared, 0 AS together, between.citers AS links
        UNION ALL
        MATCH (seed)<-[:CITES]-(between)
        WITH between ORDER BY between.citers DESC, between.normal LIMIT 300
        WITH between, COUNT { (between)-[:CITES]->() } AS links WHERE links <= 1000
        MATCH (between)-[:CITES]->(other)
        RETURN other, 0 AS shared, 1 AS together, links
    }
    WITH * WHERE other <> seed
    WITH other, sum(shared) AS shared, sum(together) AS together, sum(links ^ -0.5) AS score
    ORDER BY score DESC LIMIT $limit
    RETURN collect([other.id, shared, together, other.title])
"""
_SEARCH = f"""
    CALL db.index.fulltext.queryNodes('titles', $words) YIELD node
    WITH node ORDER BY node.citers DESC
    RETURN count(*), [paper IN collect(node)[..{PAGE}] | [paper.id, paper.title]]
"""


class Contestant:
    def __init__(self, folder: Path, work: Path, loaded: Callable[[], None]) -> None:
        self._stack = ExitStack()
        server = self._stack.enter_context(throwaway_neo4j("3g"))
        server.admin("database", "import", "full", "neo4j", *_export(folder, server.home))
        server.start()
        driver = self._stack.enter_context(driver_for(server))
        self._session = self._stack.enter_context(driver.session(database="neo4j"))
        for statement in _INDEXES:
            self._session.run(statement).consume()

    def close(self) -> None:
        self._stack.close()

    def citing(self, paper: str) -> tuple[int, list[int]]:
        total, page = self._row(_CITING, paper=paper) or (0, [])
        return total, sorted(row[0] for row in page)

    def path(self, start: str, goal: str) -> int | None:
        return next(iter(self._row(_PATH, start=start, goal=goal)), None)

    def origins(self, board: str) -> tuple[int, int]:
        [papers] = self._row(_ORIGINS, board=board)
        return sum(bool(row[0]) for row in papers), sum(row[1] for row in papers if not row[0])

    def similar(self, paper: str, limit: int = 20) -> dict[str, list[int]]:
        return {row[0]: row[1:3] for row in self._row(_SIMILAR, paper=paper, limit=limit)[0]}

    def similar_to_compare(self, paper: str) -> dict[str, list[int]]:
        return self.similar(paper, limit=2**30)

    def search(self, words: str) -> int:
        return int(self._row(_SEARCH, words=" AND ".join(words.split()))[0])

    def _row(self, query: str, **parameters: object) -> list[Any]:
        return next(iter(self._session.run(query, parameters).values()), [])


def _export(folder: Path, into: Path) -> list[str]:
    """Write the files for the import, and return its arguments."""
    arguments = []

    def write(kind: str, name: str, header: str, rows: Iterable[Iterable[object]]) -> None:
        with (into / f"{name}.csv").open("w", newline="") as file:
            file.write(header + "\n")
            csv.writer(file).writerows(rows)
        arguments.append(f"--{kind}={name}={file.name}")

    citers = Counter(cited for _, cited in tables.body(folder, "citations"))
    results = list(enumerate(tables.results(folder)))
    _, *columns = next(tables.rows(folder, "papers"))
    about = {result.paper: [""] * len(columns) for _, result in results if result.paper}
    listed = tables.body(folder, "papers")
    about |= {
        row[0]: row[1:] for row in listed if not row[0].startswith(TWIN)
    }  # Twins are dropped.
    # The normal id only breaks ties, as it does in citewalk.
    papers = ((p, normalise(p), fold(said[0]), citers[p], *said) for p, said in about.items())
    write("nodes", "Paper", ",".join(["id:ID(p),normal,words,citers:int", *columns]), papers)
    write("nodes", "Board", "id:ID(b)", {(result.board,) for _, result in results})
    scores = ((number, result.value, result.method) for number, result in results)
    write("nodes", "Result", ":ID(r),value,method", scores)
    write("relationships", "CITES", ":START_ID(p),:END_ID(p)", tables.body(folder, "citations"))
    for name, field, space in (
        ("ON", "board", "b"),
        ("REPORTED_IN", "paper", "p"),
        ("ORIGIN", "origin", "p"),
    ):
        ends = ((number, end) for number, result in results if (end := getattr(result, field)))
        write("relationships", name, f":START_ID(r),:END_ID({space})", ends)
    return arguments
