"""Paths, drawn as trees with the source of each hop."""

from collections import defaultdict

from rich.text import Text
from rich.tree import Tree

from citewalk.api.present import terminal, wording
from citewalk.api.present.terminal import GUESS, View, heading, more, table
from citewalk.graph.answers.evidence import PathEdge, PathNode
from citewalk.graph.model.text import count, shorten
from citewalk.graph.questions.papers.citing import CitingResult, CitingResults
from citewalk.graph.questions.papers.paths import Paths

_VIA = {
    "reporting": "reporting paper",
    "origin": "origin paper",
    "uses": "method",
    "dataset": "dataset",
}


def paths(answer: Paths) -> View:
    start, goal = answer.taken_for
    found = count(len(answer.paths), "path") if answer.paths else "No path"
    yield heading(f"{found} from {shorten(start.name, 60)} to {shorten(goal.name, 60)}")
    if (answer.as_short or 0) > 1:
        yield Text(f"{answer.as_short:,} paths are as short as the first.")
    for number, path in enumerate(answer.paths, 1):
        yield Text(f"\nPath {number}: {count(path.hops, 'citation')}", "bold")
        tree = Tree(_node(path.nodes[0]), guide_style="dim")
        _grow(tree, path.nodes[1:], path.edges)
        yield tree


def results_citing(answer: CitingResults) -> View:
    yield heading(wording.citing_headline(answer))
    by_paper = defaultdict(list)
    for item in answer.items:
        by_paper[item.hops, item.path[0].id].append(item)
    for of_paper in by_paper.values():
        yield Text()
        yield _paper_with_results(of_paper)
    yield from more(answer)


def _paper_with_results(items: list[CitingResult]) -> Tree:
    first = items[0]
    tree = Tree(terminal.paper(first.path[0]), guide_style="dim")
    if first.hops:
        _grow(tree, first.evidence.nodes[-first.hops :], first.evidence.edges[-first.hops :])
    rows = (
        (
            item.method or "",
            wording.scores(item.scores),
            wording.config(item.config),
            wording.rank(item.rank, item.ranked),
            item.benchmark.name,
            Text.assemble(_VIA[item.via], ("*" if item.inferred else "", GUESS)),
        )
        for item in items
    )
    tree.add(table("Method", "Score", "Configuration", ">Rank", "Benchmark", "Via", rows=rows))
    for reason in dict.fromkeys(item.reason for item in items if item.reason):
        tree.add(Text(f"* inferred: {reason}.", GUESS))
    return tree


def _grow(tree: Tree, nodes: list[PathNode], edges: list[PathEdge]) -> None:
    """Each hop hangs from the one before, until that would run off the screen."""
    for depth, (node, edge) in enumerate(zip(nodes, edges, strict=True)):
        label = Text.assemble((f"{wording.verb(edge)} ", "italic"), _node(node))
        label.append(f"\nsource: {wording.sources(edge.sources)}", "dim")
        if edge.inferred:
            label.append(f"\ninferred: {edge.reason}", GUESS)
        if edge.against_time:
            label.append(f"\n{wording.AGAINST_TIME}", GUESS)
        if edge.intents:
            label.append(f"\ncited for: {', '.join(edge.intents)}", "dim")
        if quoted := [f"“{shorten(sentence, 300)}”" for sentence in edge.sentences]:
            label.append("\n" + wording.listing(quoted, 2, "\n"), "dim")
        branch = tree.add(label)
        tree = branch if depth < 7 else tree


def _node(node: PathNode) -> Text:
    if node.kind != "paper":
        kind = f"result, rank {node.rank:,}" if node.rank else node.kind
        return Text.assemble((node.name, "bold"), (f" ({kind})", "dim"))
    year = f" ({wording.year(node)})" if node.year else ""
    title = "" if node.name == node.id else f"{node.name}{year} "
    return Text.assemble((title, "bold"), (node.id, "cyan"))
