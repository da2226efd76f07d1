"""The failures that a user can cause or repair, each with its exit code and HTTP status."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(frozen=True)
class Candidate:
    """Something that a name may have meant. Its `id` is ready to paste."""

    kind: str
    id: str
    name: str


class CitewalkError(Exception):
    """The base of every failure that is shown as a message rather than a traceback."""

    exit_code = 1
    status = 500

    def __init__(self, message: str, candidates: Sequence[Candidate] = ()) -> None:
        super().__init__(message)
        self.candidates = list(candidates)
        self.argument: str | None = None
        """Which argument is at fault, where a question takes several names."""


@contextmanager
def about_argument(name: str) -> Iterator[None]:
    try:
        yield
    except CitewalkError as error:
        error.argument = name
        raise


class InvalidInputError(CitewalkError, ValueError):
    """Wrong usage, an unreadable file, or input past a limit."""

    exit_code = 2
    status = 422


class MissingExtraError(InvalidInputError, ImportError):
    """An optional dependency is not installed."""


@contextmanager
def needing(extra: str, purpose: str) -> Iterator[None]:
    """Wrap the import of an optional dependency, to tell the user which extra installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{purpose} needs the extra “{extra}”. In citewalk's folder, run "
            f"`pip install '.[{extra}]'`."
        ) from error


class NotFoundError(CitewalkError, LookupError):
    """Nothing has this name. The candidates are near misses."""

    exit_code = 3
    status = 404


class AmbiguousError(CitewalkError, LookupError):
    """Several things have this name. The candidates are those things."""

    exit_code = 3
    status = 409


class UnavailableError(CitewalkError):
    """The store or a service cannot be reached."""

    exit_code = 4
    status = 503


class MidSyncError(UnavailableError):
    """Neo4j holds only part of a graph, because a sync to revision `target` is unfinished."""

    def __init__(self, message: str, target: str) -> None:
        super().__init__(message)
        self.target = target


class NoStoreError(UnavailableError):
    """Nothing has been loaded yet."""
