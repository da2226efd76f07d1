"""A file's content as bytes or text: decompressed, decoded and within the size limits."""

import io
import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path
from typing import IO

from xopen import xopen

from citewalk.graph import limits
from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model.text import clean
from citewalk.loaders.input.options import Options
from citewalk.loaders.input.table import Table

ZIP, OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # The bytes with which such files begin.
_HEAD_BYTES = 256 * 1024


class RefusalError(InvalidInputError):
    def __init__(self, name: str, cause: str) -> None:
        super().__init__(clean(f"Cannot load {name}: {cause.rstrip('.')}."))
        self.cause = cause


@dataclass(eq=False)
class DecodedFile:
    path: Path
    name: str
    """The file's full path, or the URL that it came from."""
    options: Options = field(default_factory=Options)
    content: str | Table | None = None
    """Set for a part of a file, such as one table of a page, and read in place of `path`."""

    def __post_init__(self) -> None:
        self._file: IO[bytes] | None = None
        self.share_read: float | None = None
        """Progress from 0 to 1, set by a loader that does not read the file from start to end."""

    @property
    def is_local(self) -> bool:
        return not self.name.startswith(("http://", "https://"))

    @cached_property
    def is_large(self) -> bool:
        """Whether reading it with polars saves more time than importing polars costs."""
        return self.path.stat().st_size >= limits.LARGE_FILE

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        """Open the decompressed content. An error while it is read refuses the file."""
        if self.content is not None:
            yield io.BytesIO(self.content.encode() if isinstance(self.content, str) else b"")
            return
        try:
            with self.path.open("rb") as self._file, xopen(self._file, "rb", threads=0) as content:
                yield content
        except UnicodeError as error:
            raise self.refusal(self.wrong_encoding()) from error
        except EOFError as error:
            raise self.refusal("the compressed file is cut short") from error
        except (OSError, zlib.error, lzma.LZMAError) as error:
            cause = getattr(error, "strerror", None) or f"it is damaged: {error}"
            raise self.refusal(cause) from error

    def wrong_encoding(self) -> str:
        return (
            f"it is not {self.options.encoding or 'UTF-8'} text. Save it as UTF-8 (in a "
            'spreadsheet: "CSV UTF-8"), or name its encoding: --encoding latin-1, cp1252 or utf-16'
        )

    @property
    def codec(self) -> str:
        return self.options.codec if self.content is None else "utf-8"

    @property
    def head(self) -> str:
        """The beginning of the content, by which formats recognise a file."""
        return _head(self)

    def starts_with(self, signature: bytes) -> bool:
        with self.binary() as content:
            return content.read(len(signature)) == signature

    @contextmanager
    def decoded(self, errors: str = "strict") -> Iterator[IO[str]]:
        with self.binary() as content, io.TextIOWrapper(content, self.codec, errors) as text:
            yield text

    def passages(self) -> Iterator[str]:
        """Yield the text in chunks that end at a line break."""
        with self.decoded() as text:
            while start := text.read(limits.PASSAGE_SIZE):
                passage = start + text.readline(limits.LINE_LENGTH)
                if len(passage) - start.rfind("\n") > limits.LINE_LENGTH:
                    raise self.refusal(f"a line is longer than {limits.LINE_LENGTH >> 20} MB")
                yield passage

    def lines(self) -> Iterator[str]:
        return chain.from_iterable(map(io.StringIO, self.passages()))

    def text(self, largest: int = limits.DOCUMENT_SIZE, errors: str = "strict") -> str:
        with self.decoded(errors) as decoded:
            text = decoded.read(largest + 1)
        if len(text) > largest:
            raise self.refusal(f"a file of this format may hold at most {largest >> 20} MB")
        return text

    def bytes_read(self) -> int:
        """How far the file itself has been read. Safe to ask from another thread."""
        try:
            if self.share_read is not None:
                return round(self.share_read * self.path.stat().st_size)
            return self._file.tell() if self._file else 0
        except ValueError:
            return self.path.stat().st_size

    def refusal(self, cause: str) -> InvalidInputError:
        return RefusalError(self.name, cause)


@lru_cache(maxsize=1)  # Every format reads the head, but only one file's is kept in memory.
def _head(file: DecodedFile) -> str:
    with file.binary() as content:
        start = content.read(_HEAD_BYTES).decode(file.codec, errors="replace")
    return io.StringIO(start, newline=None).read()
