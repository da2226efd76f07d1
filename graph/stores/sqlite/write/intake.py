"""Putting a source's records into the store, and taking them out again."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from typing import Any

import numpy as np

from citewalk.graph import limits
from citewalk.graph.model.records import (
    Account,
    CitationContext,
    Citations,
    Entry,
    PaperRecord,
    Papers,
    Record,
)
from citewalk.graph.model.tags import Tag
from citewalk.graph.resolve.rules import RULES
from citewalk.graph.stores.sqlite.bulk_connection import BulkConnection
from citewalk.graph.stores.sqlite.database import as_json, fit_cache
from citewalk.graph.stores.sqlite.index.adjacency import (
    INT32,
    Pairs,
    distinct,
    keys_of,
    make_room,
    pack,
    unpack,
)
from citewalk.graph.stores.sqlite.write.change import Change, chunks
from citewalk.graph.stores.sqlite.write.headings import Headings
from citewalk.graph.stores.sqlite.write.paper_rows import PaperRows, of_columns, of_records

_RECORDS_AT_ONCE = 5_000
_JOB_TAGS = tuple(rule.tag for rule in RULES)


def alias_keys(db: BulkConnection, names: Sequence[str]) -> list[int]:
    """The key of each id, created if it is new. A new id starts as a paper of its own."""
    [(last,)] = db.execute("SELECT coalesce(max(key), 0) FROM alias")
    fit_cache(db, ids=last)
    keys: list[int] = []
    for chunk in chunks(names):
        [(found,)] = db.execute(
            """
            SELECT json_group_array(coalesce(alias.key, 0))
            FROM json_each(?) LEFT JOIN alias ON name = value
            """,
            [as_json(chunk)],
        )
        keys += json.loads(found)
    new: dict[str, int] = {}
    if not all(keys):
        keys = [
            key or new.setdefault(name, last + 1 + len(new))
            for name, key in zip(names, keys, strict=True)
        ]
        make_room(db, last + 1, last + len(new))
        db.insert("OR FAIL INTO alias", ((key, name, key) for name, key in new.items()))
    return keys


class Intake:
    def __init__(self, change: Change, headings: Headings, name: str) -> None:
        self._change, self._headings = change, headings
        self._db = change.db
        self._db.execute("INSERT OR IGNORE INTO source (name) VALUES (?)", [name])
        [(self._source,)] = self._db.execute("SELECT key FROM source WHERE name = ?", [name])

    def add(self, records: Iterable[Record]) -> None:
        self._change.sources.add(self._source)
        self._change.unsealed.add(self._source)
        for chunk in chunks(self._storing_batches(records), _RECORDS_AT_ONCE):
            kinds: dict[type, list[Any]] = {PaperRecord: [], CitationContext: []}
            entries = list[Any]()
            for record in chunk:
                kinds.get(type(record), entries).append(record)
            self._add_papers(of_records(kinds[PaperRecord]))
            self._add_contexts(kinds[CitationContext])
            self._add_entries(entries)

    def keep_account(self, account: Account) -> None:
        body = account.model_dump_json(exclude_defaults=True)
        self._db.execute(
            "UPDATE source SET account = ?, outdated = NULL WHERE key = ?", [body, self._source]
        )

    def clear(self) -> None:
        db, source = self._db, [self._source]
        mentioned = "(SELECT alias FROM mention WHERE source = ?1)"
        entries = "(SELECT key FROM entry WHERE source = ?1)"
        self._change.aliases.add(key for (key,) in db.execute(f"SELECT * FROM {mentioned}", source))
        records = db.execute(
            f"DELETE FROM paper_record WHERE alias IN {mentioned} AND source = ?1 "
            "RETURNING key, alias, title",
            source,
        ).fetchall()
        self._change.redescribed.add(alias for _, alias, _ in records)
        self._change.blocks.leave(record for record in records if record[2])
        for table, column in (
            ("same_id", "first"),
            ("reference_list", "citing"),
            ("citation_context", "citing"),
        ):
            db.execute(f"DELETE FROM {table} WHERE {column} IN {mentioned} AND source = ?1", source)
        tags = db.execute(f"DELETE FROM filing WHERE entry IN {entries} RETURNING tag", source)
        touch(self._change, {tag for (tag,) in tags})
        db.execute("DELETE FROM entry WHERE source = ?", source)
        db.execute("DELETE FROM mention WHERE source = ?", source)

    def remove(self) -> None:
        self.clear()
        self._db.execute("DELETE FROM source WHERE key = ?", [self._source])

    def _storing_batches(self, records: Iterable[Record]) -> Iterator[Record]:
        """Store `Papers` and `Citations` batches, merging small ones, and yield the rest."""
        small = Citations()
        for record in records:
            if type(record) is Papers:
                self._add_papers(of_columns(record))
            elif type(record) is not Citations:
                yield record
            elif record.complete or len(record.ends) > limits.BATCH_SIZE:
                self._add_citations(record)
            else:
                small.ends.extend(len(small.papers) + place for place in record.ends)
                small.papers += record.papers
                if len(small.ends) > 10 * limits.BATCH_SIZE:
                    self._add_citations(small)
                    small = Citations()
        self._add_citations(small)

    def _mention(self, names: Sequence[str]) -> list[int]:
        keys = alias_keys(self._db, names)
        self._db.for_each(
            f"INSERT OR IGNORE INTO mention SELECT value, {self._source:d}, 0 FROM json_each(?)",
            sorted(set(keys)),
        )
        self._change.aliases.add(keys)
        return keys

    def _mark_complete(self, keys: Iterable[int]) -> None:
        self._db.insert("OR REPLACE INTO mention", ((key, self._source, 1) for key in sorted(keys)))

    def _add_papers(self, papers: PaperRows) -> None:
        if not papers.ids:
            return
        [(last,)] = self._db.execute("SELECT coalesce(max(key), 0) FROM paper_record")
        keys, counts = keys_of(self._mention(papers.ids)), keys_of(papers.id_counts)
        first = keys[starts := np.cumsum(counts) - counts]
        links = np.column_stack([np.repeat(first, counts), keys, np.full(len(keys), self._source)])
        numbers, aliases = range(last + 1, last + 1 + len(first)), first.tolist()
        said = papers.titles, papers.years, papers.secondhand, papers.bodies
        self._db.insert(
            "OR FAIL INTO paper_record",
            zip(numbers, aliases, [self._source] * len(first), *said, strict=True),
        )
        self._db.insert("OR IGNORE INTO same_id", links[links[:, 0] != keys].tolist())
        self._mark_complete(compress(aliases, papers.complete))
        names = map(papers.ids.__getitem__, starts.tolist())
        about = papers.titles, papers.years, papers.bylines, papers.abstracts
        self._change.redescribed.add(first[counts > 1])
        self._headings.offer(first, zip(names, *about, strict=True))
        titled = zip(numbers, aliases, papers.titles, strict=True)
        self._change.blocks.join((key, alias, title) for key, alias, title in titled if title)

    def _add_citations(self, batch: Citations) -> None:
        ends = np.frombuffer(batch.ends, np.intc)
        is_used = np.zeros(len(batch.papers), bool)  # A skipped row may have left an id behind.
        is_used[ends] = True
        keys = np.zeros(len(batch.papers), INT32)
        keys[is_used] = keys_of(self._mention(list(compress(batch.papers, is_used.tolist()))))
        flawed = self._mention(sorted(batch.flawed)) if batch.complete else ()
        step = 400 * limits.BATCH_SIZE
        for some in np.split(ends, range(step, len(ends), step)):
            owners = self._add_lists(distinct(pack(keys[some[0::2]], keys[some[1::2]])))
            if batch.complete:
                self._mark_complete(set(owners).difference(flawed))

    def _add_lists(self, citations: Pairs) -> list[int]:
        """Store the reference lists, and return the keys of the citing ids."""
        citing, cited = unpack(citations)
        starts = np.flatnonzero(np.diff(citing, prepend=-1))
        owners: list[int] = citing[starts].tolist()
        packed = cited.astype(INT32).tobytes()
        bounds = (np.append(starts, len(cited)) * INT32.itemsize).tolist()
        self._db.insert(
            "OR FAIL INTO reference_list",
            (
                (owner, self._source, packed[start:end])
                for owner, start, end in zip(owners, bounds, bounds[1:], strict=False)
            ),
        )
        return owners

    def _add_contexts(self, said: Sequence[CitationContext]) -> None:
        if not said:
            return
        keys = iter(self._mention([name for c in said for name in (c.citing, c.cited)]))
        self._db.insert(
            "OR FAIL INTO citation_context",
            (
                (next(keys), next(keys), self._source, c.model_dump_json(exclude_defaults=True))
                for c in said
            ),
        )

    def _add_entries(self, entries: Sequence[Entry]) -> None:
        if not entries:
            return
        [(last,)] = self._db.execute("SELECT coalesce(max(key), 0) FROM entry")
        numbered = list(enumerate(entries, last + 1))
        file_entries(self._change, numbered)
        self._mention([name for entry in entries for name in entry.papers() if name])
        self._db.insert(
            "OR FAIL INTO entry",
            (
                (key, self._source, entry.type, entry.model_dump_json(exclude_defaults=True))
                for key, entry in numbered
            ),
        )


def file_entries(change: Change, numbered: Iterable[tuple[int, Entry]]) -> None:
    filings = [(tag, key) for key, entry in numbered for tag in entry.tags()]
    touch(change, {tag for tag, _ in filings})
    change.db.insert("OR IGNORE INTO filing", filings)


def touch(change: Change, tags: set[str]) -> None:
    change.invalidate(tags)
    if tabled := [tag.removeprefix(Tag.TABLES) for tag in tags if tag.startswith(Tag.TABLES)]:
        change.invalidate_papers(Tag.TABLES, tabled)
    change.jobs.update(tag for tag in tags if tag.startswith(_JOB_TAGS))
