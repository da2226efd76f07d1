"""`fetch --text`: gets papers' sources from arXiv, which tell why they cite."""

from collections.abc import Iterator, Sequence
from contextlib import closing

from citewalk.api.changes import Changed
from citewalk.api.writing.fetching.everything import about
from citewalk.api.writing.fetching.ledger import Ledger
from citewalk.api.writing.fetching.run import Failures
from citewalk.graph import limits
from citewalk.graph.answers.answer import Action, Advice, Window
from citewalk.graph.errors import UnavailableError
from citewalk.graph.model.roles import CITING_ROLES
from citewalk.graph.model.text import count
from citewalk.graph.names.naming import find_paper
from citewalk.graph.questions.boards.standings import papers_and_guesses, standings
from citewalk.graph.questions.papers.citing_order import best_first, best_hits, surroundings
from citewalk.graph.stores.reader import CitingFilter, Reader
from citewalk.graph.stores.sqlite.store import SqliteStore
from citewalk.loaders.services.arxiv import Arxiv
from citewalk.loaders.services.service import (
    BudgetSpentError,
    RequestFailedError,
    ServiceRefusedError,
    Wanted,
)

_MOST_NAMED = 5


def fetch_texts(
    store: SqliteStore, arxiv: Arxiv, cited: Sequence[str], board: str | None, refresh: bool
) -> Changed:
    with store.read() as graph:
        ranked = [paper for name in cited for paper in _citers(graph, name)]
        ranked += papers_and_guesses(graph, standings(graph, board).results)[0] if board else ()
        ranked = list(dict.fromkeys(ranked))
        ids = {name: Wanted(tuple(p.ids)) for name, p in graph.details(ranked).items()}
        on_arxiv = [ids[name] for name in ranked if ids[name].in_scheme("arxiv")]
        unread = on_arxiv if refresh else [p for p in on_arxiv if not _has_text(graph, p.id)]
        firsts = [find_paper(graph, name)[0].id for name in cited]
    ledger = Ledger(store)
    asked = ledger.pages(arxiv, unread, "text")
    waiting = [paper for paper, pages in zip(unread, asked, strict=True) if refresh or not pages]
    failed_before = dict(zip(waiting, ledger.pages(arxiv, waiting, "failure"), strict=True))
    waiting.sort(key=lambda paper: bool(failed_before[paper]))
    done, failed, refusal = _fetch(store, ledger, arxiv, waiting)
    if refusal and not done:
        raise UnavailableError(f"{refusal} A new run goes on from here.")
    changed = ledger.change()
    changed.outcome = f"Read the text of {count(done - len(failed), 'paper')}."
    if on_arxiv and not waiting:
        changed.outcome = "There was nothing new to ask for. --refresh asks again."
    if refusal:
        changed.advise([Advice.of("service-refused", refusal)])
    if left := len(waiting) - done:
        finding = (
            f"{count(left, 'paper is', 'papers are')} left. The same command goes on from here."
        )
        changed.advise([Advice.of("budget-spent", finding)])
    if not ranked and firsts:
        action = Action.of("fetch", papers=firsts)
        changed.advise([Advice.of("citers-missing", "No citer is loaded.", action)])
    changed.advise(_gaps(failed, len(ranked) - len(on_arxiv)))
    return changed


def _citers(graph: Reader, name: str) -> list[str]:
    """The citers in the order of `results-citing`, and then the others, the most cited first."""
    target, _ = find_paper(graph, name)
    scope = CitingFilter(1, frozenset(CITING_ROLES), True, around=surroundings(graph, target))
    hits = best_hits(graph.citing_results(target.id, scope, limits.ITEMS).hits)
    rows = best_first(graph, hits, scope, Window(limits.ITEMS, 0))
    others = graph.most_cited_neighbours(target.id, "citers", limits.ITEMS)
    return [*(hit.paper for hit, _ in rows), *(paper.id for paper in others)]


def _has_text(graph: Reader, paper: str) -> bool:
    known = graph.purposes([paper], "references")
    return bool(known) and any(citation.places for citation in graph.citations(known).values())


def _fetch(
    store: SqliteStore, ledger: Ledger, arxiv: Arxiv, papers: list[Wanted]
) -> tuple[int, list[str], str | None]:
    """Return how many papers were asked for, those that gave no text, and why arXiv refused."""
    done, failed, most = 0, list[str](), min(len(papers), arxiv.budget.allowed)
    failures = Failures()
    if papers:
        store.progress.say(
            f"Asking arXiv for {count(most, 'paper')}, the best ranked first. That takes "
            f"{about(most * arxiv.seconds_between_requests)}. Ctrl-C stops it, and the same "
            "command goes on from there."
        )
    with closing(arxiv):
        try:
            for paper in papers:
                stage, has_text = (
                    store.progress.held(f"{done:,} of {most:,} papers", most, done),
                    False,
                )
                with stage, failures.passing(paper.id):
                    has_text = _get_text(ledger, arxiv, paper)
                failed += [] if has_text else [paper.id]
                done += 1
        except ServiceRefusedError as error:
            return done, failed, f"arXiv gave no answer: {error}."
        except BudgetSpentError:
            pass
    return done, failed, None


def _get_text(ledger: Ledger, arxiv: Arxiv, paper: Wanted) -> bool:
    """A failure is noted, so that the next run asks for the other papers first."""
    try:
        reply = arxiv.text_of(paper)
    except RequestFailedError as error:
        ledger.keep(arxiv, "failure", [arxiv.failed(paper, error)])
        raise
    ledger.keep(arxiv, "text", [reply])
    return not reply.is_unknown


def _gaps(failed: list[str], elsewhere: int) -> Iterator[Advice]:
    if failed:
        named = ", ".join(failed[:_MOST_NAMED]) + " and more" * bool(failed[_MOST_NAMED:])
        finding = f"No text could be read for {count(len(failed), 'paper')}: {named}."
        yield Advice.of("not-found", finding, Action.of("show", paper=failed[0]))
    if elsewhere:
        finding = f"{count(elsewhere, 'paper has', 'papers have')} no known arXiv id."
        yield Advice.of("opaque-id", f"{finding} `citewalk load` reads a PDF too.")
