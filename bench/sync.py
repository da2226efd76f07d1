"""A full sync beside a plain UNWIND script, and the sync of one more page.

The script writes the same nodes and edges with the same properties, from rows that it already has
in memory, under one uniqueness constraint and with no other index.

    python -m bench.sync [FOLDER]
    python -m bench.sync STORE      # time only the offline import of an existing store
"""

import gc
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Any

import neo4j

import citewalk
from bench.support import DATA, driver_for, throwaway_neo4j, timed
from citewalk.api.demo import EXAMPLES
from citewalk.api.settings import Settings
from citewalk.graph.progress import Progress
from citewalk.graph.stores.neo4j.importing import write_import
from citewalk.graph.stores.sqlite.store import SqliteStore

Rows = dict[str, list[dict[str, Any]]]
BATCH = 10_000
ROUNDS = 3


def read_back(driver: neo4j.Driver) -> tuple[Rows, Rows]:
    nodes, edges = defaultdict(list), defaultdict(list)
    for labels, properties in driver.execute_query(
        "MATCH (n:Citewalk) RETURN labels(n), properties(n)"
    ).records:
        nodes[(set(labels) - {"Citewalk"}).pop()].append(properties)
    for edge_type, source, target, properties in driver.execute_query(
        "MATCH (a)-[e]->(b) RETURN type(e), a.key, b.key, properties(e)"
    ).records:
        edges[edge_type].append({"a": source, "b": target, "p": properties})
    return nodes, edges


def plain_script(driver: neo4j.Driver, nodes: Rows, edges: Rows) -> None:
    driver.execute_query("CREATE CONSTRAINT plain FOR (n:Citewalk) REQUIRE n.key IS UNIQUE")
    node = "UNWIND $rows AS row MERGE (n:Citewalk {key: row.key}) SET n:NAME, n += row"
    edge = """
        UNWIND $rows AS row MATCH (a:Citewalk {key: row.a}), (b:Citewalk {key: row.b})
        CREATE (a)-[e:NAME]->(b) SET e = row.p
    """
    for query, groups in ((node, nodes), (edge, edges)):
        for name, rows in groups.items():
            for start in range(0, len(rows), BATCH):
                driver.execute_query(query.replace("NAME", name), rows=rows[start : start + BATCH])


def empty(driver: neo4j.Driver) -> None:
    with driver.session() as session:
        session.run("MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS").consume()
        for name in session.run("SHOW CONSTRAINTS YIELD name").value():
            session.run(f"DROP CONSTRAINT {name}").consume()
        for name in session.run("SHOW INDEXES YIELD name, type WHERE type <> 'LOOKUP'").value():
            session.run(f"DROP INDEX {name}").consume()


def main(tables: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, throwaway_neo4j() as server:
        store = Path(folder, "bench.db")
        local = citewalk.Citewalk(Settings(store))
        local.load(tables)
        server.start()
        with (
            driver_for(server) as driver,
            citewalk.Citewalk(Settings(store, server.address)) as graph,
        ):
            graph.sync()
            nodes, edges = read_back(driver)
            plain, full, page = [], [], []
            for _ in range(ROUNDS):
                empty(driver)
                plain.append(timed(lambda: plain_script(driver, nodes, edges)))
                empty(driver)
                full.append(timed(graph.sync))
                local.load(EXAMPLES / "convai2.md")
                page.append(timed(graph.sync))
                local.unload(EXAMPLES / "convai2.md")
    script, ours, one_page = map(statistics.median, (plain, full, page))
    print(f"{sum(map(len, nodes.values())):,} nodes, {sum(map(len, edges.values())):,} edges")
    print(f"Plain script   {script:6.2f} s")
    print(f"Full sync      {ours:6.2f} s  {ours / script:.2f} times the script")
    print(f"One more page  {one_page:6.2f} s  1/{ours / one_page:.0f} of the full sync")


def first_fill(store: Path) -> None:
    gc.set_threshold(100_000)  # The command line sets the same.
    with throwaway_neo4j("6g") as server:
        with SqliteStore(store).history() as history:
            writing = []

            def write(folder: Path) -> list[str]:
                start = time.perf_counter()
                arguments = write_import(history, folder, Progress())
                writing.append(time.perf_counter() - start)
                return arguments

            both = timed(partial(server.fill, write))
        print(f"Files  {writing[0]:.0f} s\nNeo4j's import of them  {both - writing[0]:.0f} s")
        print(f"Start  {timed(server.start):.0f} s")
        with citewalk.Citewalk(Settings(store, server.address)) as graph:
            print(f"Indexes  {timed(graph.sync):.0f} s  {graph.stats()}")


if __name__ == "__main__":
    given = Path(sys.argv[1]) if sys.argv[1:] else DATA / "arxiv"
    (first_fill if given.is_file() else main)(given)
