"""The results within some hops of a paper. The walk stays inside the server."""

from collections import defaultdict
from typing import NamedTuple

from citewalk.graph.stores.neo4j.connection import Transaction
from citewalk.graph.stores.neo4j.layout import key_of
from citewalk.graph.stores.neo4j.walks import of_purpose
from citewalk.graph.stores.reader import (
    DIRECT_ROLES,
    CitingFilter,
    CitingHits,
    Hit,
    Near,
    Surroundings,
)

# STATED_IN points to the opaque paper that a guess replaced, so it counts only without guesses.
_FOLLOWED = (
    "CASE type(link) WHEN 'STATED_IN' THEN NOT $inferred ELSE $inferred OR NOT link.inferred END"
)
_IN_TASK = "($task IS NULL OR EXISTS { (result)-[:ON]->()-[:FOR_TASK]->(:Task {id: $task}) })"

_CITING = f"""
    MATCH (target:Citewalk {{key: $target}})
    MATCH path = (target)<-[:CITES*1..DEPTH]-(paper) WHERE paper <> target OF_PURPOSE
    WITH target, paper, min(length(path)) AS hops
    WITH *, CASE hops WHEN 1 THEN [(paper)-[edge:CITES]->(target) | edge.purposes][0] END AS why
    CALL (paper) {{
        MATCH (paper)<-[link:REPORTED_IN|STATED_IN]-(result:Result)
        RETURN result, link, 'reporting' AS role
        UNION ALL
        MATCH (paper)<-[link:INTRODUCED_IN|STATED_IN]-(:Method)<-[:USES]-(result)
        RETURN result, link, 'origin' AS role
        UNION ALL
        MATCH (paper)<-[link:INTRODUCED_IN]-(result:Result) RETURN result, link, 'origin' AS role
    }}
    WITH * WHERE result:Citewalk AND role IN $roles AND {_FOLLOWED} AND {_IN_TASK}
    RETURN collect([result.id, role, paper.id, hops, coalesce(result.weight, 0), why])
"""
_DIRECT = f"""
    MATCH (target:Citewalk {{key: $target}})<-[link:INTRODUCED_IN|STATED_IN]-(introduced)
    WHERE {_FOLLOWED}
    CALL (introduced, target) {{
        MATCH (introduced)<-[:USES]-(result) RETURN result, 'uses' AS role
        UNION
        MATCH (introduced:Result) WHERE NOT (introduced)-[:REPORTED_IN]->(target)
        RETURN introduced AS result, 'uses' AS role
        UNION
        MATCH (introduced)<-[:BUILDS_ON]-()<-[:USES]-(result) WHERE $inferred
        RETURN result, 'uses' AS role
        UNION
        MATCH (introduced)<-[:ON_DATASET]-()<-[:ON]-(result) RETURN result, 'dataset' AS role
    }}
    WITH * WHERE result:Citewalk AND {_IN_TASK}
    RETURN collect([result.id, role, target.id, 0, coalesce(result.weight, 0), null])
"""
_NEAR = {
    Near.BOARD: "UNWIND $boards AS key MATCH (board:Citewalk {key: key})",
    Near.TASK: "UNWIND $tasks AS key MATCH (:Citewalk {key: key})<-[:FOR_TASK]-(board)",
}
_CHECKED = f"""
    MATCH (result:Result) WHERE result:Citewalk AND {_IN_TASK}
    WITH result,
        [(result)-[link:REPORTED_IN|STATED_IN]->(paper)
            WHERE 'reporting' IN $roles AND {_FOLLOWED} | paper.reference_list]
        + [(result)-[:USES]->()-[link:INTRODUCED_IN|STATED_IN]->(paper)
            WHERE 'origin' IN $roles AND {_FOLLOWED} | paper.reference_list]
        + [(result)-[link:INTRODUCED_IN]->(paper)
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
        key = revision, CitingFilter(0, roles, scope.inferred, scope.task)
        if not (checked := self._known.get(key)):
            [(results, ids)] = tx.run(_CHECKED, _parameters(scope))
            checked = Checked(results, frozenset(ids))
            self._known = dict([*self._known.items(), (key, checked)][-16:])
        return checked


def find_citing(tx: Transaction, target: str, scope: CitingFilter, checked: Checked) -> CitingHits:
    parameters = _parameters(scope) | {"target": key_of("paper", target)}
    # Cypher takes no parameter as the bound of a path's length.
    citing = _CITING.replace("DEPTH", f"{scope.depth:d}")
    citing = citing.replace("OF_PURPOSE", of_purpose("relationships(path)", scope.purposes))
    rows = [row for query in (citing, _DIRECT) for row in tx.run(query, parameters).value()[0]]
    around = scope.around or Surroundings()
    near = _near(tx, around)
    for result, role, *_ in rows:
        near[result] |= DIRECT_ROLES.get(role, 0)
    found = []
    for result, role, paper, hops, weight, why in rows:
        nearness = int(near[result] | (Near.TITLE if hops and paper in around.naming else 0))
        found.append(Hit(result, role, paper, hops, weight, tuple(why or ()), nearness))
    hits = [hit for hit in found if hit.role in scope.roles]
    results = {hit.result for hit in hits}
    return CitingHits(
        total=len(results),
        unchecked=checked.results - len(checked.ids | results),
        more_by_use=len({hit.result for hit in found if hit.role == "uses"} - results),
        hits=hits,
    )


def _near(tx: Transaction, around: Surroundings) -> defaultdict[str, int]:
    near = defaultdict[str, int](int)
    boards = [key_of("benchmark", board) for board in around.boards]
    tasks = [key_of("task", task) for task in around.tasks]
    for bit, match in _NEAR.items() if boards else ():
        query = f"{match} MATCH (board)<-[:ON]-(result) RETURN collect(result.id)"
        for result in tx.run(query, boards=boards, tasks=tasks).value()[0]:
            near[result] |= bit
    return near


def _parameters(scope: CitingFilter) -> dict[str, object]:
    lists = {"roles": list(scope.roles), "purposes": list(scope.purposes)}
    return {**lists, "inferred": scope.inferred, "task": scope.task}
