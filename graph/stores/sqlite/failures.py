"""What can go wrong with the store's file, in plain words."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from json import JSONDecodeError
from pathlib import Path

from pydantic import ValidationError

from citewalk.graph.errors import CitewalkError, UnavailableError
from citewalk.graph.stores.reader import Deadline

_DAMAGED = (
    "is damaged, and was not changed. `citewalk verify` tells whether `citewalk rebuild` mends it; "
    "if it cannot tell, restore a copy or load into a new store"
)
_CAUSES = {
    sqlite3.SQLITE_NOTADB: "is not a citewalk store",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_BUSY: "is being written by another process. Try again when it is done",
    sqlite3.SQLITE_FULL: "cannot grow: the disk is full. Nothing was changed",
    sqlite3.SQLITE_READONLY: "is read-only",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check its folder and its permissions",
    sqlite3.SQLITE_IOERR: "met a disk error; the disk may be full. Nothing was changed",
}
_SIGNS_OF_DAMAGE = (
    *("no such table", "no such column", "Could not decode", "malformed JSON"),
    *("vtable constructor failed", "invalid fts5", "unsupported file format"),
)


class DamagedIndexError(Exception):
    """Derived data is missing, or does not match its checksum."""


@contextmanager
def explained(path: Path, deadline: Deadline | None = None) -> Iterator[None]:
    try:
        yield
    except CitewalkError:
        raise
    except Exception as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_INTERRUPT and deadline:
            # Ctrl-C inside the progress handler reaches us as an interrupted query too.
            raise (deadline.error() if deadline.passed() else KeyboardInterrupt) from None
        if code not in _CAUSES and not _is_damage(error, path):
            raise
        raise UnavailableError(f"{path} {_CAUSES.get(code, _DAMAGED)}.") from error


def _is_damage(error: Exception, path: Path) -> bool:
    """Whether damage caused the error. SQLite does not check its data, so any error may show it."""
    match error:
        case DamagedIndexError() | JSONDecodeError() | UnicodeDecodeError():
            return True
        case ValidationError() if error.errors()[0]["type"] == "json_invalid":
            return True
        case sqlite3.Error() if str(error).startswith(_SIGNS_OF_DAMAGE):
            return True
    if not path.is_file():
        return False
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as db:
            return bool(db.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",))
    except sqlite3.DatabaseError as failure:
        return getattr(failure, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_CORRUPT
