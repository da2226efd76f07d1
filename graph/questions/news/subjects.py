"""Finds what a user wants to watch, and what the graph holds about it."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from citewalk.graph.answers.answer import Taken
from citewalk.graph.errors import AmbiguousError, Candidate, NotFoundError
from citewalk.graph.model.nodes import Benchmark, Method, Ref, Result, Watch
from citewalk.graph.model.people import author_id
from citewalk.graph.model.text import shorten, slug
from citewalk.graph.model.watches import Watching, WatchKind
from citewalk.graph.names.naming import (
    checked,
    find_benchmark,
    find_paper,
    find_task,
    paper_by_id,
    public_id,
)
from citewalk.graph.questions.people.grouping import Person
from citewalk.graph.questions.people.lookup import find_person, is_author
from citewalk.graph.stores.reader import Reader

_CHOICES, _NEAR = 15, 5
_BY_WORDS = "words of its name"
_BY_LIKENESS = (_BY_WORDS, "its name in another form")


class Subject(Ref):
    kind: WatchKind

    @property
    def typed(self) -> str:
        """The name that `watch` takes for it."""
        return self.id if self.kind == "paper" else f"{self.kind}:{self.id}"


@dataclass
class Holdings:
    """A watched paper or author has `papers`. A board or task has `boards`."""

    graph: Reader
    subject: Subject
    papers: list[str]
    boards: list[str]
    person: Person | None = None

    @cached_property
    def reported(self) -> list[Result]:
        return self.graph.pointing_to(Result, "REPORTED_IN", self.papers)

    @cached_property
    def results(self) -> list[tuple[Result, str]]:
        """Each with its watched paper, which reports it or is stated as its method's origin."""
        introduced = self.graph.pointing_to(Method, "INTRODUCED_IN", self.papers)
        origins = {m.id: m.origin.paper for m in introduced if m.origin and not m.origin.inferred}
        using = self.graph.pointing_to(Result, "USES", origins)
        found = {r.id: (r, origins[r.method.id]) for r in using if r.method}
        found |= {r.id: (r, r.paper.paper) for r in self.reported if r.paper}
        return [found[name] for name in sorted(found)]

    @cached_property
    def citers(self) -> dict[str, list[str]]:
        """The watched papers that each other paper cites."""
        cited: dict[str, list[str]] = {}
        own = set(self.papers)
        for paper, citers in sorted(self.graph.neighbours(own, "citers").items()):
            for citer in citers:
                if citer not in own:
                    cited.setdefault(citer, []).append(paper)
        return cited

    @property
    def lasting_id(self) -> str:
        """A name alone would become ambiguous as soon as a namesake is loaded."""
        if not self.person or self.subject.id.startswith("orcid:"):
            return self.subject.id
        signed = (a for a in self.person.authorships if a.paper in self.papers)
        first = min(signed, key=lambda a: (a.author.name != self.subject.name, a.paper))
        return f"{first.author.name.replace('@', ' ')}@{first.paper}"


def holdings_of(graph: Reader, watch: Watching) -> Holdings | None:
    """None if the subject is not loaded. Something with a similar name is not taken for it."""
    if watch.about == "paper" and not graph.paper_with(watch.subject):
        return None
    by_other_papers = (f"{watch.name}@{paper}" for paper in watch.seen.papers)
    for name in chain([watch.subject], by_other_papers if watch.about == "author" else ()):
        with suppress(NotFoundError, AmbiguousError):
            found, taken = _FINDERS[watch.about](graph, name)
            return None if taken.how in _BY_LIKENESS else found
    return None


def all_holdings(graph: Reader) -> list[Holdings]:
    return list(filter(None, (holdings_of(graph, watch) for watch in graph.every(Watch))))


def find_subject(graph: Reader, name: str, among: Collection[str] = ()) -> tuple[Holdings, Taken]:
    """A prefix such as `task:` settles the kind, and `among` limits it.

    Otherwise things with exactly this name come first, and must all be of one kind.
    """
    prefix, _, rest = (name := checked(name)).partition(":")
    if (kind := "benchmark" if prefix.lower() == "board" else prefix.lower()) in _FINDERS:
        return _FINDERS[kind](graph, rest)
    exact = [kind for kind in _kinds(graph, name) if not among or kind in among]
    found, choices, near = [], list[Candidate](), list[Candidate]()
    for kind in exact or (kind for kind in _FINDERS if not among or kind in among):
        try:
            found.append(_FINDERS[kind](graph, name))
        except (AmbiguousError, NotFoundError) as error:
            offered = choices if isinstance(error, AmbiguousError) else near
            offered += (Candidate(kind, f"{kind}:{c.id}", c.name) for c in error.candidates)
    if firm := [pair for pair in found if not exact and pair[1].how != _BY_WORDS]:
        found, choices = firm, []
    if len(found) == 1 and not choices:
        return found[0]
    subjects = (holdings.subject for holdings, _ in found)
    choices[:0] = (Candidate(one.kind, one.typed, one.name) for one in subjects)
    if choices:
        message = f"“{shorten(name)}” could mean several things. Use one of these."
        raise AmbiguousError(message, choices[:_CHOICES])
    message = f"No paper, author, board or task is called “{shorten(name)}”."
    raise NotFoundError(message, near[:_NEAR])


def _kinds(graph: Reader, name: str) -> Iterator[str]:
    """The kinds of the things that have exactly this name."""
    if paper_by_id(graph, name) or public_id(name):
        yield "paper"
    elif graph.named(Benchmark, f"task:{slug(name)}"):
        yield "task"
    elif graph.nodes(Benchmark, [slug(name)]):
        yield "benchmark"
    elif author_id(name) or "@" in name or is_author(graph, name):
        yield "author"
    elif graph.named(Benchmark, f"dataset:{slug(name)}"):
        yield from ("benchmark", "paper")
    elif graph.papers_called(name):
        yield "paper"


def _paper(graph: Reader, name: str) -> tuple[Holdings, Taken]:
    """A paper may be watched before it is loaded, since `update` gets it."""
    if (spelled := public_id(name)) and not paper_by_id(graph, name):
        taken = Taken(asked=name, kind="paper", id=spelled, name=spelled, how="its id")
        return Holdings(graph, Subject(**dict(taken)), [], []), taken
    paper, taken = find_paper(graph, name)
    return Holdings(graph, Subject(**dict(taken)), [paper.id], []), taken


def _author(graph: Reader, name: str) -> tuple[Holdings, Taken]:
    """Papers that are the person's only by a guess are left out."""
    person, taken = find_person(graph, name, initials=False)
    papers = sorted({a.paper for a in person.authorships if not a.guess} or person.papers)
    return Holdings(graph, Subject(**dict(taken)), papers, [], person), taken


def _board(graph: Reader, name: str) -> tuple[Holdings, Taken]:
    board, taken = find_benchmark(graph, name)
    return Holdings(graph, Subject(**dict(taken)), [], [board.id]), taken


def _task(graph: Reader, name: str) -> tuple[Holdings, Taken]:
    boards, taken = find_task(graph, name)
    return Holdings(graph, Subject(**dict(taken)), [], [board.id for board in boards]), taken


_FINDERS: dict[str, Callable[[Reader, str], tuple[Holdings, Taken]]] = {
    "paper": _paper,
    "author": _author,
    "benchmark": _board,
    "task": _task,
}
