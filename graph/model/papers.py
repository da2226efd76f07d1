"""Papers and citations, as both stores give them."""

from typing import Literal, NamedTuple

from pydantic import Field

from citewalk.graph.model.dates import first_appeared
from citewalk.graph.model.people import Author, byline
from citewalk.graph.model.records import Model, SourceNames

ReferenceList = Literal["complete", "partial", "absent"]


class Paper(NamedTuple):
    """As much of a paper as a list needs."""

    id: str
    title: str | None
    year: int | None
    citers: int
    references: int
    complete: bool

    @property
    def name(self) -> str:
        return self.title or self.id

    @property
    def appeared(self) -> str | None:
        return first_appeared(self.id, self.year)

    @property
    def reference_list(self) -> ReferenceList:
        if self.complete:
            return "complete"
        return "partial" if self.references else "absent"


class IdLink(Model):
    """A reason to take two ids for one paper, and what came of it."""

    ids: tuple[str, str]
    basis: Literal["decision", "different", "record", "match", "suggestion"]
    reason: str
    refused: str | None = Field(None, description="Why the two were kept apart all the same.")
    source: str | None = Field(None, description="The source whose record gives both ids.")
    same_title: bool = Field(False, description="Whether it rests on two equal titles.")


class Spelling(Model):
    title: str
    sources: SourceNames


class PaperDetails(Model):
    """Everything that the sources say about one paper."""

    id: str
    ids: list[str]
    title: str | None = None
    year: int | None = None
    date: str | None = None
    authors: list[str] = Field(default_factory=list)
    venue: str | None = None
    abstract: str | None = None
    repositories: list[str] = Field(default_factory=list)
    sources: SourceNames = Field(default_factory=list)
    declared_citers: int | None = None
    declared_references: int | None = None
    as_of: str | None = Field(None, description="When the citers were counted.")
    remarks: list[str] = Field(default_factory=list)
    other_titles: list[Spelling] = Field(default_factory=list)
    id_links: list[IdLink] = Field(default_factory=list)
    anthology_doi: str | None = Field(None, description="The DOI behind its `acl:` id, if given.")
    more_authors: bool = Field(False, description="Whether the authors end in “et al.”.")
    key: str | None = Field(None, description="What a loaded BibTeX library calls it.")
    entry_type: str | None = Field(None, description="Its type in such a library.")
    author_ids: dict[str, list[str]] = Field(
        default_factory=dict, description="By name, ORCID and the services' ids."
    )
    families: dict[str, str] = Field(
        default_factory=dict,
        description="By name, a family name of several words. An organisation's is all its name.",
    )

    @property
    def byline(self) -> list[Author]:
        return byline(self.authors, self.author_ids)


class Citation(Model):
    """The evidence for one CITES edge."""

    sources: SourceNames
    sentences: list[str] = Field(default_factory=list)
    intents: list[str] = Field(default_factory=list)
