"""Putting a source's records into the store, and taking them out again."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from citewalk.graph.model.nodes import method_key
from citewalk.graph.model.records import (
    BenchmarkRecord,
    CitationContext,
    Citations,
    DatasetRecord,
    Entry,
    MethodRecord,
    PaperRecord,
    Record,
    ResultRecord,
)
from citewalk.graph.model.text import squash
from citewalk.graph.resolve.datasets import dataset_key
from citewalk.graph.stores.sqlite.adjacency import INT32, distinct, keys_of, pack, unpack
from citewalk.graph.stores.sqlite.database import as_json
from citewalk.graph.stores.sqlite.write.change import CHUNK, Change, chunks
from citewalk.graph.stores.sqlite.write.facts import catalogue_topic
from citewalk.graph.stores.sqlite.write.matches import leave_blocks

_RECORDS_AT_ONCE = 2_000
_IN_COLUMNS = {"title", "year", "secondhand"}
_UNITS = ("board:", "method:", "dataset:")


def alias_keys(db: sqlite3.Connection, names: Iterable[str]) -> list[int]:
    """The key of each id, made on first sight. A new id starts as a paper of its own."""
    keys = []
    for chunk in chunks(names):
        rows = db.execute(
            "SELECT alias.key FROM json_each(?) LEFT JOIN alias ON name = value", [as_json(chunk)]
        )
        found = [key for (key,) in rows]
        [(last,)] = db.execute("SELECT coalesce(max(key), 0) FROM alias")
        new: dict[str, int] = {}
        for name, key in zip(chunk, found, strict=True):
            keys.append(key or new.setdefault(name, last + 1 + len(new)))
        db.executemany("INSERT INTO alias VALUES (?2, ?1, ?2)", new.items())
    return keys


class Intake:
    """The records of one source."""

    def __init__(self, change: Change, name: str) -> None:
        self._change = change
        self._db = change.db
        self._db.execute("INSERT OR IGNORE INTO source (name) VALUES (?)", [name])
        [(self._source,)] = self._db.execute("SELECT key FROM source WHERE name = ?", [name])

    def add(self, records: Iterable[Record]) -> None:
        self._change.sources.add(self._source)
        for chunk in chunks(self._but_citations(records), _RECORDS_AT_ONCE):
            self._add_papers([r for r in chunk if type(r) is PaperRecord])
            self._add_contexts([r for r in chunk if type(r) is CitationContext])
            self._add_entries([r for r in chunk if isinstance(r, Entry)])

    def clear(self) -> None:
        db, source = self._db, [self._source]
        mentioned = "(SELECT alias FROM mention WHERE source = ?1)"
        entries = "(SELECT key FROM entry WHERE source = ?1)"
        self._change.aliases.update(
            key for (key,) in db.execute(f"SELECT * FROM {mentioned}", source)
        )
        leave_blocks(self._change, self._source)
        for table, column in (
            ("paper_record", "alias"),
            ("same_id", "first"),
            ("reference_list", "citing"),
            ("citation_context", "citing"),
        ):
            db.execute(f"DELETE FROM {table} WHERE {column} IN {mentioned} AND source = ?1", source)
        topics = db.execute(f"DELETE FROM filing WHERE entry IN {entries} RETURNING topic", source)
        self._touch({topic for (topic,) in topics})
        db.execute("DELETE FROM entry WHERE source = ?", source)
        db.execute("DELETE FROM mention WHERE source = ?", source)

    def remove(self) -> None:
        self.clear()
        self._db.execute("DELETE FROM source WHERE key = ?", [self._source])

    def _but_citations(self, records: Iterable[Record]) -> Iterator[Record]:
        """A large batch of citations is stored at once, and small ones are joined first."""
        small = Citations()
        for record in records:
            if type(record) is not Citations:
                yield record
            elif record.complete or len(record.ends) > CHUNK:
                self._add_citations(record)
            else:
                small.ends.extend(len(small.papers) + place for place in record.ends)
                small.papers += record.papers
                if len(small.ends) > 10 * CHUNK:
                    self._add_citations(small)
                    small = Citations()
        self._add_citations(small)

    def _mention(self, names: Sequence[str]) -> list[int]:
        keys = alias_keys(self._db, names)
        for chunk in chunks(sorted(set(keys))):
            self._db.execute(
                "INSERT OR IGNORE INTO mention SELECT value, ?, 0 FROM json_each(?)",
                [self._source, as_json(chunk)],
            )
        self._change.aliases.update(keys)
        return keys

    def _mark_complete(self, keys: Iterable[int]) -> None:
        self._db.executemany(
            "UPDATE mention SET complete = 1 WHERE alias = ? AND source = ?",
            ((key, self._source) for key in keys),
        )

    def _add_papers(self, records: Sequence[PaperRecord]) -> None:
        keys = iter(self._mention([name for record in records for name in record.ids]))
        rows, links, complete = [], [], []
        for record in records:
            first, *others = [next(keys) for _ in record.ids]
            body = record.model_dump_json(exclude=_IN_COLUMNS, exclude_defaults=True)
            rows.append((first, self._source, record.title, record.year, record.secondhand, body))
            links += [(first, other, self._source) for other in others if other != first]
            if record.title:
                self._change.titled.add(first)
            if record.references_complete:
                complete.append(first)
        self._db.executemany("INSERT INTO paper_record VALUES (NULL, ?, ?, ?, ?, ?, ?)", rows)
        self._db.executemany("INSERT OR IGNORE INTO same_id VALUES (?, ?, ?)", links)
        self._mark_complete(complete)

    def _add_citations(self, batch: Citations) -> None:
        ends = np.frombuffer(batch.ends, np.intc)
        # A skipped row may have left an id in the batch that no citation uses.
        used = np.flatnonzero(np.bincount(ends))
        keys = np.zeros(len(batch.papers), INT32)
        keys[used] = keys_of(self._mention([batch.papers[place] for place in used.tolist()]))
        citing, cited = unpack(distinct(pack(keys[ends[0::2]], keys[ends[1::2]])))
        starts = np.flatnonzero(np.diff(citing, prepend=-1))
        owners = citing[starts].tolist()
        packed = cited.astype(INT32).tobytes()
        bounds = (np.append(starts, len(cited)) * INT32.itemsize).tolist()
        self._db.executemany(
            "INSERT INTO reference_list VALUES (?, ?, ?)",
            (
                (owner, self._source, packed[start:end])
                for owner, start, end in zip(owners, bounds, bounds[1:], strict=False)
            ),
        )
        if batch.complete:
            self._mark_complete(set(owners).difference(self._mention(sorted(batch.flawed))))

    def _add_contexts(self, contexts: Sequence[CitationContext]) -> None:
        keys = iter(self._mention([name for c in contexts for name in (c.citing, c.cited)]))
        self._db.executemany(
            "INSERT INTO citation_context VALUES (?, ?, ?, ?)",
            ((next(keys), next(keys), self._source, c.model_dump_json()) for c in contexts),
        )

    def _add_entries(self, entries: Sequence[Entry]) -> None:
        if not entries:
            return
        fields = ("paper", "origin")
        self._mention([name for e in entries for f in fields if (name := getattr(e, f, None))])
        [(last,)] = self._db.execute("SELECT coalesce(max(key), 0) FROM entry")
        numbered = list(enumerate(entries, last + 1))
        self._db.executemany(
            "INSERT INTO entry VALUES (?, ?, ?, ?)",
            (
                (key, self._source, type(e).__name__, e.model_dump_json(exclude_defaults=True))
                for key, e in numbered
            ),
        )
        filings = [(topic, key) for key, entry in numbered for topic in _topics(entry)]
        self._db.executemany("INSERT OR IGNORE INTO filing VALUES (?, ?)", filings)
        self._touch({topic for topic, _ in filings})

    def _touch(self, topics: set[str]) -> None:
        self._change.invalidate(topics)
        self._change.units.update(topic for topic in topics if topic.startswith(_UNITS))


def _topics(entry: Entry) -> Iterator[str]:
    """Where `StoreFacts` will look for the entry."""
    match entry:
        case BenchmarkRecord():
            yield f"board:{entry.board}"
        case ResultRecord():
            yield f"board:{entry.board}"
            if entry.origin and entry.method:
                yield f"origin:{entry.origin}"
        case MethodRecord():
            yield f"method:{method_key(entry.name)}"
            if entry.origin:
                yield f"origin:{entry.origin}"
            if entry.in_catalogue:
                yield catalogue_topic(squash(entry.name))
        case DatasetRecord():
            yield f"dataset:{dataset_key(entry.name)}"
            yield from (f"variant:{dataset_key(name)}" for name in (entry.name, *entry.variants))
