"""Finds the person that a user means by a name, an ORCID or a service's id."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from citewalk.graph import limits
from citewalk.graph.answers.answer import Advice, Taken
from citewalk.graph.errors import AmbiguousError, Candidate, NotFoundError
from citewalk.graph.model.nodes import Ref
from citewalk.graph.model.people import Author, author_id, id_term
from citewalk.graph.model.person_names import Name, is_family_name, read_name
from citewalk.graph.model.text import count, shorten, words
from citewalk.graph.names.naming import checked, paper_by_id
from citewalk.graph.questions.people.grouping import Authorship, Person, people_among
from citewalk.graph.stores.reader import Reader

LISTED = 15
_ONE_SIDED, _DOMINANT = 3, 9
_AUTHORS_PER_PAPER = 4
_IDS_AT_ONCE = 100


def find_people(graph: Reader, asked: str, initials: bool = True) -> tuple[list[Person], Taken]:
    """Return one person, or all of them if several people probably share the name.

    Without `initials`, NAME@PAPER is not matched to papers signed "J. Doe", which is far quicker.
    """
    asked = checked(asked)
    written, _, paper = asked.partition("@")
    runner_up, near = None, list[Person]()
    if own_id := author_id(asked):
        holders = _papers_with(graph, 1, id_term(own_id)).values()
        names = [a.name for authors in holders for a in authors if own_id in a.ids]
        near = people_called(graph, read_name(names[0])) if names else []
        people, how = [person for person in near if own_id in person.ids], "their id"
    elif paper:
        name, paper = read_name(written), paper_by_id(graph, paper.strip()) or ""
        near = people_called(graph, name, initials)
        people = [p for p in near if any(a.paper == paper for a in _signed_as(p, name))]
        how = "one of their papers"
    else:
        people, runner_up = _called(graph, asked)
        how = "their name"
    if not people:
        raise _nobody(asked, near)
    first = people[0]
    if not people[1:]:
        _add_by_id(graph, first)
    taken_id = first.name if people[1:] else first.id
    return people, Taken(
        asked=asked, kind="author", id=taken_id, name=first.name, how=how, runner_up=runner_up
    )


def _signed_as(person: Person, name: Name) -> list[Authorship]:
    return [authorship for authorship in person.authorships if authorship.name.fits(name)]


def _add_by_id(graph: Reader, person: Person) -> None:
    """Add papers that have the person's id under another name, as after a change of name."""
    own = set(person.ids)
    terms, bylines = list(map(id_term, person.ids)), dict[str, list[Author]]()
    for start in range(0, len(terms), _IDS_AT_ONCE):
        bylines |= _papers_with(graph, limits.BYLINES, *terms[start : start + _IDS_AT_ONCE])
    for paper in sorted(bylines.keys() - person.papers):
        for author in [a for a in bylines[paper] if own.intersection(a.ids)][:1]:
            others = [a for a in bylines[paper] if a != author]
            person.absorb(Person([Authorship(paper, author, others)]))


def find_person(graph: Reader, asked: str, initials: bool = True) -> tuple[Person, Taken]:
    people, taken = find_people(graph, asked, initials)
    if people[1:]:
        message = (
            f"“{shorten(asked)}” is probably several people. Give one of these ids, "
            "or each that is the same person."
        )
        raise AmbiguousError(message, [candidate(person) for person in people[:LISTED]])
    return people[0], taken


def is_author(graph: Reader, text: str) -> bool:
    """Check quickly whether some paper has an author with exactly this name."""
    name = read_name(text)
    if not name.is_full or len(words(text)) > 5:
        return False
    hits = graph.with_terms("paper", [[name.term], words(text)[:1]], 5)[1]
    bylines = graph.bylines([hit.id for hit in hits]).values()
    names = (read_name(author.name) for authors in bylines for author in authors)
    return any(other.first == name.first and other.fits(name) for other in names)


def coauthors(authorships: Iterable[Authorship]) -> list[tuple[str, int]]:
    """Count the joint papers of each co-author. "J. Doe" counts for the one full name it fits."""
    spellings: defaultdict[Name, Counter[str]] = defaultdict(Counter)
    for authorship in authorships:
        for name in {other.name for other in authorship.coauthors}:
            spellings[read_name(name)._replace(middle="")][name] += 1
    full = defaultdict(list)
    for key in spellings:
        if key.is_full:
            full[key.term].append(key)
    papers = Counter[str]()
    for key, written in spellings.items():
        meant = full[key.term][0] if not key.is_full and len(full[key.term]) == 1 else key
        usual = spellings[meant]
        papers[max(usual, key=lambda name: (usual[name], name))] += written.total()
    return sorted(papers.items(), key=lambda entry: (-entry[1], entry[0]))


def candidate(person: Person) -> Candidate:
    company = ", ".join(name for name, _ in coauthors(person.authorships)[:2])
    about = count(len(person.authorships), "paper") + (f", with {company}" if company else "")
    return Candidate("author", person.id, f"{person.name} ({about})")


