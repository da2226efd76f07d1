"""Every rule that makes nodes, in the order in which they run.

A job is one rule on one subject, and is named by its topic, such as `board:squad`. It runs when an
entry under that topic comes or goes, when something that it read changes, or when it is fed.
"""

from collections.abc import Callable
from typing import NamedTuple

from citewalk.graph.model.nodes import Benchmark, Node, Result
from citewalk.graph.model.text import method_key
from citewalk.graph.model.topics import Topic
from citewalk.graph.resolve.boards import resolve_board
from citewalk.graph.resolve.datasets import resolve_dataset
from citewalk.graph.resolve.decisions import check_decision
from citewalk.graph.resolve.inputs import RuleInputs
from citewalk.graph.resolve.methods import resolve_methods


class Rule(NamedTuple):
    topic: Topic
    derive: Callable[[str, RuleInputs], list[Node]]
    batch: int = 2_000
    """How many of its jobs are read and written together."""
    feeds: Callable[[Node], str | None] = lambda _: None
    """For a node that it made, the job of a later rule that reads that node."""


def _fed_by_board(node: Node) -> str | None:
    if isinstance(node, Result):
        return node.method and Topic.METHOD + method_key(node.method.name)
    return Topic.DATASET + node.on_dataset.id if isinstance(node, Benchmark) else None


RULES = (
    Rule(Topic.BOARD, resolve_board, batch=100, feeds=_fed_by_board),
    Rule(Topic.METHOD, resolve_methods),
    Rule(Topic.DATASET, resolve_dataset),
    Rule(Topic.DECISION, check_decision, batch=100),
)
