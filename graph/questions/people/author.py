"""A person's papers, and the papers and results that build on them."""

from typing import Annotated

from pydantic import Field

from citewalk.graph.answers import advice
from citewalk.graph.answers.answer import Action, Advice, Page, PaperRef, Window
from citewalk.graph.answers.options import SHORT_LIMIT, About, Inferred, Limit, Offset
from citewalk.graph.model.person_names import read_name
from citewalk.graph.model.records import Model
from citewalk.graph.model.roles import ROLES
from citewalk.graph.model.text import count
from citewalk.graph.questions.papers.reach import Credit, Linked, Reach, YearCount
from citewalk.graph.questions.people.grouping import Authorship, Person
from citewalk.graph.questions.people.lookup import LISTED, coauthors, find_people, on_limit
from citewalk.graph.questions.people.name_variants import other_spellings
from citewalk.graph.stores.reader import CitingFilter, Reader

_BEST, _COAUTHORS = 10, 20


class Written(Credit):
    person: str = Field(description="The id of the person who is taken to be the author.")
    written_as: str
    inferred: bool
    reason: str | None


class Coauthor(Model):
    id: str = Field(description="NAME@PAPER with a joint paper, which `author` accepts.")
    name: str
    papers: int


class Namesake(Model):
    id: str = Field(examples=["Wei Wang@arxiv:2004.07159"])
    papers: int
    coauthors: list[str]
    most_cited: PaperRef


class AuthorAnswer(Page[Written]):
    """The person's papers, the most cited first."""

    name: str
    ids: list[str] = Field(description="ORCID and the services' ids.")
    spellings: list[str]
    people: list[Namesake] = Field(
        description="The most prolific, if the name is several people. The counts cover them all."
    )
    citers: int = Field(description="How many papers cite at least one of the person's.")
    citers_by_year: list[YearCount]
    results: int = Field(description="How many results the person's papers report.")
    resting: int = Field(description="How many results of other papers are known to use them.")
    best_results: list[Linked] = Field(
        description="The best results of others that cite or use them."
    )
    coauthors: list[Coauthor]


def author(
    graph: Reader,
    author: Annotated[str, About("A name, NAME@PAPER, ORCID or service id.", words=True)],
    *,
    inferred: Inferred = True,
    limit: Limit = SHORT_LIMIT,
    offset: Offset = 0,
) -> AuthorAnswer:
    """What has this person written, and what builds on it?"""
    window = Window(limit, offset)
    people, taken = find_people(graph, author)
    everything = [(a, own_id) for p in people for own_id in [p.id] for a in p.authorships]
    written = {a.paper: (a, own_id) for a, own_id in everything if inferred or not a.guess}
    authorships = [authorship for authorship, _ in written.values()]
    scope = CitingFilter(1, frozenset(ROLES), inferred)
    reach = Reach.of(graph, graph.papers(written).values(), scope)
    credits = reach.credit(graph)

    def item(credit: Credit) -> Written:
        authorship, person = written[credit.paper.id]
        return Written(
            **dict(credit),
            person=person,
            written_as=authorship.author.name,
            inferred=bool(authorship.guess),
            reason=authorship.guess,
        )

    caveats = [_on_namesakes(taken.name, people)] if people[1:] else []
    caveats += on_limit(people)
    caveats += other_spellings(graph, people) if not people[1:] else ()
    by_name = {read_name(person.name): person.unsure for person in people}
    if unsure := len({a.paper for some in by_name.values() for a in some} - written.keys()):
        finding = (
            f"Left out: {count(unsure, 'paper')} on which only the initial and family name match."
        )
        caveats.append(Advice.of("initials-left-out", finding))
    caveats += advice.on_authorship(sum(bool(a.guess) for a, _ in everything), inferred)
    caveats.append(advice.on_loaded_citers(reach.targets[credits[0].paper.id]))
    return AuthorAnswer(
        **window.of(len(credits)),
        items=[item(credit) for credit in window.cut(credits)],
        name=taken.name,
        ids=[] if people[1:] else people[0].ids,
        spellings=sorted({authorship.author.name for authorship in authorships}),
        people=[_namesake(person, credits) for person in people[:LISTED]] if people[1:] else [],
        citers=len(reach.all_citers),
        citers_by_year=reach.by_year(),
        results=sum(credit.results for credit in credits),
        resting=reach.resting(),
        best_results=reach.best(graph, _BEST),
        coauthors=[_coauthor(*entry, authorships) for entry in coauthors(authorships)[:_COAUTHORS]],
        taken_for=[taken],
        advice=caveats,
    )


def _on_namesakes(name: str, people: list[Person]) -> Advice:
    finding = (
        f"“{name}” is probably several people. The papers fall into {count(len(people), 'group')} "
        "by co-authors, though one person may have more than one."
    )
    return Advice.of("several-people", finding, Action.of("author", author=people[0].id))


def _coauthor(name: str, papers: int, authorships: list[Authorship]) -> Coauthor:
    joint = (a.paper for a in authorships if any(other.name == name for other in a.coauthors))
    return Coauthor(id=f"{name.replace('@', ' ')}@{min(joint)}", name=name, papers=papers)


def _namesake(person: Person, credits: list[Credit]) -> Namesake:
    return Namesake(
        id=person.id,
        papers=len(person.papers),
        coauthors=[name for name, _ in coauthors(person.authorships)[:3]],
        most_cited=next(credit.paper for credit in credits if credit.paper.id in person.papers),
    )
