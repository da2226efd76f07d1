"""A paper as it was read from its own files: what `load` stores of it, and what `review` judges."""

from pydantic import Field

from citewalk.graph.model.records import Model, PaperRecord


class Cited(Model):
    """An entry of its reference list."""

    key: str
    paper: PaperRecord
    sentences: list[str] = Field(default_factory=list)
    names: list[str] = Field(default_factory=list)
    """What the text calls the work."""


class Cell(Model):
    """A cell that spans several places stands in each of them."""

    text: str = ""
    cites: tuple[str, ...] = ()
    is_bold: bool = False
    spans: bool = False
    """Whether it spans several columns."""


class Grid(Model):
    name: str
    caption: str
    context: str = ""
    """The headings above it, and the sentences that refer to it."""
    rows: list[list[Cell]]
    rules: list[int] = Field(default_factory=list)
    """The rows that have a line above them."""


class Manuscript(Model):
    paper: PaperRecord
    references: list[Cited] = Field(default_factory=list)
    """`paper.references_complete` says whether these are all."""
    tables: list[Grid] = Field(default_factory=list)
    text: str = ""
    """Its prose, roughly, for the words in it."""
    is_pdf: bool = False
    main_file: str | None = None
    """The name of the file that was taken for the paper, where a source has several documents."""
    version: int | None = None
    """If its name has one."""
