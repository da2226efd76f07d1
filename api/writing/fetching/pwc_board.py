"""`fetch --benchmark B --service pwc`: gets a board's current results from paperswithcode.co."""

from contextlib import closing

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


def fetch_board(store: SqliteStore, settings: Settings, name: str, budget: Budget) -> Changed:
    """A board takes few requests, so it is always fetched in full and replaced in one write."""
    task, dataset, is_loaded = _meant(store, name)
    account = new_account()
    store.progress.stage(f"Fetching from {PapersWithCode.title}")
    try:
        with closing(
            PapersWithCode(*settings.services.get("pwc", (None, None)), budget)
        ) as service:
            theirs = _find(service, task, dataset)
            task, dataset = (task, dataset) if is_loaded else (part.name for part in theirs)
            records = list(service.results(*theirs, {"task": task, "dataset": dataset}, account))
    except ServiceRefusedError as error:
        raise UnavailableError(f"{PapersWithCode.title} gave no answer: {error}.") from None
    except BudgetSpentError:
        cause = f"The board takes more than {count(budget.allowed, 'request')}: raise --budget."
        raise UnavailableError(cause) from None
    source = f"fetched/pwc/{slug(f'{task} on {dataset}')}"
    with store.write() as writer:
        loaded = writer.load(Source(source, Account(format="pwc", tally=account.tally), records))
    found = f"{count(account.tally.loaded, 'result')} for {' on '.join(p.name for p in theirs)}"
    changed = changed_by(writer, clean(f"{PapersWithCode.title} has {found}."))
    changed.sources = [SourceItem.of(loaded)]
    with store.read() as graph:
        changed.advise(likely_typos(graph, writer.change.boards, {source}))
    return changed


def _meant(store: SqliteStore, name: str) -> tuple[str, str, bool]:
    """The task and dataset of a loaded board, or else of "TASK on DATASET" or "DATASET"."""
    try:
        with store.read() as graph:
            board, _ = find_benchmark(graph, name)
        return board.task, board.dataset, True
    except (NotFoundError, NoStoreError):
        task, _, dataset = checked(name).rpartition(" on ")
        return task, dataset, False


def _find(service: PapersWithCode, task: str, dataset: str) -> tuple[Named, Named]:
    wanted = spelling(dataset)
    near = service.datasets("".join(wanted[:1]) or dataset, slug(task) or None)
    same = [other for other in near if other.name.casefold() == dataset.casefold()]
    same = same or [other for other in near if "".join(spelling(other.name)) == "".join(wanted)]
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
