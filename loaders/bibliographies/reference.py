"""An entry of any reference library, and its ids wherever people put them."""

import re
from contextlib import suppress
from dataclasses import dataclass, field

from citewalk.graph.model import ids
from citewalk.graph.model.records import PaperRecord, Record
from citewalk.loaders import fields
from citewalk.loaders.input.file import InputFile

_ARXIV_ID = r"\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?/\d{7}"
_IN_TEXT = (
    ("arxiv", re.compile(rf"(?i:arxiv(?: preprint| id|\.org)?[ :./]*|\babs[/-])({_ARXIV_ID})\b")),
    ("doi", re.compile(r"(?i:\bdoi[: ]+|doi\.org/)(10\.\d{4,9}/[^\s,]+[^\s,.])")),
    ("pmid", re.compile(r"\bPMID: ?(\d+)")),
)
# A note such as "Reply to arXiv:…" is about another paper.
_OWN = re.compile(
    r"(?i)(?:\W|also|available|at|as|preprint|_?eprint|url)*(?:arxiv|abs|doi|pmid|http)"
)
_LATEX = re.compile(r"\\textunderscore ?|\\url|[\\{}]")


@dataclass
class Reference:
    title: str = ""
    authors: list[str] = field(default_factory=list)
    date: str = ""
    venue: str = ""
    abstract: str = ""
    doi: str = ""
    pmid: str = ""
    eprints: list[str] = field(default_factory=list)
    """Fields that may be an arXiv id and nothing else, such as `eprint` or `number`."""
    urls: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    """Fields in whose text an id may stand, such as "arXiv preprint arXiv:1810.04805"."""


def to_records(file: InputFile, place: str, entry: Reference) -> list[Record]:
    authors = tuple(
        _given_name_first(name) for name in entry.authors if name.strip(" ,") not in ("", "others")
    )
    year = file.optional(place, fields.read_year, entry.date.strip())
    paper = fields.lenient(
        file,
        place,
        PaperRecord,
        ids=_ids(file, place, entry) or [fields.id_from_title(entry.title, authors, year)],
        title=entry.title.strip() or None,
        year=year,
        authors=authors,
        venue=entry.venue.strip() or None,
        abstract=entry.abstract.strip() or None,
        secondhand=True,
    )
    return [paper]


def _ids(file: InputFile, place: str, entry: Reference) -> list[str]:
    """Entries can share the address of a volume or a blog, so only real ids are taken."""
    found = fields.ids_in_schemes(file, place, {"doi": _plain(entry.doi), "pmid": entry.pmid})
    spellings = [url for text in entry.urls for url in _plain(text).split()]
    spellings += [
        text
        for text in map(_plain, entry.eprints)
        if re.fullmatch(rf"(?:{_ARXIV_ID})(?:v\d+)?", text)
    ]
    remarks = (
        line for text in entry.remarks for line in text.splitlines() if _OWN.match(_plain(line))
    )
    for text in (entry.venue, *entry.eprints, *remarks):
        spellings += [
            f"{scheme}:{m[1]}" for scheme, rule in _IN_TEXT if (m := rule.search(_plain(text)))
        ]
    for spelling in spellings:
        with suppress(ids.BadIdError):
            paper = ids.normalise(spelling)
            # A second id of one scheme, from a note, is more likely another paper's.
            if ids.is_public(paper) and ids.scheme_of(paper) not in map(ids.scheme_of, found):
                found.append(paper)
    if not found and not entry.title.strip():
        found += [ids.normalise(url) for url in spellings if url.startswith("http")][:1]
    return sorted(found, key=ids.preference)


def _plain(text: str) -> str:
    return _LATEX.sub(lambda match: "_" if "underscore" in match[0] else "", text).strip()


def _given_name_first(name: str) -> str:
    family, _, given = name.partition(",")
    return f"{given.strip()} {family.strip()}".strip()
