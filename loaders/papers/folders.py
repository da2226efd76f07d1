"""Finding the papers in a folder, and unpacking an archive into one."""

import re
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from citewalk.graph import limits
from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model import ids
from citewalk.loaders.input.file import InputFile
from citewalk.loaders.latex import without_comments

ENDINGS = (".tex", ".bbl", ".pdf", ".gz", ".xz", ".bz2", ".tgz", ".tar", ".zip")
_UNPACKED = (*ENDINGS, ".bib", ".sty", ".ltx", ".txt", "")
_ARXIV_ID = re.compile(
    r"(?i)(?:arxiv[-_.:])?(\d{4}\.\d{4,5}|[a-z-]+_?\d{7})(?:v\d+)?(?:(?:\.[a-z]+\d?)*)"
)
_MOST_DRAFTS = 5

_Member = tuple[str, int, Callable[[], IO[bytes] | None]]


def id_in_name(name: str) -> str | None:
    """
    >>> [id_in_name(n) for n in ("1810.04805v2.tar.gz", "hep-th9711200", "1810.04805-notes.pdf")]
    ['arxiv:1810.04805', 'arxiv:hep-th/9711200', None]
    """
    if not (found := _ARXIV_ID.fullmatch(name)):
        return None
    spelled = re.sub(r"_?(?=\d{7}$)", "/", found[1], count=1)
    try:
        paper = ids.normalise(spelled)
    except ids.BadIdError:
        return None
    month = ids.arxiv_month([paper])
    return paper if month and 0 < int(month[5:]) <= 12 else None


def main_files(folder: Path) -> list[Path]:
    """Those that are documents, the likeliest first: one with a `.bbl`, and then the longest."""
    found = {}
    for path in sorted(folder.glob("*.[tT][eE][xX]")):
        if path.name[0] != "." and path.is_file() and path.resolve().parent == folder.resolve():
            with path.open("rb") as file:
                text = without_comments(file.read(limits.PAPER_TEXT).decode(errors="replace"))
            if "\\begin{document}" in text and not re.search(r"{(?:standalone|subfiles)}", text):
                size = len(text) + 20_000 * len(re.findall(r"\\(?:input|include)\b", text))
                found[path] = (path.with_suffix(".bbl").exists(), "\\bibliography" in text, size)
    return sorted(found, key=found.__getitem__, reverse=True)


def is_one_paper(folder: Path) -> bool:
    """A source may hold a rebuttal or an old draft, but not many, nor papers under other ids."""
    mains = main_files(folder)
    named = {paper for path in mains if (paper := id_in_name(path.name))}
    return bool(mains) and (
        bool(id_in_name(folder.resolve().name)) or (len(mains) <= _MOST_DRAFTS and len(named) <= 1)
    )


def papers_in(folder: Path) -> Iterator[Path]:
    """Each source folder and each paper's file. A `.tex` stands for what it is made into."""
    if is_one_paper(folder):
        yield folder
        return
    paths = sorted(path for path in folder.iterdir() if not path.name.startswith((".", "__MACOSX")))
    names = {path.name for path in paths}
    for path in paths:
        if path.is_dir() and not path.is_symlink():
            yield from papers_in(path)
        elif path.is_file() and (ending := path.suffix.lower()) in ENDINGS:
            is_made = ending in (".bbl", ".pdf") and f"{path.stem}.tex" in names
            yield from () if is_made else (path,)


def is_tar(file: InputFile) -> bool:
    with file.binary() as content:
        return content.read(262)[257:] == b"ustar"


def is_zip(file: InputFile) -> bool:
    """A workbook is one too, but has no paper in it."""
    if not file.starts_with(b"PK\x03\x04") or not zipfile.is_zipfile(file.path):
        return False
    try:
        with zipfile.ZipFile(file.path) as archive:
            return any(name.lower().endswith(ENDINGS[:3]) for name in archive.namelist())
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
        return False


@contextmanager
def unpacked(file: InputFile, largest: int) -> Iterator[Path]:
    """Only plain files come out, and only those of a paper's text that lie within the archive."""
    with tempfile.TemporaryDirectory(prefix="citewalk-") as place:
        size = 0
        try:
            for number, (name, length, opened) in enumerate(_members(file)):
                if (size := size + length) > largest or number >= limits.ARCHIVE_FILES:
                    raise file.refusal(
                        f"unpacked, it would be over {largest >> 20:,} MB "
                        f"or {limits.ARCHIVE_FILES:,} files"
                    )
                parts = PurePosixPath(name.replace("\\", "/"))
                is_inside = not parts.is_absolute() and ".." not in parts.parts and ":" not in name
                if is_inside and parts.suffix.lower() in _UNPACKED and (content := opened()):
                    (target := Path(place, parts)).parent.mkdir(parents=True, exist_ok=True)
                    with content, target.open("wb") as copy:
                        shutil.copyfileobj(content, copy)
        except (
            tarfile.TarError,
            zipfile.BadZipFile,
            OSError,
            RuntimeError,
            ValueError,
            zlib.error,
            EOFError,
        ) as error:
            if isinstance(error, InvalidInputError):
                raise
            raise file.refusal("the archive is damaged or cut short") from error
        yield Path(place)


def _members(file: InputFile) -> Iterator[_Member]:
    if is_zip(file):
        with zipfile.ZipFile(file.path) as archive:
            for info in (info for info in archive.infolist() if not info.is_dir()):
                yield info.filename, info.file_size, partial(archive.open, info)
        return
    with file.binary() as content, tarfile.open(fileobj=content, mode="r|") as tar:
        for member in tar:
            yield (
                member.name,
                member.size,
                partial(tar.extractfile, member) if member.isfile() else lambda: None,
            )
