"""The PageRank of the whole graph, cached until the graph changes.

A question never writes to the store, so a large graph's ranks go into a file beside it. That file
is disposable: if it is missing, damaged or of another revision, the ranks are computed again.
"""

import sqlite3
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_128_digest

from citewalk.graph import limits
from citewalk.graph.algorithms.pagerank import pagerank
from citewalk.graph.stores.reader import Ranks
from citewalk.graph.stores.sqlite.database import as_numbers
from citewalk.graph.stores.sqlite.index.adjacency import Adjacency
from citewalk.graph.stores.sqlite.index.walks import names_of

_RANK = np.dtype([("score", "<f8"), ("key", "<i4"), ("year", "<i4")])
_CHECKSUM_BYTES = 16
_Table = NDArray[Any]

_last: dict[str, _Table] = {}
_one_at_a_time = threading.Lock()


def whole_graph(db: sqlite3.Connection, references: Adjacency, revision: str, total: int) -> Ranks:
    [(store,)] = db.execute("SELECT file FROM pragma_database_list WHERE name = 'main'")
    file = Path(f"{store}-ranks")
    with _one_at_a_time:
        if (table := _last.get(revision)) is None and (table := _read(file, revision)) is None:
            table = _compute(db, references)
            _save(file, revision, table)
        _last.clear()
        _last[revision] = table

    def ids_at(places: list[int]) -> list[str]:
        keys = table["key"][places]
        names = names_of(db, keys)
        return [names[key] for key in keys.tolist()]

    return Ranks(table["score"], table["year"], total, ids_at)


def clear() -> None:
    """Forget the ranks in memory, so that the next question reads them as a new process would."""
    with _one_at_a_time:
        _last.clear()


def _compute(db: sqlite3.Connection, references: Adjacency) -> _Table:
    [listed] = db.execute("SELECT group_concat(key), group_concat(coalesce(year, 0)) FROM paper")
    keys, years = map(as_numbers, listed)
    places = np.zeros(keys.max(initial=0) + 1, np.int32)
    places[keys] = np.arange(len(keys))
    lengths, cited = references.lists(keys)
    return np.rec.fromarrays([pagerank(lengths, places.take(cited)), keys, years], dtype=_RANK)


def _checksum(content: bytes, revision: str) -> bytes:
    return xxh3_128_digest(xxh3_128_digest(content) + revision.encode())


def _read(file: Path, revision: str) -> _Table | None:
    with suppress(OSError), file.open("rb") as opened:
        checksum, content = opened.read(_CHECKSUM_BYTES), opened.read()
        if checksum == _checksum(content, revision):
            return np.frombuffer(content, _RANK)
    return None


def _save(file: Path, revision: str, table: _Table) -> None:
    """A partial file fails its checksum, so the write need not be atomic, or even succeed."""
    if len(table) >= limits.RANKS_FILE_PAPERS:
        content = table.tobytes()
        with suppress(OSError):
            file.write_bytes(_checksum(content, revision) + content)
