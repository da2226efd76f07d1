"""Every rule that makes nodes, in the order in which they run.

A job is one rule on one subject, and is named by its tag, such as `board:squad`. It runs when an
entry with that tag is added or removed, when something that it read changes, or when an earlier
rule changes a node that feeds it.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from citewalk.graph.model.nodes import Benchmark, Node, Result
from citewalk.graph.model.tags import Tag
from citewalk.graph.model.text import method_key
from citewalk.graph.resolve.boards import resolve_board
from citewalk.graph.resolve.datasets import resolve_dataset
from citewalk.graph.resolve.decisions import check_decision, resolve_watch
from citewalk.graph.resolve.inputs import RuleInputs
from citewalk.graph.resolve.methods import resolve_methods


class Rule(NamedTuple):
    tag: Tag
    derive: Callable[[str, RuleInputs], list[Node]]
    batch: int = 500  # How many of the rule's jobs are read and written together.
    feeds: Callable[[Node], Iterable[str]] = lambda _: ()
    """Gives the tags under which later rules read a node that this rule made."""


def _fed_by_board(node: Node) -> Iterator[str]:
    if isinstance(node, Benchmark):
        yield Tag.DATASET + node.on_dataset.id
    if isinstance(node, Result) and node.method:
        yield Tag.METHOD + method_key(node.method.name)
    if isinstance(node, Result) and node.paper:
        yield Tag.REPORTS + node.paper.paper


RULES = (
    Rule(Tag.BOARD, resolve_board, batch=40, feeds=_fed_by_board),
    Rule(Tag.METHOD, resolve_methods),
    Rule(Tag.DATASET, resolve_dataset),
    Rule(Tag.DECISION, check_decision, batch=100),
    Rule(Tag.WATCH, resolve_watch, batch=100),
)
