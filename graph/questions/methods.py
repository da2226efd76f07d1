"""One method: where it comes from, and where it is used."""

from citewalk.graph.model.nodes import Component, Method, Ref, Result, Score
from citewalk.graph.model.records import Model, Setting
from citewalk.graph.questions import trails
from citewalk.graph.questions.answers import Page, Window, by_rank
from citewalk.graph.questions.leaderboard import LinkedPaper
from citewalk.graph.questions.naming import find_method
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
    evidence: list[trails.Path]


def method(graph: Reader, name: str, window: Window) -> MethodAnswer:
    found, taken = find_method(graph, name.removeprefix("method:"))
    family = [found.id, *(other.id for other in graph.pointing_to(Method, "BUILDS_ON", [found.id]))]
    results = sorted(graph.pointing_to(Result, "USES", family), key=lambda r: by_rank(r.rank))
    leads = trails.from_method(found, guesses=True, components=True)
    origin = LinkedPaper.behind(found.origin, graph.papers([lead.paper for lead in leads]))
    return MethodAnswer(
        **window.of(len(results)),
        **{**dict(found), "origin": origin},
        items=[Use(**dict(result)) for result in window.cut(results)],
        evidence=trails.with_evidence(graph, ((lead, [lead.paper]) for lead in leads)),
        taken_for=[taken],
        notes=[] if origin else ["The paper that introduced this method is not known."],
    )
