"""`update`: asks the services about the watched things, and about nothing else."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from filelock import FileLock, Timeout

from citewalk.api.changes import Changed
from citewalk.api.settings import Settings
from citewalk.api.writing.fetching.everything import fetch_all, most_useful
from citewalk.api.writing.fetching.fetch import on_passed_over
from citewalk.api.writing.fetching.ledger import Ledger
from citewalk.api.writing.fetching.run import Failures, Run
from citewalk.api.writing.fetching.watched_boards import BoardUpdate
from citewalk.api.writing.fetching.watched_papers import PaperUpdate
from citewalk.graph import files, limits
from citewalk.graph.answers.answer import Action, Advice
from citewalk.graph.errors import InvalidInputError, UnavailableError
from citewalk.graph.model.nodes import Benchmark, Watch
from citewalk.graph.model.text import count
from citewalk.graph.questions.news.news import news
from citewalk.graph.questions.news.subjects import all_holdings
from citewalk.graph.stores.sqlite.store import SqliteStore
from citewalk.loaders.services.paperswithcode import PapersWithCode
from citewalk.loaders.services.semantic_scholar import SemanticScholar
from citewalk.loaders.services.service import Budget, BudgetSpentError, ServiceRefusedError


def update(store: SqliteStore, settings: Settings, allowed: int | None) -> Changed:
    """A service that stays out does not keep the other from being asked."""
    budget = Budget(limits.REQUESTS if allowed is None else allowed)
    limits.check_range("budget", budget.allowed, 1, limits.REQUESTS)
    with store.read() as graph:
        if not graph.every(Watch):
            raise InvalidInputError("Nothing is watched. Start with `citewalk watch NAME`.")
    ledger, left = Ledger(store), Failures()
    scholar = SemanticScholar(*settings.services.get("s2", (None, None)), budget)
    successor = PapersWithCode(*settings.services.get("pwc", (None, None)), budget)
    scholar.on_wait = successor.on_wait = store.progress.say
    with _alone(store), closing(scholar), closing(successor):
        run = Run(ledger, [scholar], refresh=False)
        papers, boards = (
            PaperUpdate(store, ledger, scholar, left),
            BoardUpdate(store, successor, left),
        )

        def references() -> None:
            """New results bring new papers, which join the graph only by their references."""
            with store.read(limits.EXPORT_SECONDS) as graph:
                watched = {board for one in all_holdings(graph) for board in one.boards}
                reporting = most_useful(graph, graph.nodes(Benchmark, watched).values())
            fetch_all(run, ledger, [scholar], reporting, store.progress)

        steps = [(scholar, papers.run), (successor, boards.run), (scholar, references)]
        out = set[str]()
        try:
            for service, step in steps:
                if service.name not in out and (cause := _refusal(step)):
                    out.add(service.name)
                    left.append(f"{service.title} gave no answer: {cause}.")
        except BudgetSpentError:
            left.append(f"The budget of {count(budget.allowed, 'request')} is spent.")
    if causes := " ".join(left + run.causes):
        raise UnavailableError(f"{causes} What arrived is kept, and a new run goes on.")
    changed = ledger.change()
    changed.outcome = f"Made {count(budget.spent, 'request')}."
    changed.advise([*papers.gaps(), *boards.gaps(), *on_passed_over(run)])
    with store.read() as graph:
        if total := news(graph, limit=0).total:
            finding = f"There {'is' if total == 1 else 'are'} {count(total, 'item')} of news."
            changed.advise([Advice.of("news", finding, Action.of("news"))])
    return changed


def _refusal(step: Callable[[], None]) -> str | None:
    try:
        step()
    except ServiceRefusedError as error:
        return str(error)
    return None


@contextmanager
def _alone(store: SqliteStore) -> Iterator[None]:
    """Two runs at once, as from cron, would together break the services' limits."""
    lock = FileLock(f"{store.path}-update", blocking=False)
    with files.explained(store.path):
        try:
            lock.acquire()
        except Timeout:
            raise UnavailableError("Another update of this store is running.") from None
    try:
        yield
    finally:
        lock.release()
