"""Writing files for the user: atomically, and never over the user's own work.

An existing file is replaced only if it is provably citewalk's own output, unedited. The proof is a
checksum of its content, which is kept in the user's cache folder. LaTeX, BibTeX and Markdown tables
also carry it in their first line, since they move between machines with the paper that they are in.
"""

import errno
import hashlib
import os
import re
import secrets
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from citewalk.graph.errors import InvalidInputError, UnavailableError
from citewalk.graph.model.text import digest

Write = Callable[[IO[str]], object]

_SIGNATURE = re.compile(rb"(?:% |<!-- )Written by citewalk \(([0-9a-f]{8})\)\.(?: -->)?\n")
_DRAFT = re.compile(r"\.citewalk-[0-9a-f]{12}")


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "citewalk")


def signed(text: str, comment: str = "% {}") -> str:
    """Prepend a comment line that holds the text's checksum."""
    return f"{comment.format(f'Written by citewalk ({digest(text, length=8)}).')}\n{text}"


def save(
    files: Mapping[Path, Write], force: bool, is_loaded: Callable[[Path], bool] = lambda _: False
) -> None:
    """Write all the files or none. A file that is a loaded source is replaced only with `force`."""
    with ExitStack() as stack:
        drafts = {}
        for path, write in files.items():
            with explained(path):
                if not path.exists() or path.is_file():  # A device or a pipe needs no draft.
                    drafts[path] = draft = stack.enter_context(draft_for(path))
                    _write(draft, write)
                    _check(path, draft, force, is_loaded)
        for path, write in files.items():
            with explained(path):
                if path in drafts:
                    _move(drafts[path], path.resolve())
                else:
                    _write(path, write)


@contextmanager
def draft_for(path: Path) -> Iterator[Path]:
    """A temporary name beside `path`, for a file or folder that is moved there when complete.

    A draft is locked while in use, so an unlocked one was left by a killed command and is removed.
    """
    from filelock import FileLock

    folder = path.resolve().parent
    if not folder.is_dir():
        raise InvalidInputError(f"There is no folder {path.parent}.")
    for name in {found[0] for found in map(_DRAFT.match, os.listdir(folder)) if found}:
        with suppress(OSError), FileLock(folder / f"{name}.lock", blocking=False):
            _remove(folder / name)
    draft = folder / f".citewalk-{secrets.token_hex(6)}"
    with FileLock(f"{draft}.lock"):
        try:
            yield draft
        finally:
            _remove(draft)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        is_disk = error.errno in (errno.ENOSPC, errno.EFBIG, errno.EIO, errno.EDQUOT)
        failure = UnavailableError if is_disk else InvalidInputError
        raise failure(f"Cannot write {path}: {error.strerror}.") from error


def _write(path: Path, write: Write) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        write(file)


def _check(path: Path, draft: Path, force: bool, is_loaded: Callable[[Path], bool]) -> None:
    if not path.exists():
        return
    with path.open("r+b") as file:  # This fails on a read-only file, which must not be replaced.
        start = file.read(16)
    if start.startswith(b"SQLite format 3"):
        raise InvalidInputError(f"{path} is a database, and was not overwritten.")
    if force or not start or (checksum := checksum_of(path)) == checksum_of(draft):
        return
    if is_loaded(path):
        cause = "it is a loaded source"
    elif not os.path.exists(_receipt(checksum)) and not _is_signed(path):
        cause = "citewalk did not write it, or it was changed since"
    else:
        return
    raise InvalidInputError(
        f"{path} was not overwritten: {cause}. Choose another place, or give --force."
    )


def _move(draft: Path, path: Path) -> None:
    receipt = _receipt(checksum_of(draft))
    with suppress(OSError):  # Without the receipt, replacing this file will take --force.
        receipt.parent.mkdir(parents=True, exist_ok=True)
        receipt.touch()
    if path.exists():
        shutil.copymode(path, draft)
    draft.replace(path)


def checksum_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _receipt(checksum: str) -> Path:
    """An empty file, which exists if citewalk has written content with this checksum."""
    return cache_folder() / "written" / checksum


def _is_signed(path: Path) -> bool:
    with path.open("rb") as file:
        signature = _SIGNATURE.fullmatch(file.readline(100))
        return signature is not None and (
            hashlib.sha256(file.read()).hexdigest().startswith(signature[1].decode())
        )


def _remove(draft: Path) -> None:
    """Remove a draft, its lock, and any files that SQLite made beside it."""
    shutil.rmtree(draft, ignore_errors=True)
    for ending in ("", "-journal", "-wal", "-shm", ".lock"):
        with suppress(OSError):
            os.unlink(f"{draft}{ending}")
