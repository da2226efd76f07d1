"""The part of `update` that asks paperswithcode.co for the current results of boards."""

from collections.abc import Iterator

from citewalk.api.present.wording import listing
from citewalk.api.writing.fetching.pwc_board import board_source, called, find_board
from citewalk.api.writing.fetching.run import Failures
from citewalk.graph import limits
from citewalk.graph.answers.answer import Advice
from citewalk.graph.errors import AmbiguousError, NotFoundError
from citewalk.graph.model.nodes import Benchmark
from citewalk.graph.model.text import count, slug
from citewalk.graph.questions.news.subjects import all_holdings
from citewalk.graph.stores.sqlite.store import SqliteStore
from citewalk.loaders.services.paperswithcode import Named, PapersWithCode


class BoardUpdate:
    def __init__(self, store: SqliteStore, service: PapersWithCode, failures: Failures) -> None:
        self._store, self._service, self._failures = store, service, failures
        self._done: set[str] = set()
        self._absent: list[str] = []

    def run(self) -> None:
        """Also get the boards on which a watched paper has results, to learn if it is beaten."""
        with self._store.read(limits.EXPORT_SECONDS) as graph:
            held = all_holdings(graph)
            ids = {board for one in held for board in one.boards}
            ids |= {result.benchmark.id for one in held for result in one.reported}
            boards = [board for _, board in sorted(graph.nodes(Benchmark, ids).items())]
        for task in (one.subject for one in held if one.subject.kind == "task"):
            ours = [board for board in boards if slug(board.task) == task.id]
            if not all(board.is_own_table for board in ours):
                with self._failures.passing(task.name):
                    self._task(task.name, ours)
        rest = [board for board in boards if board.id not in self._done and not board.is_own_table]
        for done, board in enumerate(rest):
            stage = self._store.progress.held("Getting boards", len(rest), done)
            with stage, self._failures.passing(board.name):
                self._board(board)

    def gaps(self) -> Iterator[Advice]:
        if self._absent:
            boards = count(len(self._absent), "board or task", "boards or tasks")
            finding = f"{self._service.title} has no sure match for {boards}"
            yield Advice.of("not-found", f"{finding}: {listing(self._absent, 3, '; ')}.")

    def _task(self, name: str, ours: list[Benchmark]) -> None:
        """Get the service's boards of a task, which may include new ones."""
        if not (task := self._service.task_called(name)):
            self._absent.append(name)
            return  # It may spell the task otherwise, so each board is looked for by its dataset.
        self._done.update(board.id for board in ours)
        datasets = self._service.datasets_of(task)
        names = {dataset: dataset.name for dataset in datasets}
        for board in ours:
            same = called(board.dataset, datasets, lambda dataset: dataset.name)
            if len(same) == 1 and called(same[0].name, ours, lambda b: b.dataset) == [board]:
                names[same[0]] = board.dataset
            else:
                self._absent.append(board.name)
        for done, (dataset, own_name) in enumerate(names.items()):
            stage = self._store.progress.held(f"Getting the boards of {name}", len(names), done)
            with stage, self._failures.passing(f"{name} on {own_name}"):
                self._load((task, dataset), name, own_name)

    def _board(self, board: Benchmark) -> None:
        try:
            theirs = find_board(self._service, board.task, board.dataset)
        except (NotFoundError, AmbiguousError):
            self._absent.append(board.name)
        else:
            self._load(theirs, board.task, board.dataset)

    def _load(self, theirs: tuple[Named, Named], task: str, dataset: str) -> None:
        source = board_source(self._service, theirs, task, dataset)
        if source.account.tally.loaded:  # The site lists boards whose rows are kept elsewhere.
            with self._store.write() as writer:
                writer.load(source)
