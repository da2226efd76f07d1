"""Running the jobs that a write has put out of date, on all cores if there are many.

A job owns the nodes that it makes, and the table `dependency` holds the tags that it read.
"""

import sqlite3
from dataclasses import dataclass, field
from functools import cache, partial
from typing import cast

from citewalk.graph.model.nodes import Benchmark
from citewalk.graph.parallel import Workers
from citewalk.graph.resolve.rules import RULES
from citewalk.graph.stores.sqlite.database import as_json
from citewalk.graph.stores.sqlite.write.change import Change, chunks
from citewalk.graph.stores.sqlite.write.intake import touch
from citewalk.graph.stores.sqlite.write.nodes import NodeBatch, NodeRows
from citewalk.graph.stores.sqlite.write.parent_connection import ParentConnection
from citewalk.graph.stores.sqlite.write.result_index import Links, refresh_results
from citewalk.graph.stores.sqlite.write.rule_inputs import StoreInputs

_BOARDS_NOTED = 50
_Task = tuple[int, list[str]]  # A rule's place in `RULES`, and some of its jobs.


@dataclass
class _Derived:
    nodes: NodeRows
    links: Links = field(default_factory=Links)
    read: list[tuple[str, str]] = field(default_factory=list)  # Rows of `dependency`.
    fed: set[str] = field(default_factory=set)
    boards: list[tuple[Benchmark | None, Benchmark]] = field(default_factory=list)


def run_rules(change: Change, workers: Workers) -> None:
    """The jobs of one rule do not read each other's nodes, so they may run while others save."""
    db, links, here = change.db, Links(), partial(_derive, StoreInputs(change.db))
    for place, rule in enumerate(RULES):
        jobs, fed = sorted(job for job in change.jobs if job.startswith(rule.tag)), set[str]()
        db.execute(
            "DELETE FROM dependency WHERE job IN (SELECT value FROM json_each(?))", [as_json(jobs)]
        )
        tasks = ((place, some) for some in chunks(jobs, rule.batch))
        for derived in workers.in_order(_derive_elsewhere, tasks, here):
            links.absorb(derived.links, derived.nodes.save(change))
            db.insert("OR FAIL INTO dependency", derived.read)
            fed |= derived.fed
            change.boards += derived.boards[: _BOARDS_NOTED - len(change.boards)]
        touch(change, fed)
    refresh_results(change, links)


def _derive(inputs: StoreInputs, task: _Task) -> _Derived:
    rule, jobs = RULES[task[0]], task[1]
    inputs.read_ahead(jobs)
    batch = NodeBatch(inputs.db, jobs)
    derived = _Derived(batch.changes)
    for job in jobs:
        inputs.tags.clear()
        made = batch.replace(job, rule.derive(job.removeprefix(rule.tag), inputs))
        derived.read += [(tag, job) for tag in inputs.tags if tag != job]
        changed = (node for _, old, new in made if old is not new for node in (old, new) if node)
        derived.fed.update(tag for node in changed for tag in rule.feeds(node))
        derived.links.note(made)
        for _, old, new in made[:1]:
            if isinstance(new, Benchmark):
                derived.boards.append((cast(Benchmark | None, old), new))
    return derived


def _derive_elsewhere(task: _Task) -> _Derived:
    return _derive(_inputs_of_worker(), task)


@cache
def _inputs_of_worker() -> StoreInputs:
    """A worker lasts for one write, as the papers that this remembers do."""
    return StoreInputs(cast(sqlite3.Connection, ParentConnection()))
