"""Finds other spellings that may be the same person. They are reported, and never merged."""

from collections.abc import Iterator

from rapidfuzz.distance import Levenshtein

from citewalk.graph.answers.answer import Action, Advice
from citewalk.graph.model.person_names import Name, read_name
from citewalk.graph.model.text import count
from citewalk.graph.questions.people.grouping import Person
from citewalk.graph.questions.people.lookup import people_called
from citewalk.graph.stores.reader import Reader

_MOST_VARIANTS = 2


def other_spellings(graph: Reader, people: list[Person]) -> Iterator[Advice]:
    """Look for variants of the first person's name, apart from papers that `people` have."""
    person, counted = people[0], {a.paper for one in people for a in one.authorships}
    name, (*given, family) = read_name(person.name), person.name.split()
    swapped = read_name(" ".join([family, *given]))
    joined = read_name(" ".join(given) + family) if given[1:] else name
    company = {shared for shared in person.company if shared.is_full}
    found = [
        other
        for variant in dict.fromkeys([name, swapped, joined])
        for other in people_called(graph, variant)
        if counted.isdisjoint(other.papers)
        and _is_near(variant, read_name(other.name))
        and not company.isdisjoint(other.company)
    ]
    for other in sorted(found, key=lambda other: -len(other.authorships))[:_MOST_VARIANTS]:
        finding = (
            f"Not counted: {count(len(other.authorships), 'paper')} by “{other.name}”, "
            "who shares a co-author and may be the same person."
        )
        both = Action.of("impact", author=[*(one.id for one in people), other.id])
        yield Advice.of("other-spelling", finding, both)


def _is_near(one: Name, other: Name) -> bool:
    """Whether the given names are close, as "Geoff" and "Geoffrey" or "Juergen" and "Jürgen"."""
    is_close = len(one.first) > 4 and Levenshtein.distance(one.first, other.first) < 2
    return one.is_full and other.is_full and (is_close or one.fits(other))
