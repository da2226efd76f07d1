"""Commands that weigh papers and boards, and the one that hands the graph to other tools."""

from typing import Annotated

from typer import Argument, Option

from citewalk.api.cli.options import (
    BenchmarkName,
    Inferred,
    Json,
    Limit,
    MetricName,
    Offset,
    PaperName,
    Store,
    graph,
)
from citewalk.api.cli.output import Output, ReportFormat, present
from citewalk.api.cli.terminal import show
from citewalk.api.cli.views import insight as views
from citewalk.graph.questions.answers import DEFAULT_LIMIT, SHORT_LIMIT

Board = Annotated[str | None, Option(help="Only around this board.")]


def lineage(
    benchmark: BenchmarkName,
    metric: MetricName = None,
    limit: Annotated[int, Option(help="How many ancestors in each list.")] = SHORT_LIMIT,
    offset: Offset = 0,
    format: ReportFormat = None,
    output: Output = None,
    as_json: Json = False,
    store: Store = None,
) -> None:
    """Where do this board's results come from?"""
    answer = graph(store).lineage(benchmark, metric=metric, limit=limit, offset=offset)
    present(answer, views.lineage, as_json, format, output)


def impact(
    paper: PaperName,
    depth: Annotated[int, Option(help="How many citations may lie between.")] = 1,
    inferred: Inferred = True,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
    as_json: Json = False,
    store: Store = None,
) -> None:
    """On which boards do results cite this paper or use its method?"""
    answer = graph(store).impact(paper, depth=depth, inferred=inferred, limit=limit, offset=offset)
    show(answer, views.impact, as_json)


def similar(
    papers: Annotated[list[str], Argument(help="One paper or several.")],
    limit: Limit = SHORT_LIMIT,
    offset: Offset = 0,
    as_json: Json = False,
    store: Store = None,
) -> None:
    """Which papers are like these, and why?"""
    show(graph(store).similar(*papers, limit=limit, offset=offset), views.similar, as_json)


def influential(
    benchmark: Board = None,
    task: Annotated[str | None, Option(help="Only around this task's boards.")] = None,
    year: Annotated[int | None, Option(help="Only papers of this year.")] = None,
    since: Annotated[int | None, Option(help="Only papers of this year or later.")] = None,
    until: Annotated[int | None, Option(help="Only papers of this year or earlier.")] = None,
    limit: Limit = SHORT_LIMIT,
    offset: Offset = 0,
    as_json: Json = False,
    store: Store = None,
) -> None:
    """Which papers have the highest PageRank?"""
    answer = graph(store).influential(
        benchmark=benchmark,
        task=task,
        year=year,
        since=since,
        until=until,
        limit=limit,
        offset=offset,
    )
    show(answer, views.influential, as_json)


def export(
    format: Annotated[str | None, Option(help="graphml, bibtex, or tables (a folder).")] = None,
    output: Output = None,
    paper: Annotated[str | None, Option(help="Only around this paper.")] = None,
    benchmark: Board = None,
    depth: Annotated[int, Option(help="How many citations outward the part reaches.")] = 1,
    store: Store = None,
) -> None:
    """Export the graph, or a part of it."""
    text = graph(store).export(output, format=format, paper=paper, benchmark=benchmark, depth=depth)
    print(text or "", end="")


COMMANDS = (lineage, impact, similar, influential, export)
