"""The options of one load."""

import codecs
from dataclasses import dataclass, field
from pathlib import Path

from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model.text import clean, slug


@dataclass(frozen=True)
class TableOptions:
    task: str | None = None
    dataset: str | None = None
    is_one_board: bool = False
    """Whether `task` and `dataset` came from --benchmark."""
    metrics: tuple[str, ...] = ()
    method_column: str | None = None
    sheet: str | None = None
    board_metrics: tuple[str, ...] = ()
    """The metrics of the board that --benchmark names, its main one first."""

    @property
    def share(self) -> str:
        """A suffix such as `?sheet=a`, which tells apart the sources made from one file."""
        columns = sorted(metric.rpartition("=")[0] or metric for metric in self.metrics)
        said = [("sheet", self.sheet), *(("column", column) for column in columns)]
        said += [("task", self.task), ("dataset", self.dataset)]
        query = "&".join(f"{name}={slug(value)}" for name, value in said if value)
        return query and f"?{query}"

    def __bool__(self) -> bool:
        return bool(self.task or self.dataset or self.metrics or self.method_column)


@dataclass(frozen=True)
class Options:
    format: str | None = None
    strict: bool = False
    complete: bool = False
    cited_by: str | None = None
    """The id of the paper whose references the files list."""
    cites: str | None = None
    """The id of the paper whose citers the files list."""
    subject_title: str | None = None
    """The title of the paper in `cited_by` or `cites`, if the store does not know the paper."""
    cited_first: bool = False
    citing_first: bool = False
    encoding: str | None = None
    papers: bool = False
    """Whether the papers in a folder are read."""
    table: TableOptions = field(default_factory=TableOptions)
    libraries: tuple[Path, ...] = ()
    """The .bib files of this load, in which a table's citation keys are looked up."""

    @property
    def codec(self) -> str:
        """For UTF-8, this is the codec that skips a byte-order mark."""
        try:
            name = codecs.lookup(self.encoding or "utf-8").name
            "".encode(name)  # Some codecs are not for text.
        except (LookupError, ValueError):
            raise InvalidInputError(
                clean(f"There is no encoding “{self.encoding}”. Try latin-1, cp1252 or utf-16.")
            ) from None
        return "utf-8-sig" if name == "utf-8" else name
