"""Decides which earlier sources a load replaces, and warns about those that it leaves."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from urllib.parse import parse_qs, unquote

from citewalk.api.present.wording import listing
from citewalk.graph.answers.answer import Action, Advice
from citewalk.graph.model.nodes import LoadedSource
from citewalk.graph.model.privacy import short_name
from citewalk.graph.model.records import Account, Source
from citewalk.graph.model.text import count
from citewalk.graph.stores.reader import Reader
from citewalk.graph.stores.sqlite.write.outlines import Outline
from citewalk.graph.stores.sqlite.write.writer import Writer
from citewalk.loaders.discovery import Found

_NAMED = 10


def place_among(graph: Reader, source: Source) -> tuple[str, list[LoadedSource]]:
    """The name to load a source under, and the sources loaded from its file before.

    One .bib file can be the reference list of several papers, and is then a source for each.
    """
    known = graph.named(LoadedSource, f"source:{source.name}")
    earlier = [other for other in known if other.name.startswith(source.name)]
    subject = _subject(graph, source.account)
    same = (other.name for other in earlier if _subject(graph, other) == subject)
    is_taken = any(other.name == source.name and other.subject for other in earlier)
    return next(same, f"{source.name}?of={subject or 'none'}" if is_taken else source.name), earlier


class Predecessors:
    """Finds the sources that a newly loaded one takes the place of."""

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._gone: dict[str, _GoneFiles] = {}
        self._moves: list[str] = []
        self._advice: list[Advice] = []

    def unload(self, new: LoadedSource) -> bool:
        """Unload the sources that `new` replaces. Returns whether there were any."""
        if not _is_named_by_file(new):
            return False
        names = [*self._of_same_file(new), *self._moved(new)]
        for name in names:
            self._writer.unload(name)
        return bool(names)

    def _of_same_file(self, new: LoadedSource) -> Iterator[str]:
        """Yield the earlier sources from this file that `new` replaces.

        Those from other sheets or columns stay, and so do different scores on another board.
        """
        for old in self._writer.graph.named(LoadedSource, f"source:{new.file}"):
            is_own_list = "of" in _options(old) or "of" in _options(new)
            if old.name == new.name or is_own_list:
                continue
            if not _share_cells(old, new):
                self._advice += _on_outdated(old, new)
                continue
            if _given_board(old) == _given_board(new):
                yield old.name
                continue
            before, now = self._writer.outline(old.name), self._writer.outline(new.name)
            if before.boards & now.boards or before.scores == now.scores:
                yield old.name
            elif before.boards:
                boards = listing(sorted(before.boards), 3)
                finding = f"What {short_name(old.name)} held before stays on {boards}."
                self._advice.append(_unloading("other-board", finding, [old.name]))

    def _moved(self, new: LoadedSource) -> Iterator[str]:
        """The sources of a vanished file with the same name and subject, which count as moved."""
        name = os.path.basename(new.file or "")
        if name not in self._gone:
            self._gone[name] = _GoneFiles(self._writer, name)
        if not (gone := self._gone[name]).sources or not os.path.isabs(new.name):
            return
        graph, now = self._writer.graph, self._writer.outline(new.name)
        for old in gone.like(now):
            if _share_cells(old, new) and _subject(graph, old) == _subject(graph, new):
                del gone.sources[old.name]
                self._moves.append(f"{old.file} to {new.file}")
                yield old.name
        gone.boards_loaded |= now.boards

    def summary(self) -> Iterator[Advice]:
        yield from self._advice
        if self._moves:
            yield Advice.of("moved", f"Taken as moved, and replaced: {listing(self._moves, 3)}.")

    def left_behind(self) -> list[str]:
        """Vanished files that share a name and a board with a loaded one, but no method."""
        return [name for gone in self._gone.values() for name in gone.on_loaded_boards()]


class _GoneFiles:
    """The sources whose file had a given name, such as results.csv, and no longer exists."""

    def __init__(self, writer: Writer, name: str) -> None:
        named = writer.graph.named(LoadedSource, f"file:{name}")
        self.sources = {
            old.name: old
            for old in named
            if _is_named_by_file(old) and os.path.isabs(old.name) and not _exists(old.file or "")
        }
        self.boards_loaded: set[str] = set()
        self._outlines = {name: writer.outline(name) for name in self.sources}
        self._holding: defaultdict[object, list[str]] = defaultdict(list)
        for source, outline in self._outlines.items():
            for item in outline.contestants or outline.papers:
                self._holding[item].append(source)

    def like(self, now: Outline) -> list[LoadedSource]:
        """The sources that share a method on a board with `now`, or else half of their papers.

        A shared board is not enough, as a harness gives every model's file the same name.
        """
        items = now.contestants or now.papers
        shared = Counter(name for item in items for name in self._holding.get(item, ()))
        return [
            self.sources[name]
            for name, number in sorted(shared.items())
            if name in self.sources
            and (now.contestants or 2 * number >= len(self._outlines[name].papers))
        ]

    def on_loaded_boards(self) -> list[str]:
        return [name for name in self.sources if self._outlines[name].boards & self.boards_loaded]


def _on_outdated(old: LoadedSource, new: LoadedSource) -> Iterator[Advice]:
    if old.checksum and old.checksum != new.checksum:
        parts = [name for part in ("sheet", "column") for name in _options(old).get(part, ())]
        finding = (
            f"{short_name(old.name)} has changed since {listing(parts, 5)} was loaded from it, "
            "so those scores may be out of date. Load them again."
        )
        yield _unloading("outdated-part", finding, [old.name])


def _is_named_by_file(source: LoadedSource) -> bool:
    """Whether its name starts with its file's path. A saved web page is named by its URL."""
    return bool(source.file and source.name.startswith(source.file))


