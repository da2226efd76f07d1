"""A progress bar on standard error, for work that takes long enough to need one."""

import threading
from collections.abc import Callable

from citewalk.api.present.terminal import console
from citewalk.graph.progress import Progress

_QUIET_SECONDS = 1.0
_TERMINAL_TICK, _LOG_TICK = 0.2, 5.0


class Bar(Progress):
    """Callers only set the stage. A thread, started by the first stage, polls it and draws."""

    def __init__(self) -> None:
        self._stage: tuple[str, int | None, Callable[[], int]] = ("Starting", None, int)
        self._finished = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)

    def stage(self, what: str, size: int | None = None, done: Callable[[], int] = int) -> None:
        if not self._is_held:
            self._stage = (what, size, done)
        if not self._watcher.ident:
            self._watcher.start()

    def say(self, text: str) -> None:
        console(stderr=True).print(text, soft_wrap=True)

    def __enter__(self) -> "Bar":
        return self

    def __exit__(self, *_: object) -> None:
        self._finished.set()
        if self._watcher.ident:
            self._watcher.join()

    def _watch(self) -> None:
        if self._finished.wait(_QUIET_SECONDS):
            return
        out = console(stderr=True)
        if out.is_terminal:
            self._draw()
            return
        while not self._finished.wait(_LOG_TICK):
            what, size, done = self._stage
            out.print(f"{what}: {done() / size:.0%}" if size else f"{what}…")

    def _draw(self) -> None:
        from rich import progress

        columns = (
            progress.SpinnerColumn(),
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
        )
        with progress.Progress(*columns, console=console(stderr=True), transient=True) as bar:
            while not self._finished.is_set():
                what, size, done = self._stage
                for task in bar.task_ids:
                    bar.remove_task(task)
                bar.add_task(what, total=size, completed=done())
                self._finished.wait(_TERMINAL_TICK)
