"""`same`, `different`, `direction` and `origin`: decisions that override every rule."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from citewalk.api.changes import Changed
from citewalk.api.present.actions import spelled
from citewalk.api.writing.outcome import changed_by
from citewalk.graph.answers.advice import drop_decision
from citewalk.graph.errors import InvalidInputError, NotFoundError
from citewalk.graph.model.decisions import (
    BoardDecision,
    ComponentDecision,
    Decision,
    DirectionDecision,
    MethodDecision,
    MetricDecision,
    OriginDecision,
    PaperDecision,
    ProtocolDecision,
    ResultDecision,
    RowOriginDecision,
    StatedRow,
)
from citewalk.graph.model.nodes import Benchmark, Method, Result, UnmatchedDecision
from citewalk.graph.model.protocols import Protocol
from citewalk.graph.model.records import ResultRecord
from citewalk.graph.model.text import method_key, metric_key, slug, words
from citewalk.graph.names.naming import (
    as_id,
    checked,
    find_benchmark,
    find_method,
    find_paper,
    find_result,
    spelled_id,
)
from citewalk.graph.questions.boards.standings import find_metric
from citewalk.graph.resolve.boards import rows_by_id
from citewalk.graph.resolve.decisions import on_boards, same_boards
from citewalk.graph.resolve.inputs import RuleInputs
from citewalk.graph.resolve.joining import join_decided
from citewalk.graph.resolve.methods import is_meant
from citewalk.graph.resolve.metrics import is_named
from citewalk.graph.resolve.rows import Row, is_about
from citewalk.graph.stores.reader import Reader
from citewalk.graph.stores.sqlite.store import SqliteStore
from citewalk.graph.stores.sqlite.write.writer import Writer


def direction(store: SqliteStore, benchmark: str, metric: str, better: str | None) -> Changed:
    if (said := better and better.lower()) not in ("higher", "lower", None):
        raise InvalidInputError("The direction must be higher or lower.")
    with _writing(store, undo=not said) as writer:
        board, taken = find_benchmark(writer.graph, benchmark)
        found = find_metric(board, metric)
        assert found is not None
        boards, names = (board.id, *board.same_as), (found.name, *found.other_names)
        writer.retract(
            DirectionDecision,
            lambda d: d.board in boards and any(is_named(name, d.metric) for name in names),
        )
        if said:
            writer.decide(DirectionDecision(board=board.id, metric=found.name, direction=said))
    outcome = f"{said} is better" if said else "the direction is no longer set by you"
    changed = changed_by(writer, f"For {found.name} on {board.name}, {outcome}.")
    changed.taken_for = [taken]
    return changed


def decide(store: SqliteStore, first: str, second: str, *, same: bool, undo: bool) -> Changed:
    kinds = {
        "benchmark:": _on_boards,
        "result:": _on_results,
        "metric:": _on_metrics,
        "method:": _on_components,
        "": _on_papers,
    }
    prefix = next(p for p in kinds if first.startswith(p) or second.startswith(p))
    decide_on = kinds[prefix]
    with _writing(store, undo) as writer:
        outcome = decide_on(
            writer, first.removeprefix(prefix), second.removeprefix(prefix), same, undo
        )
    if writer.refused and decide_on is _on_papers and same and not undo:
        outcome = f"{first} and {second} are declared the same, against another decision of yours."
    return changed_by(writer, outcome)


def origin(store: SqliteStore, method: str, paper: str | None) -> Changed:
    with _writing(store, undo=paper is None) as writer:
        is_named = paper is not None and paper.strip().lower() != "none"
        taken = [find_paper(writer.graph, paper or "")[1]] if is_named else []
        name, had_one, decisions = _on_origin(writer, method, taken[0].id if taken else None)
        if paper is None and not had_one:
            raise NotFoundError(f"You have not set the origin of {name}.")
        for decision in () if paper is None else decisions:
            writer.decide(decision)
    chosen = taken[0].name if taken else "no paper"
    outcome = f"The origin of {name} is {'left to the rules again' if paper is None else chosen}."
    changed = changed_by(writer, outcome)
    changed.taken_for = taken
    return changed


def _on_origin(writer: Writer, typed: str, paper: str | None) -> tuple[str, bool, list[Decision]]:
    """Retract any earlier decision. Return the subject's name, whether it had one, and new ones."""
    if typed.startswith("result:"):
        result, _ = find_result(writer.graph, typed.removeprefix("result:"))
        if not result.method:
            records = _records(rows_by_id(result.benchmark.id, writer.inputs()), result.id, result)
            had_one = writer.retract(RowOriginDecision, lambda d: any(map(d.row.fits, records)))
            return typed, had_one, [RowOriginDecision(row=StatedRow.of(records[0]), origin=paper)]
        typed = result.method.id
    meant, inputs = _methods(writer.graph, typed), writer.inputs()
    had_one = writer.retract(OriginDecision, lambda d: _is_on(d, meant, inputs))
    new = (OriginDecision(method=part.name, anchor=part.anchor, origin=paper) for part in meant)
    return meant[0].name, had_one, [*new]


