"""Receives an uploaded paper, within limits on size and concurrency, and keeps no copy."""

import re
import shutil
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import IO

from fastapi import Request
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.types import Message

from citewalk.api.drafts import Draft, read_apart
from citewalk.api.stores import Outcome
from citewalk.graph import limits
from citewalk.graph.errors import InvalidInputError, UnavailableError

_AT_ONCE = threading.BoundedSemaphore(4)


async def with_draft(
    request: Request, name: str, use: Callable[[Draft], Outcome], encoding: str | None = None
) -> Outcome:
    """Read the upload and pass it to `use`. It is a form's file, or a raw body called `name`."""

    def work(content: IO[bytes], name: str) -> Outcome:
        if not _AT_ONCE.acquire(blocking=False):
            raise UnavailableError("Other files are being reviewed. Try again in a moment.")
        try:
            with tempfile.TemporaryDirectory(prefix="citewalk-") as folder:
                safe = re.sub(r"[^\w.-]", "_", re.split(r"[/\\]", name)[-1], flags=re.ASCII)
                path = Path(folder, safe[-100:].lstrip(".") or "draft")
                with path.open("wb") as copy:
                    shutil.copyfileobj(content, copy)
                draft = read_apart(path, path.name, encoding)
            return use(draft)
        finally:
            _AT_ONCE.release()

    request = _limited(request)
    if request.headers.get("content-type", "").startswith("multipart/"):
        try:
            form = await request.form(max_files=1)
        except HTTPException as error:  # Starlette's own status, 400, is not one that the API has.
            raise InvalidInputError(f"The form cannot be read: {error.detail}") from None
        try:
            if not (files := [part for part in form.values() if isinstance(part, UploadFile)]):
                raise InvalidInputError("The form has no file.")
            return await run_in_threadpool(work, files[0].file, files[0].filename or name)
        finally:
            await form.close()
    with tempfile.SpooledTemporaryFile(2**20) as content:
        async for chunk in request.stream():
            content.write(chunk)
        content.seek(0)
        return await run_in_threadpool(work, content, name)


def _limited(request: Request) -> Request:
    too_large = InvalidInputError(f"A paper may have at most {limits.PAPER_SIZE >> 20} MB.")
    declared, size = request.headers.get("content-length", ""), 0
    if declared.isdecimal() and int(declared[:20]) > limits.PAPER_SIZE:
        raise too_large

    async def receive() -> Message:
        nonlocal size
        message = await request.receive()
        if (size := size + len(message.get("body", b""))) > limits.PAPER_SIZE:
            raise too_large
        return message

    return Request(request.scope, receive)
