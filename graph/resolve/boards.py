"""Deriving a benchmark and its results from all the records about one board."""

from collections.abc import Mapping
from itertools import islice

from citewalk.graph.model import protocols
from citewalk.graph.model.decisions import (
    DirectionDecision,
    FormerIds,
    MetricDecision,
    ProtocolDecision,
    ResultDecision,
    RowOriginDecision,
)
from citewalk.graph.model.nodes import Benchmark, Node, PaperLink, Ref, Result, Score
from citewalk.graph.model.records import BenchmarkRecord, ResultRecord
from citewalk.graph.model.reruns import RERUN
from citewalk.graph.model.text import shorten, slug
from citewalk.graph.resolve import doubts
from citewalk.graph.resolve.cells import BoardCells
from citewalk.graph.resolve.datasets import dataset_of
from citewalk.graph.resolve.decisions import board_records, metric_names, on_boards, same_boards
from citewalk.graph.resolve.inputs import AnyEntry, RuleInputs
from citewalk.graph.resolve.joining import join_decided, join_rows, with_roundings_joined
from citewalk.graph.resolve.methods import method_id
from citewalk.graph.resolve.metric_names import MetricNames, join_names
from citewalk.graph.resolve.metrics import Ranking, commonest, is_own_table, rank_metrics
from citewalk.graph.resolve.opaque_ids import link_to
from citewalk.graph.resolve.paper_details import longest
from citewalk.graph.resolve.row_origins import likely_origins
from citewalk.graph.resolve.rows import Row, by_id, name_parts, stated_rows
from citewalk.graph.resolve.seeds import with_seeds_averaged

_NO_NAME = "Result"


def resolve_board(board: str, inputs: RuleInputs) -> list[Node]:
    """The board and its results, or nothing if it is empty or declared to be another board."""
    same = same_boards(board, inputs)
    said = {name: records for name in same if (records := board_records(name, inputs))}
    if next(iter(said), None) != board:
        return []
    headers = _entries(same, BenchmarkRecord, inputs)
    decided = _entries(same, ResultDecision, inputs)
    names = _names(same, inputs)
    rows = join_decided(rows_by_id(board, inputs, names), decided)
    rankings = rank_metrics(
        (metric for header in headers for metric in header.metrics),
        list(rows.values()),
        names.keys,
        _entries(same[::-1], DirectionDecision, inputs),  # The first board's come last, and win.
    )
    task = commonest(record.task for _, record in said[board])
    spellings = [record.dataset for _, record in said[board] if record.task == task]
    dataset = commonest([name for name in spellings if name != slug(name)] or spellings)
    benchmark = Benchmark(
        id=board,
        name=f"{task} on {dataset}",
        sources=sorted({source for records in said.values() for source, _ in records}),
        task=task,
        dataset=dataset,
        results=len(rows),
        metrics=[ranking.metric for ranking in rankings.values()],
        on_dataset=dataset_of(dataset, inputs),
        declared_results=max((h.declared_results or 0 for h in headers), default=0) or None,
        description=longest(header.description for header in headers),
        updated=max((header.updated for header in headers if header.updated), default=None),
        urls=sorted({header.url for header in headers if header.url}),
        same_as=[name for name in same if name != board],
        newest=max(filter(None, map(Row.known_from, rows.values())), default=None),
        is_own_table=is_own_table(list(rows.values())),
        parent_tasks=sorted({header.parent_tasks for header in headers} - {()}),
    )
    results = _results(benchmark, rows, rankings, inputs)
    on_origins = _entries(same, RowOriginDecision, inputs)
    papers = {name: row.paper for name, row in rows.items() if row.paper}
    cells = BoardCells(benchmark, results, papers, inputs)
    for result, link in likely_origins(benchmark, results, papers, cells):
        result.row_origin = link
    _set_origins(results, rows, on_origins, inputs)
    _add_names(results, cells)
    cells.annotate()
    _set_protocols(results, rows, _entries(same, ProtocolDecision, inputs))
    _add_former_ids(results, rows, _entries(same, FormerIds, inputs))
    on_metrics = _entries(same, MetricDecision, inputs)
    benchmark.fingerprints = doubts.fingerprints(results)
    benchmark.doubts = [
        *doubts.on_results(results, rows, decided),
        *doubts.on_metrics(benchmark.ref(), names, rankings, results, on_metrics),
    ]
    return [benchmark, *results]


