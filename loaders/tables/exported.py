"""The tables that reference managers and indexes export. They differ in headings and in names."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from citewalk.graph.model import ids
from citewalk.graph.model.person_names import DEGREE, JUNIOR, Parsed, start_of_next_name
from citewalk.graph.model.records import Record
from citewalk.graph.model.text import without_markup
from citewalk.loaders.bibliographies import author_lists
from citewalk.loaders.bibliographies.reference import Reference, split_references, to_records
from citewalk.loaders.bibliographies.titles import without_tex
from citewalk.loaders.fields import stated
from citewalk.loaders.input.file import Format, InputFile
from citewalk.loaders.tables import columns
from citewalk.loaders.tables.header import find_header, is_table
from citewalk.loaders.tables.sheet import Sheet

Row = dict[str, str]
_IDS = re.compile(r" ?(?:\[(?:\w+:[^\s\]]++ ?)++\]|\(\d{6,}\))")  # After a name or a venue.
_DEGREES = re.compile(rf"(?<=[a-z]{{2}}) (?:{DEGREE},? ?)+(?=[A-Z]\w|$)")
_WORK = re.compile(r"(?:https://openalex\.org/)?W\d+")
_ELSEWHERE = "cited references that are known only by the index's id and are not in this load"


@dataclass(frozen=True)
class _Export:
    kind: columns.Kind
    authors: Callable[[str], list[str]]
    amend: Callable[[InputFile, Row, Reference], Reference] = lambda _file, _row, entry: entry
    """Reads the fields that are particular to this export."""

    def format(self, name: str) -> Format:
        return Format(name, partial(is_table, kind=self.kind), self._read, lists_papers=True)

    def _read(self, file: InputFile) -> Iterator[Record]:
        sheet = Sheet(file, self.kind)
        for place, cells in sheet.rows():
            row = dict.fromkeys(columns.EXPORTED, "") | sheet.named(cells)
            key = hash(tuple(row[column] for column in columns.EXPORTED))
            yield from file.record(place, self._records, file, place, row, key=key)

    def _records(self, file: InputFile, place: str, row: Row) -> list[Record]:
        byline = _IDS.sub("", without_markup(row["full names"] or row["authors"]))
        entry = Reference(
            title=without_tex(row["title"]),
            volume=row["volume"] if row["type"].lower() == "book" else "",
            pages=row["pages"],
            authors=file.optional(place, self.authors, byline) or [],
            more_authors=author_lists.is_cut_short(byline),
            date=row["year"],
            day=row["day"],
            venue=_IDS.sub("", row["venue"] or row["proceedings"]),
            abstract=row["abstract"].removeprefix("[No abstract available]"),
            doi=row["doi"],
            pmid=row["pmid"],
            # An ISBN or ISSN is that of the whole volume.
            ids=[text for text in row["ids"].split() if not text.startswith(("isbn:", "issn:"))],
            eprints=[row[name] for name in ("arxiv", "number", "volume", "accession")],
            urls=row["url"].split("|"),
            remarks=[row["extra"]],
            cited=split_references(row["cited"]),
            cited_count=row["cited count"],
            citer_count=row["citers"],
        )
        return to_records(file, place, self.amend(file, row, entry))


def _between_semicolons(cell: str) -> list[str]:
    return author_lists.family_first(cell.split(";"))


def _abbreviated(cell: str) -> list[str]:
    """Read "Ade O, Brin K.", and Scopus's "Ade O.; Brin K." and "Ade, Ola; Brin, Kai"."""
    found = []
    # PubMed writes no full stops but the last, and puts groups after a semicolon.
    is_from_pubmed = "." not in cell[:-1] and re.search(r" [A-Z]+[,;]", cell)
    for part in (cell.removesuffix(".") if is_from_pubmed else cell).split(";"):
        if "," not in part or re.match(rf"[^,]+ [A-Z.-]+(?: {JUNIOR}\.?)?,", part):
            found += author_lists.initials_last(part.split(","))
        else:
            found += author_lists.family_first([part])
    return found


def _run_together(cell: str) -> list[str]:
    """Springer puts nothing between two names, so a capital within a word begins the next.

    >>> _run_together("Ola Ade Ph.D.Kai McBrinÉva LiŁucja LeCunYoungJin Cho")
    ['Ola Ade', 'Kai McBrin', 'Éva Li', 'Łucja LeCun', 'YoungJin Cho']
    """
    found = []
    for text in re.split(rf";|(?<= {JUNIOR}\.)(?=[A-Z])", _DEGREES.sub(";", cell)):
        words = text.split()
        words[1:-1] = map(_parted, words[1:-1])
        found += [name for one in " ".join(words).split(";") for name in author_lists.in_cell(one)]
    return found


def _parted(word: str) -> str:
    return f"{word[:place]};{word[place:]}" if (place := start_of_next_name(word)) else word


