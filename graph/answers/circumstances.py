"""How a result came about: its protocol, and whose score it is."""

from collections.abc import Mapping, Sequence
from typing import Literal

from pydantic import Field

from citewalk.graph.answers.answer import PaperRef
from citewalk.graph.model.nodes import PaperLink, Result
from citewalk.graph.model.protocols import Protocol, Reasons
from citewalk.graph.model.records import Model
from citewalk.graph.stores.reader import Reader

Provenance = Literal["reported", "reproduced", "not known"]


class Circumstances(Model):
    protocol: list[Protocol] = Field(description="Those that something states. It may have more.")
    protocol_reasons: Reasons
    provenance: Provenance = Field(
        description="`reported` by its method's own paper or makers, or `reproduced` by others."
    )
    provenance_reason: str | None
    quoted_by: list[PaperRef] = Field(description="The loaded papers whose tables quote the score.")
    name_reason: str | None = Field(description="Set if the method's name is from a paper's table.")


def circumstances_of(
    graph: Reader,
    results: Sequence[Result],
    origins: Mapping[str, PaperLink | None],
    inferred: bool,
) -> dict[str, Circumstances]:
    """`origins` has each result's origin by its id."""
    quoting = graph.papers({paper for result in results for paper in result.quoted_by})

    def of(result: Result) -> Circumstances:
        provenance, reason = _provenance(result, origins[result.id], inferred)
        return Circumstances(
            protocol=result.protocol,
            protocol_reasons=result.protocol_reasons,
            provenance=provenance,
            provenance_reason=reason,
            quoted_by=[PaperRef.of(quoting[paper]) for paper in result.quoted_by],
            name_reason=result.name_reason,
        )

    return {result.id: of(result) for result in results}


def _provenance(
    result: Result, origin: PaperLink | None, inferred: bool
) -> tuple[Provenance, str | None]:
    if result.reproduction:
        return "reproduced", result.reproduction
    if result.self_report:
        return "reported", result.self_report
    own = origin and origin.followed(inferred)
    if origin and own and own == (result.paper and result.paper.followed(inferred)):
        return "reported", origin.reason or "its source gives its paper as the method's origin"
    return "not known", None
