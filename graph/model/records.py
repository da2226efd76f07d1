"""Records: what one source said, under that source's own ids. Loaders make them, stores keep them.

Paper ids in records are in normal form (`ids.normalise`). Text is cleaned on the way in, so it is
safe to print anywhere.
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

    # Tasks, datasets and metrics are named again in every row.
    return AfterValidator(lru_cache(10_000)(check) if longest <= limits.NAME_LENGTH else check)


Name = Annotated[str, _line(limits.NAME_LENGTH)]
Title = Annotated[str, _line(limits.TITLE_LENGTH)]
Url = Annotated[str, _line(limits.URL_LENGTH), AfterValidator(public_text)]
Prose = Annotated[str, _line(limits.PROSE_LENGTH)]
Date = Annotated[str, Field(pattern=r"^\d{4}(-\d\d){0,2}$")]
Count = Annotated[int, Field(ge=0, lt=2**31)]
Setting = Annotated[str, AfterValidator(clean)] | bool | int | FiniteFloat | None
Config = dict[Name, Setting]
SourceNames = Annotated[list[str], AfterValidator(short_sources)]
"""Derived data lists its sources with this type, which hides their paths."""


class Model(BaseModel):
    """The base of every model. Validators are built on first use, to keep start-up short."""

    model_config = ConfigDict(defer_build=True)

    if TYPE_CHECKING:
        # Lets the type checker see that `model and model.field` is the field or None.
        def __bool__(self) -> Literal[True]: ...


class Edition(Model):
    """The version of the paper's own file from which a reference list was read."""

    version: int | None = None  # From the file's name, as in `1810.04805v2` or `draft_v3`.
    is_pdf: bool = False
    saved: int = 0  # When the file was last changed, in microseconds since 1970.
    checksum: str = ""  # The list's checksum breaks ties between editions.


class PaperRecord(Model):
    """A paper under one or more ids, which the source thereby declares to be one paper."""

    ids: list[str] = Field(min_length=1)
    title: Title | None = None
    year: Annotated[int, Field(ge=1000, le=2999)] | None = None
    date: Date | None = None
    authors: tuple[Name, ...] = ()
    author_ids: dict[Name, tuple[str, ...]] = Field(default_factory=dict)
    """Each author's ids in normal form (`people.author_id`), by name."""
    families: dict[Name, Name] = Field(default_factory=dict)
    """Family names of several words, by author. An organisation has its whole name."""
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
    """Whether the title is someone's note about the paper. Any other title is preferred."""
    printed: bool = False
    """Whether the record is from a printed reference list. Among those, the majority wins."""
    more_authors: bool = False  # Whether the authors end in "et al.".
    volume: Name | None = None  # The volumes of a book may share a title.
    first_page: Name | None = None
    anthology_doi: Name | None = None
    key: Name | None = None  # The key and entry type in the user's BibTeX library.
    entry_type: Name | None = None
    retraction: Title | None = None


@dataclass(frozen=True)
class Papers:
    """A batch of validated `PaperRecord`s, with a column for each field. Null is the default."""

    columns: "polars.DataFrame"


PlaceKind = Literal["sentence", "caption", "row"]
CITED = "[cited]"


class Place(Model):
    """One place at which a paper cites a work, or only names it."""

    kind: PlaceKind = "sentence"
    section: str = Field("", examples=["Experiments > Baselines"])
    text: str = Field(description="The sentence or the row. `[cited]` stands for the citation.")
    table: str = Field("", description="The name and caption of the row's table.")
    column: str = Field("", description="The heading above the cell that cites.")
    together: int = Field(0, description="How many works are cited at once. 0 if it is only named.")
    name: str = Field("", description="The name that stands for the work, if it is not cited here.")


class CitationContext(Model):
    """What a source says of one citation. `resolve.citations` merges these into a `Citation`."""

    citing: str
    cited: str
    places: tuple[Place, ...] = ()  # From the citing paper's own text.
    sentences: tuple[Prose, ...] = ()  # From a service, which gives no section.
    intents: tuple[Name, ...] = ()


@dataclass
class Citations:
    """A batch of citations: `ends` alternates citing and cited, as indexes into `papers`."""

    papers: list[str] = field(default_factory=list)
    ends: "array[int]" = field(default_factory=lambda: array("i"))
    complete: bool = False  # Whether these are the whole reference lists of the citing papers.
    flawed: set[str] = field(default_factory=set)
    """The citing papers with a skipped row, whose lists are therefore incomplete."""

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
    """The name under which the store keeps this type. Changing it needs a migration."""

    def tags(self) -> Iterator[str]:
        """The tags under which rules look the entry up."""
        raise NotImplementedError

    def papers(self) -> tuple[str | None, ...]:
        """The paper ids in the entry. Each exists as a paper for as long as the entry is loaded."""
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
    """What a source says of a board as a whole. It is optional, since results imply the board."""

    type = "benchmark"

    url: Url | None = None
    description: Prose | None = None
    metrics: tuple[MetricRecord, ...] = ()
    declared_results: Count | None = None
    updated: Date | None = None
    parent_tasks: tuple[Name, ...] = ()
    """The broader tasks that this board's task belongs to, broadest first."""


class ResultRecord(_OnBoard):
    type = "result"

    site_id: Name | None = None
    """An id that holds across sources, so that pages for two metrics describe one result."""
    label: Name | None = None  # An id that holds only within its source.
    is_line: bool = False
    """Whether this is a table line with no id. Its result may have more scores on other lines."""
    is_own_run: bool = False
    """Whether this may be a new run. If so, an equal score alone joins it to no other row."""
    method: Name | None = None
    scores: tuple[ScoreRecord, ...] = ()
    config: Config = Field(default_factory=dict)
    paper: str | None = None
    origin: str | None = None
    home: Title | None = None
    """A board that identifies the method, if the source says that several rows share a model."""
    own_method: Title | None = None
    """The evidence that `paper` introduced the method, if the source only implies it."""
    reproduction: Title | None = None  # What says that another party ran it.
    self_report: Title | None = None  # What says that the method's own makers ran it.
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
    """Whether a catalogue of methods lists it. Such names are recognised inside other names."""
    used_by: Count = 0  # How many papers use the method, by the catalogue's count.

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
"""The types of entry that sources make. Those that the user makes are in `decisions`."""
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
    """The path or URL of a file. For a page of a service's list, the name of the list."""
    link: str | None = None
    """The path of the symbolic link through which the file was found, if any."""
    subject: str | None = None
    """The paper whose references or citers the source lists, if it was loaded as such a list."""
    tally: Tally
    checksum: str | None = None
    """The file's checksum, if only some of its sheets or columns were read."""
    page: int | None = None  # Which page of a service's list this is.
    next_page: str | None = None  # The service's cursor for the rest of that list.
    counted: int | None = None  # How long the service said that list was, if it was asked.


class Layout(Model):
    """How a table of results, or a harness's output, was read."""

    file: str
    table: str | None = Field(None, description="The sheet or heading, if the file has several.")
    results: int = 0
    boards: list[str] = Field(default_factory=list)
    columns: dict[str, list[str]] = Field(
        default_factory=dict, description="For each role, such as method or scores, its columns."
    )
    first: str | None = Field(None, description="The first result, in words.")


class Source(NamedTuple):
    """One page or file. Its tally is complete only after all of `records` has been read."""

    name: str
    account: Account
    records: Iterable[Record]
