"""Progress reports from long-running work."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Progress:
    """Ignores all reports. The command line's subclass draws a progress bar."""

    _is_held = False

    def say(self, text: str) -> None:
        """Tell the user something before the work begins."""

    @contextmanager
    def held(self, what: str, size: int, done: int) -> Iterator[None]:
        """Begin a stage that stays on display while its steps report stages of their own."""
        self.stage(what, size, lambda: done)
        self._is_held = True
        try:
            yield
        finally:
            self._is_held = False

    def stage(self, what: str, size: int | None = None, done: Callable[[], int] = int) -> None:
        """Begin a stage. `done` can be called at any time for the progress towards `size`."""
