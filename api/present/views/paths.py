"""Terminal views of citation paths, and of the results that cite a paper."""

from collections import Counter
from itertools import groupby

from rich.padding import Padding
from rich.table import Table
from rich.text import Text
from rich.tree import Tree

from citewalk.api.present import terminal, wording
from citewalk.api.present.terminal import GUESS, Detail, View, heading, more
from citewalk.graph.answers.evidence import PathEdge, PathNode
from citewalk.graph.model.text import count, shorten
from citewalk.graph.questions.papers.citing import CitingResult, CitingResults
from citewalk.graph.questions.papers.paths import Paths

_VIA = {"origin": "origin paper", "uses": "method used", "dataset": "dataset used"}


def paths(answer: Paths) -> View:
    start, goal = answer.taken_for
    found = count(len(answer.paths), "path") if answer.paths else "No path"
    only = f", {wording.only(answer.purposes)}" * bool(answer.purposes)
    yield heading(f"{found} from {shorten(start.name, 60)} to {shorten(goal.name, 60)}{only}")
    if (answer.as_short or 0) > 1:
        yield Text(f"{answer.as_short:,} paths are as short as the first.")
    for number, path in enumerate(answer.paths, 1):
        yield Text(f"\nPath {number}: {count(path.hops, 'citation')}", "bold")
        yield _tree(_node(path.nodes[0]), path.nodes[1:], path.edges)


def results_citing(answer: CitingResults) -> View:
    """Rows keep the answer's order, so only adjacent rows of one paper share a heading."""
    yield heading(wording.citing_headline(answer))
    width = max((len(wording.rank(item.rank, item.ranked)) for item in answer.items), default=0)
    alike = Counter((item.method, item.benchmark.id) for item in answer.items)
    for _, adjacent in groupby(answer.items, lambda i: (i.path[0].id, i.hops, i.via, i.inferred)):
        items = list(adjacent)
        yield Text()
        yield _citing_paper(items[0])
        for item in items:
            is_ambiguous = alike[item.method, item.benchmark.id] > 1 and bool(item.method)
            settings = wording.config(item.config)
            full = _result(item, width, len(item.scores), settings)
            yield Detail(full, brief=_result(item, width, 1, shorten(settings, 60) * is_ambiguous))
        for reason in dict.fromkeys(item.reason for item in items if item.reason):
            yield Padding(Text(f"* inferred: {reason}.", GUESS), (0, 0, 0, 2), expand=False)
    yield from more(answer)


def _citing_paper(item: CitingResult) -> Detail:
    """The headline implies a direct citation, so by default only a remarkable path is drawn."""
    role = _VIA.get(item.via, "reporting paper" * item.inferred)
    label = terminal.paper(item.path[0]) + Text(f" · {role}" * bool(role), "italic")
    label.append("*" * item.inferred, GUESS)
    start = len(item.evidence.edges) - item.hops
    edges = item.evidence.edges[start:]
    tree = _tree(label, item.evidence.nodes[start + 1 :], edges)
    is_remarkable = item.hops > 1 or any(edge.against_time for edge in edges)
    brief = label + Text(f" · {wording.cites(item.purposes)} it" * bool(item.purposes), "green")
    quoted = Tree(brief, guide_style="dim")
    for reason in (item.purpose_reason or "").splitlines():
        quoted.add(Text(shorten(reason, 280), "dim"))
    return Detail(tree, brief=tree if is_remarkable else quoted)


def _result(item: CitingResult, width: int, scores: int, settings: str) -> Table:
    """One wide cell follows the rank, because narrow columns would break names in the middle."""
    shown = ", ".join(wording.scores([score]) for score in item.scores[:scores])
    name = Text.assemble((item.method or "", "bold"), (f" ({settings})" * bool(settings), "dim"))
    text = Text(": ").join(part for part in (name, Text(shown)) if part)
    row = Table.grid()
    row.add_column(no_wrap=True)
    row.add_column(overflow="fold")
    row.add_row(
        f"  {wording.rank(item.rank, item.ranked):>{width}}  ",
        text
        + Text(f"{' on ' if text else ''}{item.benchmark.name}")
        + Text(wording.protocol(item.protocol), "magenta"),
    )
    return row


def _tree(root: Text, nodes: list[PathNode], edges: list[PathEdge]) -> Tree:
    """Only the first hops are indented, so that a long path stays on the screen."""
    tree = parent = Tree(root, guide_style="dim")
    for depth, (node, edge) in enumerate(zip(nodes, edges, strict=True)):
        label = Text.assemble((f"{wording.verb(edge)} ", "italic"), _node(node))
        label.append(f"\nsource: {wording.sources(edge.sources)}", "dim")
        if edge.inferred:
            label.append(f"\ninferred: {edge.reason}", GUESS)
        if edge.against_time:
            label.append(f"\n{wording.AGAINST_TIME}", GUESS)
        if why := wording.why(edge):
            label.append(f"\n{why}", "dim")
        branch = parent.add(label)
        parent = branch if depth < 7 else parent
    return tree


def _node(node: PathNode) -> Text:
    if node.kind != "paper":
        kind = f"result, rank {node.rank:,}" if node.rank else node.kind
        return Text.assemble((node.name, "bold"), (f" ({kind})", "dim"))
    year = f" ({wording.year(node)})" if node.year else ""
    title = "" if node.name == node.id else f"{node.name}{year} "
    return Text.assemble((title, "bold"), (node.id, "cyan"))
