"""Running again the rules that a write has put out of date.

A unit is one rule for one subject: `board:<slug>`, `method:<name>` or `dataset:<slug>`. It owns
the nodes that it makes, and `dependency` holds the topics that it read. Boards run first, since
methods and datasets are made from what boards make.
"""

from collections.abc import Callable, Iterator

from citewalk.graph.model.nodes import Benchmark, Method, Node, Result, method_key
from citewalk.graph.resolve.boards import resolve_board
from citewalk.graph.resolve.datasets import resolve_dataset
from citewalk.graph.resolve.facts import Facts
from citewalk.graph.resolve.methods import resolve_methods
from citewalk.graph.stores.sqlite.write.change import Change
from citewalk.graph.stores.sqlite.write.facts import StoreFacts
from citewalk.graph.stores.sqlite.write.nodes import Revised, replace_nodes
from citewalk.graph.stores.sqlite.write.ties import TieIndex

_Rule = Callable[[str, Facts], list[Node]]


def run_units(change: Change) -> None:
    facts = StoreFacts(change.db)
    ties = TieIndex(change)
    for nodes, revised in _run(change, facts, "board", resolve_board):
        ties.outdate(node.id for node in nodes if isinstance(node, Result))
        for key, old, new in revised:
            change.units.update(unit for node in (old, new) if (unit := _dependant(node)))
            if isinstance(old, Result) and not new:
                ties.forget(key)
    for nodes, revised in _run(change, facts, "method", resolve_methods):
        changed = {new.id for _, old, new in revised if _ties_differ(old, new) and new}
        ties.outdate_users(
            node.id
            for node in nodes
            if isinstance(node, Method) and (node.id in changed or _origin_changed(node, change))
        )
    for _ in _run(change, facts, "dataset", resolve_dataset):
        pass
    ties.refresh()


def _run(
    change: Change, facts: StoreFacts, kind: str, rule: _Rule
) -> Iterator[tuple[list[Node], list[Revised]]]:
    for unit in sorted(unit for unit in change.units if unit.startswith(f"{kind}:")):
        facts.topics.clear()
        nodes = rule(unit.removeprefix(f"{kind}:"), facts)
        change.db.execute("DELETE FROM dependency WHERE unit = ?", [unit])
        change.db.executemany(
            "INSERT INTO dependency VALUES (?, ?)",
            ((topic, unit) for topic in facts.topics if topic != unit),
        )
        yield nodes, replace_nodes(change, unit, nodes)


def _dependant(node: Node | None) -> str | None:
    """The unit that is made from a board's node."""
    if isinstance(node, Result) and node.method:
        return f"method:{method_key(node.method.name)}"
    if isinstance(node, Benchmark):
        return f"dataset:{node.on_dataset.id}"
    return None


def _ties_differ(old: Node | None, new: Node | None) -> bool:
    """A new method has only new results, which their board has already put out of date."""
    if isinstance(old, Method) and isinstance(new, Method):
        return (old.origin, old.builds_on) != (new.origin, new.builds_on)
    return False


def _origin_changed(method: Method, change: Change) -> bool:
    origin = method.origin
    return origin is not None and not change.completed.isdisjoint((origin.paper, origin.stated))