def rows_by_id(board: str, inputs: RuleInputs, names: MetricNames | None = None) -> dict[str, Row]:
    """The board's rows by result id, before the joins that the user decided are applied."""
    same = same_boards(board, inputs)
    apart = [decision for decision in _entries(same, ResultDecision, inputs) if not decision.same]
    keys = (names or _names(same, inputs)).keys
    rows = stated_rows(board, on_boards(same, ResultRecord, inputs), keys, apart, inputs)
    if len(averaged := with_seeds_averaged(rows, apart)) < len(rows):
        name_parts(board, averaged)
    joined = with_roundings_joined(join_rows(averaged, apart), apart)
    for row in (row for row in joined if row.other_paper_ids and len(row.sources) > 1):
        parts = row.parts
        name_parts(board, [row])
        row.parts |= parts
    return by_id(board, joined)


def _entries(boards: list[str], entry_type: type[AnyEntry], inputs: RuleInputs) -> list[AnyEntry]:
    return [entry for _, entry in on_boards(boards, entry_type, inputs)]


def _names(boards: list[str], inputs: RuleInputs) -> MetricNames:
    return join_names(metric_names(boards, inputs), _entries(boards, MetricDecision, inputs))


def _add_names(results: list[Result], cells: BoardCells) -> None:
    """A row whose origin a source or the user has settled keeps that origin, and no name."""
    for result in results:
        is_open = result.origin_is_open and not result.method
        if result.paper and is_open and (named := cells.name(result)):
            name, result.name_reason = named
            anchor = result.home or result.paper.followed(inferred=False) or ""
            result.method = Ref(id=method_id(name, anchor), name=name)
            result.name = name + result.name.removeprefix(_NO_NAME)


def _set_protocols(
    results: list[Result], rows: Mapping[str, Row], decided: list[ProtocolDecision]
) -> None:
    for decision in decided:
        for result in (result for result in results if rows[result.id].holds(decision.row)):
            result.protocol_reasons = dict.fromkeys(decision.protocol, "you set it")


def _set_origins(
    results: list[Result],
    rows: Mapping[str, Row],
    decided: list[RowOriginDecision],
    inputs: RuleInputs,
) -> None:
    for result in (result for result in results if result.stated_origin and not result.method):
        result.row_origin = PaperLink(paper=result.stated_origin or "")
    for decision in (d for d in decided if not d.origin or inputs.has_paper(d.origin)):
        for result in (result for result in results if rows[result.id].holds(decision.row)):
            origin = decision.origin and inputs.paper(decision.origin).id
            result.row_origin = PaperLink(paper=origin) if origin else None
            result.origin_is_open &= bool(result.method)


def _add_former_ids(results: list[Result], rows: Mapping[str, Row], noted: list[FormerIds]) -> None:
    for former in noted:
        for result in islice((r for r in results if rows[r.id].holds(former.row)), 1):
            result.former_ids = sorted({*result.former_ids, *former.ids} - rows.keys())


def _results(
    board: Benchmark, rows: dict[str, Row], rankings: dict[str, Ranking], inputs: RuleInputs
) -> list[Result]:
    results, main = [], next(iter(rankings.values()), None)
    stating = {source for row in rows.values() if row.origin for source in row.sources}
    for place, (result_id, row) in enumerate(rows.items()):
        result = _result(result_id, board, row, _scores(row, place, rankings), inputs)
        result.origin_is_open = not row.site_id and stating.isdisjoint(row.sources)
        result.former_ids = sorted(name for name in row.parts if name not in rows)
        if len(row.records) > 1:
            result.former_methods = sorted(
                _methods_apart(row, board, inputs) - {result.method and result.method.id}
            )
            result.unguessed = [
                _result(next(reversed(p.parts)), board, p, _scores(p, place, rankings), inputs)
                for p in row.unguessed
            ]
        results.append(result)
    results = _in_order(results, main) if main else sorted(results, key=lambda r: (r.name, r.id))
    for position, result in enumerate(results):
        result.position = position
    return results


