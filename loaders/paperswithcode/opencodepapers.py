"""OpenCodePapers, which continues the archive's leaderboards, with one JSON file for each."""

import re
from collections.abc import Iterator
from typing import Any

from pydantic import Field

from citewalk.graph.model.records import Record
from citewalk.graph.model.text import slug
from citewalk.loaders.containers import jsonfile
from citewalk.loaders.containers.jsonfile import Shape, keys_in
from citewalk.loaders.input.file import Format, InputFile
from citewalk.loaders.paperswithcode.evaluations import read_board

_METRIC = re.compile(r"m\d+")


class _Field(Shape):
    key: str
    label: str


class _Table(Shape):
    fields: list[_Field]
    items: list[Any]


class _Board(Shape):
    title: str
    tasks: list[str] = Field(alias="task-hierarchy", min_length=1)
    benchmark: _Table


def _read(file: InputFile) -> Iterator[Record]:
    board = jsonfile.only(file, _Board, "a board of OpenCodePapers")
    given, task = file.options.table, board.tasks[-1]
    metrics = {f.key: f.label for f in board.benchmark.fields if _METRIC.fullmatch(f.key)}
    items = board.benchmark.items
    rows = [_archive_row(item, metrics) if isinstance(item, dict) else item for item in items]
    dataset = given.dataset or _dataset(board.title, task)
    parents = [] if given.task else board.tasks[:-1]
    return read_board(file, given.task or task, dataset, rows, [*metrics.values()], "", parents)


def _dataset(title: str, task: str) -> str:
    """The dataset is named only in the title, which is a slug such as "parsing-on-treebank"."""
    rest = title.removeprefix(f"{slug(task)}-on-")
    return rest if rest != title else title.partition("-on-")[2] or title


def _archive_row(item: dict[str, Any], metrics: dict[str, str]) -> dict[str, Any]:
    paper = item["p"] if isinstance(item.get("p"), dict) else {}
    return {
        "model_name": item.get("n"),
        "metrics": {name: item.get(key) for key, name in metrics.items()},
        "paper_title": paper.get("name"),
        "paper_url": paper.get("link"),
        "paper_authors": str(paper.get("authors") or "").split(","),
        "paper_date": item.get("d"),
        "code_links": [{"url": item.get("c")}],
    }


FORMAT = Format(
    "opencodepapers", lambda file: "task-hierarchy" in keys_in(file.head), _read, takes_table=True
)
