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
from itertools import chain, islice
from typing import Any, TypeVar

from citewalk.graph import limits

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")
_IS_WORKER = "CITEWALK_IS_WORKER"


def in_order(
    work: Callable[[Task], Outcome],
    tasks: Iterable[Task],
    here: Callable[[Task], Outcome] | None = None,
) -> Iterator[Outcome]:
    """Like `map`. `work` must be a function of a module, and must change nothing but its outcome.

    A few tasks are done in this process, by `here` if that is given. So is any that fails in a
    worker, which lets its error be raised as usual.
    """
    here, tasks = here or work, iter(tasks)
    first = list(islice(tasks, limits.MANY_TASKS))
    tasks, cores = chain(first, tasks), _cores()
    with ExitStack() as stack:
        workers = []
        with suppress(OSError):  # The system may allow no more processes.
            # There is one more than there are cores, since each waits until its outcome is taken.
            for _ in range(cores + 1 if cores > 1 and len(first) == limits.MANY_TASKS else 0):
                workers.append(stack.enter_context(_Worker()))
        busy = deque(zip(workers, tasks, strict=False))
        for worker, task in busy:
            worker.send(work, task)
        while busy:
            worker, task = busy.popleft()
            outcomes = worker.receive()
            for following in islice(tasks, 1):
                worker.send(work, following)
                busy.append((worker, following))
            yield outcomes[0] if outcomes else here(task)
    yield from map(here, tasks)


def _cores() -> int:
    if os.environ.get(_IS_WORKER) or not sys.executable:
        return 1
    usable = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(usable or 1, limits.CORES)


class _Worker(subprocess.Popen[bytes]):
    def __init__(self) -> None:
        super().__init__(
            [sys.executable, "-P", "-m", "citewalk.graph.parallel"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {_IS_WORKER: "1", "OPENBLAS_NUM_THREADS": "1"},
        )

    def send(self, *message: object) -> None:
        assert self.stdin
        with suppress(OSError):
            self.stdin.write(pickle.dumps(message))
            self.stdin.flush()

    def receive(self) -> list[Any]:
        """The outcome, or an empty list if the task failed or the worker is gone."""
        assert self.stdout
        try:
            return list(pickle.load(self.stdout))
        except Exception:  # It has died, or something else wrote to its output.
            self.kill()
            self.stdout.close()
            return []

    def __exit__(self, *_: object) -> None:
        """Close the pipes. A busy worker is not killed, so that it removes its temporary files."""
        with suppress(OSError):
            super().__exit__(None, None, None)


def _serve() -> None:
    gc.set_threshold(100_000)
    pipe, sys.stdout = sys.stdout.buffer, sys.stderr
    while True:
        work, task = pickle.load(sys.stdin.buffer)
        outcome = pickle.dumps([])
        with suppress(Exception):
            outcome = pickle.dumps([work(task)])
        pipe.write(outcome)
        pipe.flush()


if __name__ == "__main__":
    _serve()
