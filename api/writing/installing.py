"""`get ADDRESS`: installs a store that someone published with `copy`."""

import os
import shutil
import sqlite3
from functools import partial
from pathlib import Path

from citewalk.api.changes import Changed
from citewalk.api.writing.maintenance import verify
from citewalk.api.writing.outcome import counts_of
from citewalk.graph import files
from citewalk.graph.errors import InvalidInputError, NoStoreError, UnavailableError
from citewalk.graph.model.privacy import download_name
from citewalk.graph.model.text import clean
from citewalk.graph.stores.reader import Counts
from citewalk.graph.stores.sqlite.database import has_foreign_code
from citewalk.graph.stores.sqlite.store import SqliteStore
from citewalk.loaders.input import http


def install(store: SqliteStore, address: str) -> Changed:
    """The file gets the store's name only once it is whole and verified."""
    is_remote = address.startswith(("http://", "https://"))
    shown = download_name(clean(address)) if is_remote else clean(address)
    _check_free(store.path)
    with files.explained(store.path), files.draft_for(store.path) as draft:
        if is_remote:
            http.download(address, draft, partial(store.progress.stage, f"Downloading {shown}"))
        else:
            _copy(Path(address).expanduser(), draft)
        if fault := _fault(SqliteStore(draft, store.progress)):
            raise InvalidInputError(f"{shown} {fault}. Nothing was installed.")
        _check_free(store.path)
        draft.rename(store.path)
    outcome = f"Verified {shown}, and installed it as {store.path}."
    return Changed.between(Counts(0, 0, 0, 0, 0, 0), counts_of(store), outcome)


def _check_free(path: Path) -> None:
    """SQLite would apply an old store's -wal file to the new one."""
    for name in (str(path), f"{path}-wal"):
        if os.path.lexists(name):
            raise InvalidInputError(f"{name} exists, and was not overwritten. Give a new --store.")


def _copy(published: Path, draft: Path) -> None:
    if not published.is_file():
        raise InvalidInputError(
            f"There is no file {clean(str(published))}. `get` takes the address of a published "
            "store. For one field of the archive, give --task."
        )
    if (log := Path(f"{published}-wal")).exists() and log.stat().st_size:
        raise InvalidInputError(f"{published} is in use. Publish it with `citewalk copy`.")
    shutil.copyfile(published, draft)


def _fault(draft: SqliteStore) -> str | None:
    try:
        if has_foreign_code(draft.path):
            return "has triggers or views that citewalk did not make"
        return None if verify(draft).sound else "is damaged"
    except sqlite3.DatabaseError:
        return "is not a whole citewalk store"
    except NoStoreError:
        return "is empty"
    except UnavailableError as error:
        return str(error).removeprefix(f"{draft.path} ").partition(". ")[0].removesuffix(".")
