"""The `fetch` command: resolves names, follows citations to a depth, and reports gaps."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial

from citewalk.api.changes import Changed
from citewalk.api.present.actions import spelled
from citewalk.api.present.wording import listing
from citewalk.api.settings import Settings
from citewalk.api.writing.fetching.everything import fetch_all, rounds
from citewalk.api.writing.fetching.ledger import Ledger
from citewalk.api.writing.fetching.pwc_board import fetch_board
from citewalk.api.writing.fetching.run import Run
from citewalk.api.writing.fetching.texts import fetch_texts
from citewalk.graph import limits
from citewalk.graph.answers.answer import Action, Advice
from citewalk.graph.errors import InvalidInputError, NoStoreError, NotFoundError, UnavailableError
from citewalk.graph.model import ids
from citewalk.graph.model.text import count
from citewalk.graph.names.naming import find_paper, spelled_id
from citewalk.graph.questions.boards.standings import papers_and_guesses, standings
from citewalk.graph.stores.sqlite.store import SqliteStore
from citewalk.loaders.services.arxiv import Arxiv
from citewalk.loaders.services.openalex import OpenAlex
from citewalk.loaders.services.semantic_scholar import SemanticScholar
from citewalk.loaders.services.service import Budget, BudgetSpentError, Wanted

_SERVICES = {service.name: service for service in (SemanticScholar, OpenAlex)}


@dataclass(frozen=True)
class Request:
    papers: Sequence[str]
    benchmark: str | None
    service: str | None
    depth: int
    budget: int
    refresh: bool
    all: bool = False
    details: bool = False
    text: bool = False
    task: str | None = None  # With `all`, only this task and its subtasks.

    def __post_init__(self) -> None:
        is_named = bool(self.papers or self.benchmark)
        if is_named == self.all:
            raise InvalidInputError("Name a paper to fetch, or a --benchmark, or else give --all.")
        if self.service not in (None, *_SERVICES, "pwc"):
            raise InvalidInputError(f"The service must be {', '.join(_SERVICES)} or pwc.")
        if self.service == "pwc" and (self.papers or not self.benchmark or self.details):
            raise InvalidInputError("--service pwc gets a board's results: give only --benchmark.")
        if self.depth > 1 and (self.all or self.details):
            raise InvalidInputError("--depth does not go with --all or --details.")
        if self.text and (self.all or self.details or self.service or self.depth > 1):
            raise InvalidInputError(
                "--text does not go with --all, --details, --service or --depth."
            )
        limits.check_range("depth", self.depth, 1, limits.DEPTH)
        limits.check_range("budget", self.budget, 1, limits.REQUESTS)


def fetch(store: SqliteStore, settings: Settings, request: Request) -> Changed:
    budget = Budget(request.budget)
    if request.service == "pwc":
        return fetch_board(store, settings, request.benchmark or "", budget)
    if request.text:
        arxiv = Arxiv(settings.arxiv, None, budget)
        return fetch_texts(store, arxiv, request.papers, request.benchmark, request.refresh)
    return _from_services(store, settings, request, budget)


def _from_services(
    store: SqliteStore, settings: Settings, request: Request, budget: Budget
) -> Changed:
    named = list(dict.fromkeys(_paper(store, name) for name in request.papers))
    on_board = _with_results(store, request) if request.benchmark else []
    opaque = [paper for paper in (*named, *on_board) if not ids.is_public(paper.id)]
    if named and set(named) <= set(opaque) and not on_board:
        raise NotFoundError(spelled(_on_opaque(opaque)))
    named, on_board = ([p for p in papers if p not in opaque] for papers in (named, on_board))

    ledger = Ledger(store)
    store.progress.stage("Fetching", budget.allowed, lambda: budget.spent)
    is_spent = False
    with ExitStack() as stack:
        services = [
            stack.enter_context(
                closing(service(*settings.services.get(name, (None, None)), budget))
            )
            for name, service in _SERVICES.items()
            if request.service in (None, name)
        ]
        run = Run(ledger, services, refresh=request.refresh)
        in_full = partial(fetch_all, run, ledger, services, progress=store.progress)
        ask = run.details if request.details else in_full
        try:
            if request.all:
                for papers in rounds(store, request.task):
                    on_board += papers
                    ask(papers)
            elif request.details:
                run.details([*named, *on_board])
            else:
                run.references(on_board, in_detail=False)
                _spread(run, ledger, named, request.depth)
        except BudgetSpentError:
            is_spent = True

    refusals = run.causes
    known = ledger.known([*named, *on_board])
    missing = [paper.id for paper in named if paper not in known]
    changed = ledger.change()
    is_in_vain = (is_spent or missing) and not changed.added.sources
    if run.is_stuck or (refusals and (request.all or is_in_vain)):
        raise UnavailableError(
            f"{' '.join(refusals)} What arrived is kept, and a new run goes on from there."
        )
    if missing and not known and not is_spent:
        raise NotFoundError(f"No service that was asked knows {', '.join(missing)}.")
    changed.outcome = f"Made {count(budget.spent, 'request')}."
    if not budget.spent and not opaque:
        changed.outcome = "There was nothing new to ask for. --refresh asks again."
    incomplete = [paper.id for paper, is_complete in known.values() if not is_complete]
    changed.advise(Advice.of("service-refused", refusal) for refusal in refusals)
    if is_spent:
        again = ", without refresh," * request.refresh
        finding = f"The budget is spent. The same command{again} goes on from here."
        changed.advise([Advice.of("budget-spent", finding)])
    changed.advise(on_passed_over(run))
    changed.advise(_gaps(missing, [] if request.details else incomplete, opaque))
    return changed


def _spread(run: Run, ledger: Ledger, papers: list[Wanted], depth: int) -> None:
    """Fetch level by level. References come before citers, because they can be batched."""
    seen: set[str] = set()
    for level in range(depth):
        run.references(papers, in_detail=level == 0)
        for paper in papers:
            run.citers(paper)
        known = ledger.known(papers)
        if level + 1 == depth or run.is_stuck or not known:
            return
        seen.update(paper.id for paper, _ in known.values())
        papers = [paper for paper in ledger.neighbours(papers) if paper.id not in seen]


def _paper(store: SqliteStore, name: str) -> Wanted:
    try:
        with store.read() as graph:
            return Wanted((find_paper(graph, name)[0].id,))
    except (NotFoundError, NoStoreError) as error:
        if (spelled := spelled_id(name)) and ids.is_public(spelled):
            return Wanted((spelled,))
        if isinstance(error, NoStoreError):
            raise NotFoundError(
                "Nothing is loaded yet, so name the paper by its arXiv id or DOI."
            ) from None
        raise


def _with_results(store: SqliteStore, request: Request) -> list[Wanted]:
    """The reporting and origin papers that still lack their references, best rank first."""
    with store.read() as graph:
        ranked, _ = papers_and_guesses(graph, standings(graph, request.benchmark or "").results)
        papers = graph.papers(ranked)
    is_any = request.refresh or request.details
    return [Wanted((paper,)) for paper in ranked if is_any or not papers[paper].complete]


def on_passed_over(run: Run) -> Iterator[Advice]:
    for title in dict.fromkeys(run.passed_over.values()):
        papers = listing([paper for paper, by in run.passed_over.items() if by == title], 3)
        finding = f"{title} answers for other papers, but fails on {papers}. A new run asks again."
        yield Advice.of("passed-over", finding)


def _gaps(missing: list[str], incomplete: list[str], opaque: list[Wanted]) -> Iterator[Advice]:
    if missing:
        yield Advice.of("not-found", f"Not found: {', '.join(missing)}.")
    if incomplete:
        yield Advice.of(
            "references-missing",
            f"The references of {count(len(incomplete), 'paper')} are still not complete.",
            Action.of("show", paper=incomplete[0]),
        )
    if opaque:
        yield _on_opaque(opaque)


def _on_opaque(papers: list[Wanted]) -> Advice:
    others = f", or {len(papers) - 1:,} more like it" if len(papers) > 1 else ""
    finding = f"No service knows the id {papers[0].id}{others}. It needs its arXiv id or DOI."
    return Advice.of("opaque-id", finding, Action.of("same", first=papers[0].id))
