"""Builds the Cypher query that reproduces an answer. It holds resolved ids, not typed names."""

from collections.abc import Collection, Sequence
from textwrap import indent

from citewalk.graph.model.nodes import setting_key
from citewalk.graph.model.roles import CITING_ROLES, Role
from citewalk.graph.questions.boards.conditions import Condition
from citewalk.graph.questions.boards.leaderboard import Leaderboard
from citewalk.graph.questions.boards.origins import Origins
from citewalk.graph.questions.papers.citing import CitingResults
from citewalk.graph.questions.papers.paths import Paths

_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", "&": "\\u0026", "#": "\\u0023"})


def literal(text: str) -> str:
    return f"'{text.translate(_ESCAPES)}'"


def results_citing(answer: CitingResults, *, inferred: bool, **_: object) -> str:
    citing = [role for role in answer.via if role in CITING_ROLES]
    direct = [role for role in answer.via if role not in CITING_ROLES]
    hops = f"*1..{answer.depth}"
    lines = [
        f"MATCH (target:Paper {{id: {literal(answer.paper.id)}}})",
        f"MATCH (paper:Paper)-[:CITES{'*0..' + str(answer.depth) if direct else hops}]->(target)",
        *([] if direct else ["WHERE paper <> target"]),
        "WITH DISTINCT paper, target",
        *_leads(answer.via, inferred, guarded=bool(direct and citing)),
        *(
            f"MATCH (result)-[:ON]->()-[:FOR_TASK]->(:Task {{id: {literal(task.id)}}})"
            for task in answer.taken_for
            if task.kind == "task"
        ),
        f"MATCH citations = shortestPath((paper)-[:CITES*0..{answer.depth}]->(target))",
        "WITH result, lead, citations",
        "ORDER BY length(citations) = 0, length(citations), length(lead)",
        "WITH result, head(collect(lead)) AS lead, head(collect(citations)) AS citations",
        "RETURN result.id AS id, result.name AS result, length(citations) AS hops, lead, citations",
        "ORDER BY hops, id",
    ]
    return _statement(lines)


def origins(answer: Origins, *, inferred: bool, **_: object) -> str:
    lines = [
        _board(answer.benchmark.id),
        "MATCH path = (board)<-[:ON]-(result)-[:USES]->(method)"
        f"-{_link('INTRODUCED_IN', inferred)}->(paper:Paper)",
        _score(answer.metric),
        "RETURN paper.id AS id, paper.title AS title, collect(DISTINCT method.name) AS methods,",
        "       count(result) AS results, min(score.rank) AS best_rank, collect(path) AS paths",
        "ORDER BY best_rank, id",
    ]
    return _statement(lines)


def leaderboard(
    answer: Leaderboard, *, where: Sequence[str] | None, include: Sequence[str] | None, **_: object
) -> str:
    """Neo4j stores settings as text, so any filter but equality becomes a list of result ids."""
    settings = sorted(c.key for c in map(Condition.read, where or ()) if c.sign == "=")
    stated = ({setting_key(*pair) for pair in item.config.items()} for item in answer.items)
    tests = [f"{literal(setting)} IN result.settings" for setting in settings]
    if include or len(settings) < len(answer.filters) or not all(s >= {*settings} for s in stated):
        tests = [f"result.id IN [{', '.join(literal(item.id) for item in answer.items)}]"]
    lines = [
        _board(answer.benchmark.id),
        "MATCH (board)<-[:ON]-(result:Result)",
        *(f"WITH * WHERE {test}" for test in tests),
        _score(answer.metric),
        "OPTIONAL MATCH (result)-[:USES]->(method)",
        "RETURN result.id AS id, score.rank AS rank, method.name AS method, score.value AS value,",
        "       score.raw AS raw, result.config AS config,",
        "       [path = (board)<-[:ON]-(result)-[:USES|REPORTED_IN*0..1]->() | path] AS paths",
        "ORDER BY rank, result.position",
    ]
    return _statement(lines)


# From a board, each paper's first path comes before any second one, and the best result leads.
_BEST_FIRST = (
    "WITH lead, citations ORDER BY length(citations), [n IN nodes(citations) | n.id]",
    "WITH lead, collect(citations) AS found",
    "UNWIND found AS citations",
    "WITH lead, citations, citations <> found[0] AS is_second,",
    "     CASE citations WHEN found[0] THEN [nodes(lead)[1].position, length(lead)] END AS rank",
)


