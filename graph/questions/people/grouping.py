"""Groups the authorships that share a family name and initial into people.

Authorships with the same id are one person, as are those with the same full name and shared
co-authors. Groups with one name are then merged, unless the name is common and no group has most of
its papers. An authorship with only an initial needs evidence: an id, co-authors or citations.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations

from citewalk.graph.model.ids import preference
from citewalk.graph.model.people import Author
from citewalk.graph.model.person_names import Name, read_name
from citewalk.graph.model.text import count

_COMMON, _VERY_COMMON = 1, 10
"""A name is common if namesakes can be expected to have written this many papers."""
_DOMINANT_SHARE = 2 / 3
_COMMON_NAME_GUESS = "the name is the same, but it is common and no co-author is shared"
_LONG_BYLINE = 30
"""Co-authors beyond this many are ignored, because sharing a long author list says little."""
_UNIQUE_ID_SCHEMES = ("orcid:", "dblp:")
"""Services often give one person several ids, but these schemes give only one."""
_UBIQUITOUS = 100
"""A co-author who is shared by more namesakes than this is no evidence for any of them."""


@dataclass(eq=False)
class Authorship:
    """One author of one paper."""

    paper: str
    author: Author
    coauthors: list[Author]
    guess: str | None = None
    """Why the authorship is assigned to its person, if the name alone is not enough."""

    def __post_init__(self) -> None:
        self.name = read_name(self.author.name)
        names = (read_name(other.name) for other in self.coauthors[:_LONG_BYLINE])
        self.company = {name._replace(middle="") for name in names if name.first}


@dataclass(eq=False)
class Person:
    authorships: list[Authorship]
    has_namesakes: bool = False
    unsure: list[Authorship] = field(default_factory=list)
    """Authorships that match by initial only. People with the same name share this list."""
    unread: int = 0
    """How many papers with this family name and initial were beyond `limits.BYLINES`."""

    def __post_init__(self) -> None:
        # `absorb` keeps these sets current, so that `can_be` stays fast for a prolific person.
        self.papers = {authorship.paper for authorship in self.authorships}
        self.middles = {a.name.middle[0] for a in self.authorships if a.name.middle}
        ids = {one for authorship in self.authorships for one in authorship.author.ids}
        self.unique_ids = {s: {one for one in ids if one.startswith(s)} for s in _UNIQUE_ID_SCHEMES}

    def absorb(self, other: "Person") -> None:
        self.authorships += other.authorships
        self.papers |= other.papers
        self.middles |= other.middles
        for scheme, ids in other.unique_ids.items():
            self.unique_ids[scheme] |= ids

    @property
    def name(self) -> str:
        spellings = Counter(a.author.name for a in self.authorships if a.name.is_full)
        spellings = spellings or Counter(a.author.name for a in self.authorships)
        return max(spellings, key=lambda name: (spellings[name], len(name), name))

    @property
    def ids(self) -> list[str]:
        ids = {one for authorship in self.authorships for one in authorship.author.ids}
        return sorted(ids, key=lambda one: (not one.startswith("orcid:"), one))

    @property
    def id(self) -> str:
        """An id that `author` accepts. A shared name gets a paper: "Wei Wang@arxiv:2004.07159"."""
        name = self.name
        papers = (a.paper for a in self.authorships if a.author.name == name)
        by_name = f"{name}@{min(papers, key=preference)}" if self.has_namesakes else name
        return next(iter(self.ids), by_name)

    @property
    def company(self) -> set[Name]:
        return set[Name]().union(*(authorship.company for authorship in self.authorships))

    def can_be(self, other: "Person") -> bool:
        """Two ORCIDs, two DBLP ids, two middle initials or a joint paper mean two people."""
        ours, theirs = ([one.middles, *one.unique_ids.values()] for one in (self, other))
        agree = (
            len(a) < 2 and len(b) < 2 and len(a | b) < 2 for a, b in zip(ours, theirs, strict=True)
        )
        return all(agree) and self.papers.isdisjoint(other.papers)


def people_among(
    authorships: Sequence[Authorship],
    namesakes: Callable[[Name, int], float],
    references: Mapping[str, Collection[str]],
) -> list[Person]:
    """The most prolific person comes first. `namesakes` estimates the papers of namesakes."""
    by_id = _merged([Person([a]) for a in authorships], lambda a: a.author.ids, is_certain=True)
    called, short = defaultdict[Name, list[Person]](list), list[Person]()
    for person in by_id:
        name = read_name(person.name)
        (called[name._replace(middle="")] if name.is_full else short).append(person)
    people = []
    for name, groups in called.items():
        people += _of_one_name(groups, namesakes(name, sum(len(p.authorships) for p in groups)))
    people = _largest_first(people)
    left = _attach_initials(people, short, references)
    unattached = [authorship for other in left for authorship in other.authorships]
    fitting = cache(lambda name: [a for a in unattached if a.name.fits(name)])
    for person in people:
        person.unsure = fitting(read_name(person.name))
    by_first = defaultdict(list)
    for person in left:
        by_first[read_name(person.name).first].append(person)
    for first in sorted(by_first):
        people += _of_one_name(by_first[first], _VERY_COMMON if len(called) > 1 else 0)
    return _largest_first(people)


def _largest_first(people: Iterable[Person]) -> list[Person]:
    return sorted(people, key=lambda p: (-len(p.authorships), min(p.papers)))


def _merged(
    people: list[Person],
    marks: Callable[[Authorship], Iterable[Hashable]],
    is_certain: bool = False,
) -> list[Person]:
    """Merge people whose papers share a mark, such as an id. Pairs that share most go first.

    A paper is compared only with the first and the latest paper that have the mark. Comparing it
    with all would take quadratic time, and would differ only where `can_be` rejects both.
    """
    first, latest = dict[Hashable, tuple[int, str]](), dict[Hashable, tuple[int, str]]()
    shared = Counter[tuple[tuple[int, str], tuple[int, str]]]()
    for place, person in enumerate(people):
        for authorship in person.authorships:
            here = place, authorship.paper
            for mark in marks(authorship):
                for there in {first.setdefault(mark, here), latest.get(mark, here)} - {here}:
                    shared[there, here] += 1
                latest[mark] = here
    joined_to = dict[Person, Person]()

    def owner(person: Person) -> Person:
        while person in joined_to:
            person = joined_to[person]
        return person

    for pair in sorted(shared, key=lambda pair: (-shared[pair], pair)):
        owners = (owner(people[place]) for place, _ in pair)
        large, small = sorted(owners, key=lambda person: -len(person.authorships))
        if large is not small and (is_certain or large.can_be(small)):
            large.absorb(small)
            joined_to[small] = large
    return list(dict.fromkeys(map(owner, people)))


def _with_coauthors(groups: list[Person], enough: int) -> list[Person]:
    """Merge people if a paper of each shares at least `enough` co-authors."""
    times = Counter(name for group in groups for a in group.authorships for name in a.company)
    numbers = {name: n for n, name in enumerate(times) if times[name] > 1}

    def marks(authorship: Authorship) -> Iterable[Hashable]:
        recurring = sorted(numbers[name] for name in authorship.company if name in numbers)
        return combinations(recurring, enough)

    return _merged(groups, marks)


def _of_one_name(groups: list[Person], namesakes: float) -> list[Person]:
    if sum(bool(group.unique_ids["dblp:"]) for group in groups) > 1:
        namesakes = max(namesakes, _COMMON)  # Two DBLP ids prove that there are namesakes.
    is_very_common = namesakes >= _VERY_COMMON
    first, *others = _largest_first(_with_coauthors(groups, 1 + is_very_common))
    papers = sum(len(person.authorships) for person in (first, *others))
    has_most = len(first.authorships) >= _DOMINANT_SHARE * papers and not is_very_common
    people = [first]
    for other in others:
        if (namesakes < _COMMON or has_most) and first.can_be(other):
            for authorship in other.authorships if namesakes >= _COMMON else ():
                authorship.guess = _COMMON_NAME_GUESS
            first.absorb(other)
        else:
            people.append(other)
    for person in people:
        person.has_namesakes = len(people) > 1
    return people


def _attach_initials(
    people: list[Person], short: list[Person], references: Mapping[str, Collection[str]]
) -> list[Person]:
    """Assign groups that have only initials to people, and return the groups that are left."""
    names = [read_name(person.name) for person in people]
    companies = [_initials(person) for person in people]
    seen_with, authors_of = defaultdict(list), defaultdict(list)
    for place, person in enumerate(people):
        for term in companies[place]:
            seen_with[term].append(place)
        for paper in person.papers:
            authors_of[paper].append(place)
    called = Counter(names)
    how_many_fit = cache(lambda name: sum(n for full, n in called.items() if full.fits(name)))
    left = []
    for group in short:
        name, company = read_name(group.name), _initials(group)
        cited = {paper for a in group.authorships for paper in references.get(a.paper, ())}
        citations = Counter(place for paper in cited for place in authors_of.get(paper, ()))
        telling = (seen_with[term] for term in company if len(seen_with[term]) <= _UBIQUITOUS)
        # A co-author shared by several people counts less, and a new middle initial counts against.
        weighed = [
            (
                sum(1 / len(seen_with[term]) for term in sorted(company & companies[place]))
                + 0.5 * min(2, citations[place])
                - 0.5 * bool(name.middle and not people[place].middles),
                len(company & companies[place]),
                people[place],
            )
            for place in sorted(set(citations).union(*telling))
            if names[place].fits(name)
        ]
        weighed.sort(key=lambda entry: -entry[0])
        evidence, shared, best = weighed[0] if weighed else (0, 0, group)
        rival = weighed[1][0] if weighed[1:] else 0
        enough = min(0.5 * how_many_fit(name), 1.5)
        if weighed and evidence >= max(enough, 2 * rival) and best.can_be(group):
            why = f"shares {count(shared, 'co-author')}" if shared else "cites their work"
            for authorship in group.authorships:
                authorship.guess = f"it says “{authorship.author.name}”, and {why}"
            best.absorb(group)
        else:
            left.append(group)
    return left


def _initials(person: Person) -> set[str]:
    return {name.term for name in person.company}
