"""Orders the matches of a search by relevance."""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

from citewalk.graph.model.person_names import surname
from citewalk.graph.model.terms import FILLERS, parts
from citewalk.graph.model.text import short_names, words
from citewalk.graph.names.readings import FIRM, readings
from citewalk.graph.names.spelling import terms_fitting
from citewalk.graph.stores.reader import Reader, SearchHit, Terms

_RANKED = 200
"""Only this many of each kind, the most cited or used, are ranked by relevance."""
_NAMED = 2
"""If the query is a paper's name, such as "BERT", up to this many such papers come first."""
_SLIGHT = 0.2
_LEADING, _LONGEST_NAME = 5, 16


class _Shares(NamedTuple):
    found: float  # Of the terms, in a name.
    matched: float  # Of the name's words, by the terms.


def best_matches(
    graph: Reader, text: str, terms: Terms, kinds: Sequence[str], enough: int
) -> tuple[int, list[SearchHit]]:
    total, ranked, rest = 0, list[SearchHit](), list[SearchHit]()
    for kind in kinds:
        matches, hits = graph.with_terms(kind, terms, max(enough, _RANKED))
        total += matches
        ranked += hits[:_RANKED]
        rest += hits[_RANKED:]
        if matches > _RANKED:
            ranked += graph.with_terms(kind, terms, _RANKED, anywhere=False)[1]
            ranked += [hit._replace(exact=False) for hit in graph.search(kind, words(text), 5)[1]]
    ranked.sort(key=lambda hit: (-_relevance(hit, terms), hit.kind, hit.id))
    rest.sort(key=lambda hit: (-hit.weight, hit.kind, hit.id))
    named = _named(graph, text) if "paper" in kinds else []
    total += sum(hit not in ranked and _shares(terms, hit.name).found < 1 for hit in named)
    return total, list(dict.fromkeys(named + ranked + rest))


def leading(graph: Reader, text: str, terms: Terms, hits: list[SearchHit]) -> list[SearchHit]:
    """Of the matches of all words, those that a sentence's other papers must not displace."""
    named = _named(graph, text) if len(terms) < _LONGEST_NAME else []
    authors = graph.bylines([hit.id for hit in hits[:_LEADING] if hit.kind == "paper"])

    def is_meant(hit: SearchHit) -> bool:
        """It is all that was asked for, or an author's paper, as in "Vaswani attention 2017"."""
        people = " ".join(surname(author.name) for author in authors.get(hit.id, ())[:2])
        if _shares(terms, people).found:
            return True
        found, matched = _shares(terms, hit.name)
        return found == 1 and (hit.kind != "paper" or matched == 1)

    return [*named, *filter(is_meant, hits[:_LEADING])]


def why(hit: SearchHit, terms: Terms) -> str:
    if hit.exact:
        return "its id"
    if _shares(terms, hit.name).found == 1:
        return f"its {'title' if hit.kind == 'paper' else 'name'} has all the words"
    return "the words are its other name, or in its abstract or authors"


def _named(graph: Reader, text: str) -> list[SearchHit]:
    found = [reading for reading in readings(graph, text) if reading.paper][:_NAMED]
    return [
        SearchHit("paper", reading.paper.id, reading.paper.name, False, reading.paper.citers)
        for reading in found
        if reading.paper
        and reading.weight >= _SLIGHT * found[0].weight
        and (reading.strength >= FIRM or " " not in text)
    ]


def _relevance(hit: SearchHit, terms: Terms) -> float:
    """A hit scores for having the terms in its name, few other words there, and a high weight."""
    names = [hit.name, *short_names(hit.name)] if hit.kind == "paper" else [hit.name]
    if hit.kind == "benchmark":
        names += hit.name.rsplit(" on ", 1)
    shares = [_shares(terms, name) for name in names]
    closeness = max(found * matched for found, matched in shares)
    is_exact = closeness == 1
    return (0.15 + 0.5 * shares[0].found + closeness + is_exact) * log(3 + hit.weight)


def _shares(terms: Terms, name: str) -> _Shares:
    held = parts(name)
    fitting, telling = terms_fitting(set(held), terms), [w for w in held if w not in FILLERS]
    return _Shares(
        len(set[int]().union(*fitting.values())) / len(terms),
        sum(word in fitting for word in telling) / max(len(telling), 1),
    )
