"""Merges what several sources say of one citation.

To give citations another attribute, add it to `CitationContext` and to `Citation`, and set it
here. Both stores keep all the fields of a `Citation`.
"""

from collections.abc import Collection, Iterable, Sequence

from citewalk.graph.model.papers import Citation
from citewalk.graph.model.purposes import PURPOSES, Purpose, Purposes
from citewalk.graph.model.records import CitationContext, Place
from citewalk.graph.model.text import shorten
from citewalk.graph.resolve.purposes import Verdict, judge

_INTENTS: dict[str, Purpose] = {
    "methodology": "uses",
    "result": "compares",
    "background": "mentions",
}
_SENTENCES = 3


def describe(sources: list[str], contexts: Collection[CitationContext]) -> Citation:
    """The citing paper's own text decides the purposes. Without it, a service's intents do."""
    places = places_of(contexts)
    quoted = sorted({sentence for context in contexts for sentence in context.sentences})
    intents = sorted({intent for context in contexts for intent in context.intents})
    citation = Citation(sources=sources, sentences=quoted, intents=intents, places=places)
    if places:
        verdicts = sorted(judge(places), key=lambda verdict: -verdict.probability)
        reasons = [verdict.place for verdict in verdicts]
        own = (p.text for p in (*reasons, *places) if p.together and p.kind != "row")
        citation.purposes = [p for p in PURPOSES if any(v.purpose == p for v in verdicts)]
        citation.purpose_reason = _reason(verdicts)
        citation.confidence = round(verdicts[0].probability, 2)
        citation.sentences = list(dict.fromkeys(own))[:_SENTENCES] or quoted
    elif purposes := of_intents(intents):
        citation.purposes = list(purposes)
        example = "".join(f": “{shorten(sentence, 500)}”" for sentence in quoted[:1])
        citation.purpose_reason = f"Semantic Scholar says {' and '.join(intents)}{example or '.'}"
    return citation


def _reason(verdicts: Sequence[Verdict]) -> str:
    """The place that tells. If each purpose has its own, each has a line that names it."""
    if all(verdict.place == verdicts[0].place for verdict in verdicts):
        return worded(verdicts[0].place)
    lines = {verdict.purpose: worded(verdict.place) for verdict in verdicts}
    return f"Use. {lines['uses']}\nComparison. {lines['compares']}"


def purposes_of(contexts: Collection[CitationContext]) -> Purposes:
    """The purposes that `describe` gives, for less work."""
    if places := places_of(contexts):
        return tuple(verdict.purpose for verdict in judge(places))
    return of_intents(intent for context in contexts for intent in context.intents)


def places_of(contexts: Iterable[CitationContext]) -> list[Place]:
    """Each place once, in an order that does not depend on which source was loaded first."""
    lists = [context.places for context in contexts if context.places]
    if len(lists) < 2:
        return list(*lists)
    return list({str(p): p for some in sorted(lists, key=str) for p in some}.values())


def of_intents(intents: Iterable[str]) -> Purposes:
    meant = {_INTENTS.get(intent.lower()) for intent in intents}
    listed = tuple(purpose for purpose in PURPOSES if purpose in meant)
    return tuple(purpose for purpose in listed if purpose != "mentions") or listed


def worded(place: Place) -> str:
    """
    >>> worded(Place(section="Setup", text="We use Adam [cited].", together=1))
    'In Setup: “We use Adam [cited].”'
    """
    if place.kind == "row":
        return f"A row of a table ({shorten(place.table, 90)}): “{place.text}”"
    where = "a caption" if place.kind == "caption" else place.section or "the text"
    where += f", naming it {place.name}" * (not place.together)
    return f"In {where}: “{place.text}”"
