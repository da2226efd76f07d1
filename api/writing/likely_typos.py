"""Likely typos in a table of results: a board or a metric under a slightly different name."""

from collections.abc import Iterable, Iterator

from rapidfuzz import fuzz, process

from citewalk.api.present import wording
from citewalk.graph.answers import advice
from citewalk.graph.answers.answer import Advice
from citewalk.graph.model.measures import is_setting
from citewalk.graph.model.nodes import Benchmark
from citewalk.graph.model.text import count, slug, squash
from citewalk.graph.names.board_names import boards_meant, kinship, metric_meant, spelling
from citewalk.graph.questions.boards.twin_boards import may_be_one, twins_of
from citewalk.graph.stores.reader import Reader

_CLOSE = 80
_METRICS_LISTED = 4

Revision = tuple[Benchmark | None, Benchmark]
"""A board before a write (None if it is new) and after it."""


def likely_typos(graph: Reader, revised: Iterable[Revision], tables: set[str]) -> Iterator[Advice]:
    revised = list(revised)
    fresh = {new.id for old, new in revised if not old}
    for old, new in revised:
        if tables.isdisjoint(new.sources):
            continue
        if old:
            yield from _new_metrics(old, new)
            yield from _larger_twin(graph, new)
        else:
            yield from _new_board(graph, new, fresh)
        known = {warning for metric in old.metrics for warning in metric.warnings} if old else ()
        yield from (
            Advice.of("metric-warning", f"On {new.name}, {w}")
            for m in new.metrics
            for w in m.warnings
            if w not in known
        )


def _new_metrics(old: Benchmark, new: Benchmark) -> Iterator[Advice]:
    before = {slug(metric.name): metric.results for metric in old.metrics}
    used = [m.name for m in new.metrics if m.results > before.get(slug(m.name), 0)]
    known = [metric.name for metric in old.metrics]
    for name in (name for name in used if known and slug(name) not in before):
        if is_setting(name):
            continue
        ranked = process.extract(name, known, processor=squash, limit=None)
        names = wording.listing([other for other, _, _ in ranked], _METRICS_LISTED)
        finding = f"“{name}” is a new metric on {new.name}, ranked apart from {names}."
        yield advice.join_metrics(
            "new-metric", finding, new.id, metric_meant(name, used, known), name
        )


def _larger_twin(graph: Reader, board: Benchmark) -> Iterator[Advice]:
    for doubt in [d for _, d in twins_of(graph, board) if d.second.name == board.name][:1]:
        finding = f"“{board.name}” is probably the larger board “{doubt.first.name}”."
        yield advice.join_them("same-board", finding, doubt)


def _new_board(graph: Reader, board: Benchmark, fresh: set[str]) -> Iterator[Advice]:
    """Warn that a new board may be a typo. Boards of other tasks are named, but get no action."""
    meant = [b for b in boards_meant(graph, board.dataset, board.task) if b.id not in fresh]
    near = [other for other in meant if kinship(board.task, other.task)]
    near += (other for other in _misspelt(graph, board) if other.id not in fresh)
    others = [b for b in boards_meant(graph, board.dataset, or_longer=True) if b.id not in fresh]
    longer = [b for b in others if slug(b.task) == slug(board.task) and may_be_one(board, b)]
    near += longer if len(longer) == 1 else ()
    finding = f"“{board.name}” is a new board, so its ranks mean little."
    if near:
        finding += f" Perhaps you mean “{near[0].name}”, with {count(near[0].results, 'result')}."
        pair = (f"benchmark:{one.id}" for one in (near[0], board))
        yield advice.join_pair("new-board", finding, *pair)
    elif others:
        sized = [f"{other.id} ({count(other.results, 'result')})" for other in others[:3]]
        finding += f" Its dataset also has {', '.join(sized)}."
        yield Advice.of("new-board", f"{finding} If you mean one, load the file again onto it.")


def _misspelt(graph: Reader, board: Benchmark) -> list[Benchmark]:
    """Boards of the same task with a similar name. Numbers and short words must match exactly."""

    def marks(dataset: str) -> set[str]:
        return {part for part in spelling(dataset) if len(part) < 3 or part.isdigit()}

    close = (
        other
        for other in graph.named(Benchmark, f"task:{slug(board.task)}")
        if fuzz.ratio(board.dataset, other.dataset, processor=squash) >= _CLOSE
        and marks(board.dataset) == marks(other.dataset)
    )
    return sorted(close, key=lambda other: -other.results)
