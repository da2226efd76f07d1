"""Running again the rules that a write has put out of date.

A unit is one rule for one subject: `board:<slug>`, `method:<name>` or `dataset:<slug>`. It owns
the nodes that it makes, and `dependency` holds the topics that it read. Boards run first, since
methods and datasets are made from what boards make.
"""

from collections.abc import Callable, Iterator
from functools import partial

from citewalk.graph.model.nodes import Benchmark, Method, Node, Result, method_key
from citewalk.graph.resolve.boards import resolve_board
from citewalk.graph.resolve.datasets import resolve_dataset
from citewalk.graph.resolve.facts import Facts
from citewalk.graph.resolve.methods import resolve_methods
from citewalk.graph.stores.sqlite.database import as_json
from citewalk.graph.stores.sqlite.write.change import Change, chunks
from citewalk.graph.stores.sqlite.write.facts import StoreFacts
from citewalk.graph.stores.sqlite.write.nodes import Made, NodeBatch
from citewalk.graph.stores.sqlite.write.ties import TieIndex

_BOARDS_NOTED = 50
_RULES: dict[str, tuple[Callable[[str, Facts], list[Node]], int]] = {
    "board": (resolve_board, 100),
    "method": (resolve_methods, 2_000),
    "dataset": (resolve_dataset, 2_000),
}
"""Each rule, with how many of its units are read and written together."""


def run_units(change: Change) -> None:
    facts = StoreFacts(change.db)
    ties = TieIndex(change)
    for made in _run(change, facts, "board"):
        _, before, board = made[0] if made else (0, None, None)
        if isinstance(board, Benchmark) and len(change.boards) < _BOARDS_NOTED:
            change.boards.append((before if isinstance(before, Benchmark) else None, board))
        for key, old, new in made:
            if old is not new:
                change.units.update(unit for node in (old, new) if (unit := _dependant(node)))
            if isinstance(new, Result) and isinstance(board, Benchmark):
                ties.renew(key, new, board)
            elif isinstance(old, Result):
                ties.forget(key)
    for made in _run(change, facts, "method"):
        for _, old, new in made:
            if isinstance(new, Method):
                ties.note(new, has_moved=_ties_differ(old, new) or _origin_changed(new, change))
    for _ in _run(change, facts, "dataset"):
        pass
    ties.refresh()


def _run(change: Change, facts: StoreFacts, kind: str) -> Iterator[list[Made]]:
    """A batch is saved once the next is read, so SQLite writes while the rules run."""
    rule, at_once = _RULES[kind]
    save_last: Callable[[], object] = list
    for units in chunks(sorted(u for u in change.units if u.startswith(f"{kind}:")), at_once):
        change.db.execute(
            "DELETE FROM dependency WHERE unit IN (SELECT value FROM json_each(?))",
            [as_json(units)],
        )
        facts.read_ahead(units)
        batch = NodeBatch(change, units)
        save_last()
        dependencies = []
        for unit in units:
            facts.topics.clear()
            nodes = rule(unit.removeprefix(f"{kind}:"), facts)
            dependencies += [(topic, unit) for topic in facts.topics if topic != unit]
            yield batch.replace(unit, nodes)
        save_last = partial(_save, change, batch, dependencies)
    save_last()


def _save(change: Change, batch: NodeBatch, dependencies: list[tuple[str, str]]) -> None:
    batch.save()
    change.db.insert("OR FAIL INTO dependency", dependencies)


def _dependant(node: Node | None) -> str | None:
    """The unit that is made from a board's node."""
    if node is None:
        return None
    if isinstance(node, Result):
        return node.method and f"method:{method_key(node.method.name)}"
    return f"dataset:{node.on_dataset.id}" if isinstance(node, Benchmark) else None


def _ties_differ(old: Node | None, new: Method) -> bool:
    """A new method has only new results, which their board has already renewed."""
    return isinstance(old, Method) and (old.origin, old.builds_on) != (new.origin, new.builds_on)


def _origin_changed(method: Method, change: Change) -> bool:
    origin = method.origin
    return origin is not None and not change.completed.isdisjoint((origin.paper, origin.stated))
