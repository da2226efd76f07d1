"""The `load` and `unload` commands."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from citewalk.api.changes import Changed
from citewalk.api.writing import reloading
from citewalk.api.writing.likely_typos import likely_typos
from citewalk.api.writing.outcome import changed_by, counts_of
from citewalk.graph.answers.answer import Advice, Taken
from citewalk.graph.errors import (
    AmbiguousError,
    Candidate,
    InvalidInputError,
    NoStoreError,
    NotFoundError,
)
from citewalk.graph.model import ids
from citewalk.graph.model.nodes import LoadedSource, UnmatchedDecision
from citewalk.graph.model.privacy import download_name, short_name
from citewalk.graph.model.text import count, shorten
from citewalk.graph.names.naming import checked, find_benchmark, find_paper, spelled_id
from citewalk.graph.questions.inventory import SourceItem
from citewalk.graph.stores.reader import Reader
from citewalk.graph.stores.sqlite.store import SqliteStore
from citewalk.loaders.discovery import Found, file_name
from citewalk.loaders.input import remote
from citewalk.loaders.input.file import InputFile
from citewalk.loaders.input.options import Options

_FILES_NAMED = 200
_TYPOS_SHOWN = 20  # A load that adds more boards than this is a dump, and is not checked.


class Request(NamedTuple):
    paths: Sequence[str]
    options: Options
    benchmark: str | None = None
    dry_run: bool = False


def load(store: SqliteStore, request: Request, arxiv: str | None) -> Changed:
    if not (paths := request.paths):
        raise InvalidInputError("Name at least one file or folder to load.")
    options, advice = _with_subject(store, request.options)
    options, taken = _with_board(store, options, request.benchmark)
    libraries = (Path(path).expanduser() for path in paths if path.lower().endswith(".bib"))
    options = replace(options, libraries=tuple(filter(Path.is_file, libraries)))
    found = Found()
    with remote.downloads(arxiv, store.progress) as download:
        for path in paths:
            if remote.is_remote(path):
                found.add_file(download(path, options))
            else:
                found.add_path(Path(os.path.expanduser(path)), options)
        parts = (part for item in found.inputs.values() for part in item.parts)
        if options.table and not any(part.format.takes_table for part in parts):
            raise InvalidInputError(
                "--task, --dataset, --benchmark, --metric and --method-column are for tables of "
                "results and the output of harnesses, and none is among these files."
            )
        changed = _only_read(store, found) if request.dry_run else load_found(store, found)
    changed.taken_for = taken
    changed.advise(advice)
    return changed


def _with_board(
    store: SqliteStore, options: Options, name: str | None
) -> tuple[Options, list[Taken]]:
    if name is None:
        return options, []
    if options.table.task or options.table.dataset:
        raise InvalidInputError("Give --benchmark, or --task and --dataset, not both.")
    with store.read() as graph:
        board, taken = find_benchmark(graph, name)
    table = replace(
        options.table,
        task=board.task,
        dataset=board.dataset,
        is_one_board=True,
        board_metrics=tuple(metric.name for metric in board.metrics),
    )
    return replace(options, table=table), [taken]


def _only_read(store: SqliteStore, found: Found) -> Changed:
    counts = counts_of(store)
    changed = Changed.between(counts, counts, "This was a dry run: nothing is stored.")
    changed.advise(_on_passed_over(found))
    for item in found.each():
        name, account, records = item.source()
        deque(records, maxlen=0)
        changed.sources.append(SourceItem.of(LoadedSource(id=name, name=name, **dict(account))))
        changed.layouts += item.file.layouts
        changed.advise(_on_file(item.file))
    return changed


def _on_passed_over(found: Found) -> Iterator[Advice]:
    for name, reason in found.passed_over.items():
        yield Advice.of("passed-over", f"Passed over {name}: {reason}.")


def _on_file(file: InputFile) -> Iterator[Advice]:
    return (Advice.of("about-file", f"{short_name(file.name)}: {note}.") for note in file.notes)


def _with_subject(store: SqliteStore, options: Options) -> tuple[Options, list[Advice]]:
    """Turn the name in --cited-by or --cites into an id. One that is not known is a new paper."""
    if options.cited_by and options.cites:
        raise InvalidInputError("Give --cited-by or --cites, not both.")
    if not (name := options.cited_by or options.cites):
        return options, []
    try:
        with store.read() as graph:
            known, _ = find_paper(graph, name)
        paper, title, is_new = known.id, known.title, False
    except (NotFoundError, NoStoreError):
        title, is_new = checked(name), True
        paper = spelled_id(name) or ids.from_title(title)
    options = replace(
        options,
        cited_by=options.cited_by and paper,
        cites=options.cites and paper,
        subject_title=title if ids.scheme_of(paper) == "title" else None,
    )
    finding = f"“{checked(name)}” is the {'new paper' if is_new else 'paper'} {paper}."
    return options, [Advice.of("subject", finding)] if is_new or name != paper else []


def load_found(store: SqliteStore, found: Found) -> Changed:
    """All the inputs load in one transaction, or none does."""
    loaded: dict[str, LoadedSource] = {}
    tables, replaced = set(), 0
    advice = list(_on_passed_over(found))
    with store.write() as writer:
        predecessors = reloading.Predecessors(writer)
        is_many = len(found.inputs) > _FILES_NAMED
        if is_many:
            store.progress.stage("Reading files", len(found.inputs), loaded.__len__)
        for item in found.each():
            file = item.file
            if not is_many:
                size = file.path.stat().st_size
                store.progress.stage(f"Reading {Path(file.name).name}", size, file.bytes_read)
            name, before = reloading.place_among(writer.graph, read := item.source())
            source = writer.load(read._replace(name=name))
            replaced += predecessors.unload(source) or any(other.name == name for other in before)
            advice += reloading.on_other_lists(name, before)
            advice += _on_file(file)
            if earlier := loaded.get(source.name):
                finding = f"{source.file} replaces {earlier.file}: they are the same page."
                advice.append(Advice.of("same-page", finding))
            loaded[source.name] = source
            if any(part.format.takes_table for part in item.parts):
                tables.add(short_name(source.name))
        advice += predecessors.summary()
        advice += reloading.on_vanished(writer.graph, found, predecessors.left_behind())
    advice += reloading.on_removed(writer, replaced)
    changed = changed_by(writer)
    changed.sources = [SourceItem.of(source) for source in loaded.values()]
    changed.layouts = [layout for item in found.inputs.values() for layout in item.file.layouts]
    if tables and writer.after.benchmarks - writer.before.benchmarks <= _TYPOS_SHOWN:
        with store.read() as graph:
            advice += islice(likely_typos(graph, writer.change.boards, tables), _TYPOS_SHOWN)
    changed.advise(advice)
    return changed


def unload(store: SqliteStore, names: Sequence[str]) -> Changed:
    if not names:
        raise InvalidInputError("Name at least one source to unload.")
    with store.read() as graph:
        unmatched = {name for node in graph.every(UnmatchedDecision) for name in node.sources}
        decisions = unmatched.intersection(names)
        others = (name for name in names if name not in decisions)
        sources = {
            source.name: source for name in others for source in _sources_called(graph, name)
        }
    with store.write() as writer:
        for name in (*sources, *decisions):
            writer.unload(name)
    changed = changed_by(
        writer, f"Dropped {count(len(decisions), 'decision')}." if decisions else None
    )
    changed.sources = [SourceItem.of(source) for source in sources.values()]
    return changed


def _sources_called(graph: Reader, name: str) -> list[LoadedSource]:
    """Find sources by name or file. A folder, or a board's URL, means all sources under it."""
    name, path = checked(name), file_name(Path(os.path.expanduser(name)))
    name = download_name(name) if name.startswith(("http://", "https://")) else name
    for spelling in (path, name):
        if exact := graph.named(LoadedSource, f"source:{spelling}"):
            return exact
    loaded = sorted(graph.every(LoadedSource), key=lambda source: source.name)
    if under := [
        source
        for source in loaded
        if reloading.is_in_folder(source, path)
        or source.name.partition("?")[0] == name
        or (source.name.startswith(f"{name}/") and "//" not in source.name)
    ]:
        return under
    same_file = [s for s in loaded if name in (Path(s.file or "").name, short_name(s.name))]
    if len({source.file for source in same_file}) == 1:
        return same_file
    near = same_file or [s for s in loaded if Path(name).name in f"{s.name} {s.file}"]
    candidates = [Candidate("source", source.name, source.format) for source in near[:15]]
    if same_file:
        raise AmbiguousError(f"Several sources are called “{name}”. Use a full name.", candidates)
    message = f"No source is called “{shorten(name, 200)}”. `citewalk sources` lists them."
    raise NotFoundError(message, candidates)
