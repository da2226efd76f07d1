"""An entry of any reference library or index, and the search for ids in its fields."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial

from citewalk.graph.model import ids
from citewalk.graph.model.person_names import FAMILY_THEN_INITIALS
from citewalk.graph.model.records import Citations, PaperRecord, Record
from citewalk.graph.model.text import fold, words
from citewalk.loaders import fields
from citewalk.loaders.bibliographies.author_lists import record_fields
from citewalk.loaders.input.file import InputFile

_ARXIV_ID = r"\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?/\d{7}"
_EPRINT = re.compile(rf"(?:{_ARXIV_ID})(?:v\d+)?")
_IN_TEXT = (
    ("arxiv", re.compile(rf"(?i:arxiv(?: preprint| id|\.org)?[ :./]*|\babs[/-])({_ARXIV_ID})\b")),
    ("doi", re.compile(r"(?i:^|\bdoi[: \[]+|doi\.org/)(10\.\d{4,9}/[^\s,]*+)(?: (?=(\S)))?")),
    ("pmid", re.compile(r"\bPMID: ?(\d+)")),
)
_ACCESSIONS = (
    ("wos", re.compile(r"^(?:WOS|ISI):(\w{15})$")),
    ("scopus", re.compile(r"(?:^|[?&]eid=)(2-s2\.0-\d+)")),
)
# A note such as "Reply to arXiv:…" is about another paper.
_OWN = re.compile(
    r"(?i)(?:\W|also|available|at|as|preprint|_?eprint|url)*(?:arxiv|abs|doi|pmid|http|10\.)"
)
_AUTHOR_ALONE = re.compile(rf"{FAMILY_THEN_INITIALS}|[Ee]t al\.?")
_WITHOUT_ID = "cited references with no DOI, arXiv id or PMID, which are only counted"
_LATEX = re.compile(r"\\textunderscore ?|\$\\backslash\$|\\textbackslash|\\url|\\doi|[\\{}]")


@dataclass
class Reference:
    title: str = ""
    subtitle: str = ""
    volume: str = ""
    """Set only for a book, whose volumes are different works."""
    pages: str = ""
    authors: list[str] = field(default_factory=list)
    date: str = ""
    """Any text that holds its year."""
    day: str = ""
    """The date of publication, from a field that holds nothing else."""
    venue: str = ""
    abstract: str = ""
    doi: str = ""
    pmid: str = ""
    ids: list[str] = field(default_factory=list)
    """Ids that name their scheme, and the accession numbers of Web of Science and Scopus."""
    eprints: list[str] = field(default_factory=list)
    """Fields that may be an arXiv id and nothing else, such as `eprint` or `number`."""
    urls: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    """Fields in whose text an id may stand, such as "arXiv preprint arXiv:1810.04805"."""
    cited: list[str] = field(default_factory=list)
    """The text of each of its own references."""
    cited_count: str = ""
    linked: list[str] = field(default_factory=list)
    """The ids of the references that an index matched. Such a list is never complete."""
    citer_count: str = ""
    more_authors: bool = False
    printed: bool = False
    key: str = ""
    entry_type: str = ""


def to_records(file: InputFile, place: str, entry: Reference) -> list[Record]:
    day = file.optional(place, fields.read_date, entry.day)
    year = file.optional(place, fields.read_year, entry.date.strip() or day)
    title = fields.published(_whole_title(entry))
    page = start[0] if entry.venue and (start := re.match(r"\d+", entry.pages.strip())) else ""
    own = _ids(file, place, entry) or [_id_by_title(file, entry, title or "", year, page)]
    cited = [other for text in entry.cited if (other := next(ids_in([text]), None))]
    is_whole = len(cited) == len(entry.cited) and not entry.linked
    file.counted[_WITHOUT_ID] += len(entry.cited) - len(cited)
    cited += entry.linked
    declared = max(len(entry.cited) + len(entry.linked), _number(entry.cited_count) or 0)
    paper = fields.lenient(
        file,
        place,
        PaperRecord,
        ids=own,
        title=title,
        year=year,
        date=day,
        **record_fields(entry.authors),
        venue=fields.published(entry.venue),
        abstract=fields.published(entry.abstract),
        declared_references=declared or None,
        references_complete=is_whole and 0 < declared == len(cited),
        declared_citers=_number(entry.citer_count),
        secondhand=True,
        printed=entry.printed,
        more_authors=entry.more_authors,
        volume=entry.volume.strip() or None,
        first_page=page or None,
        key=entry.key or None,
        entry_type=entry.entry_type or None,
        anthology_doi=ids.anthology_doi(map(_plain, (entry.doi, *entry.urls))),
    )
    return [paper, Citations.of((own[0], other) for other in cited)] if cited else [paper]


def _number(text: str) -> int | None:
    return int(whole[1]) if (whole := re.fullmatch(r"([0-9]{1,12})(?:\.0)?", text)) else None


def split_references(text: str) -> list[str]:
    """Split a list of references at its semicolons, except those between authors or in titles.

    >>> split_references("Ade O.; van Brin K.-L., Boats; a study, (2018); Tides, (2020)")
    ['Ade O.; van Brin K.-L., Boats; a study, (2018)', 'Tides, (2020)']
    """
    references: list[list[str]] = []
    for piece in filter(None, map(str.strip, re.split(r";\s", f"{text} "))):
        last = references[-1][-1] if references else ""
        is_in_title = piece[0].islower() and not re.search(r"\d{4}", last)
        if last and (_AUTHOR_ALONE.fullmatch(last) or is_in_title):
            references[-1].append(piece)
        else:
            references.append([piece])
    return ["; ".join(pieces) for pieces in references]


def _id_by_title(file: InputFile, entry: Reference, title: str, year: int | None, page: str) -> str:
    """Make a `title:` id. A second entry with the same id gets another if its first page differs,
    as the issues of a journal's column do, or if its signs differ, as in "C" and "C++".

    Printed lists vary in how they give authors and years, so their ids rely less on those.
    """
    signs = "+" * title.count("+") + "#" * title.count("#")
    if entry.printed:
        family = words(entry.authors[0])[-1:] if entry.authors else []
        return fields.id_from_title(title, family, year if len(words(title)) < 3 else None, *signs)
    by_title = partial(fields.id_from_title, title, entry.authors, year, *entry.volume.split())
    plain = by_title()
    has_other_signs = file.first_said(plain, signs) != signs
    is_another = has_other_signs or (page and file.first_said((plain,), page) != page)
    return by_title(page, signs) if is_another else plain


def _whole_title(entry: Reference) -> str:
    title, subtitle = entry.title.strip(), entry.subtitle.strip()
    if not title or fold(subtitle) in fold(title):
        return title
    return f"{title}{'' if title[-1] in '.:?!' else ':'} {subtitle}"


def _ids(file: InputFile, place: str, entry: Reference) -> list[str]:
    """A plain URL is an id only as a last resort, since entries may share a volume's or blog's."""
    doi = re.sub(r"(?i)^doi\b[: ]*", "", _plain(entry.doi))
    found = fields.ids_in_schemes(file, place, {"doi": doi, "pmid": entry.pmid})
    for text in entry.ids:
        if not any(rule.match(text) for _, rule in _ACCESSIONS):
            found += filter(None, [file.optional(place, ids.normalise, text)])
    urls = [url for text in entry.urls for url in _plain(text).split()]
    eprints = filter(_EPRINT.fullmatch, map(_plain, entry.eprints))
    lines = (line for text in entry.remarks for line in text.splitlines())
    remarks = (line for line in lines if _OWN.match(_plain(line)))
    spelled = filter(ids.is_public, fields.valid_ids([*urls, *eprints]))
    numbers = (
        f"{scheme}:{number[1]}"
        for text in (*entry.ids, *entry.eprints, *urls)
        for scheme, rule in _ACCESSIONS
        if (number := rule.search(text))
    )
    for paper in (*spelled, *ids_in([entry.venue, *entry.eprints, *remarks]), *numbers):
        # A second id of one scheme, from a note, is more likely another paper's.
        if ids.scheme_of(paper) not in map(ids.scheme_of, found):
            found.append(paper)
    if not found and not entry.title.strip():
        found += [ids.normalise(url) for url in urls if url.startswith("http")][:1]
    return sorted(set(found), key=ids.preference)


def ids_in(texts: Iterable[str]) -> Iterator[str]:
    for text in map(_plain, texts):
        for scheme, rule in _IN_TEXT:
            found = rule.search(text)
            if value := found and (_doi(found) if scheme == "doi" else found[1]):
                yield from fields.valid_ids([f"{scheme}:{value}"])


def _doi(found: re.Match[str]) -> str | None:
    """The DOI without closing punctuation, or None if a line break has cut it in two."""
    doi, following = re.split(r"(?i)\.pmid", found[1])[0], found[2] or ""
    is_cut = doi.endswith("-") or (
        doi[-1] in "./)" and re.match(r"[a-z\d]", following) and not re.search(r"\d{3}.?$", doi)
    )
    doi = doi.rstrip(".;]/")
    doi = doi[:-1] if doi.endswith(")") and doi.count(")") > doi.count("(") else doi
    is_whole_field = found[0] == found.string
    return doi if not is_cut and (is_whole_field or re.search(r"/.*\d", doi)) else None


def _plain(text: str) -> str:
    return _LATEX.sub(lambda match: "_" if "underscore" in match[0] else "", text).strip()
