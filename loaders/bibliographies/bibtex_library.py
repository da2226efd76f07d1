"""Resolving the `@string`s and `crossref`s of BibTeX entries, across all the files of a load."""

import calendar
import re
from collections import ChainMap
from collections.abc import Iterable
from functools import lru_cache

from citewalk.graph import limits
from citewalk.loaders.bibliographies.bibtex_syntax import (
    Command,
    Definition,
    Entry,
    Macro,
    Value,
    parse,
)
from citewalk.loaders.input.file import InputFile

_MONTHS = {name[:3].lower(): [name] for name in calendar.month_name[1:]}
_USE = re.compile(r"\\([A-Za-z]+)")
_INHERITED = ("author", "year", "date", "booktitle", "journal", "journaltitle")


class UndefinedError(ValueError):
    """A field uses a `@string` or `crossref` that no file of the load defines."""


class Library:
    """A file's definitions. The other files of the load are read only if one is missing."""

    def __init__(self, items: Iterable[object], file: InputFile | None = None) -> None:
        self._file = file
        self.strings: dict[str, Value] = {}
        self.entries: dict[str, Entry] = {}
        self._commands: dict[str, str] = {}
        self._lent: dict[str, dict[str, Value]] = {}
        for item in items:
            if isinstance(item, Definition):
                self.strings[item.name] = item.value
            elif isinstance(item, Command):
                self._commands[item.name] = item.text
            elif isinstance(item, Entry):
                self.entries.setdefault(item.key.lower(), item)

    def text(self, value: Value) -> str:
        """Definitions may be circular, or double at each step, so the work has a limit."""
        parts, pending, size = list[str](), list(reversed(value)), 0
        for _ in range(limits.PROSE_LENGTH):
            if not pending:
                return self._with_commands("".join(parts))
            if isinstance(part := pending.pop(), Macro):
                pending += reversed(self._string(part))
            elif (size := size + len(part)) <= limits.ENTRY_SIZE:
                parts.append(part)
            else:
                break
        raise ValueError("its @strings go round in a circle, or are too long")

    def _with_commands(self, text: str) -> str:
        used = (self._commands.get(name, "") for name in _USE.findall(text))
        if sum(map(len, used)) > limits.TITLE_LENGTH:
            raise ValueError("the macros of the @preamble make it too long")
        return _USE.sub(lambda use: self._commands.get(use[1], use[0]), text)

    def inherited(self, key: str) -> dict[str, Value]:
        """The fields that a `crossref` supplies. Ids are left out, since they are the volume's."""
        if key.lower() not in self._lent:
            self._lent[key.lower()] = self._lends(key)
        return self._lent[key.lower()]

    def _lends(self, key: str) -> dict[str, Value]:
        parent = self.entries.get(key.lower()) or self._others().entries.get(key.lower())
        if not parent:
            raise UndefinedError(f"no file of this load has the entry “{key}” of its crossref")
        said = dict(reversed(parent.fields))
        lent = ChainMap(said, {"booktitle": said["title"]} if "title" in said else {})
        return {name: lent[name] for name in (*_INHERITED, "title") if name in lent}

    def _string(self, name: str) -> Value:
        key = name.lower()
        value = self.strings.get(key) or _MONTHS.get(key) or self._others().strings.get(key)
        if not value:
            raise UndefinedError(f"no file of this load defines the @string “{name}”")
        return value

    def _others(self) -> "Library":
        return _together(self._file.beside[0]) if self._file and self._file.beside else self


@lru_cache(maxsize=1)
def _together(first: InputFile) -> Library:
    return Library(item for file in first.beside for item in parse(file.untallied().text()))