def protocol(store: SqliteStore, typed: str, protocols: list[Protocol] | None) -> Changed:
    with _writing(store, undo=protocols is None) as writer:
        result, _ = find_result(writer.graph, typed.removeprefix("result:"))
        records = _records(rows_by_id(result.benchmark.id, writer.inputs()), result.id, result)
        had_one = writer.retract(ProtocolDecision, lambda d: any(map(d.row.fits, records)))
        if protocols is not None:
            writer.decide(ProtocolDecision(row=StatedRow.of(records[0]), protocol=protocols))
        elif not had_one:
            raise NotFoundError(f"You have not set the protocol of {result.name}.")
    now = "left to the rules again" if protocols is None else " and ".join(protocols) or "none"
    return changed_by(writer, f"The protocol of {result.name} is {now}.")


@contextmanager
def _writing(store: SqliteStore, undo: bool) -> Iterator[Writer]:
    """Open a write. If an undo names something no longer loaded, say how to drop the decision."""
    with store.write(create=False) as writer:
        try:
            yield writer
        except NotFoundError as error:
            if not undo or not (unmatched := writer.graph.every(UnmatchedDecision)):
                raise
            ways = " ".join(spelled(drop_decision(decision)) for decision in unmatched[:3])
            raise NotFoundError(f"{error} {ways}") from None


def _methods(graph: Reader, typed: str) -> list[Method]:
    """The named method, followed by any methods that were merged into it."""
    name = checked(typed).removeprefix("method:")
    named = graph.nodes(Method, [name]).get(name) or find_method(graph, name)[0]
    return [named, *graph.nodes(Method, named.folded).values()]


def _is_on(decision: MethodDecision, methods: list[Method], inputs: RuleInputs) -> bool:
    return method_key(decision.method) == method_key(methods[0].name) and any(
        is_meant(decision, method.anchor, inputs) for method in methods
    )


def _on_components(writer: Writer, first: str, second: str, same: bool, undo: bool) -> str:
    if same and not undo:
        raise InvalidInputError("Methods of one name and origin are one. `origin` sets an origin.")
    meant, inputs = _methods(writer.graph, first), writer.inputs()
    name, part = meant[0].name, find_method(writer.graph, second)[0].name
    had_one = writer.retract(
        ComponentDecision, lambda d: d.component == part and _is_on(d, meant, inputs)
    )
    if undo:
        return _undone(had_one, name, part)
    if not had_one and part not in (known.name for method in meant for known in method.builds_on):
        raise InvalidInputError(f"{name} is not taken to build on {part}.")
    for method in meant:
        writer.decide(ComponentDecision(method=method.name, anchor=method.anchor, component=part))
    return f"{name} does not build on {part}."


def _on_papers(writer: Writer, first: str, second: str, same: bool, undo: bool) -> str:
    one, other = _two_ids(writer.graph, first, second, may_be_new=same or undo)
    if undo:
        one, other = _decided_pair(writer.graph, one, other)
    if one == other:
        raise InvalidInputError(f"Both names mean {one}. Name two ids, as `show` lists them.")
    had_one = writer.retract(PaperDecision, lambda d: {d.first, d.second} == {one, other})
    if undo:
        return _undone(had_one, one, other)
    writer.decide(PaperDecision(first=min(one, other), second=max(one, other), same=same))
    return f"{one} and {other} are {'one paper' if same else 'two papers'}."


def _on_results(writer: Writer, first: str, second: str, same: bool, undo: bool) -> str:
    results = [find_result(writer.graph, name)[0] for name in (first, second)]
    board = results[0].benchmark
    if results[1].benchmark != board:
        raise InvalidInputError("The results are on two boards. Declare those the same first.")
    rows = rows_by_id(board.id, writer.inputs())
    ours, theirs = (_records(rows, n, r) for n, r in zip((first, second), results, strict=True))
    had_one = writer.retract(ResultDecision, lambda d: _is_between(d, ours, theirs))
    if undo:
        return _undone(had_one, first, second)
    pairs = [(one, other) for one in ours for other in theirs if one is not other]
    if not pairs or (same and first == second):
        raise InvalidInputError(f"Both names mean the result {results[0].id}.")
    one, other = map(StatedRow.of, pairs[0])
    writer.decide(ResultDecision(first=one, second=other, same=same))
    _refuse_contradiction(board.id, writer.inputs())
    return f"{first} and {second} are {'one result' if same else 'two results'}."


def _records(rows: dict[str, Row], name: str, result: Result) -> list[ResultRecord]:
    """A result's records. If the name means one part of a merged result, only that part's."""
    for row in rows.values():
        if part := row.parts.get(name):
            return part
    row = rows.get(name) or rows[result.id]
    return [r for r in row.records if name in (r.label, r.site_id)] or row.records


def _is_between(d: ResultDecision, ours: list[ResultRecord], theirs: list[ResultRecord]) -> bool:
    ends = ((ours, theirs), (theirs, ours))
    return any(any(map(d.first.fits, a)) and any(map(d.second.fits, b)) for a, b in ends)


