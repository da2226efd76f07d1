"""The shipped queries and style, and links that put them into the Neo4j Browser's editor."""

from importlib.resources import files
from typing import NamedTuple
from urllib.parse import quote, urlencode, urlsplit

from citewalk.graph.stores.neo4j.address import Address


class Example(NamedTuple):
    title: str
    query: str


def examples() -> list[Example]:
    text = files(__package__).joinpath("queries.cypher").read_text("utf-8")
    queries = (query.strip() for query in text.split(";\n") if query.strip())
    return [Example(query.splitlines()[0].removeprefix("// "), query) for query in queries]


def style_command() -> str:
    return ":style " + " ".join(files(__package__).joinpath("style.grass").read_text().split())


def link(address: Address | None, query: str) -> str:
    """A link that opens the query. Even an encoded `&` or `#` ends it: use `cypher.literal`."""
    address = address or Address("neo4j://127.0.0.1:7687")
    login = {}
    # The user's browser cannot resolve a container's name, so the link then names no server.
    is_container = address.host.isidentifier() and address.host != _host(address.browser_url)
    if not is_container or _host(address.browser_url) not in ("127.0.0.1", "localhost", "::1"):
        login["dbms"] = address.shown.replace("://", f"://{address.user}@", 1)
    if address.database:
        login["db"] = address.database
    parameters = urlencode(login | {"cmd": "edit", "arg": query}, quote_via=quote)
    return f"{address.browser_url}?{parameters}"


def _host(url: str) -> str | None:
    try:
        return urlsplit(url).hostname
    except ValueError:
        return None
