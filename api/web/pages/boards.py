"""The pages of a board, and of several side by side."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from fastapi import Response

from citewalk.api.present import cypher
from citewalk.api.present.diagram import svg
from citewalk.api.present.reports import scores
from citewalk.api.present.reports.report import Report
from citewalk.api.stores import Snapshot
from citewalk.api.web.forms import Form
from citewalk.api.web.pages.routing import at, in_browser
from citewalk.api.web.prose import prose
from citewalk.api.web.rendering import page
from citewalk.api.web.ticked import of_ticked
from citewalk.graph import limits
from citewalk.graph.model.nodes import Benchmark, Metric
from citewalk.graph.names.naming import find_benchmark, find_result
from citewalk.graph.questions.boards.leaderboard import Leaderboard, Standing
from citewalk.graph.questions.boards.score_columns import Column, is_filled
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
    alike: dict[str, Any] = unfiltered | {n: asked[n] for n in ("like", "without") if n in asked}
    lineage = graph.lineage(node.id, limit=_SHORT, **alike)

    def ticked(rows: list[str]) -> tuple[Report, dict[str, Any]]:
        """Filters are ignored, since they may have changed since a row was ticked."""
        options: dict[str, Any] = {"row": rows, "limit": len(rows)} | unfiltered
        answer = graph.leaderboard(node.id, **options)
        cells = Counter(score.metric for row in answer.items for score in row.scores)
        filled = (m.name for m in answer.metrics if is_filled(cells[m.name], len(answer.items)))
        options["metric"] = list(dict.fromkeys(filter(None, (answer.metric, *filled))))
        options |= form.printing() | {"benchmark": node.id}
        return scores.leaderboard(graph.leaderboard(**options)), options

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
        alike=alike,
        table=of_ticked(graph, form, [node.id], "/reports/leaderboard", ticked),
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


@at("/compare")
def compare(graph: Snapshot, form: Form) -> Response:
    boards = form.many("benchmark")
    asked = form.filters()
    asked.update(include=form.many("include"), metric=form.many("metric"), inferred=form.inferred)
    found = None
    if boards:
        found = form.tried(lambda: graph.compare(*boards, offset=form.offset(), **asked))
    if not found:
        return page(form, "compare.html", found=None, names={}, metrics=form.many("metric"))
    nodes = graph.graph.nodes(Benchmark, [taken.id for taken in found.taken_for])
    metrics = (m.name for taken in found.taken_for for m in nodes[taken.id].metrics[:_SHORT])
    report = scores.comparison(found)
    [shown] = report.tables

    def ticked(rows: list[str]) -> tuple[Report, dict[str, Any]]:
        options: dict[str, Any] = asked | form.printing() | {"row": rows, "limit": len(rows)}
        return scores.comparison(graph.compare(*boards, **options)), options | {"benchmark": boards}

    return page(
        form,
        "compare.html",
        found=found,
        report=report,
        shown=shown,
        rows=zip(sorted(found.items, key=lambda item: item.is_own), shown.rows, strict=True),
        asked=asked,
        names={taken.asked: taken.name for taken in found.taken_for},
        metrics=list(dict.fromkeys([*form.many("metric"), *metrics])),
        table=of_ticked(graph, form, nodes, "/reports/compare", ticked),
    )