def _in_order(results: list[Result], main: Ranking) -> list[Result]:
    """Sort the results by the main metric, and give each its rank on that metric."""
    places = {}
    for result in (part for whole in results for part in (*whole.unguessed, whole)):
        score = result.score(main.metric.name)
        places[result.id] = score and main.rank(score.value)
        if score:
            result.rank, result.ranked = score.rank, len(main.values)
    return sorted(results, key=lambda r: (places[r.id] is None, places[r.id], r.name, r.id))


def _scores(row: Row, place: int, rankings: dict[str, Ranking]) -> list[Score]:
    """A score gets a rank only if its metric's direction is known."""
    scores = []
    for key, ranking in rankings.items():
        if not (written := row.scores.get(key)):
            continue
        metric, scale = ranking.metric, ranking.scale
        is_changed = place in scale.converted or place in scale.doubtful
        value = scale.values.get(place) if is_changed else written.value
        scores.append(
            Score(
                metric=metric.name,
                value=value,
                raw=written.raw,
                rank=None if metric.direction == "unknown" else ranking.rank(value),
                converted=scale.converted.get(place),
                off_scale=place in scale.doubtful,
            )
        )
    return scores


def _protocols(row: Row, board: Benchmark) -> protocols.Reasons:
    """Each of a joined row's names counts, since one source may leave out "(ensemble)"."""
    names = " ; ".join(dict.fromkeys(r.method for r in row.records if r.method))
    return protocols.of_row(names, row.config, board.name)


def _reproduction(row: Row) -> str | None:
    if stated := longest(record.reproduction for record in row.records):
        return stated
    if RERUN.search(row.method or ""):
        return "its name says so"
    stating = (f"{k}={v}" for k, v in row.config.items() if _says_rerun(k, str(v)))
    return next((f"its source states {shorten(setting, 60)}" for setting in stating), None)


def _says_rerun(key: str, value: str) -> bool:
    is_on = value.lower() in ("true", "yes")
    return bool(RERUN.search(key) and is_on) or bool(RERUN.match(value))


def _methods_apart(row: Row, board: Benchmark, inputs: RuleInputs) -> set[str]:
    return {
        method_id(record.method, inputs.paper(paper).id if paper else board.id)
        for record in row.records
        for paper in [record.origin or record.paper]
        if record.method
    }


def _result(
    result_id: str, board: Benchmark, row: Row, scores: list[Score], inputs: RuleInputs
) -> Result:
    records = row.records
    paper = row.paper.id if row.paper else None
    home, method = longest(record.home for record in records), None
    if name := row.method:
        method = Ref(id=method_id(name, row.origin or home or paper or board.id), name=name)
    shown = next(iter(scores), None)
    return Result(
        id=result_id,
        name=(name or _NO_NAME) + (f": {shown.metric} {shown.text}" if shown else ""),
        sources=sorted(row.sources),
        benchmark=board.ref(),
        task=board.task,
        position=0,
        method=method,
        scores=scores,
        config=row.config,
        paper=link_to(paper, inputs) if paper else None,
        stated_origin=row.origin,
        home=home,
        own_method=longest(record.own_method for record in records),
        protocol_reasons=_protocols(row, board),
        reproduction=_reproduction(row),
        self_report=longest(record.self_report for record in records),
        is_own_run=not paper
        and all(r.is_own_run and not (r.reproduction or r.self_report) for r in records),
        date=row.date,
        year=int((row.known_from() or "0")[:4]),
        guess=row.guess,
        labels=sorted({label for r in records if (label := r.site_id or r.label)}),
        links=sorted({url for record in records for url in record.links}),
        repositories=sorted({url for record in records for url in record.repositories}),
    )
