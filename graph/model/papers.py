"""Papers and citations, as both stores give them."""

from typing import Literal, NamedTuple

from pydantic import Field

from citewalk.graph.model.dates import first_appeared
from citewalk.graph.model.people import Author, byline
from citewalk.graph.model.purposes import Purpose
from citewalk.graph.model.records import Model, Place, SourceNames

ReferenceList = Literal["complete", "partial", "absent"]


class Paper(NamedTuple):
    """The fields of a paper that lists need. `PaperDetails` has the rest."""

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
    """A reason to treat two ids as one paper, and whether it was refused."""

    ids: tuple[str, str]
    basis: Literal["decision", "different", "record", "match", "suggestion"]
    reason: str
    refused: str | None = Field(None, description="Why the ids were kept apart, if they were.")
    source: str | None = Field(None, description="The source whose record gives both ids.")
    same_title: bool = Field(False, description="Whether the link is based on equal titles.")


class Spelling(Model):
    title: str
    sources: SourceNames


AGREED = 2
"""The support that one reference list alone does not reach."""
_NOTICED = 0.1
"""A venue that a smaller share of the lists names is their error."""


class Version(Model):
    """A venue in which sources say that a paper appeared."""

    venue: str
    year: int | None
    years: list[int] = Field(description="All that they give for this venue.")
    support: int = Field(description="A reference list counts 1, and a service's record 10.")

    @property
    def name(self) -> str:
        return f"{self.venue}, {self.year}" if self.year else self.venue


class Authorship(Model):
    """A list of authors, with the support of the sources that give these family names."""

    names: list[str]
    other_names: list[str] = Field(description="Other spellings of these people's names.")
    is_cut: bool
    support: int
    in_print: int = Field(description="The support of the sources that name a venue.")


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
    doubtful_dois: list[str] = Field(
        default_factory=list, description="Its ids that only a few of many reference lists give."
    )
    more_authors: bool = Field(False, description="Whether the authors end in “et al.”.")
    key: str | None = Field(None, description="The paper's key in a loaded BibTeX library.")
    entry_type: str | None = Field(None, description="The paper's entry type in that library.")
    author_ids: dict[str, list[str]] = Field(
        default_factory=dict, description="Each author's ORCID and service ids, by name."
    )
    families: dict[str, str] = Field(
        default_factory=dict,
        description="Family names of several words, by author. An organisation has its whole name.",
    )
    versions: list[Version] = Field(default_factory=list, description="The best supported first.")
    authorships: list[Authorship] = Field(default_factory=list)
    retraction: str | None = Field(None, description="What says that it was retracted.")

    @property
    def published(self) -> Version | None:
        """The version that the sources agree on, if one is clearly ahead."""
        rival = self.versions[1].support if self.versions[1:] else 0
        least = max(AGREED, 1.5 * rival, _NOTICED * sum(one.support for one in self.authorships))
        return next((version for version in self.versions[:1] if version.support >= least), None)

    @property
    def byline(self) -> list[Author]:
        return byline(self.authors, self.author_ids)


class Why(Model):
    """Why a paper cites another, wherever an answer shows a citation."""

    purposes: list[Purpose] = Field(default_factory=list, description="Empty if nothing tells.")
    purpose_reason: str | None = Field(None, description="The sentence or row that tells.")
    confidence: float | None = Field(
        None, description="From 0 to 1, if the purposes were judged from the citing paper's text."
    )
    sentences: list[str] = Field(default_factory=list, description="Some citing sentences.")
    intents: list[str] = Field(default_factory=list, description="As Semantic Scholar gives them.")


class Citation(Why):
    """The evidence for one CITES edge."""

    sources: SourceNames
    places: list[Place] = Field(default_factory=list)