def _refuse_contradiction(board: str, inputs: RuleInputs) -> None:
    decided = [d for _, d in on_boards(same_boards(board, inputs), ResultDecision, inputs)]
    joined = join_decided(rows_by_id(board, inputs), decided).values()
    for decision in (d for d in decided if not d.same and d.first != d.second):
        if any(is_about(decision, row, row) for row in joined):
            raise InvalidInputError(
                f"That {decision.claim()} contradicts the results that you declared the same. "
                "Nothing was changed: take one of those decisions back first, with --undo."
            )


def _on_metrics(writer: Writer, first: str, second: str, same: bool, undo: bool) -> str:
    board_name, slash, first = first.partition("/")
    if not slash:
        raise InvalidInputError("Name a metric with its board, as metric:BOARD/NAME.")
    board = find_benchmark(writer.graph, board_name)[0]
    second = second.removeprefix(f"{board_name}/").removeprefix(f"{board.id}/")
    one, other = (_spelling(board, name) for name in (first, second))
    boards, keys = (board.id, *board.same_as), {metric_key(one), metric_key(other)}
    had_one = writer.retract(
        MetricDecision, lambda d: d.board in boards and set(map(metric_key, d.metrics())) == keys
    )
    if undo:
        return _undone(had_one, one, other)
    if len(keys) == 1:
        raise InvalidInputError(f"Both names mean the metric {one}.")
    writer.decide(decision := MetricDecision(board=board.id, first=one, second=other, same=same))
    return f"{decision.claim()}."


def _spelling(board: Benchmark, typed: str) -> str:
    """Which of a metric's several names the user typed."""
    metric = find_metric(board, typed)
    assert metric is not None
    return next(name for name in (metric.name, *metric.other_names) if is_named(name, typed))


def _on_boards(writer: Writer, first: str, second: str, same: bool, undo: bool) -> str:
    if not same:
        raise InvalidInputError("Boards differ unless declared the same. `same --undo` parts them.")
    if undo:
        one, other = _joined_pair(writer.graph, first, second)
        joining = _last_to_join(writer, one, other)
        if not writer.retract(BoardDecision, lambda d: d == joining):
            raise NotFoundError(f"You have not declared {one} and {other} the same.")
        return f"{one} and {other} are two boards again."
    one, other = (find_benchmark(writer.graph, name)[0].id for name in (first, second))
    if one == other:
        raise InvalidInputError(f"Both names already mean {one}.")
    writer.decide(BoardDecision(first=one, second=other))
    return f"{other} is now part of {one}."


def _last_to_join(writer: Writer, one: str, other: str) -> BoardDecision | None:
    """The decision that brought two boards together, perhaps by way of other boards."""
    groups: dict[str, set[str]] = {}
    for decision in writer.decisions(BoardDecision):
        joined = set().union(*(groups.get(board, {board}) for board in decision.boards()))
        if {one, other} <= joined and one != other:
            return decision
        groups |= dict.fromkeys(joined, joined)
    return None


def _undone(had_one: bool, one: str, other: str) -> str:
    if not had_one:
        raise NotFoundError(f"You have made no decision on {one} and {other}.")
    return f"{one} and {other} are left to the rules again."


def _two_ids(graph: Reader, first: str, second: str, *, may_be_new: bool) -> tuple[str, str]:
    """Resolve two names. A typed id is kept as it is, so two ids of one paper can be split."""
    found, failures = [], []
    for name in (first, second):
        try:
            paper, _ = find_paper(graph, name)
            spelled = as_id(name)
            found.append(spelled if spelled and graph.paper_with(spelled) else paper.id)
        except NotFoundError as error:
            failures.append(error)
            if not may_be_new or len(failures) == 2 or not (spelled := spelled_id(name)):
                raise failures[0] from None
            found.append(spelled)
    return found[0], found[1]


def _decided_pair(graph: Reader, one: str, other: str) -> tuple[str, str]:
    """If both names mean one paper with one decision on its ids, return that decision's pair."""
    papers = [paper for name in (one, other) if (paper := graph.paper_with(name))]
    details = graph.details(papers).values()
    known = {name for paper in details for name in paper.ids}
    decided = {
        link.ids
        for paper in details
        for link in paper.id_links
        if link.basis in ("decision", "different") and known.issuperset(link.ids)
    }
    return decided.pop() if len(decided) == 1 and papers[1:] == papers[:1] else (one, other)


def _joined_pair(graph: Reader, first: str, second: str) -> tuple[str, str]:
    """Resolve two merged boards. Search finds only the survivor, so look among its parts."""

    def part(typed: str, board: Benchmark) -> str | None:
        parts = [board.id, *board.same_as]
        named = [name for name in parts if set(words(typed)) <= set(words(name))]
        exact = [name for name in parts if f"-on-{name}".endswith(f"-on-{slug(typed)}")]
        return next((found[0] for found in (exact, named) if len(found) == 1), None)

    for known, unknown in ((first, second), (second, first)):
        with suppress(NotFoundError):
            board = find_benchmark(graph, known)[0]
            if other := part(unknown, board):
                return part(known, board) or board.id, other
    return slug(first), slug(second)