def _given_first(cell: str) -> list[str]:
    """Read "O Ade, K Brin…". Every comma separates two names, unlike that in "Ade, O"."""
    return [name for text in re.split("[,;]", cell) for name in author_lists.in_cell(text)]


def _search_result(_: InputFile, row: Row, entry: Reference) -> Reference:
    """Google Scholar shortens venues and abstracts, and a year that it lacks is written as 0."""
    texts = entry.venue, entry.abstract
    venue, abstract = ("" if re.search(r"…|\.\.\.", text) else text for text in texts)
    year = "" if entry.date == "0" else entry.date
    return replace(entry, venue=venue, abstract=abstract, date=year, remarks=[entry.venue])


def _lens(file: InputFile, row: Row, entry: Reference) -> Reference:
    cited = [text for text in map(str.strip, row["cited"].split(";")) if text]
    return _with_links(file, columns.LENS, row, entry, cited)


def _dimensions(file: InputFile, row: Row, entry: Reference) -> Reference:
    """A reference is "[authors]|[their ids]|venue|year|volume|issue|pages|DOI|id|citers"."""
    listed = (text.split("|") for text in re.split(r";\s*(?=\[)", row["cited"]) if text)
    cited = [parts[-3] or parts[-2] if len(parts) > 3 else parts[0] for parts in listed]
    return _with_links(file, columns.DIMENSIONS, row, entry, cited)


def _with_links(
    file: InputFile, kind: columns.Kind, row: Row, entry: Reference, cited: list[str]
) -> Reference:
    """No service resolves an index's own ids, so a reference by one counts only within the load."""
    scheme, known = kind.name.lower(), _own_ids((file.beside or [file])[0], kind)
    linked = [
        f"{scheme}:{text}" if text in known else text
        for text in cited
        if text in known or re.fullmatch(r"10\.\d{4,9}/\S+", text)
    ]
    file.counted[_ELSEWHERE] += len(cited) - len(linked)
    own = [f"{scheme}:{row['own id']}"] if row["own id"] else []
    return replace(entry, ids=own, cited=[], linked=linked, cited_count=str(len(cited)))


@lru_cache(maxsize=1)
def _own_ids(first: InputFile, kind: columns.Kind) -> set[str]:
    sheets = (Sheet(file.untallied(), kind) for file in first.beside or [first])
    return {sheet.named(cells).get("own id", "") for sheet in sheets for _, cells in sheet.rows()}


def _openalex(file: InputFile, row: Row, entry: Reference) -> Reference:
    """Bars separate the items of a list. The lists of names, ids and ORCIDs are parallel."""
    written, *own = (row[column].split("|") for column in ("authors", "author ids", "orcids"))
    in_step = [some for some in own if len(some) == len(written)]
    authors: list[str] = [
        Parsed(name.strip(), ids=[some[place] for some in in_step])
        for place, name in enumerate(written)
        if stated(name)
    ]
    return replace(
        entry,
        ids=[ids.in_scheme("openalex", row["own id"])] if row["own id"] else [],
        authors=authors if len(written) > 1 or any(map(any, in_step)) else entry.authors,
        cited=[],
        linked=_WORK.findall(row["cited"]),
    )


def _is_openalex(file: InputFile) -> bool:
    """OpenAlex's headings are common words, so we require its ids, or its API's dotted names."""
    header = find_header(file, columns.OPENALEX)
    if not header or header.missing:
        return False
    if own := header.sample.get("own id"):
        return 2 * sum(bool(_WORK.fullmatch(text)) for text in own) >= len(own)
    return "." in header.table.header[header.places["sign"]]


FORMATS = (
    replace(
        _Export(columns.OPENALEX, author_lists.in_cell, _openalex).format("openalex-csv"),
        recognises=_is_openalex,
    ),
    _Export(columns.LENS, author_lists.in_cell, _lens).format("lens-csv"),
    _Export(columns.DIMENSIONS, _between_semicolons, _dimensions).format("dimensions-csv"),
    _Export(columns.ZOTERO, _between_semicolons).format("zotero-csv"),
    _Export(columns.SCOPUS, _abbreviated).format("scopus-csv"),
    _Export(columns.WEB_OF_SCIENCE, _between_semicolons).format("wos-table"),
    _Export(columns.PUBMED, _abbreviated).format("pubmed-csv"),
    _Export(columns.SPRINGER, _run_together).format("springer-csv"),
    _Export(columns.OPENCITATIONS_META, _between_semicolons).format("opencitations-meta"),
    _Export(columns.PUBLISH_OR_PERISH, _given_first, _search_result).format("pop-csv"),
    _Export(columns.SCHOLAR, author_lists.in_cell).format("scholar-csv"),
    _Export(columns.IEEE, author_lists.in_cell).format("ieee-csv"),
    _Export(columns.ACM, author_lists.in_cell).format("acm-csv"),
)
