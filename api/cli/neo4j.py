"""The `neo4j` and `browser` commands, and the output of `--cypher`."""

import signal
import sys
from contextlib import closing, suppress
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from citewalk.api.cli.bar import Bar
from citewalk.api.settings import Settings
from citewalk.graph import limits
from citewalk.graph.model.text import count
from citewalk.graph.stores.neo4j.browser import links

if TYPE_CHECKING:
    from citewalk.graph.stores.neo4j.local import LocalServer

_FILL = "citewalk demo && citewalk sync --store citewalk-demo.db"


def print_query(query: str) -> None:
    """Only the query goes to standard output, so that it can be piped."""
    print(query, flush=True)
    link = links.link(Settings.from_environment().neo4j, query)
    print(f"\nOpen it in the Neo4j Browser: {link}", file=sys.stderr)


def browser(
    number: Annotated[int | None, Argument(help="Print this query, with its link.")] = None,
) -> None:
    """List example Cypher queries, and link to a style sheet for the Neo4j Browser."""
    examples = links.examples()
    if number is not None:
        limits.check_range("The number", number, 1, len(examples))
        print_query(examples[number - 1].query + ";")
        return
    for place, example in enumerate(examples, 1):
        print(f"{place:2}  {example.title}")
    style = links.link(Settings.from_environment().neo4j, links.style_command())
    print("\n`citewalk browser NUMBER` prints one, with a link that opens it.")
    print(f"For a colour and caption on each label, open this link and run it once:\n{style}")


def _is_unused(server: "LocalServer", bar: Bar) -> bool:
    """Whether the database is empty. The server is started to find out."""
    from citewalk.graph.stores.neo4j.connection import Connection
    from citewalk.graph.stores.neo4j.importing import is_empty

    bar.stage("Starting")
    server.start()
    with closing(Connection(server.address)) as connection:
        return connection.write(is_empty)


def _start_with(server: "LocalServer", store: Path) -> None:
    from citewalk.api.library import Citewalk
    from citewalk.graph.stores.neo4j.importing import write_import
    from citewalk.graph.stores.sqlite.store import SqliteStore

    with Bar() as bar:
        with SqliteStore(store, bar).history() as history:
            if is_imported := server.is_new or _is_unused(server, bar):
                server.stop()
                server.fill(lambda folder: write_import(history, folder, bar))
                bar.stage("Starting")
                server.start()
        with Citewalk(Settings(store, server.address), bar) as graph:
            written = count(graph.sync().written, "changed node")
    print(f"Imported {store}." if is_imported else f"Synced {store}: {written}.", file=sys.stderr)


def neo4j(
    home: Annotated[Path, Option(help="The folder for its data and password.")] = Path(".neo4j"),
    bolt_port: Annotated[int, Option(min=1, max=65535, help="The port for queries.")] = 7687,
    http_port: Annotated[int, Option(min=1, max=65535, help="The Browser's port.")] = 7474,
    store: Annotated[
        Path | None, Option(metavar="FILE", help="Import or sync this store's graph.")
    ] = None,
    force: Annotated[bool, Option("--force", help="Replace an edited conf/neo4j.conf.")] = False,
) -> None:
    """Run Neo4j and its Browser on this machine, until Ctrl-C. Needs Java and Maven."""
    from citewalk.graph.stores.neo4j.local import LocalServer

    server = LocalServer(home, bolt_port, http_port, force=force)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    print("Starting Neo4j. The first time, Maven fetches 140 MB.", file=sys.stderr)
    try:
        if store:
            _start_with(server, store)
        else:
            server.start()
        address = server.address
        last = f"export CITEWALK_STORE={quote(str(store.absolute()))}" if store else _FILL
        print(
            "Neo4j is running. In another terminal:\n\n"
            f"export CITEWALK_NEO4J_URI={address.uri}\n"
            f"export CITEWALK_NEO4J_USER={address.user}\n"
            f"export CITEWALK_NEO4J_PASSWORD={address.password}\n"
            f"export CITEWALK_NEO4J_BROWSER={address.browser}\n"
            f"{last}\n\n"
            "Then open the first query in the Browser (`citewalk browser` has more, and a style):\n"
            f"{links.link(address, links.examples()[0].query)}",
            flush=True,
        )
        with suppress(KeyboardInterrupt):
            assert server.process
            server.process.wait()
    finally:
        server.stop()
