"""Finding the paper of a wide table's row, from an id, link or citation key in any cell."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from citewalk.graph.model.records import PaperRecord, Record
from citewalk.graph.model.text import fold
from citewalk.graph.vocabulary import any_of
from citewalk.loaders.bibliographies.reference import Reference, to_records
from citewalk.loaders.input.file import InputFile
from citewalk.loaders.input.table import Link, Table
from citewalk.loaders.results.grid import CITE, Column
from citewalk.loaders.results.roles import PAPER_ID, REPORTED, Roles
from citewalk.loaders.tables.cells import is_title, paper_at

_ADDRESS = re.compile(r"(?:https?://|(?<!\S)#)\S+")
_ASIDE = re.compile(any_of("side-columns"), re.IGNORECASE)
_UNKNOWN_KEY = "citation keys that are in no .bib or .bbl beside it or loaded with it"


class _Paper(NamedTuple):
    column: Column
    id: str
    title: str = ""
    url: str = ""
    entry: PaperRecord | None = None


class Papers:
    def __init__(self, file: InputFile, table: Table, roles: Roles) -> None:
        self._file, self._table, self._roles = file, table, roles
        others = [c for c in roles["settings"] if not _ASIDE.search(c.heading)]
        self._columns = [c for r in ("paper", "url", "method", "links") for c in roles[r]] + others
        self.used: dict[str, None] = {}
        """The headings of the columns in which a paper was found."""

    def of(self, place: str, row: int) -> tuple[dict[str, str], tuple[str, ...], list[Record]]:
        """Return a row's paper fields, its other links, and the library entries that it cites."""
        links = {column: list(self._links(column, row)) for column in self._columns}
        papers = [p for column in links if (p := self._paper(place, row, column, links[column]))]
        used = {"paper": papers[0]} if papers else {}
        if origin := next((p for p in papers[1:] if self._is_origin(p, papers[0])), None):
            used["origin"] = origin
        cells = {} if used else self._named(row)
        for role, paper in used.items():
            cells |= {role: paper.id, "title" if role == "paper" else "origin title": paper.title}
            self.used[paper.column.heading] = None
        taken = {paper.url for paper in used.values()}
        others = tuple(url for found in links.values() for _, url in found if url not in taken)
        entries = [p.entry for p in used.values() if p.entry and self._file.is_first(p.id)]
        return cells, others, [*entries]

    def _paper(self, place: str, row: int, column: Column, links: list[Link]) -> _Paper | None:
        text, is_own = column.texts[row], column in self._roles["paper"]
        if entry := self._cited(place, column.addresses[row], " + " in text):
            return _Paper(column, entry.ids[0], entry=entry)
        for title, url in links:
            has_title = is_title(title) and (is_own or title not in text)
            if paper := paper_at(url, titled=has_title or is_own):
                return _Paper(column, paper, title if has_title else "", url)
        if is_own and not links and PAPER_ID.match(text):
            return _Paper(column, text)
        return None

    def _is_origin(self, paper: _Paper, reporting: _Paper) -> bool:
        """If another column has the reporting paper, a method's link is the method's origin."""
        if reporting.column not in (*self._roles["paper"], *self._roles["url"]):
            return False
        is_quoted = re.fullmatch(REPORTED, fold(reporting.column.name))
        return paper.column in self._roles["method"] + (self._roles["paper"] if is_quoted else [])

    def _named(self, row: int) -> dict[str, str]:
        """Fall back on the text of a paper column, which may be a title or a key."""
        columns = (c for c in self._roles["paper"] if not _ADDRESS.search(c.addresses[row]))
        text = next(filter(None, (c.texts[row] for c in columns)), "")
        return {"paper": text} if text else {}

    def _links(self, column: Column, row: int) -> Iterator[Link]:
        text = column.texts[row]
        addresses = _ADDRESS.findall(column.addresses[row]) or [f"[{text}]"]
        added = min(text.count(" + "), len(addresses) - 1)
        for address in addresses[added:]:  # Of "A + B", the score is from the paper that adds B.
            link = self._table.titled.get(address) or self._table.link(text, address)
            if link.url.startswith("http"):
                yield link

    def _cited(self, place: str, cell: str, is_sum: bool) -> PaperRecord | None:
        if not (cite := CITE.search(cell)):
            return None
        key = cite[1].split(",")[-1 if is_sum else 0].strip()
        if key in self._library:
            match to_records(self._file, place, self._library[key]):
                case [PaperRecord() as entry, *_]:
                    return entry.model_copy(update={"key": key})
        self._file.counted[_UNKNOWN_KEY] += 1
        return None

    @cached_property
    def _library(self) -> dict[str, Reference]:
        from citewalk.loaders.bibliographies.bibtex_entries import by_key
        from citewalk.loaders.papers import bbl, source

        file, cells = self._file, (a for column in self._columns for a in column.addresses)
        uses = (use for cell in cells for use in CITE.findall(cell))
        keys = {key.strip() for use in uses for key in use.split(",")}
        folder = source.Folder(file, file.path.parent)
        lists = map(folder.text, folder.all_with(".bbl"))
        printed = (pair for latex in lists for pair in bbl.entries(latex))
        paths = dict.fromkeys([*file.options.libraries, *folder.all_with(".bib")])
        files = [InputFile(path, path.name, file.options) for path in paths]
        return {key: entry for key, entry in printed if entry} | by_key(files, keys)
