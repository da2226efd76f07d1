"""The `citewalk` command. It is tuned for start-up, which takes most of a question's time."""

import _thread
import errno
import gc
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # We need no BLAS threads.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # Skips a slow plugin scan.
    sys.unraisablehook = _keep_interrupt
    gc.disable()
    try:
        with _undisguised_interrupts():
            from citewalk.api.cli.main import narrowed_to

            _run(narrowed_to(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EFBIG, errno.EIO, errno.EDQUOT, errno.EPIPE):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Python would retry the write as it exits.
        if error.errno == errno.EPIPE:
            sys.exit(1)
        print(f"Error: The output could not be written: {error.strerror}.", file=sys.stderr)
        sys.exit(4)
    finally:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # A late Ctrl-C would print a traceback.


@contextmanager
def _undisguised_interrupts() -> Iterator[None]:
    """A compiled library, such as pydantic's, may turn a Ctrl-C into an error of its own."""
    was_interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal was_interrupted
        was_interrupted = True
        raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    except Exception:
        if was_interrupted:
            raise KeyboardInterrupt from None
        raise


def _keep_interrupt(lost: "sys.UnraisableHookArgs") -> None:
    """Python prints and drops a Ctrl-C that arrives during a finaliser. Send it again."""

    def again() -> None:
        time.sleep(0.01)  # By then this hook has returned.
        _thread.interrupt_main()

    if isinstance(lost.exc_value, KeyboardInterrupt):
        _thread.start_new_thread(again, ())
    else:
        sys.__unraisablehook__(lost)


def _run(app: Callable[..., object]) -> None:
    gc.freeze()  # Imported objects are never garbage, so the collector can skip them.
    gc.set_threshold(100_000)
    gc.enable()
    try:
        app(prog_name="citewalk")
    finally:
        if sys.stdout:
            sys.stdout.flush()


if __name__ == "__main__":
    main()
