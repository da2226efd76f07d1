"""Finding the sources in the files and folders that a user names."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import quote

from citewalk.graph import limits
from citewalk.graph.errors import InvalidInputError
from citewalk.graph.files import checksum_of
from citewalk.graph.model.privacy import public_settings
from citewalk.graph.model.records import (
    Account,
    Citations,
    PaperRecord,
    Papers,
    Record,
    ResultRecord,
    Source,
)
from citewalk.graph.model.text import clean, shorten
from citewalk.loaders import registry
from citewalk.loaders.bibliographies import bibtex
from citewalk.loaders.containers import excel
from citewalk.loaders.input.decoding import OLD_OFFICE, ZIP, RefusalError
from citewalk.loaders.input.file import TOO_DEEP, Format, InputFile
from citewalk.loaders.input.options import Options
from citewalk.loaders.papers import folders
from citewalk.loaders.papers import formats as paper_formats
from citewalk.loaders.parts import Part, known_parts
from citewalk.loaders.results import eval_results, wide
from citewalk.loaders.tables.boards import command_with
from citewalk.loaders.tables.header import missing_columns

_DATA_SUFFIXES = {".csv", ".tsv", ".bib", ".ris", ".nbib", ".jsonl"}
_PAPER_ENDINGS = {".pdf": paper_formats.PDF, ".bbl": paper_formats.BBL, ".tex": paper_formats.LATEX}
_SMALL_PAPER = 8 * 2**20
_NOTHING_KNOWN = "no file in it has a known format"
_ONLY_TABLES = "its tables are read only if asked for. Name each, or give --task and --dataset"
_UNCLEAN = re.compile(r"(?<= ) | $|[^\S ]|[\x00-\x1f\x7f-\x9f\ud800-\udfff\u200b\u202a-\u202e]")


@dataclass(frozen=True)
class Input:
    """A file, which is one source however many parts it has."""

    file: InputFile
    parts: list[Part]

    @property
    def formats(self) -> str:
        return ", ".join(dict.fromkeys(part.format.name for part in self.parts))

    @property
    def is_small_paper(self) -> bool:
        """A large archive may hold many papers, and is read as a stream."""
        is_own_source = self.parts[0].format.is_paper and not self.file.options.cited_by
        return is_own_source and self.file.path.stat().st_size <= _SMALL_PAPER

    def source(self) -> Source:
        name = self.parts[0].format.source_name(self.file) or self.file.name
        file, options = self.file, self.file.options
        if any(part.format.takes_table for part in self.parts):
            name += options.table.share
        account = Account(
            format=self.formats,
            file=file.name,
            link=file.link,
            subject=options.cited_by or options.cites,
            tally=file.tally,
        )
        if (options.table.sheet or options.table.metrics) and file.path.is_file():
            account.checksum = checksum_of(file.path)
        return Source(clean(name), account, self._records())

    def _records(self) -> Iterator[Record]:
        file, options = self.file, self.file.options
        subject = options.cited_by or options.cites
        if subject and not any(f.lists_papers or f.takes_subject for _, f in self.parts):
            raise file.refusal(f"{self.formats} is no list of references or citers")
        lists = [part for part in self.parts if part.format.lists_papers]
        if subject and len({part.format.name for part in lists}) > 1:
            raise file.refusal(
                f"it has several lists of papers ({self.formats}), and --cited-by or --cites could "
                "mean any of them. Save the list that is meant as a file of its own"
            )
        listed, lost_some = list[str](), False
        for content, known in self.parts:
            skipped, reported = file.tally.skipped, len(file.tally.problems)
            try:
                for record in known.read(content):
                    if subject and known.lists_papers:
                        listed += _first_ids(record)
                    yield _without_private_settings(file, record)
            except RecursionError as error:
                raise file.refusal(TOO_DEEP) from error
            content.finish(reported)
            lost_some |= known.lists_papers and file.tally.skipped > skipped
        file.notes += (f"{what}: {number:,}" for what, number in (+file.counted).items())
        if subject and not self.parts[0].format.is_paper:
            yield Citations.of((subject, p) if options.cited_by else (p, subject) for p in listed)
            is_whole = options.complete and bool(options.cited_by) and not lost_some
            title = options.subject_title
            yield PaperRecord(ids=[subject], title=title, references_complete=is_whole)
        is_all_skipped = file.tally.problems and file.tally.skipped == file.tally.records
        if is_all_skipped and options.format and not options.papers:
            first = file.tally.problems[0]
            raise file.refusal(f"none of its records can be read ({first.place}: {first.reason})")


def _without_private_settings(file: InputFile, record: Record) -> Record:
    if not isinstance(record, ResultRecord) or not record.config:
        return record
    public = public_settings(record.config)
    for name in sorted(record.config.keys() - public.keys()):
        file.counted[f"values of “{shorten(name)}”, a credential, that were not read"] += 1
    return record if public == record.config else record.model_copy(update={"config": public})


def _first_ids(record: Record) -> list[str]:
    if isinstance(record, Papers):
        return record.columns["ids"].list.first().to_list()
    return record.ids[:1] if isinstance(record, PaperRecord) else []


@dataclass
class Found:
    inputs: dict[str, Input] = field(default_factory=dict)
    passed_over: dict[str, str] = field(default_factory=dict)
    """The files of a folder that are in no known format, each with the reason."""
    folders: list[str] = field(default_factory=list)
    _by_format: dict[str, list[InputFile]] = field(default_factory=dict)

    def each(self) -> Iterator[Input]:
        """The inputs, which must be read in this order: many papers are read ahead on all cores."""
        small = {name: item.file for name, item in self.inputs.items() if item.is_small_paper}
        read = paper_formats.read_ahead(list(small.values()))
        for name, item in self.inputs.items():
            if name in small and len(small) >= limits.MANY_TASKS:
                item = Input(item.file, [Part(item.file, replace(item.parts[0].format, read=read))])
            yield item

    def add_path(self, path: Path, options: Options) -> None:
        if os.path.isdir(path):
            self._add_folder(path, options)
        elif os.path.isfile(path):
            self.add_file(_file_at(path, options))
        else:
            cause = "it is not a regular file" if os.path.exists(path) else "there is no such file"
            raise _file_at(path, options).refusal(cause)

    def add_file(self, file: InputFile) -> None:
        if not registry.recognise(file) and (parts := known_parts(file)):
            self.inputs.setdefault(file.name, Input(file, parts))
        elif known := _format_of(file):
            self.add_as(file, known)
        else:
            raise file.refusal(_why_unknown(file))

    def add_as(self, file: InputFile, known: Format) -> None:
        if self.inputs.setdefault(file.name, Input(file, [Part(file, known)])).file is file:
            file.beside = self._by_format.setdefault(known.name, [])
            file.beside.append(file)
            for path in known.includes(file):
                self.add_as(_file_at(path, file.options), known)

    def _add_folder(self, folder: Path, options: Options) -> None:
        """Wide tables and parts are read only on request: a README's tables are seldom data."""
        self.folders.append(file_name(folder))
        inputs, papers, tables = len(self.inputs), 0, 0
        paths = _files_in(folder.resolve())
        if _is_a_source(folder, paths, options):
            self.add_as(_file_at(folder, options), paper_formats.LATEX)
            return
        if options.papers:
            paths = self._add_papers(folder.resolve(), paths, options)
        found = set(paths)
        for path in paths:
            file = _file_at(path, options)
            file.link = None if _shown(str(path)) == file.name else _shown(str(path))
            if not path.is_file():
                self.passed_over[file.link or file.name] = "it is no regular file, or link to one"
            elif (known := _format_of(file)) and known.is_paper and not options.format:
                papers += not options.papers
            elif not known or (known is wide.FORMAT and not (options.table or options.format)):
                tables += self._add_or_pass_over(file, known)
            else:
                self.add_as(file, known)
                inputs = -1
        for kin in self._by_format.values():
            inside = [file for file in kin if file.path in found]
            for file in inside if inside[1:] else ():
                file.is_in_a_collection = True
        if inputs != len(self.inputs):
            self.passed_over |= {f"the papers in {folder}": "--papers reads them"} if papers else {}
        else:
            cause = "it holds only papers: give --papers" if papers else _NOTHING_KNOWN
            cause = _ONLY_TABLES if tables else cause
            raise InvalidInputError(clean(f"Cannot load {folder}: {cause}."))

    def _add_or_pass_over(self, file: InputFile, known: Format | None) -> bool:
        """Add a file's tables if the user asked for them. Returns whether asking would help."""
        cause = "not in a known format"
        if _DATA_SUFFIXES.intersection(suffix.lower() for suffix in file.path.suffixes):
            cause = _why_unknown(file)
        try:
            if file.options.table and (parts := known_parts(file)):
                self.inputs.setdefault(file.name, Input(file, parts))
                return False
        except RefusalError as error:
            cause = error.cause
        if not file.options.table and (known or excel.recognises(file)):
            cause = f"it is read if it is named, as in {command_with(file, '--task TASK')}"
            self.passed_over[file.name] = wide.why_unasked(file) if known else cause
            return True
        self.passed_over[file.name] = cause
        return False

    def _add_papers(self, folder: Path, paths: list[Path], options: Options) -> list[Path]:
        """Add the folder's papers, and return the files that belong to none of them."""
        taken = set()
        found = list(folders.papers_in(folder, many=True))
        if options.cited_by and len(found) > 1:
            raise InvalidInputError(f"--cited-by names one paper, but {folder} holds several.")
        for path in found:
            file = _file_at(path, options)
            by_ending = _PAPER_ENDINGS.get(path.suffix.lower())
            known = by_ending if path.is_file() else paper_formats.LATEX
            by_content = (f for f in paper_formats.FORMATS if f.recognises(file))
            if known := known or next(by_content, None):
                self.add_as(file, known)
                taken.add(path)
        return [path for path in paths if taken.isdisjoint((path, *path.parents))]


