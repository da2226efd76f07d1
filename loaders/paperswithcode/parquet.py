"""The archive's files as Parquet, whose rows have the shape of the JSON records."""

from collections.abc import Callable, Iterator

from citewalk.graph.model.records import Record
from citewalk.loaders.containers import parquet
from citewalk.loaders.containers.jsonfile import Items
from citewalk.loaders.input.file import Format, InputFile
from citewalk.loaders.paperswithcode import catalogues, evaluations, papers_and_code

_READER_BY_COLUMN: dict[str, Callable[[InputFile, Items], Iterator[Record]]] = {
    "datasets": evaluations.read_tables,
    "variants": catalogues.read_datasets,
    "source_url": catalogues.read_methods,
    "repo_url": papers_and_code.read_links,
    "paper_url": papers_and_code.read_papers,
}


def _recognises(file: InputFile) -> bool:
    columns = set(parquet.columns(file)) if parquet.recognises(file) else set()
    return not columns.isdisjoint(_READER_BY_COLUMN) and "metric" not in columns


def _read(file: InputFile) -> Iterator[Record]:
    columns = parquet.columns(file)
    if not (read := next((r for name, r in _READER_BY_COLUMN.items() if name in columns), None)):
        raise file.refusal("its columns are not those of a Papers with Code file")
    # An evaluation row is a whole task, with a null for every metric of every other.
    rows = parquet.rows(file, 8 if "datasets" in columns else 500)
    return read(file, ((f"row {number}", row) for number, row in enumerate(rows, 1)))


FORMAT = Format("pwc-parquet", _recognises, _read)
