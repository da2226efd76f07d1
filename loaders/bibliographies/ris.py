"""RIS. rispy loses an entry that lacks its `ER` line, so it is given one entry at a time."""

import re
from collections.abc import Iterator
from typing import Any

import rispy

from citewalk.graph.model.records import Record
from citewalk.loaders.bibliographies.reference import Reference, to_records
from citewalk.loaders.input.file import Format, InputFile

_START = re.compile(r"(?m)^(?=TY  - )")
_END = re.compile(r"(?m)^ER  -")


def _read(file: InputFile) -> Iterator[Record]:
    above, *entries = _START.split(file.text())
    if entries and not _END.search(entries[-1]):
        raise file.refusal("it is cut short: its last entry has no ER line")
    line = above.count("\n") + 1
    for text in entries:
        place = f"line {line}"
        yield from file.record(place, _entry, file, place, text, key=hash(text.strip()))
        line += text.count("\n")


def _entry(file: InputFile, place: str, text: str) -> list[Record]:
    said: dict[str, Any] = rispy.loads(_END.split(text)[0] + "ER  - \n")[0]

    def some(*names: str) -> list[str]:
        values = (said.get(name, []) for name in names)
        return [text for value in values for text in ([value] if isinstance(value, str) else value)]

    def first(*names: str) -> str:
        return next(filter(None, some(*names)), "")

    reference = Reference(
        title=first("title", "primary_title"),
        authors=some("authors") or some("first_authors"),
        date=first("year", "publication_year", "date"),
        venue=first("journal_name", "secondary_title", "alternate_title3", "alternate_title1"),
        abstract=first("abstract", "notes_abstract"),
        doi=first("doi"),
        eprints=some("accession_number", "number", "volume", "note"),
        urls=some("urls", "file_attachments1"),
        remarks=some("notes", "start_page"),
    )
    return to_records(file, place, reference)


FORMAT = Format("ris", lambda file: bool(_START.search(file.head[:5000])), _read, lists_papers=True)
