"""Turning BibTeX entries into references."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from pybtex.bibtex.utils import split_name_list, split_tex_string

from citewalk.graph.model.person_names import is_organisation, organisation, person
from citewalk.graph.model.records import Record
from citewalk.loaders.bibliographies.author_lists import people
from citewalk.loaders.bibliographies.bibtex_library import Library, UndefinedError
from citewalk.loaders.bibliographies.bibtex_syntax import Broken, Definition, Entry, Value, parse
from citewalk.loaders.bibliographies.reference import Reference, split_references, to_records
from citewalk.loaders.input.file import InputFile
from citewalk.loaders.latex import GROUP, as_text

_BOOKS = {"book", "mvbook", "collection", "mvcollection", "proceedings", "mvproceedings"}
_DATES = {"year", "date"}
_VENUES = ("journal", "journaltitle", "booktitle")
_NAME_PART = re.compile(r'"?([a-z-]+) ?= ?(.*?)"?')
_COMMENT = re.compile(r"(?m)(?:^|(?<=\sand))[ \t]*%.*")


def read(file: InputFile) -> Iterator[Record]:
    items = list(parse(file.text()))
    library = Library(items, file)
    definitions = 0  # An entry repeats another only if no @string came between them.
    for item in items:
        match item:
            case Definition(name, value):
                library.strings[name] = value  # A redefinition applies only from here on.
                definitions += 1
            case Broken(line, cause, is_cut_short=True):
                raise file.refusal(f"it is cut short in line {line} ({cause})")
            case Broken(line, cause):
                file.skip(f"line {line}", cause)
            case Entry():
                said = _Fields(file, library, item)
                key = hash((definitions, repr(sorted(item.fields))))
                yield from file.record(f"{said.place} ({item.key})", said.records, key=key)


def by_key(files: list[InputFile], keys: Collection[str] | None) -> dict[str, Reference]:
    """If `keys` is None, all entries are read."""
    items = [item for file in files for item in parse(file.text(errors="replace"))]
    library = Library(items)
    wanted = [entry.key for entry in library.entries.values()] if keys is None else keys
    entries = {key: entry for key in wanted if (entry := library.entries.get(key.lower()))}
    quiet = files[0].untallied() if files else None
    return {key: _Fields(quiet, library, e).reference() for key, e in entries.items() if quiet}


class _Fields:
    """An entry's fields. They are expanded on demand, so faults in unused ones go unreported."""

    def __init__(self, file: InputFile, library: Library, entry: Entry) -> None:
        self.place = f"line {entry.line}"
        self._file, self._library, self._entry = file, library, entry
        self._values: dict[str, list[Value]] = {}
        self._texts: dict[str, str] = {}
        for name, value in entry.fields:
            if any(part.strip() for part in value) and [value] != self._values.get(name):
                self._values.setdefault(name, []).append(value)

    def records(self) -> list[Record]:
        """Only the user's own library gives keys, and a folder of several holds other people's."""
        key = "" if self._file.is_in_a_collection else self._entry.key
        return to_records(self._file, self.place, replace(self.reference(), key=key))

    def reference(self) -> Reference:
        some, first = self._some, self._first
        self._inherit()
        by_index = first("cited-references").splitlines() or split_references(first("references"))
        return Reference(
            title=as_text(first("title")),
            subtitle=as_text(first("subtitle")),
            volume=as_text(first("volume")) if self._entry.type in _BOOKS else "",
            pages=first("pages"),
            authors=_names(first("author")),
            more_authors=bool(re.search(r"\band\s+others\s*$", first("author"))),
            date=as_text(max(some("year", "date"), key=_has_year, default="")),
            venue=as_text(first(*_VENUES)),
            abstract=as_text(first("abstract")),
            doi=first("doi"),
            pmid=first("pmid", "pubmed_id", "pubmed-id")
            or (first("eprint") if first("eprinttype").lower() in ("pubmed", "pmid") else ""),
            eprints=some("eprint", "arxiv", "arxivid", "eid", "number", "volume")
            + [text.strip("{ }") for text in (self._entry.key, *some("unique-id")) if ":" in text],
            urls=some("url", "ee", "howpublished", "pdf", "link", "eprint"),
            remarks=some("note", "pages", "howpublished", "publisher"),
            cited=[text for text in by_index if text.strip("{ }")],
            entry_type=self._entry.type,
            cited_count=first("number-of-cited-references").strip("{ }"),
        )

    def _inherit(self) -> None:
        listed = (key for keys in self._some("crossref", "xdata") for key in keys.split(","))
        for key in dict.fromkeys(map(str.strip, listed)):
            lent = self._file.optional(self.place, self._library.inherited, key) or {}
            own = self._values.keys() | (_DATES if _DATES & self._values.keys() else set())
            self._values |= {name: [value] for name, value in lent.items() if name not in own}

    def _some(self, *names: str) -> list[str]:
        return [text for name in names if (text := self._text(name))]

    def _first(self, *names: str) -> str:
        return next(filter(None, map(self._text, names)), "")

    def _text(self, name: str) -> str:
        if name not in self._texts:
            self._texts[name] = self._expanded(name) if name in self._values else ""
        return self._texts[name]

    def _expanded(self, name: str) -> str:
        value, *repeats = self._values[name]
        if repeats and name in ("title", "author", "year", "doi"):
            self._file.drop(self.place, f"its second {name} differs from the first, which is kept")
        try:
            return self._library.text(value)
        except ValueError as error:
            if isinstance(error, UndefinedError) and name in _VENUES and len(value) == 1:
                self._file.counted["venues kept as the name of a @string that is not loaded"] += 1
                return str(value[0])
            self._file.drop(self.place, f"{name}: {error}")
            return ""


def _has_year(text: str) -> bool:
    return bool(re.search(r"\d{4}", text))


def _names(field: str) -> list[str]:
    """Names are split before TeX is removed, so that braces protect "{Barnes and Noble, Inc.}"."""
    names = split_name_list(" ".join(_COMMENT.sub("", field).split()))
    return [found for name in names for found in _named(name)]


def _named(name: str) -> list[str]:
    if re.fullmatch(GROUP, name):
        return _protected(as_text(name).strip())
    parts = split_tex_string(name, r"(?<!\\),")
    keyed = {found[1]: as_text(found[2]) for part in parts if (found := _NAME_PART.fullmatch(part))}
    if "family" not in keyed:
        return people([as_text(part) for part in parts])
    keyed.setdefault("given", keyed.get("given-i", ""))  # BibLaTeX's extended name format.
    is_person = keyed["given"] or "prefix" in keyed
    return [person(**keyed) if is_person else organisation(keyed["family"])]


def _protected(name: str) -> list[str]:
    """Braces make an organisation, but some programs also put them round "Ade, O. and Brin, K."."""
    inverted = [part.split(",") for part in name.split(" and ") if part != "others"]
    if all(len(parts) == 2 for parts in inverted) and not is_organisation(name, maybe=True):
        return [found for parts in inverted for found in people(parts)]
    return [organisation(name)] if people([name]) else []
