"""The tables, as the peers read them: with the csv module, and checking nothing."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from xopen import xopen

_ARXIV_VERSION = re.compile(r"^(\d{4}\.\d+)v\d+$")


class Result(NamedTuple):
    board: str
    value: str
    method: str
    paper: str
    origin: str


def rows(folder: Path, name: str) -> Iterator[list[str]]:
    """The header comes first."""
    with xopen(next(folder.glob(f"{name}.csv*")), "rt", threads=0) as file:
        yield from csv.reader(file)


def body(folder: Path, name: str) -> Iterator[list[str]]:
    """Return the csv reader itself, past the header. A generator would slow the peers down."""
    table = csv.reader(xopen(next(folder.glob(f"{name}.csv*")), "rt", threads=0))
    next(table)
    return table


def _named_rows(folder: Path) -> Iterator[dict[str, str]]:
    for file in sorted(folder.glob("results*"), reverse=True):
        table = rows(folder, file.name.partition(".")[0])
        header = next(table)
        yield from (dict(zip(header, cells, strict=True)) for cells in table)


def results(folder: Path) -> list[Result]:
    """Rows with one `id` are one result."""
    found: dict[object, Result] = {}
    for number, row in enumerate(_named_rows(folder)):
        result = Result(
            f"{row['task']} on {row['dataset']}",
            row["value"],
            row.get("method", ""),
            _ARXIV_VERSION.sub(r"\1", row["paper"]),
            row.get("origin", ""),
        )
        found.setdefault(row.get("id", number), result)
    return list(found.values())
