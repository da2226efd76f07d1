"""CSL-JSON, as Zotero, Pandoc and Manubot write it, and Crossref's works, which are much alike."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import Field

from citewalk.graph.model.person_names import (
    is_organisation,
    is_written_as_person,
    organisation,
    person,
)
from citewalk.graph.model.records import Record
from citewalk.loaders.bibliographies.author_lists import family_first
from citewalk.loaders.bibliographies.reference import Reference, to_records
from citewalk.loaders.bibliographies.titles import without_tex
from citewalk.loaders.containers import jsonfile
from citewalk.loaders.containers.jsonfile import Items, Shape, each_record, keys_in
from citewalk.loaders.input.file import Format, InputFile

_PARTICLES = ("dropping-particle", "non-dropping-particle")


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
        title=without_tex(_text(item.title)),
        subtitle=without_tex(_text(item.subtitle)),
        volume=item.volume if item.type == "book" else "",
        pages=item.page,
        authors=_names(item.author, is_preprint="arxiv" in f"{item.venue}{item.URL}".lower()),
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


def _names(authors: Sequence[dict[str, Any]], is_preprint: bool) -> list[str]:
    """By the standard, a name in one field is an organisation. But Manubot and others also put
    people there: all the authors of a preprint, or any list that they cannot parse.
    """
    whole = [_in_one_field(author) for author in authors]
    unclear = [name for name in whole if name and not is_organisation(name, maybe=True)]
    are_people = is_preprint or len(unclear) > 1
    names = []
    for author, name in zip(authors, whole, strict=True):
        if not name:
            parts = {part: str(author.get(part) or "") for part in ("given", "family", "suffix")}
            prefix = " ".join(str(author[part]) for part in _PARTICLES if author.get(part))
            names.append(person(**parts, prefix=prefix))
        elif are_people or is_written_as_person(name):
            names += family_first([name])
        else:
            names.append(organisation(name))
    return names


def _in_one_field(author: dict[str, Any]) -> str:
    has_parts = any(author.get(part) for part in ("given", *_PARTICLES))
    family = None if has_parts else author.get("family")
    return str(author.get("literal") or author.get("name") or family or "")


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
    has_own_key = keys & {"issued", "container-title", "family", "message-type"}
    is_work = has_own_key or {"id", "type"} <= keys or {"DOI", "title"} <= keys
    return bool(is_work and keys & {"title", "DOI"})


FORMAT = Format("csl-json", _recognises, _read, lists_papers=True)
