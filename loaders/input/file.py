"""One file being read: its text, and the account of what became of each record in it."""

import codecs
import io
import lzma
import re
import zlib
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path
from typing import IO, Any, Literal, TypeVar

from pydantic import ValidationError
from xopen import xopen

from citewalk.graph import limits
from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model.privacy import without_credentials
from citewalk.graph.model.records import Layout, Problem, Record, Tally
from citewalk.graph.model.text import clean, shorten, slug
from citewalk.loaders.input.table import Table

Value = TypeVar("Value")
TOO_DEEP = f"it is nested more than {limits.NESTING} levels deep"
_HEAD_BYTES = 256 * 1024
_PASSAGE = 4 * 2**20
_NUMBERED = re.compile(r"(?:line|row) [0-9]+")
_LARGE = 2**19


class RefusalError(InvalidInputError):
    def __init__(self, name: str, cause: str) -> None:
        super().__init__(clean(f"Cannot load {name}: {cause.rstrip('.')}."))
        self.cause = cause


class UnwantedError(Exception):
    """A record is well written, but is left out. The text names its kind, for a count."""


@dataclass(frozen=True)
class TableOptions:
    """What the user says of a table of results."""

    task: str | None = None
    dataset: str | None = None
    is_one_board: bool = False
    """Whether those two are of the board that --benchmark names."""
    metrics: tuple[str, ...] = ()
    method_column: str | None = None
    sheet: str | None = None
    board_metrics: tuple[str, ...] = ()
    """The metrics of the board that --benchmark names, its main one first."""

    @property
    def share(self) -> str:
        """What tells apart the sources of one file, at the end of their names: `?sheet=a`."""
        columns = sorted(metric.rpartition("=")[0] or metric for metric in self.metrics)
        said = [("sheet", self.sheet), *(("column", column) for column in columns)]
        said += [("task", self.task), ("dataset", self.dataset)]
        query = "&".join(f"{name}={slug(value)}" for name, value in said if value)
        return query and f"?{query}"

    def __bool__(self) -> bool:
        return bool(self.task or self.dataset or self.metrics or self.method_column)


@dataclass(frozen=True)
class Options:
    format: str | None = None
    strict: bool = False
    complete: bool = False
    cited_by: str | None = None
    """The id of the paper whose references the files list."""
    cites: str | None = None
    """The id of the paper whose citers the files list."""
    subject_title: str | None = None
    """The title of that paper, if these files are all that is known of it."""
    cited_first: bool = False
    citing_first: bool = False
    encoding: str | None = None
    papers: bool = False
    """Whether the papers in a folder are read."""
    table: TableOptions = field(default_factory=TableOptions)
    libraries: tuple[Path, ...] = ()
    """The .bib files of this load, in which a table's citation keys are looked up."""

    @property
    def codec(self) -> str:
        """UTF-8 may begin with a byte-order mark."""
        try:
            name = codecs.lookup(self.encoding or "utf-8").name
            "".encode(name)  # Some codecs are not for text.
        except (LookupError, ValueError):
            raise InvalidInputError(
                clean(f"There is no encoding “{self.encoding}”. Try latin-1, cp1252 or utf-16.")
            ) from None
        return "utf-8-sig" if name == "utf-8" else name


@dataclass(frozen=True)
class Format:
    """What a file, or a part of one, can mean."""

    name: str
    recognises: Callable[["InputFile"], bool]
    read: Callable[["InputFile"], Iterator[Record]]
    source_name: Callable[["InputFile"], str | None] = lambda _: None
    """The name that the content gives itself, if any. Otherwise the file's name is the source's."""
    includes: Callable[["InputFile"], list[Path]] = lambda _: []
    """Other files that this one says belong to it."""
    lists_papers: bool = False
    """Whether it is just a list of papers, which could be someone's references."""
    takes_subject: bool = False
    """Whether it applies --cited-by and --cites itself."""
    takes_table: bool = False
    """Whether it applies the `TableOptions`."""
    is_paper: bool = False
    """Whether it is a paper itself, which a folder may hold for other reasons than to be loaded."""


