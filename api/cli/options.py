"""The arguments and options that several commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, NamedTuple

from typer import Option

from citewalk.api.cli.bar import Bar
from citewalk.api.library import Citewalk
from citewalk.api.settings import Settings

Store = Annotated[
    Path | None,
    Option("--store", metavar="FILE", help="The store. Default: CITEWALK_STORE, or citewalk.db."),
]
Json = Annotated[bool, Option("--json", help="Print JSON, as the HTTP API returns it.")]
Verbose = Annotated[
    bool, Option("--verbose", "-v", help="Also show sources, id matches and background notes.")
]
Output = Annotated[
    Path | None,
    Option("--output", "-o", metavar="FILE", help="Write to a file, in its extension's format."),
]
Force = Annotated[bool, Option("--force", help="Overwrite a file that you wrote or edited.")]
ReportFormat = Annotated[
    str | None,
    Option(
        "--format", help="markdown, latex, csv, html or bibtex; for a picture, svg, mermaid or dot."
    ),
]
Bib = Annotated[
    Path | None, Option("--bib", metavar="FILE", help="Write the listed papers as BibTeX.")
]
Cypher = Annotated[
    bool, Option("--cypher", help="Print the Cypher for this question, and a Browser link.")
]


class Wishes(NamedTuple):
    """The options that say where an answer goes, and in which format."""

    format: str | None
    output: Path | None
    bib: Path | None
    as_json: bool
    force: bool

    @property
    def report_format(self) -> str:
        if self.as_json or not (self.format or self.output):
            return ""
        from citewalk.api.present.reports.formats import SUFFIXES

        ending = self.output.suffix.lower() if self.output else ""
        return (self.format or SUFFIXES.get(ending, "?")).lower()


@contextmanager
def opened(store: Path | None) -> Iterator[Citewalk]:
    with Bar() as bar, Citewalk(Settings.from_environment(store), bar) as graph:
        yield graph
