"""Running the jobs that a write has put out of date.

A job owns the nodes that it makes, and the table `dependency` holds the tags that it read.
"""

from collections.abc import Callable, Iterator
from functools import partial

from citewalk.graph.model.nodes import Benchmark
from citewalk.graph.resolve.rules import RULES, Rule
from citewalk.graph.stores.sqlite.database import as_json
from citewalk.graph.stores.sqlite.write.change import Change, chunks
from citewalk.graph.stores.sqlite.write.intake import touch
from citewalk.graph.stores.sqlite.write.nodes import Made, NodeBatch
from citewalk.graph.stores.sqlite.write.role_index import RoleIndex
from citewalk.graph.stores.sqlite.write.rule_inputs import StoreInputs

_BOARDS_NOTED = 50


def run_rules(change: Change) -> None:
    inputs, roles = StoreInputs(change.db), RoleIndex(change)
    for rule in RULES:
        fed: set[str] = set()
        for made in _run(change, inputs, rule):
            changed = (
                node for _, old, new in made if old is not new for node in (old, new) if node
            )
            fed.update(tag for node in changed for tag in rule.feeds(node))
            roles.note(made)
            for _, old, new in made[:1]:
                if isinstance(new, Benchmark) and len(change.boards) < _BOARDS_NOTED:
                    change.boards.append((old if isinstance(old, Benchmark) else None, new))
        touch(change, fed)
    roles.refresh()


def _run(change: Change, inputs: StoreInputs, rule: Rule) -> Iterator[list[Made]]:
    """Save each batch after reading the next, so that SQLite writes while the rules run."""
    save_last: Callable[[], object] = list
    for jobs in chunks(sorted(j for j in change.jobs if j.startswith(rule.tag)), rule.batch):
        change.db.execute(
            "DELETE FROM dependency WHERE job IN (SELECT value FROM json_each(?))", [as_json(jobs)]
        )
        inputs.read_ahead(jobs)
        batch = NodeBatch(change, jobs)
        save_last()
        dependencies = []
        for job in jobs:
            inputs.tags.clear()
            nodes = rule.derive(job.removeprefix(rule.tag), inputs)
            dependencies += [(tag, job) for tag in inputs.tags if tag != job]
            yield batch.replace(job, nodes)
        save_last = partial(_save, change, batch, dependencies)
    save_last()


def _save(change: Change, batch: NodeBatch, dependencies: list[tuple[str, str]]) -> None:
    batch.save()
    change.db.insert("OR FAIL INTO dependency", dependencies)
