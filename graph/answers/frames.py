"""Converts an answer's list to a DataFrame. Only this module imports the optional pandas."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from citewalk.graph.errors import needing
from citewalk.graph.model.records import Model

if TYPE_CHECKING:
    import pandas


def frame(
    items: Iterable[Model], item_type: type[Model], columns: Iterable[str] = ()
) -> "pandas.DataFrame":
    """Nested fields are flattened into columns such as `paper.title` and `scores.F1`."""
    with needing("pandas", "to_pandas()"):
        import pandas

    names = list(columns)
    rows = [dict(_flat(item.model_dump(), names)) for item in items]
    table = pandas.DataFrame(rows, columns=None if rows else list(item_type.model_fields))
    # A field that is null in some rows and nested in others would have an empty column of its own.
    nested = {name.rpartition(".")[0] for name in table.columns}
    empty = [name for name in nested if name in table and table[name].isna().all()]
    table = table.drop(columns=empty)
    whole = {
        name for name in table if all(type(row.get(name)) in (int, type(None)) for row in rows)
    }
    return table.astype({name: "Int64" for name in whole if table[name].notna().any()})


def _flat(body: dict[str, Any], columns: list[str], path: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in body.items():
        if name == "scores":
            yield from ((f"scores.{score['metric']}", score["value"]) for score in value)
        elif name == "values" and columns:
            yield from zip(columns, value, strict=True)
        elif isinstance(value, dict) and name != "evidence":
            yield from _flat(value, columns, f"{path}{name}.")
        else:
            yield path + name, value
