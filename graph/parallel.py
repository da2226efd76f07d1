"""Spreads a long run of independent tasks over the machine's cores.

The standard library's pools import the caller's main script again, and print a traceback for each
worker on Ctrl-C. These workers do neither, and end by themselves if their parent is killed.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from itertools import chain, islice
from queue import SimpleQueue
from threading import Thread
from typing import IO, Any, TypeVar

from citewalk.graph import limits

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")
_IS_WORKER = "CITEWALK_IS_WORKER"
_ASKS, _IS_DONE, _IS_GONE = range(3)


@dataclass
class _Job:
    task: Any
    outcomes: list[Any] | None = None  # Empty if the task failed, or its worker died.


class Workers(ExitStack):
    """Processes that start with the first long run, and stay for later ones until this closes.

    `answer` replies, in the caller's thread, to what a task asks with `ask`.
    """

    def __init__(self, answer: Callable[..., object] = lambda: None) -> None:
        super().__init__()
        self._answer = answer
        self._inbox = SimpleQueue[tuple[_Worker, int, Any]]()
        self._jobs: dict[_Worker, _Job | None] = {}

    def in_order(
        self,
        work: Callable[[Task], Outcome],
        tasks: Iterable[Task],
        here: Callable[[Task], Outcome] | None = None,
    ) -> Iterator[Outcome]:
        """Like `map`. `work` must be a function of a module, and must change only its outcome.

        A few tasks are done in this process, by `here` if that is given. So is any that fails in a
        worker, which lets its error be raised as usual.
        """
        here, tasks = here or work, iter(tasks)
        first = list(islice(tasks, limits.MANY_TASKS))
        if len(first) == limits.MANY_TASKS and not self._jobs:
            self._start()
        tasks, begun = chain(first, tasks), deque[_Job]()
        while len(first) > 1:
            idle = [worker for worker, job in self._jobs.items() if not job]
            for worker, task in zip(idle[: 3 * len(self._jobs) - len(begun)], tasks, strict=False):
                begun.append(job := _Job(task))
                self._jobs[worker] = job
                worker.send(work, task)
            if not begun:
                break
            if begun[0].outcomes is None or not self._inbox.empty():
                self._handle(*self._inbox.get())
            else:
                job = begun.popleft()
                yield job.outcomes[0] if job.outcomes else here(job.task)
        yield from map(here, tasks)

    def _start(self) -> None:
        with suppress(OSError, RuntimeError):  # The system may allow no more processes or threads.
            for _ in range(cores if (cores := _cores()) > 1 else 0):
                worker = self.enter_context(_Worker())
                worker.listen(self._inbox)
                self._jobs[worker] = None

    def _handle(self, worker: "_Worker", event: int, content: Any) -> None:
        if event == _ASKS:
            worker.send(self._answer(*content))
            return
        if job := self._jobs.pop(worker):
            job.outcomes = content
        if event == _IS_DONE:
            self._jobs[worker] = None


def in_order(
    work: Callable[[Task], Outcome],
    tasks: Iterable[Task],
    here: Callable[[Task], Outcome] | None = None,
) -> Iterator[Outcome]:
    """`Workers.in_order`, for a single run."""
    with Workers() as workers:
        yield from workers.in_order(work, tasks, here)


def ask(*question: object) -> Any:
    """In a worker, get the parent's answer."""
    _tell(_ASKS, question)
    [answer] = _receive()
    return answer


def _cores() -> int:
    if os.environ.get(_IS_WORKER) or not sys.executable:
        return 1
    usable = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(usable or 1, limits.CORES)


class _Worker(subprocess.Popen[bytes]):
    stdin: IO[bytes]
    stdout: IO[bytes]

    def __init__(self) -> None:
        super().__init__(
            [sys.executable, "-P", "-c", f"import {__name__} as work; work._serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {_IS_WORKER: "1", "OPENBLAS_NUM_THREADS": "1"},
        )

    def send(self, *message: object) -> None:
        """It is pickled twice, so that the worker has read it all before it imports anything."""
        with suppress(OSError):
            self.stdin.write(pickle.dumps(pickle.dumps(message)))
            self.stdin.flush()

    def listen(self, inbox: SimpleQueue[Any]) -> None:
        def forward() -> None:
            with suppress(Exception):  # It has ended, or something else wrote to its output.
                while True:
                    inbox.put((self, *pickle.load(self.stdout)))
            self.kill()
            inbox.put((self, _IS_GONE, []))

        Thread(target=forward, daemon=True).start()

    def __exit__(self, *_: object) -> None:
        """A busy worker is not killed, so that it removes its temporary files."""
        with suppress(OSError):
            self.stdin.close()
        self.wait()
        self.stdout.close()


def _receive() -> Any:
    return pickle.loads(pickle.load(sys.stdin.buffer))


def _tell(event: int, content: object) -> None:
    assert sys.__stdout__
    sys.__stdout__.buffer.write(pickle.dumps((event, content)))
    sys.__stdout__.buffer.flush()


def _serve() -> None:
    gc.set_threshold(100_000)
    sys.stdout = sys.stderr
    with suppress(EOFError):
        while True:
            work, task = _receive()
            try:
                _tell(_IS_DONE, [work(task)])
            except Exception:
                _tell(_IS_DONE, [])
    os._exit(0)  # Freeing its objects would keep the parent waiting.
