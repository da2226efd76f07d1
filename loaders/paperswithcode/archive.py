"""Downloading the archive's files from Hugging Face, through its client and cache."""

from pathlib import Path
from typing import Any, NamedTuple

from citewalk.graph.errors import UnavailableError
from citewalk.graph.progress import Progress
from citewalk.loaders.input.file import Format, InputFile
from citewalk.loaders.input.options import Options
from citewalk.loaders.paperswithcode import catalogues, evaluations, papers_and_code

REPOSITORY = "pwc-archive/files"
LICENCE = "CC BY-SA 4.0"
FROZEN = "28 July 2025"


class ArchiveFile(NamedTuple):
    name: str
    holds: str
    megabytes: int
    format: Format
    sha256: str
    """That of a third party's copy. The hub's own may differ, so a mismatch is only noted."""

    @property
    def source(self) -> str:
        """The source's name, which does not depend on where the cache is."""
        return f"pwc-archive/{self.name}"


CORE = (
    ArchiveFile(
        "jul-28-evaluation-tables.json.gz", "leaderboards", 22, evaluations.FORMAT,
        "9da9cd53fabf88bd7728551aadaf3dc91c86f87621c884ff7cc4da969b0d95ee",
    ),
    ArchiveFile(
        "jul-28-methods.json.gz", "methods", 5, catalogues.METHODS,
        "fc5a66d3274d8e39c7673563096bea94d9b52525c754ce944ff843d6f935ac7f",
    ),
    ArchiveFile(
        "jul-28-datasets.json.gz", "datasets", 8, catalogues.DATASETS,
        "6ef923aaf24ff62c6ef567518728d4c85dba1b23eecbc8e1bb5ad5d6990fe25f",
    ),
    ArchiveFile(
        "jul-28-links-between-papers-and-code.json.gz", "code links", 26,
        papers_and_code.CODE_LINKS,
        "e7c60f2170880af3bd5a5b9469a951341435e4ccfd21d3d18393c52cfec24694",
    ),
)  # fmt: skip
PAPERS = ArchiveFile(
    "jul-29-papers-with-abstracts.json.gz", "papers", 564, papers_and_code.PAPERS,
    "6a0a820800d4487d838ce96f12383ea9ae68ffac8ddd08c525c896cf30d4a260",
)  # fmt: skip


def download(file: ArchiveFile, progress: Progress) -> InputFile:
    import httpx2
    from huggingface_hub import constants, hf_hub_download
    from huggingface_hub.utils import tqdm  # type: ignore[attr-defined]

    class Watched(tqdm):
        """Feeds our own progress bar, and draws nothing itself."""

        def __init__(self, *, total: int | None = None, initial: int = 0, **_: Any) -> None:
            super().__init__(disable=True)  # type: ignore[no-untyped-call]
            self.arrived = initial
            progress.stage(f"Downloading the {file.holds}", total, lambda: self.arrived)

        def update(self, n: float | None = 1) -> None:
            self.arrived += int(n or 0)

    # Xet, the hub's other way to download, fails or hangs behind many proxies.
    constants.HF_HUB_DISABLE_XET = True
    try:
        path = hf_hub_download(REPOSITORY, file.name, repo_type="dataset", tqdm_class=Watched)
    except (OSError, httpx2.HTTPError) as error:
        raise UnavailableError(
            f"Cannot download {file.name} from Hugging Face: {_cause(error)}. "
            "The files that arrived are kept, and `citewalk get` goes on from there."
        ) from error
    return InputFile(Path(path), file.source, Options(format=file.format.name))


def _cause(error: BaseException) -> str:
    """The client's own messages describe its arguments, and would not help a user."""
    for failure in (error, error.__cause__):
        if (response := getattr(failure, "response", None)) is not None:
            return f"it answered {response.status_code}"
    return getattr(error, "strerror", None) or "it cannot be reached, or broke off"
