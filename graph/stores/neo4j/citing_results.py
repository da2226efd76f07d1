"""The results within some hops of a paper. The walk stays inside the server."""

from dataclasses import replace
from typing import NamedTuple

from citewalk.graph.stores.neo4j.connection import Transaction
from citewalk.graph.stores.neo4j.layout import key_of
from citewalk.graph.stores.reader import CitingFilter, CitingHits, Hit

# STATED_IN points to the opaque paper that a guess replaced, so it counts only without guesses.
_FOLLOWED = (
    "CASE type(link) WHEN 'STATED_IN' THEN NOT $inferred ELSE $inferred OR NOT link.inferred END"
)
_IN_TASK = "($task IS NULL OR EXISTS { (result)-[:ON]->()-[:FOR_TASK]->(:Task {id: $task}) })"

_CITING = f"""
    MATCH (target:Citewalk {{key: $target}})
    MATCH path = (target)<-[:CITES*1..DEPTH]-(paper)
    WITH target, paper, min(length(path)) AS hops WHERE paper <> target
    CALL (paper) {{
        MATCH (paper)<-[link:REPORTED_IN|STATED_IN]-(result:Result)
        RETURN result, link, 'reporting' AS role
        UNION ALL
        MATCH (paper)<-[link:INTRODUCED_IN|STATED_IN]-(:Method)<-[:USES]-(result)
        RETURN result, link, 'origin' AS role
    }}
    WITH * WHERE result:Citewalk AND role IN $roles AND {_FOLLOWED} AND {_IN_TASK}
    RETURN collect([result.id, role, paper.id, hops, coalesce(result.weight, 0)])
"""
_DIRECT = f"""
    MATCH (target:Citewalk {{key: $target}})<-[link:INTRODUCED_IN|STATED_IN]-(introduced)
    WHERE {_FOLLOWED}
    CALL (introduced) {{
        MATCH (introduced)<-[:USES]-(result) RETURN result, 'uses' AS role
        UNION
        MATCH (introduced)<-[:BUILDS_ON]-()<-[:USES]-(result) WHERE $inferred
        RETURN result, 'uses' AS role
        UNION
        MATCH (introduced)<-[:ON_DATASET]-()<-[:ON]-(result) WHERE 'dataset' IN $roles
        RETURN result, 'dataset' AS role
    }}
    WITH * WHERE result:Citewalk AND {_IN_TASK}
    RETURN collect([result.id, role, target.id, 0, coalesce(result.weight, 0)])
"""
_CHECKED = f"""
    MATCH (result:Result) WHERE result:Citewalk AND {_IN_TASK}
    WITH result,
        [(result)-[link:REPORTED_IN|STATED_IN]->(paper)
            WHERE 'reporting' IN $roles AND {_FOLLOWED} | paper.reference_list]
        + [(result)-[:USES]->()-[link:INTRODUCED_IN|STATED_IN]->(paper)
            WHERE 'origin' IN $roles AND {_FOLLOWED} | paper.reference_list] AS lists
    RETURN count(result), collect(
        CASE WHEN lists <> [] AND all(list IN lists WHERE list = 'complete') THEN result.id END)
"""


class Checked(NamedTuple):
    results: int
    ids: frozenset[str]
    """The results that have a paper, and whose papers all have complete reference lists."""


class CheckedResults:
    """A cache of `Checked` by revision and filter, since computing one reads every result."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, CitingFilter], Checked] = {}

    def of(self, tx: Transaction, revision: str, scope: CitingFilter) -> Checked:
        roles = frozenset(scope.citing_roles)
        key = revision, replace(scope, depth=0, best_first=False, roles=roles)
        if not (checked := self._known.get(key)):
            [(results, ids)] = tx.run(_CHECKED, _parameters(scope))
            checked = Checked(results, frozenset(ids))
            self._known = dict([*self._known.items(), (key, checked)][-16:])
        return checked


def find_citing(tx: Transaction, target: str, scope: CitingFilter, checked: Checked) -> CitingHits:
    parameters = _parameters(scope) | {"target": key_of("paper", target)}
    # Cypher takes no parameter as the bound of a path's length.
    queries = (_CITING.replace("DEPTH", f"{scope.depth:d}"), _DIRECT)
    found = [Hit(*row) for query in queries for row in tx.run(query, parameters).value()[0]]
    hits = [hit for hit in found if hit.role in scope.roles]
    results = {hit.result for hit in hits}
    return CitingHits(
        total=len(results),
        unchecked=checked.results - len(checked.ids | results),
        more_by_use=len({hit.result for hit in found if hit.role == "uses"} - results),
        hits=hits,
    )


def _parameters(scope: CitingFilter) -> dict[str, object]:
    return {"roles": list(scope.roles), "inferred": scope.inferred, "task": scope.task}