def path(
    answer: Paths,
    *,
    k: int,
    max_depth: int | None,
    undirected: bool,
    inferred: bool,
    sort: str = "best",
    **_: object,
) -> str:
    """`SHORTEST k` breaks ties arbitrarily, so take all paths of each length and sort them."""
    start, goal = answer.taken_for
    lengths = [found.hops for found in answer.paths]
    groups = max(lengths) - min(lengths) + 1 if lengths else 1
    longest = max(1, *lengths) if lengths else max_depth or ""
    cites = f"-[:CITES]-{'' if undirected else '>'}{{0,{longest}}}"
    is_by_rank = sort == "best" and start.kind == "benchmark"
    lines = [
        *_start(start.kind, start.id, inferred, is_by_rank),
        f"MATCH (goal:Paper {{id: {literal(goal.id)}}})",
        f"MATCH citations = SHORTEST {groups} GROUPS (paper){cites}(goal)",
        "WHERE all(n IN nodes(citations) WHERE single(m IN nodes(citations) WHERE m = n))",
        *(_BEST_FIRST if is_by_rank else ()),
        "RETURN length(citations) AS hops, [n IN nodes(citations) | n.id] AS papers,",
        "       citations" if start.kind == "paper" else "       lead, citations",
        f"ORDER BY {'is_second, hops, rank' if is_by_rank else 'hops'}, papers LIMIT {k:d}",
    ]
    return _statement(lines)


def _start(kind: str, node_id: str, inferred: bool, is_by_rank: bool) -> list[str]:
    if kind == "paper":
        return [f"MATCH (paper:Paper {{id: {literal(node_id)}}})"]
    builds = "|BUILDS_ON" if inferred else ""
    way = {
        "benchmark": "<-[:ON]-(result)-[:USES]->{0,1}",
        "result": f"-[:USES{builds}]->{{0,2}}",
        "method": f"-[:BUILDS_ON]->{{0,{int(inferred)}}}",
    }[kind]
    order = "result.position, " if kind == "benchmark" else ""
    stated_first = "" if is_by_rank else "any(e IN relationships(lead) WHERE e.inferred), "
    return [
        f"MATCH lead = (:{kind.capitalize()} {{id: {literal(node_id)}}}){way}()",
        f"    -{_link('REPORTED_IN|INTRODUCED_IN', inferred)}->(paper:Paper)",
        "WITH paper, lead",
        f"ORDER BY {stated_first}{order}length(lead)",
        "WITH paper, head(collect(lead)) AS lead",
    ]


def _leads(roles: Collection[Role], inferred: bool, *, guarded: bool) -> list[str]:
    """A subquery from `paper` to each `result` for which the paper has one of the roles."""
    introduced = f"-{_link('INTRODUCED_IN', inferred)}->"
    builds = "-[:BUILDS_ON]->{0,1}()" if inferred else ""
    ways: dict[Role, str] = {
        "reporting": f"-{_link('REPORTED_IN', inferred)}->",
        "origin": f"-[:USES]->(){introduced}",
        "uses": f"-[:USES]->(){builds}{introduced}",
        "dataset": f"-[:ON]->()-[:ON_DATASET]->(){introduced}",
    }
    branches = [
        f"MATCH lead = (result:Result){ways[role]}(paper)"
        + (f"\nWHERE paper {'<>' if role in CITING_ROLES else '='} target" if guarded else "")
        + "\nRETURN result, lead"
        for role in roles
    ]
    return ["CALL (paper, target) {", indent("\nUNION\n".join(branches), "  "), "}"]


def _link(types: str, inferred: bool) -> str:
    return f"[:{types}]" if inferred else f"[:{types}|STATED_IN {{inferred: false}}]"


def _board(board: str) -> str:
    return f"MATCH (board:Benchmark {{id: {literal(board)}}})"


def _score(metric: str | None) -> str:
    return f"OPTIONAL MATCH (result)-[score:SCORED]->(:Metric {{name: {literal(metric or '')}}})"


def _statement(lines: list[str]) -> str:
    return "\n".join(lines) + ";"
