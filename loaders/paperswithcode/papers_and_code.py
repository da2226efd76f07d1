"""The archive's papers and code links, and the way that its other files name a paper."""

import re
from collections.abc import Iterable
from functools import partial

from citewalk.graph.model import ids
from citewalk.graph.model.records import PaperRecord, Record
from citewalk.loaders import fields
from citewalk.loaders.containers import jsonfile
from citewalk.loaders.containers.jsonfile import Shape, each_record, keys_in
from citewalk.loaders.input.file import Format, InputFile

_URL = re.compile(r"https?://\S+")
_NO_TITLE = re.compile(
    r"https?://|\bet\.? al\b|'\d\d$|^\W*[!-~]*\W*$|^\S+ (?i:challenge|leaderboard)$"
)


class _Paper(Shape):
    paper_url: str = ""
    arxiv_id: str = ""
    url_abs: str = ""
    title: str = ""
    abstract: str = ""
    authors: tuple[str | None, ...] = ()
    proceeding: str = ""
    date: object = None


class _CodeLink(Shape):
    repo_url: str
    paper_url: str = ""
    paper_arxiv_id: str = ""
    paper_url_abs: str = ""
    paper_title: str = ""


def mentioned(
    file: InputFile, place: str, url: str, title: str, authors: Iterable[str] = ()
) -> tuple[PaperRecord | None, tuple[str, ...]]:
    """Return the paper that a URL and a title name, or else the URL as a plain link."""
    title = "" if _NO_TITLE.search(title) else title.strip()
    address = match[0] if (match := _URL.search(url)) else url.strip()
    paper, links = fields.optional_paper(file, place, address, titled=bool(title))
    if paper and ids.scheme_of(paper) == "id":
        paper = None
    if not paper and not links and len(title.split()) > 2:
        paper = ids.from_title(title)
    if not paper:
        return None, links
    said = {"title": title or None, "authors": tuple(filter(str.strip, authors))}
    return fields.lenient(file, place, PaperRecord, ids=[paper], **said, secondhand=True), ()


def _paper(file: InputFile, place: str, raw: _Paper) -> list[Record]:
    date = file.optional(place, fields.read_date, str(raw.date or ""))
    authors = tuple(name for name in raw.authors if name and name.strip())
    year = int(date[:4]) if date else None
    known = _ids(file, place, raw.arxiv_id, raw.paper_url, raw.url_abs)
    paper = fields.lenient(
        file,
        place,
        PaperRecord,
        ids=known or [fields.id_from_title(raw.title, authors, year)],
        title=raw.title.strip() or None,
        year=year,
        date=date,
        authors=authors,
        venue=raw.proceeding.strip() or None,
        abstract=raw.abstract.strip() or None,
    )
    return [paper]


def _code_link(file: InputFile, place: str, raw: _CodeLink) -> list[Record]:
    known = _ids(file, place, raw.paper_arxiv_id, raw.paper_url, raw.paper_url_abs)
    paper = PaperRecord(
        ids=known or [fields.id_from_title(raw.paper_title)],
        title=raw.paper_title.strip() or None,
        repositories=(raw.repo_url,),
        secondhand=True,
    )
    return [paper]


def _ids(file: InputFile, place: str, arxiv: str, page: str, home: str) -> list[str]:
    known = fields.ids_in_schemes(file, place, {"arxiv": arxiv})
    known += filter(None, [file.optional(place, ids.normalise, page)])
    # A publisher's address may be that of a whole volume, so only a real id counts.
    published = file.optional(place, ids.normalise, home)
    known += [published] if published and ids.is_public(published) else []
    return list(dict.fromkeys(known))


read_papers = partial(each_record, shape=_Paper, build=_paper)
read_links = partial(each_record, shape=_CodeLink, build=_code_link)
PAPERS = Format(
    "pwc-papers",
    lambda file: {"paper_url", "title"} <= keys_in(file.head) and "sota" not in keys_in(file.head),
    lambda file: read_papers(file, jsonfile.items(file)),
)
CODE_LINKS = Format(
    "pwc-code-links",
    lambda file: {"paper_url", "repo_url"} <= keys_in(file.head),
    lambda file: read_links(file, jsonfile.items(file)),
)
