"""`same`, `different` and `direction`: the user's word, which overrides every rule."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from citewalk.api.changes import Changed
from citewalk.graph.errors import InvalidInputError, NotFoundError
from citewalk.graph.model import ids
from citewalk.graph.model.scores import Direction
from citewalk.graph.model.text import slug, words
from citewalk.graph.questions.naming import find_benchmark, find_paper, spelled_id
from citewalk.graph.questions.standings import find_metric
from citewalk.graph.stores.reader import Reader
from citewalk.graph.stores.sqlite import database
from citewalk.graph.stores.sqlite.write import decisions
from citewalk.graph.stores.sqlite.write.writer import Writer, write

BOARD = "benchmark:"


def direction(store: Path, benchmark: str, metric: str, better: str | None) -> Changed:
    choices: dict[str | None, Direction | None] = {"higher": "higher", "lower": "lower", None: None}
    if (said := better and better.lower()) not in choices:
        raise InvalidInputError("The direction must be higher or lower.")
    with _deciding(store) as writer:
        board, taken = find_benchmark(writer.graph, benchmark)
        found = find_metric(board, metric)
        assert found is not None
        decisions.set_direction(writer.change, board.id, found.name, choices[said])
    outcome = f"{said} is better" if said else "the direction is no longer set by you"
    return Changed.by(writer, f"For {found.name} on {board.name}, {outcome}.", [taken])


def decide(store: Path, first: str, second: str, *, same: bool, undo: bool) -> Changed:
    if first.startswith(BOARD) or second.startswith(BOARD):
        if not same:
            raise InvalidInputError(
                "Boards differ unless declared the same. `same --undo` parts them."
            )
        return _same_boards(store, first, second, undo=undo)
    with _deciding(store) as writer:
        one, other = _two_ids(writer.graph, first, second, may_be_new=same or undo)
        if undo:
            one, other = _decided_pair(writer.graph, one, other)
        if one == other:
            raise InvalidInputError(f"Both names mean {one}. Name two ids, as `show` lists them.")
        had_one = decisions.decide_papers(writer.change, one, other, None if undo else same)
        if undo and not had_one:
            raise NotFoundError(f"You have made no decision on {one} and {other}.")
    verdict = (
        "are left to the rules again" if undo else f"are {'one paper' if same else 'two papers'}"
    )
    if writer.refused and same and not undo:
        verdict = "are declared the same, against another decision of yours"
    return Changed.by(writer, f"{one} and {other} {verdict}.")


def _two_ids(graph: Reader, first: str, second: str, *, may_be_new: bool) -> tuple[str, str]:
    """An id stands for itself, not for its paper, so that two ids of one paper can be parted."""
    found, failures = [], []
    for name in (first, second):
        try:
            paper, taken = find_paper(graph, name)
            found.append(ids.normalise(name) if taken.how == "its id" else paper.id)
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


def _same_boards(store: Path, first: str, second: str, *, undo: bool) -> Changed:
    first, second = first.removeprefix(BOARD), second.removeprefix(BOARD)
    with _deciding(store) as writer:
        if undo:
            one, other = _joined_pair(writer.graph, first, second)
            if not decisions.split_boards(writer.change, one, other):
                raise NotFoundError(f"You have not declared {one} and {other} the same.")
            outcome = f"{one} and {other} are two boards again."
        else:
            one, other = (find_benchmark(writer.graph, name)[0].id for name in (first, second))
            if one == other:
                raise InvalidInputError(f"Both names already mean {one}.")
            decisions.join_boards(writer.change, one, other)
            outcome = f"{other} is now part of {one}."
    return Changed.by(writer, outcome)


def _joined_pair(graph: Reader, first: str, second: str) -> tuple[str, str]:
    """A board that was absorbed is no longer found by search, so look among the other's."""
    for kept, absorbed in ((first, second), (second, first)):
        with suppress(NotFoundError):
            board = find_benchmark(graph, kept)[0]
            named = [other for other in board.same_as if set(words(absorbed)) <= set(words(other))]
            if len(named) == 1 and slug(kept) not in board.same_as:
                return board.id, named[0]
    return slug(first), slug(second)


@contextmanager
def _deciding(store: Path) -> Iterator[Writer]:
    database.require(store)
    with write(store) as writer:
        yield writer
