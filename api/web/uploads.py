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
from citewalk.graph.model.text import clean, shorten

_DEPTH = 8
_AT_ONCE = threading.BoundedSemaphore(4)


async def with_draft(
    request: Request, name: str, use: Callable[[Draft], Outcome], encoding: str | None = None
) -> Outcome:
    """Read the upload and pass it to `use`. It is a form's files, or a body called `name`."""

    def work(files: list[tuple[str, IO[bytes]]]) -> Outcome:
        if not _AT_ONCE.acquire(blocking=False):
            raise UnavailableError("Other files are being reviewed. Try again in a moment.")
        try:
            with tempfile.TemporaryDirectory(prefix="citewalk-") as folder:
                path = _saved(files, Path(folder))
                draft = read_apart(path, path.name, encoding)
            return use(draft)
        finally:
            _AT_ONCE.release()

    request = _limited(request)
    if request.headers.get("content-type", "").startswith("multipart/"):
        try:
            form = await request.form(max_files=limits.UPLOADED_FILES)
        except HTTPException as error:  # Starlette's own status, 400, is not one that the API has.
            raise InvalidInputError(f"The form cannot be read: {error.detail}") from None
        try:
            parts = [part for _, part in form.multi_items() if isinstance(part, UploadFile)]
            if not (parts := [part for part in parts if part.filename or part.size]):
                raise InvalidInputError("The form has no file.")
            return await run_in_threadpool(work, [(p.filename or name, p.file) for p in parts])
        finally:
            await form.close()
    with tempfile.SpooledTemporaryFile(2**20) as content:
        async for chunk in request.stream():
            content.write(chunk)
        content.seek(0)
        return await run_in_threadpool(work, [(name, content)])


def _saved(files: list[tuple[str, IO[bytes]]], folder: Path) -> Path:
    """Returns the one file, or the folder of them all. No name can lead out of `folder`."""
    paths = [_safe(name)[-_DEPTH if files[1:] else -1 :] for name, _ in files]
    if files[1:] and (len({path[0] for path in paths}) > 1 or min(map(len, paths)) < 2):
        paths = [["draft", *path] for path in paths]
    for path, (name, content) in zip(paths, files, strict=True):
        try:
            folder.joinpath(*path[:-1]).mkdir(parents=True, exist_ok=True)
            with folder.joinpath(*path).open("xb") as copy:
                shutil.copyfileobj(content, copy)
        except (FileExistsError, NotADirectoryError):
            raise InvalidInputError(
                f"Two of the files are called “{shorten(clean(name))}”."
            ) from None
    return folder / paths[0][0]


def _safe(name: str) -> list[str]:
    parts = (
        re.sub(r"[^\w. +-]", "_", part)[-60:].lstrip(". ") for part in re.split(r"[/\\]", name)
    )
    return list(filter(None, parts)) or ["draft"]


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