@dataclass(eq=False)
class InputFile:
    """A file, or a part of one. The parts of a file share its tally and its notes."""

    path: Path
    name: str
    """The file's full path, or the URL that it came from."""
    options: Options = field(default_factory=Options)
    tally: Tally = field(default_factory=Tally)
    notes: list[str] = field(default_factory=list)
    content: str | Table | None = None
    """What a part holds."""
    link: str | None = None
    """Where it was found in a folder, if that is a symbolic link."""
    counted: Counter[str] = field(default_factory=Counter)
    """What is too common to report one by one. Each becomes a note, with its number."""
    beside: list["InputFile"] = field(default_factory=list)
    """All the files of this load, or the parts of this file, that have this one's format."""
    layouts: list[Layout] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._file: IO[bytes] | None = None
        self._seen: set[Hashable] = set()
        self.share_read: float | None = None
        """For what is not read from its start to its end."""
        self._said: dict[Hashable, str] = {}

    def part(self, content: str | Table) -> "InputFile":
        return replace(self, content=content)

    def untallied(self) -> "InputFile":
        """The same content, for a second pass that must not report its problems again."""
        return InputFile(
            self.path, self.name, replace(self.options, strict=False), content=self.content
        )

    @property
    def is_local(self) -> bool:
        return not self.name.startswith(("http://", "https://"))

    @cached_property
    def is_large(self) -> bool:
        """Whether reading it by columns saves more time than importing their engine costs."""
        return self.path.stat().st_size >= _LARGE

    # Getting at the content

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        """The content, decompressed. A failure to get it refuses the file."""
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
            raise self.refusal(
                getattr(error, "strerror", None) or f"it is damaged: {error}"
            ) from error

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
        """The beginning of the content, to tell its format by."""
        return _head(self)

    def starts_with(self, signature: bytes) -> bool:
        with self.binary() as content:
            return content.read(len(signature)) == signature

    @contextmanager
    def decoded(self, errors: str = "strict") -> Iterator[IO[str]]:
        with self.binary() as content, io.TextIOWrapper(content, self.codec, errors) as text:
            yield text

    def passages(self) -> Iterator[str]:
        """The text, some thousands of whole lines at a time."""
        with self.decoded() as text:
            while start := text.read(_PASSAGE):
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

    # Keeping account

    def refusal(self, cause: str) -> InvalidInputError:
        return RefusalError(self.name, cause)

    def record(
        self, place: str, build: Callable[..., list[Record]], *arguments: Any, key: Hashable = None
    ) -> list[Record]:
        """What `build` makes of one record of the file, or nothing if that is bad or a repeat.

        Records with one `key` are repeats. `build` says that a record is bad with `ValueError`.
        """
        if key is not None and key in self._seen:
            self.count(repeats=1)
            return []
        try:
            records = build(*arguments)
        except InvalidInputError:
            raise
        except UnwantedError as kind:
            self.counted[str(kind)] += 1
            self.tally.records += 1
            self.tally.skipped += 1
            return []
        except ValueError as error:
            self.skip(place, error)
            return []
        if key is not None:
            self._seen.add(key)
        self.count(loaded=1)
        return records

    def finish(self, reported: int = 0) -> None:
        """`reported`: the problems of earlier parts. A batch does not find its own in order."""
        own = self.tally.problems[reported:]
        if self.is_large and all(_NUMBERED.fullmatch(problem.place) for problem in own):
            self.tally.problems[reported:] = sorted(own, key=lambda p: int(p.place.split()[1]))
        self._seen.clear()
        self._said.clear()

    def is_first(self, key: Hashable) -> bool:
        """Whether this is the first time that the file asks about the key."""
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new

    def first_said(self, key: Hashable, value: str) -> str:
        """The first value that the file gave for the key."""
        return self._said.setdefault(key, value)

    def optional(self, place: str, read: Callable[[Any], Value], value: Any) -> Value | None:
        """A field that its record can do without: an unreadable one is dropped and reported."""
        if value is None or value == "":
            return None
        try:
            return read(value)
        except ValueError as error:
            self.drop(place, error)
            return None

    def count(self, loaded: int = 0, repeats: int = 0, self_citations: int = 0) -> None:
        counts = vars(self.tally)  # Setting a model's attribute is slow, and this runs per record.
        counts["records"] += loaded + repeats + self_citations
        counts["loaded"] += loaded
        counts["repeats"] += repeats
        counts["skipped"] += self_citations
        counts["self_citations"] += self_citations

    def skip(self, place: str, reason: str | ValueError) -> None:
        self.tally.records += 1
        self.tally.skipped += 1
        self._report(place, reason, "skipped")

    def drop(self, place: str, reason: str | ValueError) -> None:
        self.tally.dropped_fields += 1
        self._report(place, reason, "dropped")

    def _report(
        self, place: str, cause: str | ValueError, action: Literal["skipped", "dropped"]
    ) -> None:
        if self.options.strict:
            raise self.refusal(f"{place}: {explain(cause)} (refused because of --strict)")
        if len(self.tally.problems) < limits.PROBLEMS_KEPT:
            problem = Problem(
                place=shorten(clean(place), 200), reason=explain(cause), action=action
            )
            self.tally.problems.append(problem)


@lru_cache(maxsize=1)  # Every format asks for it, and a folder's files must not all keep theirs.
def _head(file: InputFile) -> str:
    with file.binary() as content:
        start = content.read(_HEAD_BYTES).decode(file.codec, errors="replace")
    return io.StringIO(start, newline=None).read()


def explain(cause: str | ValueError) -> str:
    if isinstance(cause, ValidationError):
        first = cause.errors()[0]
        message = str(first.get("ctx", {}).get("error", first["msg"]))
        subject = ".".join(str(part) for part in first["loc"] if isinstance(part, str))
        cause = f"{subject} {message}" if message[0].islower() else f"{subject}: {message.lower()}"
    return shorten(without_credentials(clean(str(cause))).lstrip(": "), 400)
