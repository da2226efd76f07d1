"""Parquet, as rows of any shape or as one table."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from citewalk.graph import limits
from citewalk.loaders.containers.allowance import Allowance
from citewalk.loaders.input.file import InputFile
from citewalk.loaders.input.table import Run, Skip, Table

_ROWS_AT_ONCE = 500
_CELLS_A_ROW, _NULLS_A_CELL = 3, 50  # The cost of a row and of a null, relative to a cell.


def recognises(file: InputFile) -> bool:
    return file.starts_with(b"PAR1")


def columns(file: InputFile) -> list[str]:
    with _opened(file) as table:
        return list(table.schema_arrow.names)


def rows(file: InputFile, at_once: int) -> Iterator[dict[str, Any]]:
    for batch in _batches(file, at_once):
        for row in zip(*map(_values, batch.columns), strict=True):
            yield dict(zip(batch.schema.names, row, strict=True))


def parts(file: InputFile) -> Iterator[InputFile]:
    def runs(_: Skip, __: Collection[int]) -> Iterator[Run]:
        number = 1
        for batch in _batches(file, _ROWS_AT_ONCE):
            yield number, [list(map(_text, _values(column))) for column in batch.columns]
            number += len(batch)

    yield file.part(Table(0, columns(file), runs, numbering="row"))


def _batches(file: InputFile, at_once: int) -> Iterator[Any]:
    """One stored value can fill every row, so a file with long values is read in small batches."""
    allowance = Allowance(file, limits.PARQUET_CELLS_PER_BYTE)
    with _opened(file) as table:
        longest = _check_size(file, table.metadata, allowance)
        for batch in table.iter_batches(max(min(at_once, allowance.size // longest), 1)):
            allowance.spend(size=sum(map(_size, batch.columns)))
            yield batch


def _check_size(file: InputFile, metadata: Any, allowance: Allowance) -> int:
    """Check the sizes in the footer before unpacking. Returns an upper bound on a row's bytes."""
    cells, size, longest = _CELLS_A_ROW * metadata.num_rows, 0, 1
    for number in range(metadata.num_row_groups):
        group = metadata.row_group(number)
        longest = max(longest, group.total_byte_size)
        for place in range(group.num_columns):
            chunk, column = group.column(place), metadata.schema.column(place)
            nulls = (chunk.statistics and chunk.statistics.null_count) or 0
            cells += chunk.num_values - nulls + nulls // _NULLS_A_CELL
            size += chunk.total_uncompressed_size + chunk.num_values * max(column.length, 4)
            allowance.check(cells, size)
            # All the items of a list are unpacked together, however short the batch is.
            items = chunk.num_values - group.num_rows if column.physical_type == "BYTE_ARRAY" else 0
            if not file.is_large and items * chunk.total_uncompressed_size > allowance.size:
                size += items * _longest_item(file, number, chunk)
    allowance.check(cells, size)
    return longest


def _longest_item(file: InputFile, group: int, chunk: Any) -> int:
    """The length of the longest text that the column's encoding can repeat without storing it."""
    if "DELTA_BYTE_ARRAY" in chunk.encodings:
        return int(chunk.total_uncompressed_size)
    if not chunk.has_dictionary_page:
        return 0
    with _opened(file, read_dictionary=[chunk.path_in_schema]) as table:
        [array] = table.read_row_group(group, [chunk.path_in_schema]).column(0).chunks
    while not hasattr(array, "dictionary"):
        array = array.values if hasattr(array, "values") else array.field(0)
    return max(map(len, array.dictionary.to_pylist()), default=0)


def _size(array: Any) -> int:
    """The size in memory. Each use of a dictionary's text counts, since each becomes a string."""
    from pyarrow import compute, types

    if types.is_dictionary(array.type) and array.type.value_type in ("string", "large_string"):
        return int(compute.binary_length(array.dictionary).take(array.indices).sum().as_py() or 0)
    return int(array.nbytes)


def _values(array: Any) -> list[Any]:
    """Like `to_pylist`, but without a struct's nulls, which may be thousands for each value."""
    from pyarrow import types

    kind = array.type
    if types.is_float16(kind) or types.is_float32(kind):
        # NumPy prints the shortest decimal of that width: 91.2, and not 91.19999694824219.
        numbers = zip(array.to_numpy(zero_copy_only=False), _validity(array), strict=True)
        return [float(str(number)) if is_valid else None for number, is_valid in numbers]
    if types.is_map(kind):
        keys, values = _values(array.keys), _values(array.items)
        ranges = map(slice, array.offsets.to_pylist(), array.offsets.to_pylist()[1:])
        maps = (dict(zip(keys[own], values[own], strict=True)) for own in ranges)
        return [m if is_valid else None for m, is_valid in zip(maps, _validity(array), strict=True)]
    if types.is_list(kind) or types.is_large_list(kind) or types.is_fixed_size_list(kind):
        items = iter(_values(array.flatten()))
        return [n if n is None else [*islice(items, n)] for n in array.value_lengths().to_pylist()]
    if not types.is_struct(kind) or not len(array):
        return list(array.to_pylist())
    records: list[Any] = [{} if is_valid else None for is_valid in _validity(array)]
    for place, column in enumerate(array.flatten()):
        if column.null_count < len(column):
            name, valid = kind.field(place).name, column.is_valid()
            places = valid.to_numpy(zero_copy_only=False).nonzero()[0].tolist()
            for row, value in zip(places, _values(column.filter(valid)), strict=True):
                records[row][name] = value
    return records


def _validity(array: Any) -> list[bool]:
    return list(array.is_valid().to_pylist())


def _text(value: object) -> str:
    if isinstance(value, list):
        return "; ".join(map(_text, value))
    if isinstance(value, dict):
        return json.dumps(value, default=str)
    return "" if value is None else str(value)


@contextmanager
def _opened(file: InputFile, **options: Any) -> Iterator[Any]:
    try:
        from pyarrow import ArrowException, parquet
    except ImportError:
        cause = "Parquet needs pyarrow: install citewalk with its extra [parquet]"
        raise file.refusal(cause) from None
    try:
        with file.binary() as content, parquet.ParquetFile(content, **options) as table:
            yield table
    except ArrowException as error:
        raise file.refusal("the Parquet file is cut short or damaged") from error
