"""The pages of a board, and of several side by side."""

from collections.abc import Callable
from typing import Any

from fastapi import Response

from citewalk.api.present import cypher
from citewalk.api.present.diagram import svg
from citewalk.api.present.reports import formats, scores
from citewalk.api.stores import Snapshot
from citewalk.api.web.forms import Form
from citewalk.api.web.pages.routing import at, in_browser
from citewalk.api.web.prose import prose
from citewalk.api.web.rendering import page
from citewalk.graph import limits
from citewalk.graph.model.nodes import Metric
from citewalk.graph.names.naming import find_benchmark, find_result
from citewalk.graph.questions.boards.leaderboard import Leaderboard, Standing
from citewalk.graph.questions.boards.score_columns import Column
from citewalk.graph.questions.boards.standings import find_metric

_ROWS, _SHORT = 20, 10
_ORDERS: dict[str, Callable[[Standing], str]] = {
    "method": lambda row: row.label.casefold(),
    "date": lambda row: row.date or (row.paper and row.paper.appeared) or "",
}


@at("/benchmarks/{name:path}")
def benchmark(graph: Snapshot, form: Form) -> Response:
    node, inferred = find_benchmark(graph.graph, form.subject)[0], form.inferred
    metric = form.tried(lambda: find_metric(node, form.text("metric") or None))
    unfiltered = {"metric": metric and metric.name, "inferred": inferred}
    asked = unfiltered | form.filters()
    if not (board := form.tried(lambda: _rows(graph, form, node.id, asked))):
        board = _rows(graph, form, node.id, asked := unfiltered)
    whole: dict[str, Any] = unfiltered | {"limit": _SHORT}
    origins = graph.origins(node.id, offset=form.offset("origins_offset"), **whole)
    lineage = graph.lineage(node.id, **whole)

    def cell(row: Standing, metric: Metric) -> str:
        score = next((score for score in row.scores if score.metric == metric.name), None)
        return scores.tidy(Column.of(node, metric), score.value, score.text) if score else ""

    return page(
        form,
        "benchmark.html",
        board=board,
        asked=asked,
        cell=cell,
        description=prose(board.description or "", 400),
        origins=origins,
        lineage=lineage,
        chart=svg.of_scores(lineage.scores, lineage.records, board.metric or ""),
        table=_of_ticked(graph, form, node.id, unfiltered),
        browser=in_browser(form, lambda: cypher.origins(origins, inferred=inferred)),
    )


def _rows(graph: Snapshot, form: Form, board: str, asked: dict[str, Any]) -> Leaderboard:
    """One page of rows. To sort by another column or to find a result, all rows are read."""
    order, offset = form.text("order"), form.offset()
    key = _ORDERS.get(order.removeprefix("-"))
    is_sought = form.subject.startswith("result:") and not form.text("offset")
    if not key and not is_sought:
        return graph.leaderboard(board, limit=_ROWS, offset=offset, **asked)
    whole = graph.leaderboard(board, limit=limits.ITEMS, **asked)
    if key:
        whole.items.sort(key=key, reverse=order.startswith("-"))
        whole.items.sort(key=lambda row: not key(row))
    if is_sought:
        sought = find_result(graph.graph, form.subject.removeprefix("result:"))[0].id
        place = next((place for place, row in enumerate(whole.items) if row.id == sought), 0)
        offset = place - place % _ROWS
    rows = whole.items[offset : offset + _ROWS]
    return whole.model_copy(update={"items": rows, "offset": offset, "limit": _ROWS})


def _of_ticked(graph: Snapshot, form: Form, board: str, asked: dict[str, Any]) -> dict[str, Any]:
    """LaTeX and BibTeX of the ticked rows. Filters are ignored, since they may have changed."""
    if not (rows := form.many("row")):
        return {}
    options: dict[str, Any] = {"row": rows, "limit": len(rows)} | asked
    if not (answer := form.tried(lambda: graph.leaderboard(board, **options))):
        return {}
    scored = {score.metric for row in answer.items for score in row.scores}
    names = (answer.metric, *(metric.name for metric in answer.metrics if metric.name in scored))
    options["metric"] = list(dict.fromkeys(filter(None, names)))
    report = scores.leaderboard(graph.leaderboard(board, **options))
    if not form.tried(lambda: formats.render(report, "latex", graph.bibliography)):
        return {}
    texts = {name: formats.render(report, name, graph.bibliography) for name in ("latex", "bibtex")}
    return texts | {"options": options, "entries": graph.bibliography(*report.cited)}


@at("/compare")
def compare(graph: Snapshot, form: Form) -> Response:
    boards = form.many("benchmark")
    asked = form.filters()
    asked.update(include=form.many("include"), inferred=form.inferred)
    found = None
    if boards:
        found = form.tried(lambda: graph.compare(*boards, offset=form.offset(), **asked))
    names = {taken.asked: taken.name for taken in found.taken_for} if found else {}
    report = found and scores.comparison(found)
    return page(form, "compare.html", found=found, report=report, asked=asked, names=names)
