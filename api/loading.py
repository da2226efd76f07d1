"""`load` and `unload`: where loaders meet the store."""

import os
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from citewalk.api.changes import Changed
from citewalk.api.progress import Progress
from citewalk.api.slips import slips
from citewalk.graph.errors import (
    AmbiguousError,
    Candidate,
    InvalidInputError,
    NoStoreError,
    NotFoundError,
)
from citewalk.graph.model import ids
from citewalk.graph.model.nodes import LoadedSource
from citewalk.graph.model.text import shorten
from citewalk.graph.questions.inventory import SourceItem
from citewalk.graph.questions.naming import checked, find_paper, spelled_id
from citewalk.graph.stores.reader import Reader
from citewalk.graph.stores.sqlite import database, reader
from citewalk.graph.stores.sqlite.write.rebuild import rebuild as rebuild_all
from citewalk.graph.stores.sqlite.write.writer import seldom_collected, write
from citewalk.loaders import web
from citewalk.loaders.discovery import Found, file_name
from citewalk.loaders.reading import Options, Reading

_SLIPS_SHOWN = 20  # A table that makes more boards than this is a dump, and was not typed.


def load(store: Path, paths: Sequence[str], options: Options, progress: Progress) -> Changed:
    if not paths:
        raise InvalidInputError("Name at least one file or folder to load.")
    options, notes = _with_subject(store, options)
    found = Found()
    with tempfile.TemporaryDirectory(prefix="citewalk-") as downloads:
        for number, path in enumerate(paths):
            if path.startswith(("http://", "https://")):
                saved, url = Path(downloads, str(number)), web.without_login(path)
                web.download(path, saved, partial(progress.stage, f"Downloading {url}"))
                found.add_file(Reading(saved, url, options))
            else:
                found.add_path(Path(os.path.expanduser(path)), options)
        changed = load_found(store, found, progress)
    changed.notes += notes
    return changed


def _with_subject(store: Path, options: Options) -> tuple[Options, list[str]]:
    """Turn the name in --cited-by or --cites into an id. One that is not known is a new paper."""
    if options.cited_by and options.cites:
        raise InvalidInputError("Give --cited-by or --cites, not both.")
    if not (name := options.cited_by or options.cites):
        return options, []
    try:
        with reader.read(store) as graph:
            known, _ = find_paper(graph, name)
        paper, title, news = known.id, known.title, ""
    except (NotFoundError, NoStoreError):
        paper, title, news = (
            spelled_id(name) or ids.from_title(checked(name)),
            checked(name),
            "new ",
        )
    options = replace(
        options,
        cited_by=options.cited_by and paper,
        cites=options.cites and paper,
        subject_title=title if ids.scheme_of(paper) == "title" else None,
    )
    return options, [f"“{checked(name)}” is the {news}paper {paper}."] * bool(news or name != paper)


def load_found(store: Path, found: Found, progress: Progress) -> Changed:
    """All the inputs load in one transaction, or none does."""
    loaded: dict[str, LoadedSource] = {}
    notes = [f"Passed over {reason}." for reason in found.passed_over]
    with write(store, progress.stage) as writer:
        for item in found.inputs.values():
            file = item.file
            progress.stage(
                f"Reading {Path(file.name).name}", file.path.stat().st_size, file.bytes_read
            )
            source = writer.load(item.source())
            notes += [f"{file.name}: {note}." for note in file.notes]
            if earlier := loaded.get(source.name):
                notes.append(f"{source.file} replaces {earlier.file}: they are the same page.")
            loaded[source.name] = source
    changed = Changed.by(writer)
    changed.sources = [SourceItem.of(source) for source in loaded.values()]
    tables = {name for name, source in loaded.items() if source.format == "results"}
    if tables and writer.after.benchmarks - writer.before.benchmarks <= _SLIPS_SHOWN:
        with reader.read(store) as graph:
            notes += islice(slips(graph, writer.change.boards, tables), _SLIPS_SHOWN)
    changed.notes += notes
    return changed


def unload(store: Path, names: Sequence[str], progress: Progress) -> Changed:
    if not names:
        raise InvalidInputError("Name at least one source to unload.")
    with reader.read(store) as graph:
        sources = {source.name: source for name in names for source in _sources_called(graph, name)}
    with write(store, progress.stage) as writer:
        for name in sources:
            writer.unload(name)
    changed = Changed.by(writer)
    changed.sources = [SourceItem.of(source) for source in sources.values()]
    return changed


def rebuild(store: Path, progress: Progress) -> Changed:
    database.require(store)
    with seldom_collected(), database.writing(store) as db:
        writer = rebuild_all(db, progress.stage)
    changed = Changed.between(writer.after, writer.after, [])
    changed.outcome = "The graph and its indexes were derived again from the records."
    return changed


def _sources_called(graph: Reader, name: str) -> list[LoadedSource]:
    """A source goes by its name or its file. A folder, or a board's address, means all under it."""
    name = checked(name)
    path = file_name(Path(os.path.expanduser(name)))
    if exact := graph.named(LoadedSource, f"source:{name}") or graph.named(
        LoadedSource, f"source:{path}"
    ):
        return exact
    loaded = sorted(graph.every(LoadedSource), key=lambda source: source.name)
    if under := [
        source
        for source in loaded
        if (source.file or "").startswith(path + os.sep)
        or source.name.partition("?")[0] == name
        or (name.startswith("fetched") and source.name.startswith(f"{name}/"))
    ]:
        return under
    same_file = [source for source in loaded if Path(source.file or "").name == name]
    if len(same_file) == 1:
        return same_file
    near = same_file or [
        source for source in loaded if Path(name).name in f"{source.name} {source.file}"
    ]
    candidates = [Candidate("source", source.name, source.format) for source in near[:15]]
    if same_file:
        raise AmbiguousError(f"Several sources are called “{name}”. Use a full name.", candidates)
    message = f"No source is called “{shorten(name, 200)}”. `citewalk sources` lists them."
    raise NotFoundError(message, candidates)
