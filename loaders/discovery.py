"""From the paths that a user names to the sources that they hold."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model.records import Citations, Listed, PaperRecord, Record, Source
from citewalk.graph.model.text import clean, shorten
from citewalk.loaders import registry
from citewalk.loaders.dumps import semantic_scholar
from citewalk.loaders.reading import TOO_DEEP, Format, Options, Reading
from citewalk.loaders.tables.header import missing_columns

_DATA_SUFFIXES = {".csv", ".tsv", ".bib", ".ris", ".jsonl"}


@dataclass(frozen=True)
class Input:
    file: Reading
    format: Format

    def source(self) -> Source:
        name = self.format.source_name(self.file) or self.file.name
        return Source(
            clean(name), self.format.name, self._records(), self.file.tally, self.file.name
        )

    def _records(self) -> Iterator[Record]:
        try:
            yield from self._with_citations(self.format.read(self.file))
        except RecursionError as error:
            raise self.file.refusal(TOO_DEEP) from error
        self.file.finish()
        tally = self.file.tally
        if self.file.options.format and tally.problems and tally.skipped == tally.records:
            first = tally.problems[0]
            raise self.file.refusal(
                f"none of its records can be read ({first.place}: {first.reason})"
            )

    def _with_citations(self, records: Iterator[Record]) -> Iterator[Record]:
        """Under --cited-by or --cites, a list of papers is also a list of citations."""
        options = self.file.options
        subject = options.cited_by or options.cites
        if not subject:
            yield from records
            return
        if not self.format.lists_papers and self.format is not semantic_scholar.PAPERS:
            raise self.file.refusal(f"{self.format.name} is no list of references or citers")
        listed = []
        for record in records:
            if self.format.lists_papers and isinstance(record, PaperRecord | Listed):
                listed.append(record.ids[0])
            yield record
        yield Citations.of((subject, p) if options.cited_by else (p, subject) for p in listed)
        lost_some = self.format.lists_papers and self.file.tally.skipped > 0
        is_whole = options.complete and bool(options.cited_by) and not lost_some
        yield PaperRecord(ids=[subject], title=options.subject_title, references_complete=is_whole)


@dataclass
class Found:
    inputs: dict[str, Input] = field(default_factory=dict)
    passed_over: list[str] = field(default_factory=list)
    """The files of a folder that are in no known format, each with the reason."""

    def add_path(self, path: Path, options: Options) -> None:
        if os.path.isdir(path):
            self._add_folder(path, options)
        elif os.path.isfile(path):
            self.add_file(_reading(path, options))
        else:
            cause = "it is not a regular file" if os.path.exists(path) else "there is no such file"
            raise _reading(path, options).refusal(cause)

    def add_file(self, file: Reading) -> None:
        if not (known := _format_of(file)):
            raise file.refusal(_why_unknown(file))
        self._add(file, known)

    def _add(self, file: Reading, known: Format) -> None:
        if self.inputs.setdefault(file.name, Input(file, known)).file is file:
            for path in known.includes(file):
                self._add(_reading(path, file.options), known)

    def _add_folder(self, folder: Path, options: Options) -> None:
        is_empty = True
        for path in sorted(folder.rglob("*")):
            is_hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
            if is_hidden or not path.is_file():
                continue
            file = _reading(path, options)
            if known := _format_of(file):
                self._add(file, known)
                is_empty = False
            elif _DATA_SUFFIXES.intersection(suffix.lower() for suffix in path.suffixes):
                self.passed_over.append(f"{file.name}: {_why_unknown(file)}")
            else:
                self.passed_over.append(f"{file.name}: not in a known format")
        if is_empty:
            raise InvalidInputError(
                clean(f"Cannot load {folder}: no file in it has a known format.")
            )


def file_name(path: Path) -> str:
    """The name of the source that a file is."""
    return clean(os.path.realpath(path))


def _reading(path: Path, options: Options) -> Reading:
    return Reading(path, file_name(path), options)


def _format_of(file: Reading) -> Format | None:
    if file.options.format:
        return registry.format_called(file.options.format)
    return registry.recognise(file.head)


def _why_unknown(file: Reading) -> str:
    head = file.head
    if not head.strip():
        return "it is empty"
    if head.startswith("PK\x03\x04"):
        return "it is a zip archive or a workbook. Unpack it, or save the sheet as CSV"
    if "\0" in head:
        return (
            'it is not UTF-8 text. If it is text, save it as UTF-8 (in a spreadsheet: "CSV UTF-8")'
        )
    start = shorten(head.lstrip().partition("\n")[0], 40)
    return missing_columns(head) or (
        f"it is not in a known format: it begins with “{start}”. A table needs a header, an edge "
        "list exactly two ids a line, and JSON nothing above it. docs/formats.md lists all formats"
    )
