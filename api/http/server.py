"""Builds the FastAPI application and serves it."""

import ctypes
import gc
import platform
import socket
import sys
from contextlib import suppress
from importlib.metadata import version
from ipaddress import ip_address

import uvicorn
from fastapi import FastAPI
from fastapi_offline import FastAPIOffline

from citewalk.api.http import failures, routes, uploads
from citewalk.api.http.hosts import OnlyKnownHosts
from citewalk.api.http.sharing import Sharing
from citewalk.api.library import Citewalk
from citewalk.api.settings import Settings
from citewalk.api.web import pages
from citewalk.graph.errors import InvalidInputError, NoStoreError, UnavailableError
from citewalk.graph.stores.neo4j.address import Address

_M_ARENA_MAX = -8


def create_app(graph: Citewalk, neo4j: Address | None = None) -> FastAPI:
    """The API and the explorer. With `neo4j`, pages link to its Browser."""
    app = FastAPIOffline(
        title="citewalk",
        summary="Leaderboards joined to the citation graph, with the evidence for every answer.",
        version=version("citewalk"),
        description="[Back to the explorer](/)",
        redoc_url=None,
    )
    app.state.graph = graph
    app.state.neo4j = neo4j
    for router in (uploads.router, routes.api, routes.reports, pages.router):
        app.include_router(router)
    failures.install(app)
    return app


def run(settings: Settings, host: str, port: int, workers: int = 0) -> None:
    with Citewalk(settings) as graph:
        # Refuse a file that is not a store. A missing store or Neo4j may still appear later.
        with suppress(UnavailableError if settings.neo4j else NoStoreError):
            graph.stats()
        listener = _listen(host, port)
        shown = f"[{host}]" if ":" in host else host
        address = f"http://{shown}:{listener.getsockname()[1]}"
        print(f"Serving on {address} (API: {address}/docs). Ctrl-C stops.", file=sys.stderr)
        app = create_app(graph, settings.neo4j)
        app.add_middleware(Sharing, settings=settings, workers=workers)
        if settings.allowed_hosts or ip_address(listener.getsockname()[0]).is_loopback:
            app.add_middleware(OnlyKnownHosts, names=[host, *settings.allowed_hosts])
        tune_for_threads()
        uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])


def tune_for_threads() -> None:
    gc.freeze()  # Otherwise each full collection pauses a request to scan the imported modules.
    gc.set_threshold(100_000)
    # A question releases the GIL at every SQLite row. With the default interval it would then
    # wait 5 ms per row whenever a slow question is running in another thread.
    sys.setswitchinterval(0.0005)
    if platform.libc_ver()[0] == "glibc":
        # One malloc arena: with one per thread, each would hold on to its own peak memory.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        raise InvalidInputError(f"Cannot listen on {host}, port {port}: {error}.") from error
    # Connections inherit this. Without it, each kept-alive request waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
