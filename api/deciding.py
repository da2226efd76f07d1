"""`same`, `different` and `direction`: the user's word, which overrides every rule."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from citewalk.api.changes import Changed
from citewalk.graph.errors import InvalidInputError, NotFoundError
from citewalk.graph.model.nodes import Benchmark
from citewalk.graph.model.scores import Direction
from citewalk.graph.model.text import slug
from citewalk.graph.questions.naming import find_benchmark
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


def same_boards(store: Path, first: str, second: str, *, undo: bool) -> Changed:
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
    """The board that was absorbed no longer answers to its words, but there is seldom a doubt."""
    board: Benchmark | None = None
    with suppress(NotFoundError):
        board = find_benchmark(graph, first)[0]
    board = board or find_benchmark(graph, second)[0]
    if len(board.same_as) == 1:
        return board.id, board.same_as[0]
    return slug(first) if slug(first) in board.same_as else board.id, slug(second)


@contextmanager
def _deciding(store: Path) -> Iterator[Writer]:
    with database.reading(store):  # A decision never starts a store.
        pass
    with write(store) as writer:
        yield writer
