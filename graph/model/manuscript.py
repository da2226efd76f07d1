"""A paper as read from its own files, for `load` to store and `review` to judge."""

from pydantic import Field

from citewalk.graph.model.records import Model, PaperRecord, Place


class Cited(Model):
    """An entry of the manuscript's reference list."""

    key: str
    paper: PaperRecord
    places: list[Place] = Field(default_factory=list)
    names: list[str] = Field(default_factory=list)
    """The names by which the manuscript's text refers to this work."""


class Cell(Model):
    """A table cell. A merged cell is repeated in every position that it covers."""

    text: str = ""
    cites: tuple[str, ...] = ()
    is_bold: bool = False
    spans: bool = False  # Whether the cell spans several columns.


class Grid(Model):
    name: str
    caption: str
    section: str = ""
    context: str = ""  # The headings above the table, and the sentences that refer to it.
    rows: list[list[Cell]]
    rules: list[int] = Field(default_factory=list)  # The rows that have a line above them.


class Manuscript(Model):
    paper: PaperRecord
    references: list[Cited] = Field(default_factory=list)
    """`paper.references_complete` says whether these are all."""
    tables: list[Grid] = Field(default_factory=list)
    text: str = ""  # The paper's prose, roughly extracted. It is good only for looking up words.
    is_pdf: bool = False
    main_file: str | None = None
    """The file that was chosen as the paper, if the source holds several documents."""
    version: int | None = None  # From the file's name, as in `draft_v3`.
