"""citewalk's own three tables. They hold what was stated: guesses are made again on loading."""

import csv
import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from citewalk.api.present.exports.cells import inert
from citewalk.graph.model.nodes import Benchmark, Result, Score
from citewalk.graph.questions.extract import Extract

_PAPERS = "id,ids,title,year,date,authors,venue,abstract,references complete"
_RESULTS = "id,task,dataset,method,paper,origin,date,code,config,metric,value,unit,direction"


def write_tables(part: Extract, folder: Path) -> None:
    papers = (
        (
            *(paper.id, " | ".join(paper.ids[1:]), paper.title, paper.year, paper.date),
            *("; ".join(paper.authors), paper.venue, paper.abstract),
            "yes" if paper.id in part.complete else None,
        )
        for paper in part.papers
    )
    folder.mkdir(exist_ok=True)
    _write(folder / "papers.csv", _PAPERS, papers)
    _write(folder / "citations.csv", "citing,cited", part.citations)
    _write(folder / "results.csv", _RESULTS, _results(part))


def _results(part: Extract) -> Iterator[Sequence[object]]:
    boards = {node.id: node for node in part.nodes if isinstance(node, Benchmark)}
    results = (node for node in part.nodes if isinstance(node, Result))
    for result in sorted(results, key=lambda result: (result.benchmark.id, result.position)):
        board = boards[result.benchmark.id]
        metrics = {metric.name: metric for metric in board.metrics}
        row = (
            *(result.id, board.task, board.dataset, result.method and result.method.name),
            *(result.paper and result.paper.followed(inferred=False), result.stated_origin),
            *(result.date, " ".join(result.repositories)),
            json.dumps(result.config, ensure_ascii=False) if result.config else None,
        )
        for score in result.scores:
            metric = metrics[score.metric]
            direction = None if metric.direction_basis == "assumed" else metric.direction
            yield (*row, score.metric, _written(score), metric.unit, direction)
        if not result.scores:
            yield (*row, None, None, None, None)


def _written(score: Score) -> str:
    """What a comma meant depended on the file that it stood in."""
    return repr(score.value) if "," in score.raw and score.value is not None else score.raw


def _write(path: Path, header: str, rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(header.split(","))
        table.writerows([inert("" if cell is None else str(cell)) for cell in row] for row in rows)
