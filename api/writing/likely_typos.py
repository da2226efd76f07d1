"""Likely typos in a table of results: a board or a metric under a slightly different name."""

from collections.abc import Iterable, Iterator

from rapidfuzz import fuzz, process

from citewalk.api.present import wording
from citewalk.graph.model.nodes import Benchmark
from citewalk.graph.model.text import slug, squash
from citewalk.graph.questions.shared.answers import Advice
from citewalk.graph.stores.reader import Reader

_CLOSE = 80
_METRICS_LISTED = 4

Revision = tuple[Benchmark | None, Benchmark]
"""A board as it was before a write, if it was, and as it is now."""


def likely_typos(graph: Reader, revised: Iterable[Revision], tables: set[str]) -> Iterator[Advice]:
    revised = list(revised)
    fresh = {new.id for old, new in revised if not old}
    for old, new in revised:
        if tables.isdisjoint(new.sources):
            continue
        if old:
            yield from _new_metrics(old, new)
        elif near := _nearest(graph, new, fresh):
            yield Advice.of(
                "new-board",
                f"“{new.name}” is a new board. If you meant the task “{near.task}” and the "
                f"dataset “{near.dataset}”, spell them so and load again.",
            )
        known = {warning for metric in old.metrics for warning in metric.warnings} if old else ()
        yield from (
            Advice.of("metric-warning", f"On {new.name}, {w}")
            for m in new.metrics
            for w in m.warnings
            if w not in known
        )


def _new_metrics(old: Benchmark, new: Benchmark) -> Iterator[Advice]:
    known = [metric.name for metric in old.metrics]
    for metric in new.metrics:
        if known and slug(metric.name) not in map(slug, known):
            ranked = process.extract(metric.name, known, processor=squash, limit=None)
            names = wording.listing([name for name, _, _ in ranked], _METRICS_LISTED)
            finding = f"“{metric.name}” is a new metric on {new.name}, ranked apart from {names}."
            yield Advice.of("new-metric", finding)


def _nearest(graph: Reader, board: Benchmark, fresh: set[str]) -> Benchmark | None:
    """The largest older board on the same dataset, or for the same task on one of a close name."""
    same_task = graph.named(Benchmark, f"task:{slug(board.task)}")
    near = graph.named(Benchmark, f"dataset:{slug(board.dataset)}") + [
        other
        for other in same_task
        if fuzz.ratio(board.dataset, other.dataset, processor=squash) >= _CLOSE
    ]
    return max((b for b in near if b.id not in fresh), key=lambda b: b.results, default=None)
