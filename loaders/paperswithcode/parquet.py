"""The archive's files as Parquet, whose rows have the shape of the JSON records."""

from collections.abc import Iterator

from citewalk.graph.model.records import Record
from citewalk.loaders.paperswithcode import catalogues, evaluations, papers
from citewalk.loaders.reading import Format, Reading

_READER_BY_COLUMN = {
    "datasets": evaluations.read_tables,
    "variants": catalogues.read_datasets,
    "source_url": catalogues.read_methods,
    "repo_url": papers.read_links,
    "paper_url": papers.read_papers,
}


def _read(file: Reading) -> Iterator[Record]:
    try:
        from pyarrow import ArrowException, parquet
    except ImportError:
        raise file.refusal(
            "Parquet needs pyarrow: install citewalk with its extra [parquet]"
        ) from None
    try:
        with file.binary() as content, parquet.ParquetFile(content) as table:
            columns = table.schema_arrow.names
            read = next((r for name, r in _READER_BY_COLUMN.items() if name in columns), None)
            if not read:
                raise file.refusal("its columns are not those of a Papers with Code file")
            # An evaluation row is a whole task, with a null for every metric of every other.
            batches = table.iter_batches(1 if "datasets" in columns else 500)
            rows = (row for batch in batches for row in batch.to_pylist(maps_as_pydicts="strict"))
            yield from read(file, ((f"row {n}", row) for n, row in enumerate(rows, 1)))
    except ArrowException as error:
        raise file.refusal("the Parquet file is cut short or damaged") from error


FORMAT = Format("pwc-parquet", lambda head: head.startswith("PAR1"), _read)
