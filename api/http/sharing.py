"""Answers look-ups in the server's process, and sends other requests to low-priority workers.

In a single process, a look-up would wait for the GIL behind every slow question.
"""

import asyncio
import pickle
import sys
from contextlib import suppress
from itertools import count
from typing import Any

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from citewalk.api.http.routes import is_look_up
from citewalk.api.settings import Settings
from citewalk.graph import limits

SIZE_BYTES = 8
_FILES = ("/static/", "/static-offline-docs/", "/docs", "/openapi.json")
_SENT_ALONG = (
    *("type", "asgi", "http_version", "method", "scheme", "server", "client"),
    *("root_path", "path", "raw_path", "query_string", "headers"),
)
_BUSY = JSONResponse(
    {"detail": "The server is busy. Try again in a moment.", "candidates": []},
    503,
    {"Retry-After": "1"},
)


def framed(value: object) -> bytes:
    content = pickle.dumps(value)
    return len(content).to_bytes(SIZE_BYTES) + content


class _Worker:
    """A process that answers several requests at a time, and exits when its input is closed."""

    def __init__(self, settings: Settings) -> None:
        self.waiting: dict[int, asyncio.Future[list[Message] | None]] = {}
        self.input: asyncio.StreamWriter | None = None
        """This is None until the process is ready, and again after it has ended."""
        self.has_started = False
        self._numbers = count()
        self.life = asyncio.create_task(self._live(settings))

    async def ask(self, scope: Scope) -> list[Message] | None:
        """The response, or None if the process died."""
        assert self.input
        answer = self.waiting[number := next(self._numbers)] = asyncio.Future()
        self.input.write(framed((number, {name: scope.get(name) for name in _SENT_ALONG})))
        return await answer

    async def _live(self, settings: Settings) -> None:
        pipe = asyncio.subprocess.PIPE
        process = await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-m", "citewalk.api.http.worker", stdin=pipe, stdout=pipe
        )
        assert process.stdin
        assert process.stdout
        try:
            process.stdin.write(framed(settings))
            await _read(process.stdout)
            self.input, self.has_started = process.stdin, True
            while True:
                number, messages = await _read(process.stdout)
                if not (answer := self.waiting.pop(number)).done():
                    answer.set_result(messages)
        except asyncio.IncompleteReadError:
            pass
        finally:
            self.input = None
            for answer in self.waiting.values():
                if not answer.done():
                    answer.set_result(None)
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()


async def _read(stream: asyncio.StreamReader) -> Any:
    size = int.from_bytes(await stream.readexactly(SIZE_BYTES))
    return pickle.loads(await stream.readexactly(size))


class Sharing:
    """Workers start with the first request that needs one. Until one is ready, `app` answers."""

    def __init__(self, app: ASGIApp, settings: Settings, workers: int) -> None:
        self._app, self._settings, self._size = app, settings, workers
        self._workers: list[_Worker] = []
        self._running = {True: 0, False: 0}
        self._capacity = {True: limits.LOOK_UPS, False: limits.A_WORKER * max(workers, 1)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        path = scope["path"]
        is_here = scope["method"] != "GET" or path.startswith(_FILES) or is_look_up(path)
        if self._running[is_here] >= self._capacity[is_here]:
            return await _BUSY(scope, receive, send)
        self._running[is_here] += 1
        try:
            if is_here or not (worker := self._least_busy()):
                await self._app(scope, receive, send)
            elif messages := await worker.ask(scope):
                for message in messages:
                    await send(message)
            else:
                await _BUSY(scope, receive, send)
        finally:
            self._running[is_here] -= 1

    def _least_busy(self) -> _Worker | None:
        ended = [worker for worker in self._workers if worker.life.done()]
        self._size -= sum(not worker.has_started for worker in ended)  # A retry would fail too.
        self._workers = [worker for worker in self._workers if worker not in ended]
        self._workers += [_Worker(self._settings) for _ in range(self._size - len(self._workers))]
        ready = (worker for worker in self._workers if worker.input)
        return min(ready, key=lambda worker: len(worker.waiting), default=None)
