"""Downloading files that are named by a URL or an arXiv id."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model import ids
from citewalk.graph.model.privacy import download_name
from citewalk.graph.model.text import clean
from citewalk.graph.progress import Progress
from citewalk.loaders.input.file import InputFile
from citewalk.loaders.input.options import Options

ARXIV = "https://arxiv.org"
ARXIV_FOR_HARVESTS = "https://export.arxiv.org"  # Where arXiv asks programs to get many papers.
SECONDS_BETWEEN_PAPERS = 3.0


def is_remote(name: str) -> bool:
    is_paper = name.lower().startswith("arxiv:") and not os.path.exists(name)
    return is_paper or name.startswith(("http://", "https://"))


@contextmanager
def downloads(
    arxiv: str | None, progress: Progress
) -> Iterator[Callable[[str, Options], InputFile]]:
    """Provide a function that downloads a file. The files are deleted when the block ends."""
    from citewalk.loaders.input import http

    next_paper = 0.0

    def download(name: str, options: Options) -> InputFile:
        nonlocal next_paper
        url = name
        if not name.startswith("http"):
            try:
                number = ids.normalise(name).partition(":")[2]
                url = f"{(arxiv or ARXIV).rstrip('/')}/e-print/{number}"
            except ids.BadIdError as error:
                raise InvalidInputError(f"{error}.") from None
            time.sleep(max(0.0, next_paper - time.monotonic()))  # As arXiv asks.
            next_paper = time.monotonic() + SECONDS_BETWEEN_PAPERS
        # Each download gets its own folder, so that none can \input another.
        saved, shown = Path(mkdtemp(dir=place), "download"), download_name(clean(url))
        http.download(url, saved, partial(progress.stage, f"Downloading {shown}"))
        return InputFile(saved, shown, options)

    with TemporaryDirectory(prefix="citewalk-") as place:
        yield download
