"""How long work tells whoever is watching where it is."""

from collections.abc import Callable


class Progress:
    """Watches nothing. The command line's subclass draws a bar."""

    def stage(self, what: str, size: int | None = None, done: Callable[[], int] = int) -> None:
        """A new stage has begun. `done` can be asked at any time how much of `size` is."""
