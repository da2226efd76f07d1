"""Builds the Cypher query that reproduces an answer. It holds resolved ids, not typed names."""

from collections.abc import Collection, Iterable, Sequence
from textwrap import indent

from citewalk.graph.model.nodes import setting_key
from citewalk.graph.model.purposes import Purpose
from citewalk.graph.model.roles import CITING_ROLES, Role
from citewalk.graph.questions.boards.conditions import Condition
from citewalk.graph.questions.boards.leaderboard import Leaderboard
from citewalk.graph.questions.boards.origins import Origins
from citewalk.graph.questions.papers.citing import CitingResults
from citewalk.graph.questions.papers.paths import Paths

_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", "&": "\\u0026", "#": "\\u0023"})
# The sort keys of `chains.Chooser`.
_TIERS = (
    "reduce(sum = 0, c IN relationships(citations) | sum + "
    "CASE WHEN c.purposes IS NULL THEN 1 WHEN 'mentions' IN c.purposes THEN 2 ELSE 0 END)"
)
_COST = f"[{_TIERS},\n      reduce(sum = 0, n IN tail(nodes(citations)) | sum - n.citers)] AS cost"


def literal(text: str) -> str:
    return f"'{text.translate(_ESCAPES)}'"


def _cites(purposes: Sequence[Purpose]) -> str:
    return f"[c:CITES WHERE {_has(purposes)}]" if purposes else "[:CITES]"


def _has(purposes: Sequence[Purpose]) -> str:
    return " OR ".join(f"{literal(purpose)} IN c.purposes" for purpose in purposes)


def _among(results: Iterable[str]) -> str:
    return f"result.id IN [{', '.join(map(literal, results))}]"


def results_citing(answer: CitingResults, *, inferred: bool, **_: object) -> str:
    citing = [role for role in answer.via if role in CITING_ROLES]
    direct = [role for role in answer.via if role not in CITING_ROLES]
    hops = f"{{{int(not direct)},{answer.depth}}}"
    lines = [
        f"MATCH (target:Paper {{id: {literal(answer.paper.id)}}})",
        f"MATCH (paper:Paper)-{_cites(answer.purposes)}->{hops}(target)",
        *([] if direct else ["WHERE paper <> target"]),
        "WITH DISTINCT paper, target",
        *_leads(answer.via, inferred, guarded=bool(direct and citing)),
        *(
            f"MATCH (result)-[:ON]->()-[:FOR_TASK]->(:Task {{id: {literal(task.id)}}})"
            for task in answer.taken_for
            if task.kind == "task"
        ),
        *[f"WITH * WHERE {_among(item.id for item in answer.items)}"] * bool(answer.since),
        f"MATCH citations = shortestPath((paper)-[:CITES*0..{answer.depth}]->(target))",
        *[f"WHERE all(c IN relationships(citations) WHERE {_has(answer.purposes)})"]
        * bool(answer.purposes),
        "WITH result, lead, citations",
        "ORDER BY length(citations) = 0, length(citations),",
        f"         {_TIERS}, length(lead)",
        "WITH result, head(collect(lead)) AS lead, head(collect(citations)) AS citations",
        "RETURN result.id AS id, result.name AS result, length(citations) AS hops,",
        "       [c IN relationships(citations) | c.purposes] AS purposes, lead, citations",
        f"ORDER BY hops, {_TIERS}, id",
    ]
    return _statement(lines)


def origins(answer: Origins, *, inferred: bool, **_: object) -> str:
    lines = [
        _board(answer.benchmark.id),
        "MATCH path = (board)<-[:ON]-(result)-[:USES]->{0,1}(method)"
        f"-{_link('INTRODUCED_IN', inferred)}->(paper:Paper)",
        _score(answer.metric),
        "RETURN paper.id AS id, paper.title AS title,",
        "       collect(DISTINCT CASE WHEN method:Method THEN method.name END) AS methods,",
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
        tests = [_among(item.id for item in answer.items)]
    lines = [
        _board(answer.benchmark.id),
        "MATCH (board)<-[:ON]-(result:Result)",
        *(f"WITH * WHERE {test}" for test in tests),
        _score(answer.metric),
        "OPTIONAL MATCH (result)-[:USES]->(method)",
        "RETURN result.id AS id, score.rank AS rank, method.name AS method, score.value AS value,",
        "       score.raw AS raw, result.config AS config, result.protocol AS protocol,",
        "       [path = (board)<-[:ON]-(result)-[:USES|REPORTED_IN*0..1]->() | path] AS paths",
        "ORDER BY rank, result.position",
    ]
    return _statement(lines)


# From a board, each paper's first path comes before any second one, and the best result leads.
_BEST_FIRST = (
    "ORDER BY length(citations), cost, [n IN nodes(citations) | n.id]",
    "WITH lead, collect([citations, cost]) AS found",
    "UNWIND found AS one",
    "WITH lead, one[0] AS citations, one[1] AS cost, one <> found[0] AS is_second,",
    "     CASE one WHEN found[0] THEN [nodes(lead)[1].position, length(lead)] END AS rank",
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
    cites = f"-{_cites(answer.purposes)}-{'' if undirected else '>'}{{0,{longest}}}"
    is_by_rank = sort == "best" and start.kind == "benchmark"
    order = (["is_second", "hops", "rank"] if is_by_rank else ["hops"]) + ["cost"] * (
        sort == "best"
    )
    lines = [
        *_start(start.kind, start.id, inferred, is_by_rank),
        f"MATCH (goal:Paper {{id: {literal(goal.id)}}})",
        f"MATCH citations = SHORTEST {groups} GROUPS (paper){cites}(goal)",
        "WHERE all(n IN nodes(citations) WHERE single(m IN nodes(citations) WHERE m = n))",
        *[f"WITH *, {_COST}"] * (sort == "best"),
        *(_BEST_FIRST if is_by_rank else ()),
        "RETURN length(citations) AS hops, [n IN nodes(citations) | n.id] AS papers,",
        "       citations" if start.kind == "paper" else "       lead, citations",
        f"ORDER BY {', '.join(order)}, papers LIMIT {k:d}",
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
        "origin": f"-[:USES]->{{0,1}}(){introduced}",
        "uses": f"-[:USES]->{{0,1}}(){builds}{introduced}",
        "dataset": f"-[:ON]->()-[:ON_DATASET]->(){introduced}",
    }

    def branch(role: Role) -> str:
        tests = [f"paper {'<>' if role in CITING_ROLES else '='} target"] * guarded
        if role == "uses":  # A nameless result of the paper itself is not counted as using it.
            tests.append("(length(lead) > 1 OR NOT (result)-[:REPORTED_IN]->(paper))")
        where = f"\nWHERE {' AND '.join(tests)}" if tests else ""
        return f"MATCH lead = (result:Result){ways[role]}(paper){where}\nRETURN result, lead"

    branches = map(branch, roles)
    return ["CALL (paper, target) {", indent("\nUNION\n".join(branches), "  "), "}"]


def _link(types: str, inferred: bool) -> str:
    return f"[:{types}]" if inferred else f"[:{types}|STATED_IN {{inferred: false}}]"


def _board(board: str) -> str:
    return f"MATCH (board:Benchmark {{id: {literal(board)}}})"


def _score(metric: str | None) -> str:
    return f"OPTIONAL MATCH (result)-[score:SCORED]->(:Metric {{name: {literal(metric or '')}}})"


def _statement(lines: list[str]) -> str:
    return "\n".join(lines) + ";"
