"""Opening the store's file: its format version and its transactions."""

import os
import secrets
import shutil
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic_core import to_json

from citewalk.graph import limits
from citewalk.graph.errors import NoStoreError, UnavailableError
from citewalk.graph.stores.reader import Deadline
from citewalk.graph.stores.sqlite.bulk_connection import BulkConnection
from citewalk.graph.stores.sqlite.failures import explained
from citewalk.graph.stores.sqlite.migrations import MIGRATIONS

APPLICATION_ID = int.from_bytes(b"cwlk")
_OLDEST_SQLITE = (3, 35)
_LOGGED = "PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 67108864"


def format_version() -> int:
    return len(MIGRATIONS) + 1


def as_json(values: Iterable[object]) -> str:
    """A list as one parameter, for `IN (SELECT value FROM json_each(?))`."""
    return to_json(values.tolist() if isinstance(values, np.ndarray) else list(values)).decode()


def as_numbers(listed: str | None) -> NDArray[np.int64]:
    """Parse a `group_concat` of integers, which is much faster than fetching a row for each."""
    return np.fromstring(listed or "", np.int64, sep=",")


@contextmanager
def reading(
    path: Path, upgrade: Callable[[], None], deadline: Deadline | None = None
) -> Iterator[sqlite3.Connection]:
    """A snapshot of the store, which a running write neither blocks nor changes."""
    nothing = NoStoreError(
        f"There is no store at {path} yet. Start one with `citewalk load FILE`, "
        "or try `citewalk demo`."
    )
    if not os.path.exists(path):
        raise nothing
    if _is_in_first_write(path):
        raise NoStoreError(f"The first load into {path} is under way. Ask again when it has ended.")
    with explained(path, deadline), closing(_connect(path, _reading_mode(path))) as db:
        version = _version(db, path)
        if not version:
            raise nothing
        if version < format_version():
            upgrade()
        db.executescript("PRAGMA query_only = ON; BEGIN")
        if deadline:
            deadline.restart()  # The time of an upgrade does not count against the question.
            db.set_progress_handler(deadline.passed, 100_000)
        yield db


@contextmanager
def writing(path: Path) -> Iterator[tuple[BulkConnection, bool]]:
    """One transaction, for one writer at a time. If it fails, the store is as it was.

    Also yields whether the records were just migrated, in which case the graph must be rebuilt.
    """
    is_new = not os.path.exists(path)
    _unlock_side_files(path)
    with explained(path), closing(_connect(path, "mode=rwc")) as db:
        # A first write has no readers to spare, and a write-ahead log would save it all twice.
        journal = _LOGGED if _version(db, path) else "PRAGMA page_size = 8192"
        db.executescript(f"{journal}; BEGIN IMMEDIATE")
        fit_cache(db, ids=0)
        try:
            yield db, (was_migrated := _bring_up_to_date(db, _version(db, path)))
            db.commit()
        except BaseException:
            db.rollback()
            if is_new:
                _discard_if_unused(db, path)
            raise
        with suppress(sqlite3.OperationalError):  # The write itself has succeeded.
            db.executescript(_LOGGED)
            if was_migrated:  # Its free pages may hold credentials from sources that were unloaded.
                db.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")


def fit_cache(db: sqlite3.Connection, ids: int) -> None:
    """Size the cache (in KB) to hold the index of ids, which a write accesses at random."""
    db.execute(f"PRAGMA cache_size = -{min(max(ids // 10, 200_000), 1_000_000):d}")


def new_revision(db: sqlite3.Connection) -> int:
    [(number,)] = db.execute(
        "INSERT INTO revision (token) VALUES (?) RETURNING number", [secrets.token_hex(12)]
    )
    return int(number)


def schema(name: str) -> str:
    return Path(__file__).with_name(f"{name}.sql").read_text("utf-8")


def run_script(db: sqlite3.Connection, script: str) -> None:
    # `executescript` would commit, and a first load must be all or nothing too.
    for statement in script.split(";\n"):
        db.execute(statement)


def has_foreign_code(path: Path) -> bool:
    """Whether a store has a trigger or view that is not ours, which using the store would run."""
    with closing(sqlite3.connect(path)) as db:
        _version(db, path)
        code = db.execute("SELECT sql FROM sqlite_schema WHERE type IN ('trigger', 'view')")
        ours = schema("derived")
        return any(f"\n{statement};\n" not in ours for (statement,) in code)


def _is_in_first_write(path: Path) -> bool:
    """Only a first write has a rollback journal. It locks readers out, who need not wait."""
    if not os.path.exists(f"{path.resolve()}-journal"):
        return False
    with closing(_connect(path, "mode=rw")) as db:
        try:
            db.executescript("PRAGMA busy_timeout = 200; PRAGMA user_version")
        except sqlite3.OperationalError as error:
            return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False


def _unlock_side_files(path: Path) -> None:
    """Make the -wal and -shm files writable. Reading a read-only store leaves them read-only."""
    for side in (Path(f"{path.resolve()}-{ending}") for ending in ("wal", "shm")):
        with suppress(OSError):
            if os.access(path, os.W_OK) and not os.access(side, os.W_OK):
                shutil.copymode(path, side)


def _connect(path: Path, mode: str) -> BulkConnection:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise UnavailableError(
            f"citewalk needs SQLite {'.'.join(map(str, _OLDEST_SQLITE))} or later, and this Python "
            f"has {sqlite3.sqlite_version}. A Python from python.org, uv or conda has a newer one."
        )
    return BulkConnection(
        f"{path.absolute().as_uri()}?{mode}",
        uri=True,
        isolation_level=None,
        check_same_thread=False,
        cached_statements=12,  # A prepared bulk insert takes megabytes.
        timeout=limits.WRITER_WAIT_SECONDS,
    )


def _reading_mode(path: Path) -> str:
    """WAL readers create files beside the store, so a read-only folder needs `immutable`."""
    real = path.resolve()
    if os.access(real.parent, os.W_OK) or Path(f"{real}-wal").exists():
        return "mode=rw"
    return "mode=ro&immutable=1"


def _version(db: sqlite3.Connection, path: Path) -> int:
    """The store's format, or 0 for an empty file."""
    [(application, version, tables)] = db.execute(
        """
        SELECT *, EXISTS (SELECT 1 FROM sqlite_schema)
        FROM pragma_application_id, pragma_user_version
        """
    )
    if application != APPLICATION_ID and (application or tables):
        raise UnavailableError(f"{path} is a database, but not a citewalk store.")
    if version > format_version():
        raise UnavailableError(
            f"{path} was written by a newer citewalk (store format {version}; this one reads up "
            f"to {format_version()}). Upgrade citewalk. The store was not changed."
        )
    return int(version)


def _bring_up_to_date(db: BulkConnection, version: int) -> bool:
    if version == format_version():
        return False
    if version:
        db.execute("PRAGMA secure_delete = ON")
    for script in MIGRATIONS[version - 1 :] if version else (schema("records"), schema("derived")):
        run_script(db, script)
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {format_version()}")
    return version > 0


def _discard_if_unused(db: sqlite3.Connection, path: Path) -> None:
    """Delete a new, empty store. If another process has it open, leaving WAL fails and it stays."""
    with suppress(sqlite3.Error, OSError):
        db.executescript("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE; BEGIN EXCLUSIVE")
        if not _version(db, path):
            path.unlink()
