"""Records: what one source said, under that source's own ids. Loaders make them, stores keep them.

Paper ids in records are in normal form (`ids.normalise`). Text is cleaned on the way in, so that
no face has to fear what it prints.
"""

from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, NamedTuple
from unicodedata import normalize

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, FiniteFloat

from citewalk.graph import limits
from citewalk.graph.model import ids
from citewalk.graph.model.privacy import public_text, short_sources
from citewalk.graph.model.tags import Tag, catalogue_tag
from citewalk.graph.model.text import clean, dataset_key, method_key, slug, squash

if TYPE_CHECKING:
    import polars


def _line(longest: int) -> AfterValidator:
    def check(text: str) -> str:
        if len(text) > longest:
            raise ValueError(f"is longer than the {longest:,} characters allowed")
        if not (cleaned := clean(normalize("NFC", text))):
            raise ValueError("is empty")
        return cleaned

    return AfterValidator(check)


Name = Annotated[str, _line(limits.NAME_LENGTH)]
Title = Annotated[str, _line(limits.TITLE_LENGTH)]
Url = Annotated[str, _line(limits.URL_LENGTH), AfterValidator(public_text)]
Prose = Annotated[str, _line(limits.PROSE_LENGTH)]
Date = Annotated[str, Field(pattern=r"^\d{4}(-\d\d){0,2}$")]
Count = Annotated[int, Field(ge=0, lt=2**31)]
Setting = Annotated[str, AfterValidator(clean)] | bool | int | FiniteFloat | None
Config = dict[Name, Setting]
SourceNames = Annotated[list[str], AfterValidator(short_sources)]
"""Whatever is derived from records names their sources through this type, which hides paths."""


class Model(BaseModel):
    """The base of every model. Validators are built on first use, to keep start-up short."""

    model_config = ConfigDict(defer_build=True)

    if TYPE_CHECKING:
        # Lets the type checker see that `model and model.field` is the field or None.
        def __bool__(self) -> Literal[True]: ...


class Edition(Model):
    """Says that a reference list was read from the paper's own file. Of several, one counts."""

    version: int | None = None
    """From the file's name, as in `1810.04805v2` or `draft_v3`."""
    is_pdf: bool = False
    saved: int = 0
    """When the file was last changed, in microseconds since 1970."""
    checksum: str = ""
    """Of the list, to break a tie."""


class PaperRecord(Model):
    """A paper under one or more ids, which the source thereby declares to be one paper."""

    ids: list[str] = Field(min_length=1)
    title: Title | None = None
    year: Annotated[int, Field(ge=1000, le=2999)] | None = None
    date: Date | None = None
    authors: tuple[Name, ...] = ()
    author_ids: dict[Name, tuple[str, ...]] = Field(default_factory=dict)
    """By name, in normal form (`people.author_id`)."""
    families: dict[Name, Name] = Field(default_factory=dict)
    """By name, a family name of several words. An organisation's is its whole name."""
    venue: Title | None = None
    abstract: Prose | None = None
    repositories: tuple[Url, ...] = ()
    declared_citers: Count | None = None
    declared_references: Count | None = None
    as_of: Date | None = None
    references_complete: bool = False
    edition: Edition | None = None
    remarks: tuple[Title, ...] = ()
    secondhand: bool = False
    """Whether the title is someone's note of it, which yields to any other."""
    printed: bool = False
    """Whether it comes from a printed reference list. Of such records the majority counts."""
    more_authors: bool = False
    """Whether the authors end in "et al."."""
    volume: Name | None = None
    """Of a book, whose other volumes may have the same title."""
    first_page: Name | None = None
    anthology_doi: Name | None = None
    key: Name | None = None
    """What the user's own library calls it."""
    entry_type: Name | None = None
    """BibTeX's, if a library states one."""


@dataclass(frozen=True)
class Papers:
    """A batch of `PaperRecord`s, already checked. A column is a field, and a null its default."""

    columns: "polars.DataFrame"


class CitationContext(Model):
    """The sentences in which one paper cites another, and why it does."""

    citing: str
    cited: str
    sentences: tuple[Prose, ...] = ()
    intents: tuple[Name, ...] = ()


@dataclass
class Citations:
    """A batch of citations: `ends` alternates citing and cited, as indexes into `papers`."""

    papers: list[str] = field(default_factory=list)
    ends: "array[int]" = field(default_factory=lambda: array("i"))
    complete: bool = False
    """Whether these are the whole reference lists of the citing papers."""
    flawed: set[str] = field(default_factory=set)
    """The citing papers that lost a row, so that their lists are not whole after all."""

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, str]]) -> "Citations":
        papers = [ids.normalise(end) for pair in pairs for end in pair]
        return cls(papers, array("i", range(len(papers))))


class MetricRecord(Model):
    name: Name
    unit: Name | None = None
    direction: Literal["higher", "lower"] | None = None


class ScoreRecord(MetricRecord):
    raw: Title
    value: FiniteFloat | None = None


@lru_cache(maxsize=10_000)
def _board(task: str, dataset: str) -> str:
    return slug(f"{task} on {dataset}")


