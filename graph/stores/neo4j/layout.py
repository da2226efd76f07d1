"""How the graph is laid out in Neo4j.

Every node that citewalk writes has the label `Citewalk` and a unique `key`, and every relationship
has `sources`. Nothing else in the database is touched. Besides the properties meant for people, a
node has `record` (its JSON, for the reader), and `words` and `names` for the full-text index.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json

from citewalk.graph.model.nodes import NODE_TYPES, Benchmark, LoadedSource, Method, Node, Result
from citewalk.graph.model.papers import Citation, Paper, PaperDetails
from citewalk.graph.model.text import digest, fold, short_names, slug, squash

VERSION = 1
"""If the database has another version of the layout, the next sync rewrites it."""
SEARCH_INDEX = "citewalk_search"
TERM = "_"  # The prefix of a search term in a node's `names`.
SCHEMA = (
    "CREATE CONSTRAINT citewalk_key IF NOT EXISTS FOR (n:Citewalk) REQUIRE n.key IS UNIQUE",
    "CREATE CONSTRAINT citewalk_sync IF NOT EXISTS FOR (n:CitewalkSync) REQUIRE n.id IS UNIQUE",
    "CREATE INDEX citewalk_paper IF NOT EXISTS FOR (n:Paper) ON n.id",
    "CREATE INDEX citewalk_benchmark IF NOT EXISTS FOR (n:Benchmark) ON n.id",
    "CREATE INDEX citewalk_method IF NOT EXISTS FOR (n:Method) ON n.id",
    "CREATE INDEX citewalk_author IF NOT EXISTS FOR (n:Author) ON n.name",
    f"""
    CREATE FULLTEXT INDEX {SEARCH_INDEX} IF NOT EXISTS FOR (n:Citewalk) ON EACH [n.words, n.names]
    OPTIONS {{indexConfig: {{`fulltext.analyzer`: 'whitespace'}}}}
    """,
)
LEAVES = ("Metric", "Task", "Repository", "Author")
"""Nodes with these labels exist only while another citewalk node points to them."""
LABELS = ("Paper", *map(str.capitalize, NODE_TYPES), *LEAVES)

Properties = dict[str, Any]


class Relationship(NamedTuple):
    type: str
    target: str
    properties: Properties


@dataclass
class Vertex:
    """A node with the relationships that leave it. They are written, and replaced, together."""

    label: str
    key: str
    properties: Properties
    relationships: list[Relationship] = field(default_factory=list)
    leaves: list["Vertex"] = field(default_factory=list)

    @property
    def has_spellings(self) -> bool:
        """Whether this is a leaf whose name different vertices may spell differently."""
        is_by_id = self.label == "Author" and not self.properties["id"].startswith("name:")
        return is_by_id or self.label == "Task"

    def fingerprint(self) -> str:
        edges = list(map(tuple, self.relationships))  # Plain tuples serialise much faster.
        leaves = [leaf.properties for leaf in self.leaves]
        return digest(to_json([self.properties, edges, leaves]).decode(), length=16)


def key_of(kind: str, node_id: str) -> str:
    """Keys hold UTF-8 bytes as characters, since Neo4j and Python sort differently past U+FFFF."""
    return f"{kind} {node_id}".encode().decode("latin-1")


def token(kind: str, name: str) -> str:
    """Hash a name into one word for the full-text index, so that it cannot be query syntax."""
    return digest(kind, name, length=20)


def paper_vertex(
    paper: Paper, details: PaperDetails, cites: Mapping[str, Citation], terms: str
) -> Vertex:
    short = [squash(name) for name in short_names(paper.title or "")]
    names = [
        *(f"id:{other}" for other in details.ids if other != paper.id),
        *(f"short:{name}" for name in short),
        *(["suggested"] if any(link.basis == "suggestion" for link in details.id_links) else []),
    ]
    properties = {
        "id": paper.id,
        "name": paper.name,
        "title": paper.title,
        "year": paper.year,
        "ids": details.ids,
        "authors": details.authors or None,
        "sources": details.sources,
        "citers": paper.citers,
        "references": paper.references,
        "reference_list": paper.reference_list,
        "declared_citers": details.declared_citers,
        "words": fold(paper.title or ""),
        "short": short or None,
        "names": _names("paper", names, terms),
        "record": details.model_dump_json(exclude_defaults=True),
    }
    relationships = [
        Relationship("CITES", key_of("paper", cited), _properties_of(evidence))
        for cited, evidence in sorted(cites.items())
    ]
    vertex = Vertex("Paper", key_of("paper", paper.id), properties, relationships)
    for position, author in enumerate(details.byline, 1):
        key = key_of("author", digest(author.id, length=24))
        written = {"position": position, "name": author.name, "ids": list(author.ids) or None}
        vertex.leaves.append(Vertex("Author", key, {"id": author.id, "name": author.name}))
        vertex.relationships.append(
            Relationship("WRITTEN_BY", key, written | {"sources": details.sources})
        )
    return vertex


def _properties_of(citation: Citation) -> Properties:
    """A property cannot hold a map, so each place is kept as JSON."""
    if citation.model_fields_set == {"sources"}:
        return _stated_by(tuple(citation.sources))
    places = [place.model_dump_json(exclude_defaults=True) for place in citation.places]
    return {name: value for name, value in (vars(citation) | {"places": places}).items() if value}


@lru_cache(maxsize=1_000)
def _stated_by(sources: tuple[str, ...]) -> Properties:
    return {"sources": list(sources)}


def citation_of(properties: Properties) -> Citation:
    return Citation(**properties | {"places": list(map(from_json, properties.get("places", ())))})


def node_vertex(node: Node) -> Vertex:
    node = node.without_location() if isinstance(node, LoadedSource) else node
    properties = {
        "id": node.id,
        "name": node.name,
        "sources": node.sources or None,
        "words": node.words or None,
        "names": _names(node.kind, node.names(), node.terms()),
        "record": node.model_dump_json(exclude_defaults=True),
        **node.properties(),
    }
    vertex = Vertex(node.kind.capitalize(), key_of(node.kind, node.id), properties)
    stated = {"sources": node.sources}
    for edge in node.edges():
        guess = {"inferred": edge.inferred, "reason": edge.reason}
        target = key_of(edge.kind, edge.target)
        vertex.relationships.append(Relationship(edge.type, target, stated | guess))
    for edge_type, leaf in _leaves(node):
        vertex.leaves.append(leaf)
        vertex.relationships.append(Relationship(edge_type, leaf.key, stated))
    if isinstance(node, Result):
        for score in node.scores:
            metric = _metric_key(node.benchmark.id, score.metric)
            values = {"value": score.value, "raw": score.raw, "rank": score.rank}
            vertex.relationships.append(Relationship("SCORED", metric, stated | values))
    return vertex


def _names(kind: str, names: Iterable[str], terms: str) -> str:
    tokens = (token(kind, name) for name in names)
    return " ".join([kind, *tokens, *(TERM + term for term in terms.split())])


def _leaves(node: Node) -> Iterator[tuple[str, Vertex]]:
    if isinstance(node, Benchmark):
        task = slug(node.task)
        yield "FOR_TASK", Vertex("Task", key_of("task", task), {"id": task, "name": node.task})
        for metric in node.metrics:
            properties = metric.model_dump(
                include={"name", "unit", "direction", "direction_basis", "direction_reason"}
            )
            properties["id"] = f"{node.id}/{metric.name}"
            yield "MEASURED_BY", Vertex("Metric", _metric_key(node.id, metric.name), properties)
    if isinstance(node, Method):
        for url in node.repositories:
            properties = {"id": url, "name": url.partition("://")[2] or url}
            key = key_of("repository", digest(url, length=24))
            yield "IMPLEMENTED_BY", Vertex("Repository", key, properties)


def _metric_key(board: str, metric: str) -> str:
    return key_of("metric", digest(board, metric, length=24))
