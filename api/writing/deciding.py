"""`same`, `different` and `direction`: the user's decisions, which override every rule."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from citewalk.api.changes import Changed
from citewalk.api.writing.outcome import changed_by
from citewalk.graph.errors import InvalidInputError, NotFoundError
from citewalk.graph.model.decisions import (
    BoardDecision,
    DirectionDecision,
    PaperDecision,
    ResultDecision,
    StatedRow,
)
from citewalk.graph.model.nodes import UnmatchedDecision
from citewalk.graph.model.text import metric_key, slug, words
from citewalk.graph.questions.shared.advice import drop_decision
from citewalk.graph.questions.shared.naming import (
    as_id,
    find_benchmark,
    find_paper,
    find_result,
    spelled_id,
)
from citewalk.graph.questions.shared.standings import find_metric
from citewalk.graph.resolve.boards import rows_by_id
from citewalk.graph.resolve.rows import is_about
from citewalk.graph.stores.reader import Reader
from citewalk.graph.stores.sqlite.store import SqliteStore
from citewalk.graph.stores.sqlite.write.writer import Writer

BOARD, RESULT = "benchmark:", "result:"


def direction(store: SqliteStore, benchmark: str, metric: str, better: str | None) -> Changed:
    if (said := better and better.lower()) not in ("higher", "lower", None):
        raise InvalidInputError("The direction must be higher or lower.")
    with _writing(store, undo=not said) as writer:
        board, taken = find_benchmark(writer.graph, benchmark)
        found = find_metric(board, metric)
        assert found is not None
        boards, key = (board.id, *board.same_as), metric_key(found.name)
        writer.retract(
            DirectionDecision, lambda d: d.board in boards and metric_key(d.metric) == key
        )
        if said:
            writer.decide(DirectionDecision(board=board.id, metric=found.name, direction=said))
    outcome = f"{said} is better" if said else "the direction is no longer set by you"
    changed = changed_by(writer, f"For {found.name} on {board.name}, {outcome}.")
    changed.taken_for = [taken]
    return changed


def decide(store: SqliteStore, first: str, second: str, *, same: bool, undo: bool) -> Changed:
    prefix = next((p for p in (BOARD, RESULT) if first.startswith(p) or second.startswith(p)), "")
    decide_on = {BOARD: _on_boards, RESULT: _on_results, "": _on_papers}[prefix]
    with _writing(store, undo) as writer:
        outcome = decide_on(
            writer, first.removeprefix(prefix), second.removeprefix(prefix), same, undo
        )
    if writer.refused and decide_on is _on_papers and same and not undo:
        outcome = f"{first} and {second} are declared the same, against another decision of yours."
    return changed_by(writer, outcome)


@contextmanager
def _writing(store: SqliteStore, undo: bool) -> Iterator[Writer]:
    """A decision about what is no longer loaded cannot be undone by that name."""
    with store.write(create=False) as writer:
        try:
            yield writer
        except NotFoundError as error:
            if not undo or not (unmatched := writer.graph.every(UnmatchedDecision)):
                raise
            ways = " ".join(drop_decision(decision).text for decision in unmatched[:3])
            raise NotFoundError(f"{error} {ways}") from None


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
    if results[0].benchmark != results[1].benchmark:
        raise InvalidInputError("The results are on two boards. Declare those the same first.")
    rows = rows_by_id(results[0].benchmark.id, writer.inputs())
    one, other = (n if n in rows else r.id for n, r in zip((first, second), results, strict=True))
    had_one = writer.retract(ResultDecision, lambda d: is_about(d, rows[one], rows[other]))
    if undo:
        return _undone(had_one, one, other)
    if one == other:
        raise InvalidInputError(f"Both names mean the result {one}.")
    stated = [StatedRow.of(rows[name].records[0]) for name in (one, other)]
    writer.decide(ResultDecision(first=stated[0], second=stated[1], same=same))
    return f"{one} and {other} are {'one result' if same else 'two results'}."


def _on_boards(writer: Writer, first: str, second: str, same: bool, undo: bool) -> str:
    if not same:
        raise InvalidInputError("Boards differ unless declared the same. `same --undo` parts them.")
    if undo:
        one, other = _joined_pair(writer.graph, first, second)
        if not writer.retract(BoardDecision, lambda d: {d.first, d.second} == {one, other}):
            raise NotFoundError(f"You have not declared {one} and {other} the same.")
        return f"{one} and {other} are two boards again."
    one, other = (find_benchmark(writer.graph, name)[0].id for name in (first, second))
    if one == other:
        raise InvalidInputError(f"Both names already mean {one}.")
    writer.decide(BoardDecision(first=one, second=other))
    return f"{other} is now part of {one}."


def _undone(had_one: bool, one: str, other: str) -> str:
    if not had_one:
        raise NotFoundError(f"You have made no decision on {one} and {other}.")
    return f"{one} and {other} are left to the rules again."


def _two_ids(graph: Reader, first: str, second: str, *, may_be_new: bool) -> tuple[str, str]:
    """An id stands for itself, not for its paper, so that two ids of one paper can be parted."""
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
    """After a merge both names may mean one paper. If one decision made it, that is meant."""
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
    """A board that was absorbed is no longer found by search, so look among the other's."""
    for kept, absorbed in ((first, second), (second, first)):
        with suppress(NotFoundError):
            board = find_benchmark(graph, kept)[0]
            named = [other for other in board.same_as if set(words(absorbed)) <= set(words(other))]
            if len(named) == 1 and slug(kept) not in board.same_as:
                return board.id, named[0]
    return slug(first), slug(second)
