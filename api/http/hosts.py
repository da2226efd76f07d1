"""Checks the Host header against DNS rebinding, by which another site could read this server."""

from collections.abc import Collection
from contextlib import suppress
from fnmatch import fnmatchcase
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

_REFUSAL = "This server does not answer to that name. CITEWALK_ALLOWED_HOSTS can allow it."


class OnlyKnownHosts:
    """Accepts `localhost`, any IP address, and the given names, which may contain a `*`."""

    def __init__(self, app: ASGIApp, names: Collection[str]) -> None:
        self._app = app
        self._names = ["localhost", "*.localhost", *map(_host_in, names)]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_known = scope["type"] != "http" or self._is_known(Headers(scope=scope).get("host", ""))
        app = self._app if is_known else JSONResponse({"detail": _REFUSAL, "candidates": []}, 400)
        await app(scope, receive, send)

    def _is_known(self, header: str) -> bool:
        host = _host_in(header)
        with suppress(ValueError):
            return bool(ip_address(host))
        return not header or any(fnmatchcase(host, name) for name in self._names)


def _host_in(text: str) -> str:
    try:
        return (urlsplit(text if "//" in text else f"//{text}").hostname or text).removesuffix(".")
    except ValueError:
        return text
