"""One file being read, with the tally of what became of each record in it."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import ValidationError

from citewalk.graph import limits
from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model.privacy import without_credentials
from citewalk.graph.model.records import Layout, Problem, Record, Tally
from citewalk.graph.model.text import clean, shorten
from citewalk.loaders.input.decoding import DecodedFile
from citewalk.loaders.input.table import Table

Value = TypeVar("Value")
TOO_DEEP = f"it is nested more than {limits.NESTING} levels deep"
_NUMBERED = re.compile(r"(?:line|row) [0-9]+")


class UnwantedError(Exception):
    """A valid record is left out on purpose. The message is the label under which it is counted."""


@dataclass(frozen=True)
class Format:
    """How to recognise and read one kind of file, or of part of a file."""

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
    """Whether the file is itself a paper. A folder's papers are read only with --papers."""


@dataclass(eq=False)
class InputFile(DecodedFile):
    """A file, or a part of one. The parts of a file share its tally and its notes."""

    tally: Tally = field(default_factory=Tally)
    notes: list[str] = field(default_factory=list)
    link: str | None = None
    """The path of the symbolic link by which the file was found in a folder, if any."""
    counted: Counter[str] = field(default_factory=Counter)
    """Counts of problems too common to report one by one. Each becomes a note."""
    is_in_a_collection: bool = False
    """Whether it was found in a folder, beside other files of its format."""
    beside: list["InputFile"] = field(default_factory=list)
    """All the files of this load, or the parts of this file, that have this one's format."""
    layouts: list[Layout] = field(default_factory=list)

    def __post_init__(self) -> None:
        super().__post_init__()
        self._seen: set[Hashable] = set()
        self._said: dict[Hashable, str] = {}

    def part(self, content: str | Table) -> "InputFile":
        return replace(self, content=content)

    def detached(self) -> "InputFile":
        """A copy that shares nothing, so that another process can read it. See `absorb`."""
        return replace(self, tally=Tally(), notes=[], counted=Counter(), beside=[], layouts=[])

    def absorb(self, other: "InputFile") -> None:
        """Add the other's tally and counts, but not its notes."""
        ours, theirs = vars(self.tally), vars(other.tally)
        ours |= {name: ours[name] + theirs[name] for name in ours}
        del self.tally.problems[limits.PROBLEMS_KEPT :]
        self.counted.update(other.counted)

    def untallied(self) -> "InputFile":
        """The same content, for a second pass that must not report its problems again."""
        options = replace(self.options, strict=False)
        return InputFile(self.path, self.name, options, content=self.content)

    def record(
        self, place: str, build: Callable[..., list[Record]], *arguments: Any, key: Hashable = None
    ) -> list[Record]:
        """Return `build(*arguments)` and count it as one record. A bad or repeated one gives [].

        Records with equal keys are repeats. `build` raises `ValueError` for a bad record.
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
        """Sort the problems after the first `reported` by line. Batches find them out of order."""
        own = self.tally.problems[reported:]
        if self.is_large and all(_NUMBERED.fullmatch(problem.place) for problem in own):
            self.tally.problems[reported:] = sorted(own, key=lambda p: int(p.place.split()[1]))
        self._seen.clear()
        self._said.clear()

    def is_first(self, key: Hashable) -> bool:
        """Whether the key is new in this file. The call marks it as seen."""
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new

    def first_said(self, key: Hashable, value: str) -> str:
        """Remember the value if the key is new, and return the one that is remembered."""
        return self._said.setdefault(key, value)

    def optional(self, place: str, read: Callable[[Any], Value], value: Any) -> Value | None:
        """Read an optional field. An unreadable one is reported, and gives None."""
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
            place = shorten(clean(place), 200)
            self.tally.problems.append(Problem(place=place, reason=explain(cause), action=action))


def explain(cause: str | ValueError) -> str:
    if isinstance(cause, ValidationError):
        first = cause.errors()[0]
        message = str(first.get("ctx", {}).get("error", first["msg"]))
        subject = ".".join(str(part) for part in first["loc"] if isinstance(part, str))
        cause = f"{subject} {message}" if message[0].islower() else f"{subject}: {message.lower()}"
    return shorten(without_credentials(clean(str(cause))).lstrip(": "), 400)
