"""Exports papers, citations and results as CSV. Guesses are left out: loading remakes them."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import IO

from citewalk.api.present.exports.cells import inert
from citewalk.graph.model.nodes import Benchmark, Result, Score
from citewalk.graph.model.papers import PaperDetails
from citewalk.graph.model.person_names import is_organisation
from citewalk.graph.model.scores import read_number
from citewalk.graph.questions.extract import Extract

_PAPERS = "id,ids,title,year,date,authors,venue,abstract,references complete"
_RESULTS = "id,task,dataset,method,paper,origin,date,code,config,metric,value,unit,direction"
_CITATIONS = "citing,cited"
_COMMA = re.compile(r"(?<![^\d\s±]),(?=\d)")


def writers(part: Extract, folder: Path) -> dict[Path, Callable[[IO[str]], object]]:
    return {
        folder / "papers.csv": partial(_write, _PAPERS, _papers(part)),
        folder / "citations.csv": partial(_write, _CITATIONS, part.citations),
        folder / "results.csv": partial(_write, _RESULTS, _results(part)),
    }


def _papers(part: Extract) -> Iterator[Sequence[object]]:
    for paper in part.papers:
        other_ids = " | ".join(filter(None, (*paper.ids[1:], paper.anthology_doi)))
        yield (
            *(paper.id, other_ids, paper.title, paper.year, paper.date),
            *(_byline(paper), paper.venue, paper.abstract),
            "yes" if paper.id in part.complete else None,
        )


def _byline(paper: PaperDetails) -> str:
    """An organisation gets braces if it would otherwise be read back as one or more people."""

    def needs_braces(name: str) -> bool:
        is_evident = is_organisation(name, maybe=True) and not re.search(r"[,;&]| and ", name)
        return paper.families.get(name) == name and not is_evident

    return "; ".join(f"{{{name}}}" if needs_braces(name) else name for name in paper.authors)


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
    """Remove commas, whose meaning depended on the source file. An error bar is kept."""
    if "," not in score.raw or score.value is None:
        return score.raw
    without_points = re.sub(r"(?<=\d)\.(?=\d{3}\b)", "", score.raw)
    spellings = (_COMMA.sub(".", without_points), _COMMA.sub("", score.raw))
    fitting = (text for text in spellings if read_number(text, score.metric) == score.value)
    return next(fitting, repr(score.value))


def _write(header: str, rows: Iterable[Sequence[object]], file: IO[str]) -> None:
    table = csv.writer(file)
    table.writerow(header.split(","))
    table.writerows([inert("" if cell is None else str(cell)) for cell in row] for row in rows)