class Entry(Model):
    """A record that rules read: anything but a paper or a citation."""

    type: ClassVar[str]
    """The name under which the store keeps it. Changing one needs a migration."""

    def tags(self) -> Iterator[str]:
        """Where rules will look for it."""
        raise NotImplementedError

    def papers(self) -> tuple[str | None, ...]:
        """The ids that it gives, each of which is a paper for as long as the entry is loaded."""
        return ()


class _OnBoard(Entry):
    task: Name
    dataset: Name

    @property
    def board(self) -> str:
        return _board(self.task, self.dataset)

    def tags(self) -> Iterator[str]:
        yield Tag.BOARD + self.board


class BenchmarkRecord(_OnBoard):
    """What a source says of a board as a whole. A board needs none: its results imply it."""

    type = "benchmark"

    url: Url | None = None
    description: Prose | None = None
    metrics: tuple[MetricRecord, ...] = ()
    declared_results: Count | None = None
    updated: Date | None = None
    parent_tasks: tuple[Name, ...] = ()
    """Those that its task is part of, the widest first."""


class ResultRecord(_OnBoard):
    """One row of a leaderboard."""

    type = "result"

    site_id: Name | None = None
    """An id that holds across sources, so that pages for two metrics describe one result."""
    label: Name | None = None
    """An id that holds only within its source."""
    is_line: bool = False
    """Whether it is a table's line with no id, whose result may have more scores on other lines."""
    is_own_run: bool = False
    """Whether it may be new, so that an equal score alone does not make it another source's row."""
    method: Name | None = None
    scores: tuple[ScoreRecord, ...] = ()
    config: Config = Field(default_factory=dict)
    paper: str | None = None
    origin: str | None = None
    home: Title | None = None
    """The board that stands for its method, if the source says that several rows have one model."""
    own_method: Title | None = None
    """Why the source suggests, without stating it, that `paper` introduced the method."""
    links: tuple[Url, ...] = ()
    repositories: tuple[Url, ...] = ()
    date: Date | None = None

    def tags(self) -> Iterator[str]:
        yield Tag.BOARD + self.board
        if self.origin and self.method:
            yield Tag.ORIGIN + self.origin

    def papers(self) -> tuple[str | None, ...]:
        return self.paper, self.origin


class MethodRecord(Entry):
    """A method described apart from any result."""

    type = "method"

    name: Name
    full_name: Title | None = None
    description: Prose | None = None
    paper: str | None = None
    origin: str | None = None
    own_method: Title | None = None
    repositories: tuple[Url, ...] = ()
    in_catalogue: bool = False
    """Whether a catalogue of the field's methods lists it, which makes its name a known one."""
    used_by: Count = 0
    """How many papers use it, by the catalogue's count."""

    def tags(self) -> Iterator[str]:
        yield Tag.METHOD + method_key(self.name)
        if self.origin:
            yield Tag.ORIGIN + self.origin
        if self.in_catalogue:
            yield catalogue_tag(squash(self.name))

    def papers(self) -> tuple[str | None, ...]:
        return self.paper, self.origin


class DatasetRecord(Entry):
    type = "dataset"

    name: Name
    full_name: Title | None = None
    variants: tuple[Name, ...] = ()
    origin: str | None = None
    url: Url | None = None
    used_by: Count = 0

    def tags(self) -> Iterator[str]:
        yield Tag.DATASET + dataset_key(self.name)
        yield from (Tag.VARIANT + dataset_key(name) for name in (self.name, *self.variants))

    def papers(self) -> tuple[str | None, ...]:
        return (self.origin,)


STATEMENTS = (BenchmarkRecord, ResultRecord, MethodRecord, DatasetRecord)
"""The entries that sources make. The user's are in `decisions`."""
Record = PaperRecord | Papers | Citations | CitationContext | Entry


class Problem(Model):
    """A record that was skipped, or a field that was dropped from a record that stays."""

    place: str
    reason: str
    action: Literal["skipped", "dropped"]


class Tally(Model):
    """What became of a source's records: `loaded + repeats + skipped == records`."""

    records: int = 0
    loaded: int = 0
    repeats: int = 0
    skipped: int = 0
    dropped_fields: int = 0
    self_citations: int = 0
    problems: list[Problem] = Field(default_factory=list)


class Account(Model):
    """How a source was read."""

    format: str
    file: str | None = None
    """The path or URL of a file. The pages of a service's list share the list's name here."""
    link: str | None = None
    """Where it was found in a folder, if that is a symbolic link."""
    subject: str | None = None
    """The paper of whose references or citers it was loaded as the list."""
    tally: Tally
    checksum: str | None = None
    """Of the file, if only some of its sheets or columns were read."""
    page: int | None = None
    """Which page of a service's list this is."""
    next_page: str | None = None
    """The service's cursor for the rest of that list."""


class Layout(Model):
    """How a table of results, or a harness's output, was read."""

    file: str
    table: str | None = Field(None, description="The sheet or heading, if the file has several.")
    results: int = 0
    boards: list[str] = Field(default_factory=list)
    columns: dict[str, list[str]] = Field(
        default_factory=dict, description="For each role, such as method or scores, its columns."
    )
    first: str | None = Field(None, description="Its first result, in words.")


class Source(NamedTuple):
    """One page or file. Its tally is complete once `records` has been read to its end."""

    name: str
    account: Account
    records: Iterable[Record]
