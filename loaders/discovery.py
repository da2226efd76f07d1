"""From the paths that a user names to the sources that they hold."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model.records import Record, Source
from citewalk.graph.model.text import clean
from citewalk.loaders import registry
from citewalk.loaders.reading import Format, Options, Reading
from citewalk.loaders.tables.sheet import missing_columns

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
        yield from self.format.read(self.file)
        tally = self.file.tally
        if tally.problems and not tally.loaded and not tally.repeats and not tally.self_citations:
            first = tally.problems[0]
            raise self.file.refusal(
                f"none of its records can be read ({first.place}: {first.reason})"
            )


@dataclass
class Found:
    inputs: list[Input] = field(default_factory=list)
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
        self.inputs.append(Input(file, known))

    def _add_folder(self, folder: Path, options: Options) -> None:
        before = len(self.inputs)
        for path in sorted(folder.rglob("*")):
            is_hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
            if is_hidden or not path.is_file():
                continue
            file = _reading(path, options)
            if known := _format_of(file):
                self.inputs.append(Input(file, known))
            elif _DATA_SUFFIXES.intersection(suffix.lower() for suffix in path.suffixes):
                self.passed_over.append(f"{file.name}: {_why_unknown(file)}")
            else:
                self.passed_over.append(f"{file.name}: not in a known format")
        if len(self.inputs) == before:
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
    names = ", ".join(known.name for known in registry.FORMATS)
    return missing_columns(head) or f"it is not in a known format ({names})"
