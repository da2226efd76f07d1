"""Handing a query to the Neo4j Browser."""

import sys
from typing import Annotated

from typer import Option

from citewalk.api.settings import Settings
from citewalk.graph.stores.neo4j.browser import links

Cypher = Annotated[
    bool, Option("--cypher", help="Print the Cypher for this question, and a Browser link.")
]


def print_query(query: str) -> None:
    """Only the query goes to standard output, so that it can be piped."""
    print(query, flush=True)
    link = links.link(Settings.from_environment().neo4j, query)
    print(f"\nOpen it in the Neo4j Browser: {link}", file=sys.stderr)
