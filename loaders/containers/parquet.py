"""Parquet, as rows of any shape or as one table."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from citewalk.loaders.input.file import InputFile
from citewalk.loaders.input.table import Run, Skip, Table


def recognises(file: InputFile) -> bool:
    return file.starts_with(b"PAR1")


def columns(file: InputFile) -> list[str]:
    with _opened(file) as table:
        return list(table.schema_arrow.names)


def rows(file: InputFile, at_once: int = 500) -> Iterator[dict[str, Any]]:
    with _opened(file) as table:
        for batch in table.iter_batches(at_once):
            yield from batch.to_pylist(maps_as_pydicts="strict")


def parts(file: InputFile) -> Iterator[InputFile]:
    def runs(_: Skip, __: Collection[int]) -> Iterator[Run]:
        for number, row in enumerate(rows(file), 1):
            yield number, [[_text(value)] for value in row.values()]

    yield file.part(Table(0, columns(file), runs, numbering="row"))


def _text(value: object) -> str:
    if isinstance(value, list):
        return "; ".join(map(_text, value))
    if isinstance(value, dict):
        return json.dumps(value, default=str)
    return "" if value is None else str(value)


@contextmanager
def _opened(file: InputFile) -> Iterator[Any]:
    try:
        from pyarrow import ArrowException, parquet
    except ImportError:
        cause = "Parquet needs pyarrow: install citewalk with its extra [parquet]"
        raise file.refusal(cause) from None
    try:
        with file.binary() as content, parquet.ParquetFile(content) as table:
            yield table
    except ArrowException as error:
        raise file.refusal("the Parquet file is cut short or damaged") from error
