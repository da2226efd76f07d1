"""A paper as read from its own files, for `load` to store and `review` to judge."""

from collections.abc import Iterator
from functools import cached_property

from pydantic import Field

from citewalk.graph.model.records import Entry, Model, PaperRecord, Place
from citewalk.graph.model.tags import Tag
from citewalk.graph.model.text import digest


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


class PaperTables(Entry):
    """The tables of a loaded paper. A cell cites by paper id, or by "" if the entry is unknown."""

    type = "tables"

    paper: str
    title: str = ""
    names: list[str] = Field(default_factory=list)  # Those that the paper coins for its method.
    own_name: str = ""  # The one that "ours" stands for.
    tables: list[Grid]
    numbers: list[float]  # Every number in the paper, also outside its tables.

    @cached_property
    def key(self) -> str:
        """Identifies the content, whatever source it is from."""
        return digest(self.model_dump_json(), length=24)

    def papers(self) -> tuple[str, ...]:
        cells = (cell for grid in self.tables for row in grid.rows for cell in row)
        return self.paper, *sorted({name for cell in cells for name in cell.cites} - {""})

    def tags(self) -> Iterator[str]:
        return (Tag.TABLES + paper for paper in dict.fromkeys(self.papers()))


class Manuscript(Model):
    paper: PaperRecord
    references: list[Cited] = Field(default_factory=list)
    """`paper.references_complete` says whether these are all."""
    tables: list[Grid] = Field(default_factory=list)
    unread_tables: list[str] = Field(default_factory=list)  # Those with a caption and no grid.
    numbers: list[float] = Field(default_factory=list)
    text: str = ""  # The paper's prose, roughly extracted. It is good only for looking up words.
    is_pdf: bool = False
    main_file: str | None = None
    """The file that was chosen as the paper, if the source holds several documents."""
    version: int | None = None  # From the file's name, as in `draft_v3`.
