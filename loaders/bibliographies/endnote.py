"""EndNote's two exports: `.enw`, with a `%` tag and a value a line, and XML."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from citewalk.graph.model.records import Record
from citewalk.loaders.bibliographies.author_lists import family_first
from citewalk.loaders.bibliographies.reference import Reference, to_records
from citewalk.loaders.bibliographies.tagged import Tags
from citewalk.loaders.bibliographies.titles import without_tex
from citewalk.loaders.input.file import Format, InputFile

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_TYPE = re.compile(r"(?m)^%0\s[A-Z]")
_TAGGED = re.compile(r"%(\S)(?:\s(.*))?")
_XML = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<xml>\s*<records\b")
_ELEMENTS = {
    "A": "contributors/authors/author",
    "T": "titles/title",
    "B": "titles/secondary-title",
    "J": "periodical/full-title",
    "D": "dates/year",
    "8": "dates/pub-dates/date",
    "V": "volume",
    "N": "number",
    "P": "pages",
    "X": "abstract",
    "R": "electronic-resource-num",
    "M": "accession-num",
    "U": "urls/*/url",
    "Z": "notes",
    "~": "remote-database-name",
    "W": "remote-database-provider",
}
"""The XML path that corresponds to each `%` tag."""


def _records(file: InputFile, place: str, said: Tags) -> list[Record]:
    is_from_pubmed = re.search(r"(?i)pubmed|medline|nlm", " ".join(said.some("~", "W")))
    is_book = said.first("0") in ("Book", "Edited Book")
    reference = Reference(
        title=without_tex(said.text("T")),
        volume=said.first("V") if is_book else "",
        pages=said.first("P"),
        authors=family_first(said.some("A")),
        date=said.first("D") or next((t for t in said.some("8") if re.search(r"\d{4}", t)), ""),
        venue=said.text("J", "B"),
        abstract=said.text("X"),
        doi=said.first("R"),
        pmid=said.first("M") if is_from_pubmed and said.first("M").isdecimal() else "",
        eprints=said.some("M", "N", "V"),
        urls=said.some("U"),
        remarks=said.some("Z", "P"),
    )
    return to_records(file, place, reference)


def _entries(file: InputFile) -> Iterator[tuple[str, Tags]]:
    """A `%0` line begins an entry, and a line with no tag continues the one above."""
    place, said, tag = "", Tags(), ""
    for number, line in enumerate(file.text().split("\n"), 1):
        text = line.strip()
        if tagged := _TAGGED.fullmatch(text):
            tag, text = tagged[1], (tagged[2] or "").strip()
            if tag == "0":
                yield from [(place, said)] if place else ()
                place, said = f"line {number}", Tags()
        said.setdefault(tag, []).append(text)
    yield place, said


def _xml_entries(file: InputFile) -> Iterator[tuple[str, Tags]]:
    """The `_XML` pattern rejects a DOCTYPE, so the file cannot define entities that expand."""
    from xml.etree import ElementTree

    try:
        root = ElementTree.fromstring(file.text().lstrip())
    except ElementTree.ParseError as error:
        raise file.refusal(f"this EndNote XML is damaged or cut short: {error}") from error
    for number, record in enumerate(root.iterfind("records/record"), 1):
        said = Tags({tag: _texts(record, path) for tag, path in _ELEMENTS.items()})
        said["0"] = [kind.get("name", "") for kind in record.iterfind("ref-type")]
        yield f"record {number}", said


def _texts(record: "Element", path: str) -> list[str]:
    """Each change of font within a field is an element of its own."""
    return ["".join(found.itertext()).strip() for found in record.iterfind(path)]


def _read(file: InputFile) -> Iterator[Record]:
    for place, said in (_xml_entries if _XML.match(file.head) else _entries)(file):
        key = hash(tuple(said.some(*sorted(said))))
        yield from file.record(place, _records, file, place, said, key=key)


def _recognises(file: InputFile) -> bool:
    is_tagged = _TYPE.search(file.head[:5000]) and re.search(r"(?m)^%[TA]\s", file.head)
    return bool(is_tagged or _XML.match(file.head))


FORMAT = Format("endnote", _recognises, _read, lists_papers=True)
