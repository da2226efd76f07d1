"""Writing the files for Neo4j's offline import, which gives the same graph as a first sync.

The import makes no indexes, so its marker says that a sync is unfinished. The next sync adds them.
"""

import secrets
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, get_args

from citewalk.graph.parallel import in_order
from citewalk.graph.progress import Progress
from citewalk.graph.stores.neo4j import layout
from citewalk.graph.stores.neo4j.layout import Properties, Vertex
from citewalk.graph.stores.neo4j.marker import Marker
from citewalk.graph.stores.sqlite.read.history import History, Table
from citewalk.graph.stores.sqlite.store import SqliteStore

if TYPE_CHECKING:
    from citewalk.graph.stores.neo4j.connection import Transaction

_BATCH = 2_500
_BETWEEN_ITEMS = "\x1f"  # Loaded text has no control characters.
_NOTHING: tuple[object, ...] = (None, [])
_TYPES = {str: "string", bool: "boolean", int: "long", float: "double"}


class _Sheet(NamedTuple):
    """Rows for the CSV file of one label or edge type. Other columns make another file."""

    kind: str
    name: str
    header: str
    lines: bytes


class _Part(NamedTuple):
    size: int
    sheets: list[_Sheet]
    leaves: list[tuple[str, str, Properties]]  # Each one's label, key and properties.


def is_empty(tx: "Transaction") -> bool:
    """Whether an import would replace nothing. Every database starts with two LOOKUP indexes."""
    queries = (
        "MATCH (n) RETURN 1 LIMIT 1",
        "SHOW INDEXES WHERE type <> 'LOOKUP'",
        "SHOW CONSTRAINTS",
    )
    return not any(tx.run(query).data() for query in queries)


def write_import(history: History, folder: Path, progress: Progress) -> list[str]:
    """Write the files, and return the arguments for running `neo4j-admin` in that folder."""
    files: dict[tuple[str, ...], Path] = {}
    for sheet in _all_sheets(history, progress):
        name = f"{len(files):02}-{sheet.name.rpartition(':')[2].lower()}.csv"
        with files.setdefault(sheet[:3], folder / name).open("ab") as file:
            file.write(sheet.lines if file.tell() else sheet.header.encode() + sheet.lines)
    progress.stage("Importing")
    arguments = (f"--{kind}={name}={path.name}" for (kind, name, _), path in files.items())
    return ["database", "import", "full", "--array-delimiter=U+001F", *arguments]


def _all_sheets(history: History, progress: Progress) -> Iterator[_Sheet]:
    """Every vertex once. A leaf with several spellings gets the one that a sync chooses."""
    done, seen, spelled = 0, set[str](), dict[str, Vertex]()
    progress.stage("Writing the import's files", history.size_since(0), lambda: done)
    batches = ((t, keys) for t in get_args(Table) for keys in history.keys_since(t, 0, _BATCH))
    elsewhere = partial(_part_of_file, history.path, history.revision)
    for part in in_order(elsewhere, batches, here=partial(_part, history)):
        done += part.size
        plain = []
        for leaf in (Vertex(*leaf) for leaf in part.leaves if leaf[1] not in seen):
            if leaf.has_spellings:
                spelled[leaf.key] = _better(spelled.get(leaf.key, leaf), leaf)
            else:
                seen.add(leaf.key)
                plain.append(leaf)
        yield from (*part.sheets, *_sheets(plain))
    yield from _sheets(list(spelled.values()))
    at, counts = history.revision, list(history.graph.counts())
    marker = asdict(Marker(at, at, run=secrets.token_hex(8), counts=counts)) | {"id": 1}
    yield _sheet("nodes", "CitewalkSync", ":ID", [(_cell("marker"), marker)])


def _part_of_file(path: Path, revision: str, batch: tuple[Table, list[int]]) -> _Part:
    with SqliteStore(path).history() as history:
        if history.revision != revision:
            raise LookupError("The store has changed since the export began.")
        return _part(history, batch)


def _part(history: History, batch: tuple[Table, list[int]]) -> _Part:
    table, keys = batch
    if table == "paper":
        vertices = [layout.paper_vertex(*paper) for paper in history.papers(keys)]
    else:
        vertices = list(map(layout.node_vertex, history.nodes(keys)))
    for vertex in vertices:
        vertex.properties["digest"] = vertex.fingerprint()
    leaves = [(leaf.label, leaf.key, leaf.properties) for v in vertices for leaf in v.leaves]
    return _Part(len(keys), list(_sheets(vertices)), leaves)


def _sheets(vertices: list[Vertex]) -> Iterator[_Sheet]:
    nodes, edges = defaultdict(list), defaultdict(list)
    for vertex in vertices:
        nodes[vertex.label].append((key := _cell(vertex.key), vertex.properties))
        for edge_type, target, properties in vertex.relationships:
            edges[edge_type].append((f"{key},{_cell(target)}", properties))
    for label, rows in nodes.items():
        yield _sheet("nodes", f"Citewalk:{label}", "key:ID", rows)
    for edge_type, rows in edges.items():
        yield _sheet("relationships", edge_type, ":START_ID,:END_ID", rows)


def _sheet(kind: str, name: str, ends: str, rows: list[tuple[str, Properties]]) -> _Sheet:
    """Most citations share one object for their properties, whose cells are made only once."""
    distinct = {id(properties): properties for _, properties in rows}
    stated = (pair for own in distinct.values() for pair in own.items() if pair[1] not in _NOTHING)
    examples = dict(stated)
    columns = sorted(examples)
    header = ",".join([ends, *(f"{column}:{_type(examples[column])}" for column in columns)])
    cells = {n: ",".join(["", *map(_cell, map(own.get, columns))]) for n, own in distinct.items()}
    lines = "".join([f"{start}{cells[id(own)]}\n" for start, own in rows])
    return _Sheet(kind, name, f"{header}\n", lines.encode())


def _type(value: object) -> str:
    return f"{_type(value[0])}[]" if isinstance(value, list) else _TYPES[type(value)]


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
