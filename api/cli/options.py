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
    Option(
        "--store",
        metavar="FILE",
        help="The SQLite file. Default: CITEWALK_STORE, or else citewalk.db.",
        show_default=False,
    ),
]
Json = Annotated[bool, Option("--json", help="Print the HTTP body.")]
Verbose = Annotated[
    bool, Option("--verbose", "-v", help="Also show identity, sources and how it was worked out.")
]
Output = Annotated[
    Path | None,
    Option("--output", "-o", metavar="FILE", help="Save it. The ending tells the format."),
]
Force = Annotated[
    bool, Option("--force", help="Replace a file that citewalk did not write, or was edited.")
]
ReportFormat = Annotated[
    str | None,
    Option(
        "--format", help="markdown, latex, csv, html or bibtex; for a picture, svg, mermaid or dot."
    ),
]
Bib = Annotated[
    Path | None, Option("--bib", metavar="FILE", help="Write the BibTeX entries of its papers.")
]
Cypher = Annotated[
    bool, Option("--cypher", help="Print the Cypher for this question, and a Browser link.")
]


class Wishes(NamedTuple):
    """What is to become of an answer."""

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