def read_sources(path: Path, options: Options | None = None) -> list[Source]:
    """Read a file or folder without a store."""
    found = Found()
    found.add_path(path, options or Options())
    return [item.source() for item in found.inputs.values()]


def file_name(path: Path) -> str:
    """The name of a file as a source: its real path, with unprintable characters URL-encoded."""
    return _shown(os.path.realpath(path))


def _shown(path: str) -> str:
    return _UNCLEAN.sub(lambda odd: quote(os.fsencode(odd[0])), path)


def _is_a_source(folder: Path, paths: list[Path], options: Options) -> bool:
    """Whether the folder is one paper's LaTeX, with no data beside it but its own libraries."""
    is_asked_otherwise = options.papers or options.format or options.table or options.cites
    if is_asked_otherwise or not folders.is_one_paper(folder):
        return False
    found = (_format_of(_file_at(path, options)) for path in paths if path.is_file())
    return bool(folders.id_in_name(folder.resolve().name)) or all(
        not known or known.is_paper or known in (bibtex.FORMAT, wide.FORMAT) for known in found
    )


def _files_in(folder: Path) -> list[Path]:
    """List files recursively, except hidden ones. Links are followed, but to no folder twice."""
    found, entered = list[Path](), set[str]()
    for parent, inner, names in os.walk(folder, followlinks=True):
        is_new = os.path.realpath(parent) not in entered
        entered.add(os.path.realpath(parent))
        inner[:] = sorted(name for name in inner if is_new and _is_shown(name))
        found += (Path(parent, name) for name in names if is_new and name[0] != ".")
    return sorted(found)


def _is_shown(folder: str) -> bool:
    return folder[0] != "." or folder == eval_results.FOLDER


def _file_at(path: Path, options: Options) -> InputFile:
    return InputFile(path, file_name(path), options)


def _format_of(file: InputFile) -> Format | None:
    named = file.options.format
    return registry.format_called(named) if named else registry.recognise(file)


def _why_unknown(file: InputFile) -> str:
    head = file.head
    if not head.strip():
        return "it is empty"
    if file.starts_with(ZIP):
        return "it is an empty workbook, or a zip archive that is damaged"
    if file.starts_with(OLD_OFFICE):
        return "it is in an old Office format, or has a password. Save it as .xlsx or CSV"
    if "\0" in head:
        return file.wrong_encoding()
    start = shorten(head.lstrip().partition("\n")[0], 40)
    cause = wide.why_not(file) or missing_columns(file)
    return cause or (
        f"it is not in a known format: it begins with “{start}”. A table needs a header, an edge "
        "list two ids a line, and JSON nothing above it. docs/formats.md lists all formats"
    )
