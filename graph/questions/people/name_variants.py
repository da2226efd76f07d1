"""The other names that may be a person's. They are pointed out, and never joined."""

from collections.abc import Iterator

from rapidfuzz.distance import Levenshtein

from citewalk.graph.answers import advice
from citewalk.graph.answers.answer import Advice
from citewalk.graph.model.person_names import Name, read_name
from citewalk.graph.model.text import count
from citewalk.graph.questions.people.grouping import Person
from citewalk.graph.questions.people.lookup import people_called
from citewalk.graph.stores.reader import Reader

_NAMED = 2


def other_spellings(graph: Reader, people: list[Person]) -> Iterator[Advice]:
    """Of the first of the people, who are all counted already."""
    person, counted = people[0], {m.paper for one in people for m in one.authorships}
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
    for other in sorted(found, key=lambda other: -len(other.authorships))[:_NAMED]:
        finding = (
            f"Not counted: {count(len(other.authorships), 'paper')} by “{other.name}”, "
            "who shares a co-author and may be the same person."
        )
        yield advice.count_both(finding, [*(one.id for one in people), other.id])


def _is_near(one: Name, other: Name) -> bool:
    """As "Geoff" is to "Geoffrey", and "Juergen" to "Jürgen"."""
    is_close = len(one.first) > 4 and Levenshtein.distance(one.first, other.first) < 2
    return one.is_full and other.is_full and (is_close or one.fits(other))