def _options(source: LoadedSource) -> dict[str, list[str]]:
    """The options at the end of a source's name, as in `runs.xlsx?sheet=a&dataset=b`."""
    return parse_qs(source.name.removeprefix(source.file or "")[1:])


def _given_board(source: LoadedSource) -> list[list[str] | None]:
    return [_options(source).get(option) for option in ("task", "dataset")]


def _share_cells(one: LoadedSource, other: LoadedSource) -> bool:
    ours, theirs = _options(one), _options(other)
    limited = ours.keys() & theirs.keys() & {"sheet", "column"}
    return _is_named_by_file(one) and all(set(ours[part]) & set(theirs[part]) for part in limited)


def _subject(graph: Reader, source: LoadedSource | Account) -> str | None:
    return source.subject and (graph.paper_with(source.subject) or source.subject)


def _unloading(code: str, finding: str, names: list[str]) -> Advice:
    return Advice.of(code, finding, Action.of("unload", sources=names))


def on_other_lists(name: str, earlier: list[LoadedSource]) -> Iterator[Advice]:
    for other in earlier:
        if other.name != name and other.subject:
            finding = f"{other.file} is also still loaded as the list of {other.subject}."
            yield Advice.of("other-list", finding)


def on_removed(writer: Writer, replaced: int) -> Iterator[Advice]:
    removed = writer.change.removed
    gone = [count(removed[k], k) for k in ("paper", "benchmark", "result") if removed[k]]
    if replaced and gone:
        finding = (
            f"Loading {count(replaced, 'source')} again removed {', '.join(gone)}, "
            "which are no longer there, have changed, or were merged."
        )
        yield Advice.of("removed", finding)


def on_vanished(graph: Reader, found: Found, others: list[str]) -> Iterator[Advice]:
    """Warn about sources whose file is gone. They stay loaded: a folder may be incomplete."""
    if found.folders:
        near = [
            s for s in graph.every(LoadedSource) if any(is_in_folder(s, f) for f in found.folders)
        ]
    else:
        beside = {os.path.dirname(name) for name in found.inputs if os.path.isabs(name)}
        near = [s for folder in beside for s in graph.named(LoadedSource, f"folder:{folder}")]
    vanished = {
        source.name
        for source in near
        if source.file not in found.inputs
        and (source.file in found.passed_over or not _exists(source.link or source.file or ""))
    }
    names = sorted(vanished.union(others))
    for start in range(0, len(names), _NAMED):
        some = names[start : start + _NAMED]
        finding = (
            f"Gone from the folder or no longer readable, but still loaded: {', '.join(some)}."
        )
        yield _unloading("vanished", finding, some)


def is_in_folder(source: LoadedSource, folder: str) -> bool:
    start = folder.rstrip(os.sep) + os.sep
    return any(path and path.startswith(start) for path in (source.file, source.link))


def _exists(name: str) -> bool:
    return os.path.exists(name) or os.path.exists(unquote(name))
