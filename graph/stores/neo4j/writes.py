"""The statements that change the graph in Neo4j. Each is idempotent."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from citewalk.graph.model.privacy import without_credentials
from citewalk.graph.stores.neo4j.connection import Transaction
from citewalk.graph.stores.neo4j.layout import LABELS, LEAVES, Vertex

_IS_LEAF = " OR ".join(f"node:{label}" for label in LEAVES)
# Delete a node. If the user has linked to it, keep it and remove only citewalk's labels.
_RELEASE = f"""
    CALL (node) {{
        MATCH (node)-[ours]-(:Citewalk) WHERE ours.sources IS NOT NULL
        DELETE ours
    }}
    WITH node, EXISTS {{ (node)--() }} AS is_linked
    FOREACH (_ IN CASE WHEN is_linked THEN [1] ELSE [] END |
        REMOVE node:Citewalk:{":".join(LABELS)}, node.key, node.digest SET node:Unloaded)
    FOREACH (_ IN CASE WHEN is_linked THEN [] ELSE [1] END | DELETE node)
"""


def write_vertices(tx: Transaction, vertices: Sequence[Vertex], *, are_new: bool) -> int:
    """Write the vertices that differ from the stored ones, and return how many there were."""
    digests = {vertex.key: vertex.fingerprint() for vertex in vertices}
    loose: list[str] = []
    if not are_new:
        stored = tx.run(
            """
            UNWIND $keys AS key MATCH (node:Citewalk {key: key})
            RETURN collect([key, node.digest])
            """,
            keys=list(digests),
        ).value()[0]
        unchanged = {key for key, digest in stored if digests[key] == digest}
        vertices = [vertex for vertex in vertices if vertex.key not in unchanged]
        loose = _unlink(tx, [key for key, _ in stored if key not in unchanged])
    leaves = {leaf.key: leaf for vertex in vertices for leaf in vertex.leaves}
    _merge_nodes(tx, [*vertices, *leaves.values()], digests, keep_nulls=not are_new)
    _create_relationships(tx, vertices)
    _tidy_leaves(tx, [*loose, *(key for key, leaf in leaves.items() if leaf.has_spellings)])
    return len(vertices)


def remove_vertices(tx: Transaction, keys: Sequence[str]) -> int:
    loose = _unlink(tx, keys)
    query = f"UNWIND $keys AS key MATCH (node:Citewalk {{key: key}}) {_RELEASE} RETURN count(*)"
    removed: int = tx.run(query, keys=keys).value()[0]
    _tidy_leaves(tx, loose)
    return removed


def remove_credentials(tx: Transaction) -> int:
    """Remove the papers whose id is a URL with a token, which older stores could hold."""
    rows = tx.run("MATCH (n:Paper:Citewalk) WHERE n.id STARTS WITH 'url:' RETURN n.id, n.key")
    keys = [key for paper, key in rows if paper != without_credentials(paper)]
    return remove_vertices(tx, keys) if keys else 0


def clear_some(tx: Transaction) -> int:
    query = f"MATCH (node:Citewalk) WITH node LIMIT 5000 {_RELEASE} RETURN count(*)"
    cleared: int = tx.run(query).value()[0]
    return cleared


def _merge_nodes(
    tx: Transaction, vertices: Sequence[Vertex], digests: dict[str, str], *, keep_nulls: bool
) -> None:
    """`+=` keeps the properties that the user added, and a null removes one of citewalk's."""
    by_label = defaultdict(list)
    for vertex in vertices:
        properties = {k: v for k, v in vertex.properties.items() if keep_nulls or v is not None}
        by_label[vertex.label].append(
            [vertex.key, properties | {"digest": digests.get(vertex.key)}]
        )
    for label, rows in by_label.items():
        tx.run(
            f"""
            UNWIND $rows AS row
            MERGE (node:Citewalk {{key: row[0]}})
            SET node:{label}, node += row[1]
            """,
            rows=rows,
        )


def _create_relationships(tx: Transaction, vertices: Sequence[Vertex]) -> None:
    """Create the relationships. A target that is not yet written gets a placeholder node.

    Relationships with equal properties share a row, as most of a paper's citations do.
    """
    by_type: defaultdict[str, list[list[Any]]] = defaultdict(list)
    ahead = set()
    for vertex in vertices:
        for edge_type, target, properties in vertex.relationships:
            rows = by_type[edge_type]
            if not rows or rows[-1][:2] != [vertex.key, properties]:
                rows.append([vertex.key, properties, []])
            rows[-1][2].append(target)
            ahead.add(target)
    ahead.difference_update(vertex.key for vertex in vertices)
    tx.run("UNWIND $keys AS key MERGE (:Citewalk {key: key})", keys=list(ahead))
    for edge_type, rows in by_type.items():
        tx.run(
            f"""
            UNWIND $rows AS row
            MATCH (source:Citewalk {{key: row[0]}})
            UNWIND row[2] AS key
            MATCH (target:Citewalk {{key: key}})
            CREATE (source)-[edge:{edge_type}]->(target)
            SET edge = row[1]
            """,
            rows=rows,
        )


def _unlink(tx: Transaction, keys: Sequence[str]) -> list[str]:
    """Delete citewalk's relationships from these nodes, and return the leaves that they led to."""
    leaves: list[str] = tx.run(
        f"""
        UNWIND $keys AS key
        MATCH (:Citewalk {{key: key}})-[ours]->(node:Citewalk) WHERE ours.sources IS NOT NULL
        DELETE ours
        WITH DISTINCT node WHERE {_IS_LEAF}
        RETURN collect(node.key)
        """,
        keys=keys,
    ).value()[0]
    return leaves


def _tidy_leaves(tx: Transaction, keys: Sequence[str]) -> None:
    """Drop orphaned leaves, and choose task and author names regardless of the order of syncs."""
    if not keys:
        return
    statements = (
        f"""
        UNWIND $keys AS key
        MATCH (node:Citewalk {{key: key}})
        WHERE NOT EXISTS {{ (:Citewalk)-[ours]->(node) WHERE ours.sources IS NOT NULL }}
        {_RELEASE}
        """,
        """
        UNWIND $keys AS key
        MATCH (task:Citewalk {key: key})<-[:FOR_TASK]-(board:Citewalk)
        WITH task, min(board.task) AS name
        SET task.name = name
        """,
        """
        UNWIND $keys AS key
        MATCH (author:Citewalk {key: key})<-[written:WRITTEN_BY]-(:Citewalk)
        WITH author, max([size(written.name), written.name]) AS fullest
        SET author.name = fullest[1]
        """,
    )
    for statement in statements:
        tx.run(statement, keys=list(set(keys)))
