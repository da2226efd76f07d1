"""The `citewalk` command. Most of a question's time is the start of its process."""

import gc
import os
import sys
from collections.abc import Callable


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy starts them all; we use none.
    gc.disable()
    try:
        from citewalk.api.cli.main import app

        _run(app)
    except KeyboardInterrupt:
        sys.exit(130)


def _run(app: Callable[..., object]) -> None:
    gc.freeze()  # Nothing that was imported is garbage, now or at exit.
    gc.set_threshold(100_000)
    gc.enable()
    app(prog_name="citewalk")


if __name__ == "__main__":
    main()
