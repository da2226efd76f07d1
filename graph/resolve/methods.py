"""Deriving the methods with one name, from the results and records that mention them."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache

from rapidfuzz.distance import LCSseq

from citewalk.graph.model.decisions import ComponentDecision, MethodDecision, OriginDecision
from citewalk.graph.model.nodes import Component, Method, Node, PaperLink, Result
from citewalk.graph.model.records import MethodRecord
from citewalk.graph.model.tags import Tag
from citewalk.graph.model.text import digest, method_key, slug, squash
from citewalk.graph.resolve.components import Known, known_methods
from citewalk.graph.resolve.inputs import RuleInputs
from citewalk.graph.resolve.metrics import commonest
from citewalk.graph.resolve.opaque_ids import link_to
from citewalk.graph.resolve.origin_fit import Use
from citewalk.graph.resolve.origins import infer_origin
from citewalk.graph.resolve.paper_details import longest

_SET_OFF = re.compile(r"(?<=\*\*)[\w-]{2,20}(?=\*\*)|(?<=\()[\w-]{2,20}(?=\))")
_OPENING = 150


@lru_cache(maxsize=10_000)
def method_id(name: str, anchor: str) -> str:
    """A digest of the name and an anchor: the stated origin, reporting paper or board."""
    key = method_key(name)
    return f"{slug(key)[:60] or 'method'}-{digest(key, anchor, length=10)}"


@dataclass
class Mentions:
    anchor: str
    results: list[Result] = field(default_factory=list)
    records: list[MethodRecord] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    sources: set[str] = field(default_factory=set)
    origin: str | None = None
    paper: str | None = None


def resolve_methods(key: str, inputs: RuleInputs) -> list[Node]:
    methods = [_method(identity, seen, inputs) for identity, seen in mentions(key, inputs).items()]
    for _, decision in inputs.filed(Tag.METHOD + key, OriginDecision):
        _apply(decision, methods, inputs)
    _fold(methods)
    return list(methods)


def mentions(name: str, inputs: RuleInputs) -> dict[str, Mentions]:
    """The results and records that mention each method with this name, by method id."""
    methods: dict[str, Mentions] = {}

    def mention(spelled: str, origin: str | None, paper: str | None, anchor: str) -> Mentions:
        seen = methods.setdefault(method_id(spelled, anchor), Mentions(anchor))
        seen.names.append(spelled)
        seen.origin, seen.paper = seen.origin or origin, seen.paper or paper
        return seen

    for result in inputs.results_using(method_key(name)):
        if result.method:
            paper = result.paper and result.paper.followed(inferred=False)
            anchor = result.stated_origin or result.home or paper or result.benchmark.id
            seen = mention(result.method.name, result.stated_origin, paper, anchor)
            seen.results.append(result)
            seen.sources.update(result.sources)
    for source, record in inputs.filed(Tag.METHOD + method_key(name), MethodRecord):
        origin, paper = (named and inputs.paper(named).id for named in record.papers()[::-1])
        seen = mention(record.name, origin, paper, origin or paper or "")
        seen.records.append(record)
        seen.sources.add(source)
    return methods


def is_meant(decision: MethodDecision, anchor: str, inputs: RuleInputs) -> bool:
    """Whether the decision is about this method. Its paper may since have gained a better id."""
    named = decision.anchor
    return anchor == (inputs.paper(named).id if inputs.has_paper(named) else named)


def _method(identity: str, seen: Mentions, inputs: RuleInputs) -> Method:
    catalogued = [record.name for record in seen.records if record.in_catalogue]
    said: list[Result | MethodRecord] = [*seen.results, *seen.records]
    name = commonest(catalogued or seen.names)
    paper = inputs.paper(seen.paper) if seen.paper else None
    dates = [result.date or (paper and paper.appeared) for result in seen.results]
    use = Use(
        frozenset(result.task for result in seen.results),
        min(filter(None, dates), default=paper.appeared if paper else None),
    )
    decided = inputs.filed(Tag.METHOD + method_key(name), ComponentDecision)
    denied = {d.component for _, d in decided if is_meant(d, seen.anchor, inputs)}
    found = () if catalogued else known_methods(name, use, inputs)
    known = [method for method in found if method.record.name not in denied]
    origin = link_to(seen.origin, inputs) if seen.origin else None
    if not origin and not catalogued and all(result.origin_is_open for result in seen.results):
        links = [result.row_origin for result in seen.results if result.row_origin]
        if paper and (evidence := longest(mention.own_method for mention in said)):
            links.insert(0, PaperLink(paper=paper.id, inferred=True, reason=evidence))
        origin = infer_origin(name, paper, use, known, links, inputs)
    others = (method for method in known if squash(method.record.name) != squash(name))
    parts = {part.id: part for part in (_component(name, method, inputs) for method in others)}
    description = longest(record.description for record in seen.records)
    full_name = longest(record.full_name for record in seen.records)
    return Method(
        id=identity,
        name=name,
        sources=sorted(seen.sources),
        full_name=full_name,
        description=description,
        in_catalogue=bool(catalogued),
        origin=origin,
        builds_on=list(parts.values()),
        repositories=sorted({url for mention in said for url in mention.repositories}),
        results=len(seen.results),
        used_by=max((record.used_by for record in seen.records), default=0),
        aliases=_aliases(name, full_name or name, description or ""),
        anchor=seen.anchor,
    )


def _aliases(name: str, full_name: str, description: str) -> list[str]:
    """The abbreviations at the start of a description: "The **Vision Transformer**, or **ViT**"."""
    return [
        found
        for found in dict.fromkeys(_SET_OFF.findall(description[:_OPENING]))
        if not found[1:].islower()
        and squash(found) != squash(name)
        and squash(found)[:1] == squash(full_name)[:1]
        and LCSseq.similarity(squash(found), squash(full_name)) == len(squash(found))
    ]


def _component(name: str, known: Known, inputs: RuleInputs) -> Component:
    return Component(
        id=method_id(known.record.name, known.origin.id),
        name=known.record.name,
        origin=link_to(known.origin.id, inputs).paper,
        reason=f"the name “{name}” contains {known.record.name}, a known method",
        sources=known.sources,
    )


def _apply(decision: OriginDecision, methods: list[Method], inputs: RuleInputs) -> None:
    if decision.origin and not inputs.has_paper(decision.origin):
        return
    for method in methods:
        if is_meant(decision, method.anchor, inputs):
            origin = decision.origin and inputs.paper(decision.origin).id
            method.origin, method.is_decided = PaperLink(paper=origin) if origin else None, True


def _fold(methods: list[Method]) -> None:
    """Show methods with the same name and origin as one, by setting `folded_into`.

    Each keeps its own node, because the shared origin may be only a guess.
    """
    alike = defaultdict(list)
    for method in methods:
        if method.origin or not method.is_decided:
            alike[method.origin and method.origin.paper].append(method)
    for origin, group in alike.items():
        real, *stubs = sorted(
            group,
            key=lambda m: (not m.in_catalogue, m.anchor != origin, -m.results, m.id),
        )
        for stub in stubs if origin or real.in_catalogue else ():
            stub.folded_into = real.id
            real.folded.append(stub.id)
            real.results += stub.results
