"""One method: where it comes from, and where it is used."""

from typing import Annotated

from citewalk.graph.model.nodes import Component, Method, Ref, Result, Score
from citewalk.graph.model.records import Model, Setting
from citewalk.graph.questions.leaderboard import LinkedPaper
from citewalk.graph.questions.shared.answers import Advice, Page, Window, by_rank
from citewalk.graph.questions.shared.evidence import Path, from_method, with_evidence
from citewalk.graph.questions.shared.naming import find_method
from citewalk.graph.questions.shared.options import DEFAULT_LIMIT, About, Limit, Offset
from citewalk.graph.stores.reader import Reader


class Use(Model):
    id: str
    method: Ref
    benchmark: Ref
    scores: list[Score]
    rank: int | None
    config: dict[str, Setting]


class MethodAnswer(Page[Use]):
    """`items` are the results that use the method or one built on it, best rank first."""

    id: str
    name: str
    full_name: str | None
    description: str | None
    origin: LinkedPaper | None
    builds_on: list[Component]
    repositories: list[str]
    sources: list[str]
    evidence: list[Path]


def method(
    graph: Reader,
    method: Annotated[str, About("A method's name or id.")],
    *,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> MethodAnswer:
    """Show a method's origin, what it builds on, and the results that use it."""
    window = Window(limit, offset)
    found, taken = find_method(graph, method.removeprefix("method:"))
    family = [found.id, *(other.id for other in graph.pointing_to(Method, "BUILDS_ON", [found.id]))]
    results = sorted(graph.pointing_to(Result, "USES", family), key=lambda r: by_rank(r.rank))
    leads = from_method(found, inferred=True, components=True)
    origin = LinkedPaper.behind(found.origin, graph.papers([lead.paper for lead in leads]))
    unknown = "The paper that introduced this method is not known."
    return MethodAnswer(
        **window.of(len(results)),
        **{**dict(found), "origin": origin},
        items=[Use(**dict(result)) for result in window.cut(results)],
        evidence=with_evidence(graph, ((lead, [lead.paper]) for lead in leads)),
        taken_for=[taken],
        advice=[] if origin else [Advice.of("origin-unknown", unknown)],
    )