def _called(graph: Reader, asked: str) -> tuple[list[Person], Ref | None]:
    name = read_name(asked)
    near = people_called(graph, name) if name.family else []
    if not near and len(words(asked)) == 2:  # The family name may have come first.
        swapped = read_name(" ".join(asked.split()[::-1]))
        if near := people_called(graph, swapped):
            name = swapped
    if is_family_name(asked) and not any(read_name(p.name).first == name.first for p in near):
        name = name._replace(first="", middle="")
        near = people_called(graph, name) if name.family else []
    fitting = [person for person in near if _signed_as(person, name)]
    same = [p for p in fitting if any(a.name.first == name.first for a in _signed_as(p, name))]
    if name.is_full and same:
        return _one_if_dominant(same)
    by_name = defaultdict(list)
    for person in fitting:
        by_name[read_name(person.name).first].append(person)
    named = sorted(by_name.values(), key=lambda people: -_size(people))
    if len(named) > 1:  # Papers with only initials may be anyone's.
        named = [people for people in named if read_name(people[0].name).is_full] or named
    if named and not name.is_full and _size(named[0]) >= _ONE_SIDED * sum(map(_size, named[1:])):
        people, namesake = _one_if_dominant(named[0])
        return people, next((Ref(id=p[0].id, name=p[0].name) for p in named[1:]), namesake)
    if len(named) == 1 and not read_name(named[0][0].name).is_full and not near[len(named[0]) :]:
        return named[0], None
    if fitting and not name.is_full:
        message = f"“{shorten(asked)}” could mean several people. Use one of these."
        raise AmbiguousError(message, _choices(named))
    choices = _choices(named or [[person] for person in near])
    raise _nobody(asked, near, choices[:5])


def _one_if_dominant(people: list[Person]) -> tuple[list[Person], Ref | None]:
    if people[1:] and _size(people[:1]) >= _DOMINANT * _size(people[1:]):
        return people[:1], Ref(id=people[1].id, name=candidate(people[1]).name)
    return people, None


def _choices(named: Sequence[list[Person]]) -> list[Candidate]:
    return [
        Candidate("author", people[0].name, f"{people[0].name} ({count(_size(people), 'paper')})")
        if people[1:]
        else candidate(people[0])
        for people in named[:LISTED]
    ]


def _size(people: Iterable[Person]) -> int:
    return sum(len(person.authorships) for person in people)


def people_called(graph: Reader, name: Name, initials: bool = True) -> list[Person]:
    """Find everyone with this family name and, if the name has one, this initial."""
    term = name.term if name.first else f"{name.term}*"
    bylines = _papers_with(graph, limits.BYLINES, term)
    by_initial, signed = defaultdict(list), defaultdict(set)
    for paper in sorted(bylines):
        authors = bylines[paper]
        for place, author in enumerate(authors):
            theirs = read_name(author.name)
            if theirs.family == name.family and theirs.first.startswith(name.first[:1]):
                signed[theirs.term].add(paper)
                if initials or not name.is_full or theirs.first == name.first:
                    others = authors[:place] + authors[place + 1 :]
                    by_initial[theirs.term].append(Authorship(paper, author, others))
    short = {a.paper for found in by_initial.values() for a in found if not a.name.is_full}
    references = graph.neighbours(short, "references")
    with_family = _count(graph, f"{name._replace(first='').term}*")
    all_authorships = _AUTHORS_PER_PAPER * max(graph.counts().papers, limits.BYLINES)

    def namesakes(full: Name, own: int) -> float:
        """How many papers would have the name if given and family names paired at random."""
        graph.deadline.check()
        with_given = max(0, _count(graph, full.first) - own)
        return with_given * (with_family - (len(signed[full.term]) or own)) / all_authorships

    people = [
        p for found in by_initial.values() for p in people_among(found, namesakes, references)
    ]
    unread = _count(graph, term) - len(bylines) if len(bylines) == limits.BYLINES else 0
    for person in people:
        person.unread = unread
    return sorted(people, key=lambda person: -len(person.authorships))


def on_limit(people: Iterable[Person]) -> list[Advice]:
    if not (unread := max((person.unread for person in people), default=0)):
        return []
    finding = (
        f"Only the {count(limits.BYLINES, 'most cited paper')} with this family name and initial "
        f"were searched, which leaves out {unread:,}."
    )
    return [Advice.of("bylines-cut", finding)]


def _nobody(asked: str, near: list[Person], choices: Sequence[Candidate] = ()) -> NotFoundError:
    """If the search was cut short, the author may still be in the store."""
    if cut := on_limit(near):
        return NotFoundError(f"“{shorten(asked)}” was not found. {cut[0].finding}", choices)
    return NotFoundError(f"No loaded paper has the author “{shorten(asked)}”.", choices)


def _papers_with(graph: Reader, most: int, *terms: str) -> dict[str, list[Author]]:
    return graph.bylines([hit.id for hit in graph.with_terms("paper", [terms], most)[1]])


def _count(graph: Reader, term: str) -> int:
    return graph.with_terms("paper", [[term]], 0)[0]
