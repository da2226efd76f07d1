"""A connection whose bulk inserts run on a second core while Python prepares the next rows."""

import sqlite3
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import chain, islice
from threading import get_ident
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

_ROWS_AT_ONCE = 10_000
_FEW_ROWS = 200
_MOST_WAITING = 20


class BulkConnection(sqlite3.Connection):
    """Other statements first wait for pending inserts, so everything runs in the order written."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._waiting: deque[Future[None]] = deque()
        self._has_failed = False
        self._second_thread: int | None = None

    def insert(self, target: str, rows: Iterable[Sequence[object]]) -> None:
        """Run `INSERT target VALUES rows`. Starting `target` with `OR FAIL`, `OR IGNORE` or `OR
        REPLACE` saves SQLite from keeping a journal for each statement.
        """
        rows = iter(rows)
        for first in rows:
            fitting = self.getlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER) // len(first)
            chunk = [first, *islice(rows, min(fitting, _ROWS_AT_ONCE) - 1)]
            marks = f"({','.join('?' * len(first))})"
            if len(chunk) <= _FEW_ROWS and not self._waiting:
                self.executemany(f"INSERT {target} VALUES {marks}", chunk)
                continue
            # Send one long statement, since the thread must wait for the GIL after each call.
            statement = f"INSERT {target} VALUES {','.join([marks] * len(chunk))}"
            self.later(partial(self.execute, statement, [*chain.from_iterable(chunk)]))

    def for_each(self, statement: str, numbers: list[int]) -> None:
        """Run a statement that returns nothing, and reads the numbers with `json_each(?)`."""
        if len(numbers) <= _FEW_ROWS and not self._waiting:
            self.execute(statement, [str(numbers)])
        else:
            self.later(partial(self.execute, statement, [str(numbers)]))

    def later(self, work: Callable[[], object]) -> None:
        """Do the work on the second core, after all that waits for it."""
        self._wait(until=_MOST_WAITING)
        self._waiting.append(self._worker.submit(self._run, work))

    def execute(self, statement: str, parameters: Any = (), /) -> sqlite3.Cursor:
        self._wait()
        return super().execute(statement, parameters)

    def executemany(self, statement: str, rows: Iterable[Any], /) -> sqlite3.Cursor:
        self._wait()
        return super().executemany(statement, rows)

    def commit(self) -> None:
        self._wait()
        super().commit()

    def rollback(self) -> None:
        self._stop()
        super().rollback()

    def close(self) -> None:
        self._stop()
        super().close()

    @cached_property
    def _worker(self) -> "ThreadPoolExecutor":
        from concurrent.futures import ThreadPoolExecutor  # Readers skip this import.

        return ThreadPoolExecutor(1)

    def _run(self, work: Callable[[], object]) -> None:
        self._second_thread = get_ident()
        # A full disk ends the transaction, and any insert after that would be committed at once.
        if not self._has_failed:
            try:
                work()
            except BaseException:
                self._has_failed = True
                raise

    def _wait(self, until: int = 0) -> None:
        while len(self._waiting) > until and get_ident() != self._second_thread:
            self._waiting[0].result()
            self._waiting.popleft()

    def _stop(self) -> None:
        self._has_failed = True
        while "_worker" in vars(self):
            with suppress(KeyboardInterrupt):  # The connection must not close under the thread.
                self._worker.shutdown(cancel_futures=True)
                del self._worker
        self._waiting.clear()
