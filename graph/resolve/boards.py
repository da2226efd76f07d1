"""A benchmark and its results, out of all the records about one board."""

from collections import Counter

from citewalk.graph.model.decisions import DirectionDecision, ResultDecision
from citewalk.graph.model.nodes import Benchmark, Node, Ref, Result, Score
from citewalk.graph.model.records import BenchmarkRecord, ResultRecord
from citewalk.graph.model.text import digest, metric_key
from citewalk.graph.resolve.datasets import dataset_of
from citewalk.graph.resolve.decisions import board_records, on_boards, same_boards
from citewalk.graph.resolve.inputs import RuleInputs
from citewalk.graph.resolve.methods import method_id
from citewalk.graph.resolve.metrics import Ranking, commonest, rank_metrics
from citewalk.graph.resolve.opaque_ids import link_to
from citewalk.graph.resolve.papers import earliest_first, longest
from citewalk.graph.resolve.rows import Row, join_decided, join_rows


def resolve_board(board: str, inputs: RuleInputs) -> list[Node]:
    """The board and its results, or nothing if it is empty or declared to be another board."""
    same = same_boards(board, inputs)
    said = {name: records for name in same if (records := board_records(name, inputs))}
    if next(iter(said), None) != board:
        return []
    headers = [record for _, record in on_boards(same, BenchmarkRecord, inputs)]
    decided = [decision for _, decision in on_boards(same, ResultDecision, inputs)]
    rows = join_decided(rows_by_id(board, inputs), decided)
    directions = on_boards(reversed(same), DirectionDecision, inputs)  # The first board's win.
    rankings = rank_metrics(
        (metric for header in headers for metric in header.metrics),
        (row.scores for row in rows.values()),
        {metric_key(decision.metric): decision.direction for _, decision in directions},
    )
    task = commonest(record.task for _, record in said[board])
    dataset = commonest(record.dataset for _, record in said[board] if record.task == task)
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
    )
    return [benchmark, *_results(benchmark.ref(), rows, rankings, inputs)]


def rows_by_id(board: str, inputs: RuleInputs) -> dict[str, Row]:
    """The board's rows under their result ids, before any that the user joined are joined."""
    same = same_boards(board, inputs)
    apart = [d for _, d in on_boards(same, ResultDecision, inputs) if not d.same]
    twins: Counter[str] = Counter()
    rows = {}
    for row in join_rows(on_boards(same, ResultRecord, inputs), apart, inputs):
        content = digest(board, row.site_id or (row.evidence(), row.setting()), length=16)
        twins[content] += 1
        rows[content if twins[content] == 1 else f"{content}-{twins[content]}"] = row
    return rows


def _results(
    board: Ref, rows: dict[str, Row], rankings: dict[str, Ranking], inputs: RuleInputs
) -> list[Result]:
    results = []
    stating = {
        s for row in rows.values() if any(r.origin for r in row.records) for s in row.sources
    }
    for result_id, row in rows.items():
        is_open = not row.site_id and stating.isdisjoint(row.sources)
        results.append(_result(result_id, board, row, rankings, is_open, inputs))
    results.sort(key=lambda result: (result.rank is None, result.rank, result.name, result.id))
    for position, result in enumerate(results):
        result.position = position
    return results


def _result(
    result_id: str,
    board: Ref,
    row: Row,
    rankings: dict[str, Ranking],
    is_open: bool,
    inputs: RuleInputs,
) -> Result:
    written = row.scores
    scores = {
        key: Score(
            metric=ranking.metric.name,
            value=written[key].value,
            raw=written[key].raw,
            rank=ranking.rank(written[key].value),
        )
        for key, ranking in rankings.items()
        if key in written
    }
    main = scores.get(next(iter(rankings), ""))
    records = row.records
    origin = next((inputs.paper(record.origin).id for record in records if record.origin), None)
    method = None
    if name := row.method:
        method = Ref(id=method_id(name, origin or row.paper or board.id), name=name)
    shown = next(iter(scores.values()), None)
    return Result(
        id=result_id,
        name=(name or "Result") + (f": {shown.metric} {shown.raw}" if shown else ""),
        sources=sorted(row.sources),
        benchmark=board,
        position=0,
        method=method,
        scores=list(scores.values()),
        rank=main.rank if main else None,
        config=row.config,
        paper=link_to(row.paper, inputs) if row.paper else None,
        stated_origin=origin,
        origin_is_open=is_open,
        own_method=longest(record.own_method for record in records),
        date=min((r.date for r in records if r.date), key=earliest_first, default=None),
        former_ids=sorted(row.former_ids),
        labels=sorted({label for r in records if (label := r.site_id or r.label)}),
        links=sorted({url for record in records for url in record.links}),
        repositories=sorted({url for record in records for url in record.repositories}),
    )
