"""The table `result`, and the index from papers to the results for which they have a role."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from struct import pack
from typing import Any, cast

import numpy as np
from pydantic_core import to_json

from citewalk.graph.model.nodes import Benchmark, Method, Result
from citewalk.graph.model.roles import ROLES, Entrant, RoleLink, Used
from citewalk.graph.model.text import slug
from citewalk.graph.stores.sqlite.database import as_json
from citewalk.graph.stores.sqlite.index import role_bits
from citewalk.graph.stores.sqlite.index.adjacency import (
    Adjacency,
    Pairs,
    Relation,
    distinct,
    keys_of,
    without,
)
from citewalk.graph.stores.sqlite.read.lookups import edge_lookup
from citewalk.graph.stores.sqlite.read.reader import SqliteReader
from citewalk.graph.stores.sqlite.write.change import Change, chunks
from citewalk.graph.stores.sqlite.write.nodes import Made
from citewalk.graph.stores.sqlite.write.standings import complete_among

_PAIR = np.dtype("<i8")
_RELATIONS = (Relation.STATED_ROLES, Relation.GUESSED_ROLES)
_ROLE_CODES = {role: place << role_bits.ROLE_SHIFT for place, role in enumerate(ROLES)}
_REPORTING, _ORIGIN = _ROLE_CODES["reporting"], _ROLE_CODES["origin"]
_PAPER_AND_ROLE = -1 << 32 | role_bits.ROLE_MASK << role_bits.ROLE_SHIFT
_Columns = tuple[object, ...]  # Those of `result` after `key` and before `gaps`.
_Linked = tuple[_Columns, Entrant, RoleLink | None, str | None]  # With its dataset and method.
_Entry = tuple[int, _Columns, list[int], list[int]]  # Its key, and its pairs of paper and role.


@dataclass
class Links:
    """The links to papers that some jobs have changed."""

    results: dict[int, _Linked] = field(default_factory=dict)
    gone: list[int] = field(default_factory=list)
    methods: dict[str, Used] = field(default_factory=dict)
    moved: list[str] = field(default_factory=list)
    """The methods whose existing results need new rows."""

    def note(self, made: list[Made]) -> None:
        """Collect the nodes that one job made. A board comes before its results."""
        is_moved = False
        for key, old, new in made:
            if isinstance(new, Benchmark):
                is_moved = isinstance(old, Benchmark) and old.on_dataset != new.on_dataset
            elif isinstance(new, Result):
                if is_moved or old is not new:
                    self.renew(key, new, cast(Benchmark, made[0].new))
            elif isinstance(old, Result):
                self.gone.append(key)
            elif isinstance(new, Method):
                self.methods[new.id] = used = Used.of(new)
                if isinstance(old, Method) and Used.of(old) != used:
                    self.moved.append(new.id)

    def renew(self, key: int, result: Result, board: Benchmark) -> None:
        link, method = result.paper, result.method and result.method.id
        papers = link and link.paper, link and link.followed(inferred=False)
        columns = board.id, slug(board.task), result.year, result.weight, *papers
        dataset = board.on_dataset.origin and RoleLink.of("dataset", board.on_dataset.origin)
        self.results[key] = columns, Entrant.of(result), dataset, method

    def absorb(self, other: "Links", final_key: Callable[[int], int]) -> None:
        self.results.update(zip(map(final_key, other.results), other.results.values(), strict=True))
        self.gone += other.gone
        self.methods |= other.methods
        self.moved += other.moved


def refresh_results(change: Change, links: Links) -> None:
    db = change.db
    _add_unchanged(db, links)
    # If a paper's list has become complete, its results keep their links but change their gaps.
    lists = (Adjacency(db, relation).values(change.completed.in_order()) for relation in _RELATIONS)
    kept = {code >> role_bits.RESULT_SHIFT for codes in lists for code in codes.tolist()}
    kept.difference_update(links.gone, links.results)
    old = db.execute(
        "DELETE FROM result WHERE key IN (SELECT value FROM json_each(?)) RETURNING *",
        [as_json([*links.gone, *links.results, *kept])],
    ).fetchall()
    entries = [*_entries(db, links), *(_decoded(row) for row in old if row[0] in kept)]
    papers = keys_of(pair >> 32 for *_, stated, guessed in entries for pair in stated + guessed)
    complete = complete_among(db, distinct(papers))
    new = [_encoded(entry, complete) for entry in entries]
    for column, relation in enumerate(_RELATIONS, -2):
        added, removed = _pairs(new, column), _pairs(old, column)
        Adjacency(db, relation).update(without(added, removed), without(removed, added))
    totals = Counter((row[-3], row[2]) for row in new)
    totals.subtract((row[-3], row[2]) for row in old)
    db.executemany(
        "INSERT INTO gap_total VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET results = results + ?3",
        ((gaps, task, more) for (gaps, task), more in totals.items() if more),
    )
    db.insert("OR FAIL INTO result", new)


def _add_unchanged(db: sqlite3.Connection, links: Links) -> None:
    """Read the results of the methods that changed, and the methods of the results that did."""
    graph = SqliteReader(db)
    for methods in chunks(links.moved, 2_000):
        rows = db.execute(
            """
            SELECT node.key, body FROM json_each(?)
            CROSS JOIN lookup ON lookup.name = value CROSS JOIN node ON node.key = node
            """,
            [as_json(edge_lookup("result", "USES", method) for method in methods)],
        )
        users = {k: Result.model_validate_json(b) for k, b in rows if k not in links.results}
        boards = graph.nodes(Benchmark, {user.benchmark.id for user in users.values()})
        for key, result in users.items():
            links.renew(key, result, boards[result.benchmark.id])
    used = {method for *_, method in links.results.values() if method}
    for ids in chunks(used - links.methods.keys()):
        for method in graph.nodes(Method, ids).values():
            links.methods[method.id] = Used.of(method)


def _entries(db: sqlite3.Connection, links: Links) -> Iterator[_Entry]:
    entries, names = [], set[str | None]()
    for key, (columns, own, dataset, method) in links.results.items():
        entrant = own.using(links.methods[method] if method else None)
        every = (*entrant.links, dataset) if dataset else entrant.links
        entries.append((key, (*columns, to_json(entrant).decode()), every))
        names.update(name for link in every for name in link[1:3])
    query = "SELECT name, alias.key << 32 FROM json_each(?) CROSS JOIN alias ON name = value"
    keys = dict(db.execute(query, [as_json(sorted(filter(None, names)))]))
    for key, columns, every in entries:
        stated = {keys[link.stated] | _ROLE_CODES[link.role] for link in every if link.stated}
        guessed = {keys[link.guessed] | _ROLE_CODES[link.role] for link in every}
        yield key, columns, sorted(stated), sorted(guessed)


def _decoded(row: Any) -> _Entry:
    stated, guessed = ((np.frombuffer(pairs, _PAIR) & _PAPER_AND_ROLE) for pairs in row[-2:])
    return row[0], row[1:-3], stated.tolist(), guessed.tolist()


def _encoded(entry: _Entry, complete: set[int]) -> tuple[Any, ...]:
    """A row of `result`. A result has at most one reporting paper and one origin."""
    key, columns, *sides = entry
    gaps, packed = 0, []
    for inferred, pairs in zip((False, True), sides, strict=True):
        is_complete = {pair & 0xFFFFFFFF: pair >> 32 in complete for pair in pairs}
        own = role_bits.gaps_of(is_complete.get(_REPORTING), is_complete.get(_ORIGIN))
        code = role_bits.result_code(key) | own
        gaps |= role_bits.stored_gaps(own, inferred)
        packed.append(pack(f"<{len(pairs)}q", *[pair | code for pair in pairs]))
    return key, *columns, gaps, *packed


def _pairs(rows: list[Any], column: int) -> Pairs:
    return np.sort(np.frombuffer(b"".join(row[column] for row in rows), _PAIR))
