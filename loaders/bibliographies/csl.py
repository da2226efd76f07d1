"""CSL-JSON, as Zotero, Pandoc and Manubot write it, and Crossref's works, which are much alike."""

import re
from collections.abc import Iterator
from typing import Any

from pydantic import Field

from citewalk.graph.model.records import Record
from citewalk.loaders.bibliographies.reference import Reference, to_records
from citewalk.loaders.containers import jsonfile
from citewalk.loaders.containers.jsonfile import Items, Shape, each_record, keys_in
from citewalk.loaders.input.file import Format, InputFile

_NAME_PARTS = ("given", "dropping-particle", "non-dropping-particle", "family", "suffix")


class _Cited(Shape):
    DOI: str | None = None
    unstructured: str | None = None


class _Item(Shape):
    type: str = ""
    title: str | list[str] = ""
    subtitle: str | list[str] = ""
    author: tuple[dict[str, Any], ...] = ()
    issued: dict[str, Any] | str = ""
    published: dict[str, Any] | str = ""
    venue: str | list[str] = Field("", alias="container-title")
    abstract: str = ""
    DOI: str = ""
    PMID: str = ""
    URL: str = ""
    number: str = ""
    volume: str = ""
    page: str = ""
    note: str = ""
    reference: tuple[_Cited, ...] = ()
    reference_count: str = Field("", alias="reference-count")


def _item(file: InputFile, place: str, item: _Item) -> list[Record]:
    issued = item.issued or item.published
    if isinstance(issued, dict):
        date = re.search(r"\d{4}", str(issued.get("date-parts") or issued))
        issued = date[0] if date else ""
    reference = Reference(
        title=_text(item.title),
        subtitle=_text(item.subtitle),
        volume=item.volume if item.type == "book" else "",
        pages=item.page,
        authors=[_name(person) for person in item.author],
        date=issued,
        venue=_text(item.venue),
        abstract=item.abstract,
        doi=item.DOI,
        pmid=item.PMID,
        eprints=[item.number, item.volume],
        urls=[item.URL],
        remarks=[item.note],
        cited=[cited.DOI or cited.unstructured or "" for cited in item.reference],
        cited_count=item.reference_count,
    )
    return to_records(file, place, reference)


def _name(person: dict[str, Any]) -> str:
    parts = (str(person[part]) for part in _NAME_PARTS if person.get(part))
    whole = person.get("literal") or person.get("name")
    return str(whole or re.sub(r"(?<=\b[dl]['’]) |(?<=\w-) ", "", " ".join(parts)))


def _text(value: str | list[str]) -> str:
    return value if isinstance(value, str) else "".join(value[:1])


def _works(file: InputFile) -> Items:
    """Crossref wraps a work in `message`, and a page of them in `items`."""
    for place, raw in jsonfile.items(file):
        work = raw.get("message", raw) if isinstance(raw, dict) else raw
        if isinstance(work, dict) and isinstance(work.get("items"), list):
            yield from ((f"{place}, item {n}", item) for n, item in enumerate(work["items"], 1))
        else:
            yield place, work


def _read(file: InputFile) -> Iterator[Record]:
    return each_record(file, _works(file), _Item, _item)


def _recognises(file: InputFile) -> bool:
    keys = keys_in(file.head)
    return bool(keys & {"title", "DOI"}) and bool(
        keys & {"issued", "container-title", "family", "message-type"}
        or {"id", "type"} <= keys
        or {"DOI", "title"} <= keys
    )


FORMAT = Format("csl-json", _recognises, _read, lists_papers=True)
