"""Writing the files for Neo4j's offline import, which gives the same graph as a first sync.

The import makes no indexes, so its marker says that a sync is unfinished. The next sync adds them.
"""

import secrets
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import IO

from citewalk.graph.progress import Progress
from citewalk.graph.stores.neo4j import layout
from citewalk.graph.stores.neo4j.connection import Transaction
from citewalk.graph.stores.neo4j.layout import Properties, Vertex
from citewalk.graph.stores.neo4j.marker import Marker
from citewalk.graph.stores.sqlite.read.history import History

_BATCH = 2_500
_BETWEEN_ITEMS = "\x1f"  # Loaded text has no control characters.
_TYPES = {str: "string", bool: "boolean", int: "long", float: "double"}


class _Files:
    """One CSV file for each label or edge type. A row with a new property starts another file."""

    def __init__(self, folder: Path, closing: ExitStack) -> None:
        self._folder, self._closing = folder, closing
        self._open: dict[str, tuple[IO[str], dict[str, str]]] = {}
        self.arguments: list[str] = []

    def add(self, kind: str, name: str, ends: dict[str, str], properties: Properties) -> None:
        file, types = self._open.get(name, (None, {}))
        new = {}
        if not properties.keys() <= types.keys():
            unseen = (item for item in properties.items() if item[0] not in types)
            new = {key: _type(value) for key, value in unseen if value not in (None, [])}
        if new or not file:
            path = self._folder / f"{len(self.arguments):02}-{name.rpartition(':')[2].lower()}.csv"
            file = self._closing.enter_context(path.open("w", encoding="utf-8", newline=""))
            _, types = self._open[name] = file, types | new
            file.write(",".join([*ends, *map(":".join, types.items())]) + "\n")
            self.arguments.append(f"--{kind}={name}={path.name}")
        file.write(",".join(map(_cell, (*ends.values(), *map(properties.get, types)))) + "\n")


def is_empty(tx: Transaction) -> bool:
    """Whether an import would replace nothing. Every database starts with two LOOKUP indexes."""
    queries = (
        "MATCH (n) RETURN 1 LIMIT 1",
        "SHOW INDEXES WHERE type <> 'LOOKUP'",
        "SHOW CONSTRAINTS",
    )
    return not any(tx.run(query).data() for query in queries)


def write_import(history: History, folder: Path, progress: Progress) -> list[str]:
    """Write the files, and return the arguments for running `neo4j-admin` in that folder."""
    with ExitStack() as closing:
        files = _Files(folder, closing)
        for vertex in _vertices(history, progress):
            files.add(
                "nodes", f"Citewalk:{vertex.label}", {"key:ID": vertex.key}, vertex.properties
            )
            for edge_type, target, properties in vertex.relationships:
                ends = {":START_ID": vertex.key, ":END_ID": target}
                files.add("relationships", edge_type, ends, properties)
        at, counts = history.revision, list(history.graph.counts())
        marker = asdict(Marker(at, at, run=secrets.token_hex(8), counts=counts))
        files.add("nodes", "CitewalkSync", {":ID": "marker"}, marker | {"id": 1})
    progress.stage("Importing")
    return ["database", "import", "full", "--array-delimiter=U+001F", *files.arguments]


def _type(value: object) -> str:
    return f"{_type(value[0])}[]" if isinstance(value, list) else _TYPES[type(value)]


def _vertices(history: History, progress: Progress) -> Iterator[Vertex]:
    """Yield every vertex once. A leaf with several spellings gets the one that a sync chooses."""
    done, seen, spelled = 0, set[str](), dict[str, Vertex]()
    progress.stage("Writing the import's files", history.size_since(0), lambda: done)
    papers = (layout.paper_vertex(*p) for batch in history.papers_since(0, _BATCH) for p in batch)
    nodes = (layout.node_vertex(node) for batch in history.nodes_since(0, _BATCH) for node in batch)
    for part in (papers, nodes):
        for vertex in part:
            done += 1
            vertex.properties["digest"] = vertex.fingerprint()
            yield vertex
            for leaf in vertex.leaves:
                if leaf.has_spellings:
                    spelled[leaf.key] = _better(spelled.get(leaf.key, leaf), leaf)
                elif leaf.key not in seen:
                    seen.add(leaf.key)
                    yield leaf
    yield from spelled.values()


def _better(*leaves: Vertex) -> Vertex:
    if leaves[0].label == "Task":
        return min(leaves, key=lambda leaf: leaf.properties["name"])
    return max(leaves, key=lambda leaf: (len(leaf.properties["name"]), leaf.properties["name"]))


def _cell(value: object) -> str:
    """In the import's CSV, an empty cell is null and two quotes are an empty string."""
    if type(value) is list:
        value = _BETWEEN_ITEMS.join(map(str, value)) if value else None
    if type(value) is str:
        return '"' + value.replace('"', '""') + '"'
    return "" if value is None else str(value).lower()
