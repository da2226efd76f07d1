"""`load` and `unload`: where loaders meet the store."""

import os
from collections.abc import Sequence
from pathlib import Path

from citewalk.api.changes import Changed
from citewalk.api.progress import Progress
from citewalk.graph.errors import AmbiguousError, Candidate, InvalidInputError, NotFoundError
from citewalk.graph.model.nodes import LoadedSource
from citewalk.graph.model.text import shorten
from citewalk.graph.questions.inventory import SourceItem
from citewalk.graph.questions.naming import checked
from citewalk.graph.stores.reader import Reader
from citewalk.graph.stores.sqlite import reader
from citewalk.graph.stores.sqlite.write.writer import write
from citewalk.loaders.discovery import Found, file_name
from citewalk.loaders.reading import Options


def load(store: Path, paths: Sequence[str], options: Options, progress: Progress) -> Changed:
    if not paths:
        raise InvalidInputError("Name at least one file or folder to load.")
    found = Found()
    for path in paths:
        found.add_path(Path(os.path.expanduser(path)), options)
    return load_found(store, found, progress)


def load_found(store: Path, found: Found, progress: Progress) -> Changed:
    """All the inputs load in one transaction, or none does."""
    loaded: dict[str, LoadedSource] = {}
    notes = [f"Passed over {reason}." for reason in found.passed_over]
    with write(store, progress.stage) as writer:
        for item in {item.file.name: item for item in found.inputs}.values():
            file = item.file
            progress.stage(
                f"Reading {Path(file.name).name}", file.path.stat().st_size, file.bytes_read
            )
            source = writer.load(item.source())
            if earlier := loaded.get(source.name):
                notes.append(f"{source.file} replaces {earlier.file}: they are the same page.")
            loaded[source.name] = source
    changed = Changed.by(writer)
    changed.sources = [SourceItem.of(source) for source in loaded.values()]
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
        if (source.file or "").startswith(path + os.sep) or source.name.partition("?")[0] == name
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
