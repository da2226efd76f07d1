"""Running Python's garbage collector less often while citewalk works."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

_lock = Lock()
_usual: list[tuple[int, ...]] = []
"""The thresholds to restore, one entry for each open block. The first is the program's own."""


@contextmanager
def collected_rarely() -> Iterator[None]:
    """Large writes and answers make millions of objects and few cycles.

    At the usual rate, the collector adds a third to their time.
    """
    with _lock:
        _usual.append(gc.get_threshold())
        gc.set_threshold(500_000)
    try:
        yield
    finally:
        with _lock:
            gc.set_threshold(*_usual.pop())
