"""`fetch --benchmark B --service pwc`: gets a board's current results from paperswithcode.co."""

from collections.abc import Callable, Iterable
from contextlib import closing
from typing import TypeVar

from citewalk.api.changes import Changed
from citewalk.api.settings import Settings
from citewalk.api.writing.likely_typos import likely_typos
from citewalk.api.writing.outcome import changed_by
from citewalk.graph.errors import (
    AmbiguousError,
    Candidate,
    NoStoreError,
    NotFoundError,
    UnavailableError,
)
from citewalk.graph.model.records import Account, Source
from citewalk.graph.model.text import clean, count, slug
from citewalk.graph.names.board_names import kinship, spelling
from citewalk.graph.names.naming import checked, find_benchmark
from citewalk.graph.questions.inventory import SourceItem
from citewalk.graph.stores.sqlite.store import SqliteStore
from citewalk.loaders.services.paperswithcode import Named, PapersWithCode
from citewalk.loaders.services.service import (
    Budget,
    BudgetSpentError,
    ServiceRefusedError,
    new_account,
)

_LISTED = 15
_Item = TypeVar("_Item")


def fetch_board(store: SqliteStore, settings: Settings, name: str, budget: Budget) -> Changed:
    """A board takes few requests, so it is always fetched in full and replaced in one write."""
    task, dataset, is_loaded = _meant(store, name)
    store.progress.stage(f"Fetching from {PapersWithCode.title}")
    try:
        with closing(
            PapersWithCode(*settings.services.get("pwc", (None, None)), budget)
        ) as service:
            theirs = find_board(service, task, dataset)
            ours = (task, dataset) if is_loaded else (theirs[0].name, theirs[1].name)
            source = board_source(service, theirs, *ours)
    except ServiceRefusedError as error:
        raise UnavailableError(f"{PapersWithCode.title} gave no answer: {error}.") from None
    except BudgetSpentError:
        cause = f"The board takes more than {count(budget.allowed, 'request')}: raise --budget."
        raise UnavailableError(cause) from None
    with store.write() as writer:
        loaded = writer.load(source)
    found = f"{count(loaded.tally.loaded, 'result')} for {' on '.join(p.name for p in theirs)}"
    changed = changed_by(writer, clean(f"{PapersWithCode.title} has {found}."))
    changed.sources = [SourceItem.of(loaded)]
    with store.read() as graph:
        changed.advise(likely_typos(graph, writer.change.boards, {source.name}))
    return changed


def board_source(
    service: PapersWithCode, theirs: tuple[Named, Named], task: str, dataset: str
) -> Source:
    """The results of the service's task and dataset, put on our board of these names."""
    account = new_account()
    records = list(service.results(*theirs, {"task": task, "dataset": dataset}, account))
    name = f"fetched/pwc/{slug(f'{task} on {dataset}')}"
    return Source(name, Account(format="pwc", tally=account.tally), records)


def called(dataset: str, among: Iterable[_Item], name: Callable[[_Item], str]) -> list[_Item]:
    """Those that have the dataset's name, or else another spelling of it."""
    names = [(item, name(item)) for item in among]
    wanted = "".join(spelling(dataset))
    same = [item for item, other in names if other.casefold() == dataset.casefold()]
    return same or [item for item, other in names if "".join(spelling(other)) == wanted]


def _meant(store: SqliteStore, name: str) -> tuple[str, str, bool]:
    """The task and dataset of a loaded board, or else of "TASK on DATASET" or "DATASET"."""
    try:
        with store.read() as graph:
            board, _ = find_benchmark(graph, name)
        return board.task, board.dataset, True
    except (NotFoundError, NoStoreError):
        task, _, dataset = checked(name).rpartition(" on ")
        return task, dataset, False


def find_board(service: PapersWithCode, task: str, dataset: str) -> tuple[Named, Named]:
    word = "".join(spelling(dataset)[:1])  # The service looks for it within its names.
    is_telling = len(word) > 2 and word in dataset.casefold()
    near = service.datasets(word if is_telling else dataset.casefold(), slug(task) or None)
    same = called(dataset, near, lambda other: other.name)
    boards = [(theirs, data) for data in same[:_LISTED] for theirs in service.tasks(data)]
    best = max((kinship(task, theirs.name) for theirs, _ in boards), default=0)
    fitting = [b for b in boards if not task or 0 < kinship(task, b[0].name) == best]
    if len(fitting) == 1:
        return fitting[0]
    names = [f"{t.name} on {d.name}" for t, d in fitting or boards] or [d.name for d in near]
    candidates = [Candidate("benchmark", clean(other), "") for other in names[:_LISTED]]
    if fitting:
        raise AmbiguousError(f"{service.title} has several such boards. Name one.", candidates)
    raise NotFoundError(f"{service.title} has no board on {dataset} for that task.", candidates)
