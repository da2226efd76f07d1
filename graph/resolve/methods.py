"""The methods of one name, out of the results that use them and the records that describe them."""

from collections import defaultdict
from dataclasses import dataclass, field

from citewalk.graph.model.nodes import Component, Method, Node, Result
from citewalk.graph.model.records import MethodRecord
from citewalk.graph.model.text import digest, method_key, slug
from citewalk.graph.model.topics import Topic
from citewalk.graph.resolve.components import Known, known_methods
from citewalk.graph.resolve.inputs import RuleInputs
from citewalk.graph.resolve.metrics import commonest
from citewalk.graph.resolve.opaque_ids import link_to
from citewalk.graph.resolve.origins import infer_origin
from citewalk.graph.resolve.papers import longest


def method_id(name: str, anchor: str) -> str:
    """A method is its name with its stated origin, else its reporting paper, else its board."""
    key = method_key(name)
    return f"{slug(key)[:60] or 'method'}-{digest(key, anchor, length=10)}"


@dataclass
class _Mentions:
    results: list[Result] = field(default_factory=list)
    records: list[MethodRecord] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    sources: set[str] = field(default_factory=set)
    origin: str | None = None
    paper: str | None = None


def resolve_methods(key: str, inputs: RuleInputs) -> list[Node]:
    methods: defaultdict[str, _Mentions] = defaultdict(_Mentions)
    for result in inputs.results_using(key):
        if result.method:
            seen = methods[result.method.id]
            seen.results.append(result)
            seen.names.append(result.method.name)
            seen.sources.update(result.sources)
            seen.origin = seen.origin or result.stated_origin
            seen.paper = seen.paper or (result.paper and result.paper.followed(inferred=False))
    for source, record in inputs.filed(Topic.METHOD + key, MethodRecord):
        origin = record.origin and inputs.paper(record.origin).id
        paper = record.paper and inputs.paper(record.paper).id
        seen = methods[method_id(record.name, origin or paper or "")]
        seen.records.append(record)
        seen.names.append(record.name)
        seen.sources.add(source)
        seen.origin = seen.origin or origin
        seen.paper = seen.paper or paper
    return [_method(identity, seen, inputs) for identity, seen in methods.items()]


def _method(identity: str, seen: _Mentions, inputs: RuleInputs) -> Method:
    catalogued = [record.name for record in seen.records if record.in_catalogue]
    mentions: list[Result | MethodRecord] = [*seen.results, *seen.records]
    name = commonest(catalogued or seen.names)
    paper = inputs.paper(seen.paper) if seen.paper else None
    known = [] if catalogued else list(known_methods(name, paper.year if paper else None, inputs))
    origin = link_to(seen.origin, inputs) if seen.origin else None
    if not origin and all(result.origin_is_open for result in seen.results):
        origin = infer_origin(name, paper, known, longest(m.own_method for m in mentions), inputs)
    parts = {part.id: part for part in (_component(name, method, inputs) for method in known)}
    return Method(
        id=identity,
        name=name,
        sources=sorted(seen.sources),
        full_name=longest(record.full_name for record in seen.records),
        description=longest(record.description for record in seen.records),
        in_catalogue=bool(catalogued),
        origin=origin,
        builds_on=list(parts.values()),
        repositories=sorted({url for mention in mentions for url in mention.repositories}),
        results=len(seen.results),
    )


def _component(name: str, known: Known, inputs: RuleInputs) -> Component:
    return Component(
        id=method_id(known.record.name, known.origin.id),
        name=known.record.name,
        origin=link_to(known.origin.id, inputs).paper,
        reason=f"the name “{name}” holds {known.record.name}, a method of the catalogue",
        sources=known.sources,
    )
