"""`fetch --all`: every paper that has a result, in batches, the most useful first."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat

from citewalk.api.writing.fetching.ledger import Ledger
from citewalk.api.writing.fetching.run import Run
from citewalk.graph.model import ids
from citewalk.graph.model.nodes import Benchmark, Result
from citewalk.graph.model.text import count, slug
from citewalk.graph.names.naming import find_task
from citewalk.graph.progress import Progress
from citewalk.graph.questions.boards.standings import methods_of
from citewalk.graph.stores.reader import Reader
from citewalk.graph.stores.sqlite.store import SqliteStore
from citewalk.loaders.services.service import Service, Wanted

_FIRST, _MOST = 250, 2_000
"""The first and the largest batch size. Starting small saves the most useful papers early."""


def boards_within(graph: Reader, task: str) -> list[Benchmark]:
    """The boards of a task and of its subtasks. A broad task may have none of its own."""
    boards = graph.every(Benchmark)
    lines = [{slug(t) for t in chain([board.task], *board.parent_tasks)} for board in boards]
    name = slug(task) if any(slug(task) in line for line in lines) else find_task(graph, task)[1].id
    return [board for board, line in zip(boards, lines, strict=True) if name in line]


def most_useful(graph: Reader, boards: Iterable[Benchmark], inferred: bool = True) -> list[Wanted]:
    """Order papers by the summed weight of their best result on each board, highest first."""
    worth: Counter[str] = Counter()
    for board in boards:
        graph.deadline.restart()
        results = graph.pointing_to(Result, "ON", [board.id])
        methods, best = methods_of(graph, results), Counter[str]()
        for result in results:
            origin = methods[result.id].origin if result.id in methods else None
            for link in filter(None, (result.paper, origin)):
                if paper := link.followed(inferred):
                    best[paper] = max(best[paper], result.weight + 1)
        worth.update(best)
    ranked = sorted(worth, key=lambda paper: (-worth[paper], paper))
    return [Wanted((paper,)) for paper in ranked if ids.is_public(paper)]


def rounds(store: SqliteStore, task: str | None) -> Iterator[list[Wanted]]:
    """First the papers that sources name, and then guessed origins until no new one appears.

    What is fetched changes those guesses, so each round is worked out after the one before.
    """
    given = set[Wanted]()
    for inferred in chain([False], repeat(True)):
        with store.read() as graph:
            boards = boards_within(graph, task) if task else graph.every(Benchmark)
            new = [paper for paper in most_useful(graph, boards, inferred) if paper not in given]
        if inferred and not new:
            return
        given.update(new)
        yield new


def fetch_all(
    run: Run, ledger: Ledger, services: Sequence[Service], papers: list[Wanted], progress: Progress
) -> None:
    """Each further service is asked only about the papers that still have no references."""
    for service in services:
        service.on_wait = progress.say
        _pass(run, service, run.unasked(service, papers), progress)
        papers = ledger.without_references(papers)


def _pass(run: Run, service: Service, papers: list[Wanted], progress: Progress) -> None:
    if papers:
        progress.say(
            f"Asking {service.title} about {count(len(papers), 'paper')}, the most useful first. "
            "Questions work meanwhile. Ctrl-C stops it, and the same command goes on from there."
            + service.key_hint
        )
    began, done = time.monotonic(), 0
    while done < len(papers) and service.title not in run.refusals:
        left = done and (len(papers) - done) * (time.monotonic() - began) / done
        state = f"{done:,} of {len(papers):,} papers" + f", {about(left)} left" * bool(done)
        size = min(_FIRST + 2 * done, _MOST)
        with progress.held(state, len(papers), done):
            run.batches(service, papers[done : done + size])
        done += size


def about(seconds: float) -> str:
    """
    >>> [about(seconds) for seconds in (20, 200, 9_000)]
    ['under a minute', 'about 3 minutes', 'about 2.5 hours']
    """
    if seconds < 60:
        return "under a minute"
    minutes = round(seconds / 60)
    return (
        f"about {count(minutes, 'minute')}" if minutes < 100 else f"about {minutes / 60:.1f} hours"
    )
