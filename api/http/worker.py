"""A process that answers requests for the server, on standard input and output."""

import asyncio
import os
import pickle
import signal
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from starlette.types import ASGIApp, Message, Scope

from citewalk.api.http.sharing import SIZE_BYTES, framed

_NICENESS = 5


def _read() -> Any:
    size = int.from_bytes(sys.stdin.buffer.read(SIZE_BYTES))
    if not size:
        os._exit(0)  # The server is gone, and nobody waits for what is still running.
    return pickle.loads(sys.stdin.buffer.read(size))


def _write(value: object) -> None:
    try:
        sys.stdout.buffer.write(framed(value))
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        os._exit(0)


async def _answer(app: ASGIApp, number: int, scope: Scope) -> None:
    messages: list[Message] = []

    async def receive() -> Message:
        return {"type": "http.request"}

    async def send(message: Message) -> None:
        messages.append(message)

    try:
        await app(scope, receive, send)
    except Exception:  # The application has sent its 500 by now.
        traceback.print_exc()
    _write((number, messages))


async def _serve(app: ASGIApp) -> None:
    _write("ready")
    with ThreadPoolExecutor(1) as reader:
        async with asyncio.TaskGroup() as requests:
            while True:
                asked = await asyncio.get_running_loop().run_in_executor(reader, _read)
                requests.create_task(_answer(app, *asked))


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The server handles Ctrl-C and stops us.
    if sys.platform != "win32":
        os.nice(_NICENESS)
    import networkx  # noqa: F401  # Imported early so that the first map does not wait for it.

    from citewalk.api.http.server import create_app, tune_for_threads
    from citewalk.api.library import Citewalk

    settings = _read()
    app = create_app(Citewalk(settings), settings.neo4j)
    tune_for_threads()
    asyncio.run(_serve(app))


if __name__ == "__main__":
    main()
