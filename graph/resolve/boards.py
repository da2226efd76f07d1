"""A benchmark and its results, out of all the records about one board."""

from collections import Counter
from collections.abc import Sequence

from citewalk.graph.model.nodes import Benchmark, Node, Ref, Result, Score
from citewalk.graph.model.records import BenchmarkRecord, ResultRecord
from citewalk.graph.model.text import digest
from citewalk.graph.resolve.datasets import dataset_of
from citewalk.graph.resolve.facts import Facts, Said
from citewalk.graph.resolve.guess import link_to
from citewalk.graph.resolve.methods import method_id
from citewalk.graph.resolve.metrics import Ranking, commonest, rank_metrics
from citewalk.graph.resolve.papers import earliest_first, longest
from citewalk.graph.resolve.rows import Row, join_rows


def resolve_board(board: str, facts: Facts) -> list[Node]:
    """The board and its results, or nothing if it is empty or declared to be another board."""
    same = facts.same_boards(board)
    said = {name: records for name in same if (records := facts.board_records(name))}
    if next(iter(said), None) != board:
        return []
    everything = [item for records in said.values() for item in records]
    headers = [record for _, record in everything if isinstance(record, BenchmarkRecord)]
    rows = join_rows(
        (Said(source, record) for source, record in everything if isinstance(record, ResultRecord)),
        facts,
    )
    rankings = rank_metrics(
        (metric for header in headers for metric in header.metrics),
        (row.scores for row in rows),
        facts.directions(same),
    )
    task = commonest(record.task for _, record in said[board])
    dataset = commonest(record.dataset for _, record in said[board] if record.task == task)
    benchmark = Benchmark(
        id=board,
        name=f"{task} on {dataset}",
        sources=sorted({source for source, _ in everything}),
        task=task,
        dataset=dataset,
        results=len(rows),
        metrics=[ranking.metric for ranking in rankings.values()],
        on_dataset=dataset_of(dataset, facts),
        declared_results=max((h.declared_results or 0 for h in headers), default=0) or None,
        description=longest(header.description for header in headers),
        updated=max((header.updated for header in headers if header.updated), default=None),
        urls=sorted({header.url for header in headers if header.url}),
        same_as=[name for name in same if name != board],
    )
    return [benchmark, *_results(benchmark.ref(), rows, rankings, facts)]


def _results(
    board: Ref, rows: Sequence[Row], rankings: dict[str, Ranking], facts: Facts
) -> list[Result]:
    twins: Counter[str] = Counter()
    results = []
    stating = {s for row in rows if any(r.origin for r in row.records) for s in row.sources}
    for row in rows:
        content = digest(board.id, row.site_id or (row.evidence(), row.setting()), length=16)
        twins[content] += 1
        result_id = content if twins[content] == 1 else f"{content}-{twins[content]}"
        is_open = not row.site_id and stating.isdisjoint(row.sources)
        results.append(_result(result_id, board, row, rankings, is_open, facts))
    results.sort(key=lambda result: (result.rank is None, result.rank, result.name, result.id))
    for position, result in enumerate(results):
        result.position = position
    return results


def _result(
    result_id: str, board: Ref, row: Row, rankings: dict[str, Ranking], is_open: bool, facts: Facts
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
    origin = next((facts.paper(record.origin).id for record in records if record.origin), None)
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
        paper=link_to(row.paper, facts) if row.paper else None,
        stated_origin=origin,
        origin_is_open=is_open,
        own_method=longest(record.own_method for record in records),
        date=min((r.date for r in records if r.date), key=earliest_first, default=None),
        labels=sorted({label for r in records if (label := r.site_id or r.label)}),
        links=sorted({url for record in records for url in record.links}),
        repositories=sorted({url for record in records for url in record.repositories}),
    )
