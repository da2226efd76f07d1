"""Unpacking a zip or tar archive of papers into a temporary folder."""

import lzma
import re
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple, cast

from citewalk.graph import limits
from citewalk.graph.errors import InvalidInputError
from citewalk.loaders.input.decoding import ZIP
from citewalk.loaders.input.file import InputFile
from citewalk.loaders.papers.folders import ENDINGS

_PICTURES = {".png", ".jpg", ".jpeg", ".gif", ".eps", ".ps", ".svg", ".tif", ".tiff", ".mp4"}
_OFFICE = {".xlsx", ".xlsm", ".xlsb", ".ods", ".docx", ".odt", ".pptx"}
_PAPERS = (".tex", ".bbl", ".pdf")
_DAMAGED = "the archive is damaged or cut short"
_FAILURES = (
    *(tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(OSError, EOFError, RuntimeError, ValueError, IndexError, OverflowError),
)
_PER_NAME = 4 * 2**10
"""The bytes that even an empty file or folder takes on disk."""
_CHUNK = 2**20
# Before Python 3.11.10, tarfile takes quadratic time over a header that is full of digits.
_MANY_DIGITS = re.compile(rb"(?<!\d)\d{100}")


class Allowance:
    """How much a file may unpack to, together with all the archives inside it."""

    def __init__(self, file: InputFile, largest: int) -> None:
        in_proportion = limits.ARCHIVE_RATIO * file.path.stat().st_size
        self._largest = min(largest, max(in_proportion, limits.ARCHIVE_AT_ANY_RATIO))
        self._size = self._files = 0

    def spend(self, size: int, files: int = 0) -> None:
        self._size, self._files = self._size + size, self._files + files
        if self._size > self._largest or self._files > limits.ARCHIVE_FILES:
            raise TooLargeError(
                f"unpacked, it would be over {self._largest >> 20:,} MB, the most for an archive "
                f"of its size, or over {limits.ARCHIVE_FILES:,} files"
            )

    def share(self, parts: int) -> "Allowance":
        """A copy that may spend one of so many equal parts of the bytes that are left."""
        own = copy(self)
        own._largest = self._size + (self._largest - self._size) // parts
        return own

    def since(self, earlier: "Allowance") -> tuple[int, int]:
        return self._size - earlier._size, self._files - earlier._files

    def spend_on(self, file: InputFile) -> None:
        """Count the unpacked size of a member that is itself compressed."""
        with file.binary() as content:
            while chunk := content.read(_CHUNK):
                self.spend(len(chunk))


class TooLargeError(Exception):
    """Stops the outermost archive. A `RefusalError` would skip only one of its papers."""


class _Member(NamedTuple):
    name: str
    size: int
    open: Callable[[], IO[bytes] | None]
    """Returns None for a link or a device."""


def is_archive(file: InputFile) -> bool:
    """A zip file counts if it holds a paper, or if it is damaged and is not an Office document."""
    if not file.starts_with(ZIP):
        with file.binary() as content:
            return content.read(262)[257:] == b"ustar"
    try:
        with zipfile.ZipFile(file.path) as archive:
            return any(name.lower().endswith(_PAPERS) for name in archive.namelist())
    except _FAILURES:
        is_office = "[Content_Types].xml" in file.head or "opendocument" in file.head
        return not is_office and file.path.suffix.lower() not in _OFFICE


@contextmanager
def unpacked(file: InputFile, allowance: Allowance) -> Iterator[Path]:
    """Unpack regular files into a temporary folder. Paths that lead out of it are skipped."""
    with tempfile.TemporaryDirectory(prefix="citewalk-") as place:
        members = _zip_members(file) if file.starts_with(ZIP) else _tar_members(file, allowance)
        try:
            for member in members:
                _unpack(file, member, Path(place), allowance)
        except InvalidInputError:
            raise
        except _FAILURES as error:
            raise file.refusal(getattr(error, "strerror", None) or _DAMAGED) from error
        yield Path(place)


def _unpack(file: InputFile, member: _Member, folder: Path, allowance: Allowance) -> None:
    name = PurePosixPath(member.name.replace("\\", "/").lstrip("/"))
    if len(name.parts) > limits.NESTING:
        raise file.refusal(f"its folders are nested more than {limits.NESTING} levels deep")
    target, ending = folder / name, name.suffix.lower()
    new_folders = 0 if target.parent.exists() else len(name.parts) - 1
    allowance.spend(member.size + _PER_NAME * (1 + new_folders), files=1)
    if ending in _PICTURES:
        return
    is_inside = ".." not in name.parts and target.is_relative_to(folder)
    if is_inside and (content := member.open()):
        target.parent.mkdir(parents=True, exist_ok=True)
        with content, target.open("wb") as copy:
            shutil.copyfileobj(content, copy)
    elif ending in ENDINGS:
        file.skip(member.name, "it is a link, or lies outside the archive's folder")


def _zip_members(file: InputFile) -> Iterator[_Member]:
    with zipfile.ZipFile(file.path) as archive:
        for info in (info for info in archive.infolist() if not info.is_dir()):
            if info.flag_bits & 1:
                raise file.refusal("the archive has a password. Unpack it first")
            # zipfile unpacks the other methods all at once, whatever size the member declares.
            if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise file.refusal("the archive is not compressed with Deflate. Unpack it first")
            yield _Member(info.filename, info.file_size, partial(archive.open, info))


def _tar_members(file: InputFile, allowance: Allowance) -> Iterator[_Member]:
    with file.binary() as content:
        stream = _TarStream(file, content, allowance)
        with tarfile.open(fileobj=cast("IO[bytes]", stream), mode="r:") as tar:
            while member := tar.next():
                if member.issparse() or member.size < 0:
                    raise file.refusal("the archive has a sparse file, which no paper needs")
                stream.header = None
                if not member.isdir():
                    opened = partial(tar.extractfile, member) if member.isfile() else lambda: None
                    yield _Member(member.name, member.size, opened)
                stream.header = 0
        stream.check_end()


class _TarStream:
    """Guards tarfile, which reads a header of any size, and takes a broken one for the end."""

    def __init__(self, file: InputFile, content: IO[bytes], allowance: Allowance) -> None:
        self._file, self._content, self._allowance = file, content, allowance
        self._place, self._last = 0, b""
        self.header: int | None = 0
        """The bytes read of the next member's header, or None while content is being read."""

    def tell(self) -> int:
        return self._place

    def seekable(self) -> bool:
        return True

    def seek(self, place: int) -> None:
        """Seek forwards only, since the content may be compressed."""
        while (left := place - self._place) > 0 and (
            chunk := self._content.read(min(_CHUNK, left))
        ):
            self._place += len(chunk)
        if self._place != place:
            raise self._file.refusal(_DAMAGED)

    def read(self, size: int) -> bytes:
        if self.header is not None:
            self.header += size
            if size < 0 or self.header > limits.TAR_HEADER:
                raise self._file.refusal(
                    f"a member's name or header is over {limits.TAR_HEADER >> 10} KB"
                )
            self._allowance.spend(size * 4)  # Headers take longer to read than content.
        self._last = self._content.read(size)
        self._place += len(self._last)
        if self.header is not None and size > tarfile.BLOCKSIZE and _MANY_DIGITS.search(self._last):
            raise self._file.refusal(_DAMAGED)
        return self._last

    def check_end(self) -> None:
        """An archive ends in zeros. Reading them all also tests the checksum of its compression."""
        is_whole = self._last == bytes(tarfile.BLOCKSIZE)
        while is_whole and (chunk := self._content.read(_CHUNK)):
            self._allowance.spend(len(chunk))
            is_whole = not chunk.strip(b"\0")
        if not is_whole:
            raise self._file.refusal(_DAMAGED)
