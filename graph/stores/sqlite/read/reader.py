"""The reader interface over the SQLite file."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

import numpy as np

from citewalk.graph.model.edges import EdgeType
from citewalk.graph.model.papers import Citation, Paper, PaperDetails
from citewalk.graph.model.people import Author, read_byline
from citewalk.graph.model.purposes import Purpose, Purposes
from citewalk.graph.model.roles import Entrant, read_entrants
from citewalk.graph.model.text import fold
from citewalk.graph.stores.reader import (
    AnyNode,
    CitingFilter,
    CitingHits,
    Counts,
    Deadline,
    Numbers,
    Pair,
    Ranks,
    Reporter,
    Route,
    SearchHit,
    Side,
    Steps,
    Terms,
)
from citewalk.graph.stores.sqlite.database import as_json
from citewalk.graph.stores.sqlite.index import role_bits
from citewalk.graph.stores.sqlite.index.ranks import whole_graph
from citewalk.graph.stores.sqlite.index.walks import Walker
from citewalk.graph.stores.sqlite.read import contexts, details, search
from citewalk.graph.stores.sqlite.read.citing_results import find_citing
from citewalk.graph.stores.sqlite.read.lookups import edge_lookup, name_lookup

_PAPER = "paper.id, title, year, citers, refs, complete"
_ON_BOARDS = "FROM json_each(?) CROSS JOIN result ON board = value"


class SqliteReader:
    def __init__(self, db: sqlite3.Connection, deadline: Deadline | None = None) -> None:
        self.db = db
        self.deadline = deadline or Deadline()

    @cached_property
    def _walker(self) -> Walker:
        [(is_snapshot,)] = self.db.execute("PRAGMA query_only")
        return Walker(self.db, self.deadline, self.revision if is_snapshot else None)

    @cached_property
    def _has_contexts(self) -> bool:
        return contexts.has_any(self.db)

    @property
    def revision(self) -> str:
        [(token,)] = self.db.execute("SELECT token FROM revision ORDER BY number DESC LIMIT 1")
        return str(token)

    def counts(self) -> Counts:
        totals = dict(self.db.execute("SELECT name, value FROM total"))
        return Counts(*(totals.get(name.removesuffix("s"), 0) for name in Counts._fields))

    def paper_with(self, any_id: str) -> str | None:
        row = self.db.execute(
            "SELECT id FROM alias JOIN heading ON heading.key = paper WHERE name = ?", [any_id]
        ).fetchone()
        return str(row[0]) if row else None

    def papers(self, ids: Collection[str]) -> dict[str, Paper]:
        rows = self.db.execute(
            f"SELECT {_PAPER} FROM json_each(?) CROSS JOIN paper ON paper.key = value",
            [as_json(self._walker.keys(ids))],
        )
        return {paper.id: paper for paper in _papers(rows)}

    def details(self, ids: Collection[str]) -> dict[str, PaperDetails]:
        return details.paper_details(self.db, ids)

    def bylines(self, ids: Collection[str]) -> dict[str, list[Author]]:
        rows = self.db.execute(
            """
            SELECT name, byline
            FROM json_each(?) JOIN alias ON name = value JOIN heading ON heading.key = alias.key
            WHERE byline != ''
            """,
            [as_json(ids)],
        )
        return {paper: read_byline(text) for paper, text in rows}

    def papers_called(self, name: str) -> list[Paper]:
        if not (folded := fold(name)):
            return []
        rows = self.db.execute(
            f"""
            SELECT {_PAPER} FROM paper WHERE key IN (
                SELECT rowid FROM paper_search WHERE paper_search MATCH :short
                UNION ALL
                SELECT key FROM paper_search JOIN heading ON key = paper_search.rowid
                WHERE paper_search MATCH :all AND words = :words
            )
            ORDER BY id
            """,
            {
                "short": search.short_named(name),
                "all": search.titled(folded.split()),
                "words": folded,
            },
        )
        return _papers(rows)

    def suggested(self) -> list[str]:
        rows = self.db.execute(
            """
            SELECT DISTINCT paper.id FROM title_match
            CROSS JOIN alias ON alias.key IN (first, second) JOIN paper ON paper.key = alias.paper
            WHERE basis = 'suggestion'
            """
        )
        return [paper for (paper,) in rows]

    def search(
        self, kind: str, words: Sequence[str], limit: int, *, prefix: bool = False
    ) -> tuple[int, list[SearchHit]]:
        if kind == "paper":
            return search.papers(self.db, self._walker, words, limit, prefix)
        return search.nodes(self.db, kind, words, limit, prefix)

    def with_terms(
        self, kind: str, terms: Terms, limit: int, *, anywhere: bool = True
    ) -> tuple[int, list[SearchHit]]:
        return search.with_terms(self.db, self._walker, kind, terms, limit, anywhere)

    def with_any(self, terms: Terms, limit: int) -> dict[str, int]:
        return search.with_any(self.db, self._walker, terms, limit, self.counts().papers)

    def nodes(self, node_type: type[AnyNode], ids: Collection[str]) -> dict[str, AnyNode]:
        rows = self.db.execute(
            "SELECT body FROM json_each(?) CROSS JOIN node ON kind = ? AND node.id = value",
            [as_json(ids), node_type.kind],
        )
        return {node.id: node for node in _parsed(node_type, rows)}

    def every(self, node_type: type[AnyNode]) -> list[AnyNode]:
        rows = self.db.execute("SELECT body FROM node WHERE kind = ? ORDER BY id", [node_type.kind])
        return _parsed(node_type, rows)

    def named(self, node_type: type[AnyNode], name: str) -> list[AnyNode]:
        return self._looked_up(node_type, [name_lookup(node_type.kind, name)])

    def pointing_to(
        self, node_type: type[AnyNode], edge: EdgeType, targets: Collection[str]
    ) -> list[AnyNode]:
        names = [edge_lookup(node_type.kind, edge, target) for target in targets]
        return self._looked_up(node_type, names)

    def result_ids(self, boards: Collection[str]) -> dict[str, list[str]]:
        rows = self.db.execute(
            f"SELECT board, json_group_array(node.id) {_ON_BOARDS} "
            "CROSS JOIN node ON node.key = result.key GROUP BY board",
            [as_json(set(boards))],
        )
        return {board: json.loads(listed) for board, listed in rows}

    def entrants(self, board: str) -> list[Entrant]:
        query = "SELECT group_concat(entrant) FROM result WHERE board = ?"
        return read_entrants(f"[{self.db.execute(query, [board]).fetchone()[0] or ''}]")

    def reporters(self, boards: Collection[str]) -> set[Reporter]:
        query = f"SELECT board, paper, stated_paper {_ON_BOARDS} WHERE paper NOTNULL"
        return set(map(Reporter._make, self.db.execute(query, [as_json(boards)])))

    def unchecked(self, boards: Collection[str], since: int) -> dict[str, int]:
        rows = self.db.execute(
            f"SELECT board, count(*) {_ON_BOARDS} WHERE gaps & ? AND (NOT year OR year >= ?) "
            "GROUP BY board",
            [as_json(set(boards)), role_bits.gap_bit(("reporting",)), since],
        )
        return dict(rows)

    def neighbours(self, ids: Collection[str], side: Side) -> dict[str, list[str]]:
        return self._walker.neighbours(ids, side)

    def numbered_neighbours(self, ids: Sequence[str], side: Side) -> tuple[Numbers, Numbers]:
        return self._walker.side(side).lists(self._walker.keys(ids))

    def numbers(self, ids: Collection[str]) -> Numbers:
        return self._walker.keys(ids)

    def ids_at(self, numbers: Numbers) -> list[str]:
        return list(map(self._walker.names(numbers).__getitem__, numbers.tolist()))

    def shared_neighbours(self, ids: Collection[str], side: Side) -> dict[str, int]:
        listed = self._walker.side(side).values(self._walker.keys(ids))
        keys, counts = np.unique(listed, return_counts=True)
        names = self._walker.names(keys[counts > 1])
        return dict(zip(names.values(), counts[counts > 1].tolist(), strict=True))

    def most_cited_neighbours(
        self, paper: str, side: Side, limit: int, purposes: Collection[Purpose] = ()
    ) -> list[Paper]:
        key = self._walker.keys([paper])
        listed = np.concatenate([part.values(key) for part in self._walker.only(side, purposes)])
        rows = self.db.execute(
            f"""
            SELECT {_PAPER} FROM json_each(?) JOIN paper ON paper.key = value
            ORDER BY citers DESC, paper.id LIMIT ?
            """,
            [as_json(self._walker.most_cited(listed, limit)), limit],
        )
        return _papers(rows)

    def purposes(self, ids: Collection[str], side: Side) -> dict[Pair, Purposes]:
        return self._walker.purposes(ids, side) if self._has_contexts else {}

    def purpose_counts(self, paper: str, side: Side) -> dict[Purposes, int]:
        key, parts = self._walker.keys([paper]), self._walker.by_purpose(side)
        return {kind: int(part.lengths(key)[0]) for kind, part in parts.items()}

    def citations(self, pairs: Collection[Pair]) -> dict[Pair, Citation]:
        return details.citations(self.db, pairs)

    def paper_ids(self) -> list[str]:
        return [paper for (paper,) in self.db.execute("SELECT id FROM heading")]

    def ranks(self) -> Ranks:
        references = self._walker.side("references")
        return whole_graph(self.db, references, self.revision, self.counts().citations)

    def citing_results(self, target: str, scope: CitingFilter, enough: int) -> CitingHits:
        return find_citing(self.db, self._walker, target, scope, enough)

    def steps_towards(self, starts: Collection[str], goal: str, route: Route) -> Steps:
        return self._walker.steps_towards(starts, goal, route)

    def shortest_steps(self, starts: Sequence[str], goal: str, route: Route) -> Steps:
        return self._walker.shortest_steps(starts, goal, route)

    def _looked_up(self, node_type: type[AnyNode], names: list[str]) -> list[AnyNode]:
        rows = self.db.execute(
            """
            SELECT body FROM node
            WHERE key IN (SELECT node FROM json_each(?) JOIN lookup ON name = value)
            """,
            [as_json(names)],
        )
        return sorted(_parsed(node_type, rows), key=lambda node: node.id)


def _papers(rows: Iterable[tuple[str, str | None, int | None, int, int, int]]) -> list[Paper]:
    return [
        Paper(name, title, year, citers, refs, bool(whole))
        for name, title, year, citers, refs, whole in rows
    ]


def _parsed(node_type: type[AnyNode], rows: Iterable[tuple[str]]) -> list[AnyNode]:
    return [node_type.model_validate_json(body) for (body,) in rows]
