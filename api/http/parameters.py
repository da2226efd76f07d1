"""The parameters that several routes share, with the examples that OpenAPI shows."""

from typing import Annotated, Any

from fastapi import Depends, Path, Query, Request

from citewalk.api.library import Citewalk
from citewalk.graph import limits


def example(value: object) -> dict[str, Any]:
    return {str(value): {"value": value}}


async def _graph(request: Request) -> Citewalk:
    opened: Citewalk = request.app.state.graph
    return opened


Graph = Annotated[Citewalk, Depends(_graph)]
PaperName = Annotated[
    str,
    Path(
        description="An id, URL, title, short name or method. It may hold slashes.",
        openapi_examples=example("ConvAI2") | example("arxiv:1902.00098"),
    ),
]
BenchmarkName = Annotated[
    str,
    Path(
        description="An id, page URL, dataset, or words of the board's name.",
        openapi_examples=example("Cornell Movie"),
    ),
]
Limit = Annotated[int, Query(ge=0, le=limits.ITEMS, description="How many items to return.")]
Offset = Annotated[int, Query(ge=0, le=10**9, description="How many items to pass over first.")]
Inferred = Annotated[bool, Query(description="Whether to follow guessed links.")]
MetricName = Annotated[str | None, Query(description="Rank by this, not the board's main metric.")]
Depth = Annotated[int, Query(ge=1, le=limits.DEPTH, description="The most citations between.")]
Via = Annotated[
    list[str] | None,
    Query(
        description="`reporting`, `origin` (both by default), `uses`, `dataset`; with commas.",
        openapi_examples=example(["reporting,origin"]),
    ),
]
Task = Annotated[str | None, Query(description="A task, or words of its name.")]
Where = Annotated[list[str] | None, Query(description="A configuration, such as `Params=2.7B`.")]
Start = Annotated[
    str,
    Query(
        alias="from",
        description="A paper, or `method:…`, `result:…` or `benchmark:…`.",
        openapi_examples=example("benchmark:4 dialogue datasets"),
    ),
]
Goal = Annotated[
    str, Query(alias="to", description="A paper.", openapi_examples=example("ConvAI2"))
]
PathCount = Annotated[int, Query(ge=1, le=limits.PATHS, description="How many paths.")]
MaxDepth = Annotated[
    int | None, Query(ge=1, le=limits.PATH_DEPTH, description="The most citations on a path.")
]
Year = Annotated[int | None, Query(ge=1, le=9999, description="Of the papers to list.")]
