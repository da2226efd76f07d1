"""CSL-JSON, as Zotero, Pandoc and Manubot write it."""

import html
import re
from collections.abc import Iterator
from typing import Any

from pydantic import Field

from citewalk.graph.model.records import Record
from citewalk.loaders.bibliographies.reference import Reference, to_records
from citewalk.loaders.containers import jsonfile
from citewalk.loaders.containers.jsonfile import Shape, each_record, keys_in
from citewalk.loaders.input.file import Format, InputFile

_MARKUP = re.compile(r"</?(?:i|b|em|sub|sup|sc|scp|span|jats:\w+)\b[^<>]*>")


class _Name(Shape):
    given: str | None = None
    family: str | None = None
    literal: str | None = None


class _Item(Shape):
    title: str | list[str] = ""
    author: tuple[_Name, ...] = ()
    issued: dict[str, Any] | str = ""
    venue: str | list[str] = Field("", alias="container-title")
    abstract: str = ""
    DOI: str = ""
    PMID: str = ""
    URL: str = ""
    number: str = ""
    volume: str = ""
    note: str = ""


def _item(file: InputFile, place: str, item: _Item) -> list[Record]:
    issued = item.issued
    if isinstance(issued, dict):
        date = re.search(r"\d{4}", str(issued.get("date-parts") or issued))
        issued = date[0] if date else ""
    reference = Reference(
        title=_text(item.title),
        authors=[n.literal or f"{n.family or ''}, {n.given or ''}" for n in item.author],
        date=issued,
        venue=_text(item.venue),
        abstract=_text(item.abstract),
        doi=item.DOI,
        pmid=item.PMID,
        eprints=[item.number, item.volume],
        urls=[item.URL],
        remarks=[item.note],
    )
    return to_records(file, place, reference)


def _text(value: str | list[str]) -> str:
    return html.unescape(_MARKUP.sub("", value if isinstance(value, str) else "".join(value[:1])))


def _read(file: InputFile) -> Iterator[Record]:
    return each_record(file, jsonfile.items(file), _Item, _item)


def _recognises(file: InputFile) -> bool:
    keys = keys_in(file.head)
    return "title" in keys and bool(
        keys & {"issued", "container-title", "family"} or {"id", "type"} <= keys
    )


FORMAT = Format("csl-json", _recognises, _read, lists_papers=True)
