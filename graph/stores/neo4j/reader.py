"""The reader interface over Neo4j. The driver is slow per row, so queries `collect` lists."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np

from citewalk.graph.model.edges import EDGES, EdgeType
from citewalk.graph.model.nodes import Method, Result
from citewalk.graph.model.papers import Citation, Paper, PaperDetails
from citewalk.graph.model.people import Author
from citewalk.graph.model.purposes import COMBINATIONS, Purpose, Purposes
from citewalk.graph.model.roles import Entrant, Used
from citewalk.graph.model.text import fold, squash
from citewalk.graph.stores.neo4j import walks
from citewalk.graph.stores.neo4j.citing_results import CheckedResults, find_citing
from citewalk.graph.stores.neo4j.connection import Transaction
from citewalk.graph.stores.neo4j.layout import SEARCH_INDEX, TERM, citation_of, key_of, token
from citewalk.graph.stores.neo4j.marker import Marker, read_marker
from citewalk.graph.stores.reader import (
    COMMON,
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
    rarity,
)

_PAPER = "[node.id, node.title, node.year, node.citers, node.references, node.reference_list]"
_BY_KEY = "UNWIND $keys AS key MATCH (node:Citewalk {key: key})"
_BY_TEXT = f"CALL db.index.fulltext.queryNodes('{SEARCH_INDEX}', $text) YIELD node"
_CITES = {"references": "-[cites:CITES]->", "citers": "<-[cites:CITES]-"}
_last_ranks: dict[str, Ranks] = {}


class Neo4jReader:
    def __init__(
        self, tx: Transaction, marker: Marker, deadline: Deadline, checked: CheckedResults
    ) -> None:
        self._tx = tx
        self._marker = marker
        self._checked = checked
        self._met: dict[str, int] = {}
        self.deadline = deadline
        self.revision = marker.revision or ""

    def counts(self) -> Counts:
        return Counts(*self._marker.counts)

    def paper_with(self, any_id: str) -> str | None:
        found = self._list(
            f"{_BY_KEY} RETURN collect(node.id)", keys=_keys("paper", [any_id])
        ) or self._list(f"{_BY_TEXT} RETURN collect(node.id)", text=_name("paper", f"id:{any_id}"))
        return str(found[0]) if found else None

    def papers(self, ids: Collection[str]) -> dict[str, Paper]:
        rows = self._list(f"{_BY_KEY} RETURN collect({_PAPER})", keys=_keys("paper", ids))
        return {paper.id: paper for paper in _papers(rows)}

    def details(self, ids: Collection[str]) -> dict[str, PaperDetails]:
        rows = self._list(f"{_BY_KEY} RETURN collect(node.record)", keys=_keys("paper", ids))
        return {paper.id: paper for paper in map(PaperDetails.model_validate_json, rows)}

    def bylines(self, ids: Collection[str]) -> dict[str, list[Author]]:
        return {paper.id: paper.byline for paper in self.details(ids).values() if paper.authors}

    def papers_called(self, name: str) -> list[Paper]:
        if not (folded := fold(name)):
            return []
        rows = self._list(
            f"""
            {_BY_TEXT} WHERE node.words = $words OR $short IN node.short
            RETURN collect({_PAPER})
            """,
            text=f"{_name('paper', f'short:{squash(name)}')} ({_words('paper', folded.split())})",
            words=folded,
            short=squash(name),
        )
        return sorted(_papers(rows), key=lambda paper: paper.id)

    def suggested(self) -> list[str]:
        return self._list(f"{_BY_TEXT} RETURN collect(node.id)", text=_name("paper", "suggested"))

    def search(
        self, kind: str, words: Sequence[str], limit: int, *, prefix: bool = False
    ) -> tuple[int, list[SearchHit]]:
        [(total, rows)] = self._tx.run(
            f"""
            {_BY_TEXT}
            WITH node, coalesce(node.citers, node.results, 0) AS weight,
                 $words <> ''
                 AND (node.words = $words OR $short IN coalesce(node.short, [])) AS exact
            ORDER BY exact DESC, weight DESC, node.key
            RETURN count(*), collect([node.id, node.name, exact, weight])[..$limit]
            """,
            text=_words(kind, words) + ("*" if prefix and words else ""),
            words=" ".join(words),
            short=squash(" ".join(words)),
            limit=limit,
        )
        return total, [SearchHit(kind, *row) for row in rows]

    def with_terms(
        self, kind: str, terms: Terms, limit: int, *, anywhere: bool = True
    ) -> tuple[int, list[SearchHit]]:
        fields = ("words:", f"names:{TERM}") if anywhere else ("words:",)
        wanted = (" ".join(field + form for form in forms for field in fields) for forms in terms)
        [(total, rows)] = self._tx.run(
            f"""
            {_BY_TEXT}
            WITH node, coalesce(node.citers, node.results, 0) AS weight
            ORDER BY weight DESC, node.key
            RETURN count(*), collect([node.id, node.name, false, weight])[..$limit]
            """,
            text=" ".join([f"+names:{kind}", *(f"+({forms})" for forms in wanted)]),
            limit=limit,
        )
        return total, [SearchHit(kind, *row) for row in rows]

    def with_any(self, terms: Terms, limit: int) -> dict[str, int]:
        def holders(forms: Sequence[str], *fields: str) -> list[tuple[int, str]]:
            wanted = " ".join(field + form for form in forms for field in fields)
            query = f"{_BY_TEXT} WITH node LIMIT $most RETURN collect([-node.citers, node.id])"
            return list(
                map(tuple, self._list(query, text=f"+names:paper +({wanted})", most=COMMON + 1))
            )

        sums, papers = Counter[tuple[int, str]](), self.counts().papers
        for forms in terms:
            anywhere = holders(forms, "words:", f"names:{TERM}")
            if anywhere and (weight := rarity(len(anywhere), papers)):
                for paper in (*anywhere, *holders(forms, "words:")):
                    sums[paper] += weight
        return {
            paper[1]: sums[paper] for paper in sorted(sums, key=lambda p: (-sums[p], p))[:limit]
        }

    def nodes(self, node_type: type[AnyNode], ids: Collection[str]) -> dict[str, AnyNode]:
        found = self._records(node_type, _BY_KEY, keys=_keys(node_type.kind, ids))
        return {node.id: node for node in found}

    def every(self, node_type: type[AnyNode]) -> list[AnyNode]:
        return self._records(node_type, f"MATCH (node:Citewalk:{node_type.kind.capitalize()})")

    def named(self, node_type: type[AnyNode], name: str) -> list[AnyNode]:
        return self._records(node_type, _BY_TEXT, text=_name(node_type.kind, name))

    def pointing_to(
        self, node_type: type[AnyNode], edge: EdgeType, targets: Collection[str]
    ) -> list[AnyNode]:
        match = f"""
            UNWIND $keys AS key
            MATCH (:Citewalk {{key: key}})<-[:{edge}]-(node:Citewalk:{node_type.kind.capitalize()})
            WITH DISTINCT node
        """
        return self._records(node_type, match, keys=_keys(EDGES[edge].target, targets))

    def result_ids(self, boards: Collection[str]) -> dict[str, list[str]]:
        rows = self._list(
            f"""
            {_BY_KEY} MATCH (node)<-[:ON]-(result:Citewalk:Result)
            WITH node, collect(result.id) AS results RETURN collect([node.id, results])
            """,
            keys=_keys("benchmark", boards),
        )
        return dict(rows)

    def entrants(self, board: str) -> list[Entrant]:
        results = self.pointing_to(Result, "ON", [board])
        methods = self.nodes(Method, [result.method.id for result in results if result.method])
        return [
            Entrant.of(result).using(Used.of(methods[result.method.id]) if result.method else None)
            for result in results
        ]

    def reporters(self, boards: Collection[str]) -> set[Reporter]:
        return {
            Reporter(result.benchmark.id, link.paper, link.followed(inferred=False))
            for result in self.pointing_to(Result, "ON", boards)
            if (link := result.paper)
        }

    def unchecked(self, boards: Collection[str], since: int) -> dict[str, int]:
        rows = self._list(
            f"""
            {_BY_KEY} MATCH (node)<-[:ON]-(result:Citewalk:Result)
            WHERE coalesce(result.year, $since) >= $since AND NOT EXISTS {{
                (result)-[link:REPORTED_IN|STATED_IN]->({{reference_list: 'complete'}})
                WHERE NOT link.inferred
            }}
            WITH node, count(*) AS results RETURN collect([node.id, results])
            """,
            keys=_keys("benchmark", boards),
            since=since,
        )
        return dict(rows)

    def neighbours(self, ids: Collection[str], side: Side) -> dict[str, list[str]]:
        rows = self._list(
            f"""
            {_BY_KEY}
            RETURN collect([node.id, [(node){_CITES[side]}(other:Citewalk) | other.id]])
            """,
            keys=_keys("paper", ids),
        )
        return dict(rows)

    def numbered_neighbours(self, ids: Sequence[str], side: Side) -> tuple[Numbers, Numbers]:
        lists = list(map(self.neighbours(ids, side).__getitem__, ids))
        return np.fromiter(map(len, lists), np.int64), self.numbers([*chain.from_iterable(lists)])

    def numbers(self, ids: Collection[str]) -> Numbers:
        return np.fromiter((self._met.setdefault(name, len(self._met)) for name in ids), np.int64)

    def ids_at(self, numbers: Numbers) -> list[str]:
        return list(map(list(self._met).__getitem__, numbers.tolist()))

    def shared_neighbours(self, ids: Collection[str], side: Side) -> dict[str, int]:
        rows = self._list(
            f"""
            {_BY_KEY} MATCH (node){_CITES[side]}(other:Citewalk)
            WITH other, count(*) AS papers WHERE papers > 1
            RETURN collect([other.id, papers])
            """,
            keys=_keys("paper", ids),
        )
        return dict(rows)

    def most_cited_neighbours(
        self, paper: str, side: Side, limit: int, purposes: Collection[Purpose] = ()
    ) -> list[Paper]:
        rows = self._list(
            f"""
            MATCH (:Citewalk {{key: $key}}){_CITES[side]}(node)
            WHERE node:Citewalk {walks.of_purpose("[cites]", purposes)}
            WITH node ORDER BY node.citers DESC, node.key LIMIT $limit
            RETURN collect({_PAPER})
            """,
            key=key_of("paper", paper),
            limit=limit,
            purposes=list(purposes),
        )
        return _papers(rows)

    def purposes(self, ids: Collection[str], side: Side) -> dict[Pair, Purposes]:
        rows = self._list(
            f"""
            {_BY_KEY} MATCH (node){_CITES[side]}(:Citewalk) WHERE cites.purposes IS NOT NULL
            RETURN collect([startNode(cites).id, endNode(cites).id, cites.purposes])
            """,
            keys=_keys("paper", ids),
        )
        return {(citing, cited): tuple(purposes) for citing, cited, purposes in rows}

    def purpose_counts(self, paper: str, side: Side) -> dict[Purposes, int]:
        known = Counter(self.purposes([paper], side).values())
        return {kind: known[kind] for kind in COMBINATIONS}

    def citations(self, pairs: Collection[Pair]) -> dict[Pair, Citation]:
        rows = self._list(
            """
            UNWIND $keys AS pair
            MATCH (citing:Citewalk {key: pair[0]}), (cited:Citewalk {key: pair[1]})
            MATCH (citing)-[edge:CITES]->(cited)
            RETURN collect([citing.id, cited.id, edge {.*, sources: coalesce(edge.sources, [])}])
            """,
            keys=[[key_of("paper", end) for end in pair] for pair in pairs],
        )
        return {(citing, cited): citation_of(evidence) for citing, cited, evidence in rows}

    def paper_ids(self) -> list[str]:
        return self._list("MATCH (node:Paper) WHERE node:Citewalk RETURN collect(node.id)")

    def ranks(self) -> Ranks:
        if known := _last_ranks.get(self.revision):
            return known
        rows = self._tx.run(
            """
            MATCH (node:Paper) WHERE node:Citewalk
            RETURN node.id, node.year, [(node)-[:CITES]->(cited:Citewalk) | cited.id]
            """
        )
        ranks = Ranks.of([(paper, year, cited) for paper, year, cited in rows])
        if read_marker(self._tx) == self._marker:  # Otherwise a sync ran during the read.
            _last_ranks.clear()
            _last_ranks[self.revision] = ranks
        return ranks

    def citing_results(self, target: str, scope: CitingFilter, enough: int) -> CitingHits:
        checked = self._checked.of(self._tx, self.revision, scope)
        return find_citing(self._tx, target, scope, checked)

    def steps_towards(self, starts: Collection[str], goal: str, route: Route) -> Steps:
        return walks.steps_towards(self._tx, starts, goal, route)

    def shortest_steps(self, starts: Sequence[str], goal: str, route: Route) -> Steps:
        return walks.shortest_steps(self._tx, starts, goal, route)

    def _list(self, query: str, **parameters: Any) -> list[Any]:
        if parameters.get("keys") == []:
            return []
        collected: list[Any] = self._tx.run(query, parameters).value()[0]
        return collected

    def _records(self, node_type: type[AnyNode], match: str, **parameters: Any) -> list[AnyNode]:
        rows = self._list(f"{match} RETURN collect(node.record)", **parameters)
        return sorted(map(node_type.model_validate_json, rows), key=lambda node: node.id)


def _keys(kind: str, ids: Iterable[str]) -> list[str]:
    return [key_of(kind, node_id) for node_id in set(ids)]


def _name(kind: str, name: str) -> str:
    return f"names:{token(kind, name)}"


def _words(kind: str, words: Sequence[str]) -> str:
    """Words are lower-case letters and digits, so none of them is Lucene syntax."""
    return " ".join([f"+names:{kind}", *(f"+words:{word}" for word in words)])


def _papers(rows: Iterable[list[Any]]) -> list[Paper]:
    return [
        Paper(paper, title, year, citers, references, reference_list == "complete")
        for paper, title, year, citers, references, reference_list in rows
    ]
