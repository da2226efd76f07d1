"""OpenAlex's works: one, a page of the API's results, an array, or the snapshot's lines."""

import re
from collections.abc import Iterator

from pydantic import Field

from citewalk.graph.model import ids
from citewalk.graph.model.records import Citations, PaperRecord, Record
from citewalk.loaders import fields
from citewalk.loaders.bibliographies.titles import without_tex
from citewalk.loaders.containers import jsonfile
from citewalk.loaders.containers.jsonfile import Shape, keys_in, shaped
from citewalk.loaders.input.file import Format, InputFile


class _Named(Shape):
    display_name: str | None = None


class _Author(_Named):
    id: str | None = None
    orcid: str | None = None


class _Authorship(Shape):
    author: _Author | None = None


class _Location(Shape):
    landing_page_url: str | None = None
    source: _Named | None = None


class _Work(Shape):
    id: str
    doi: str = ""
    ids: dict[str, str | None] = Field(default_factory=dict)
    title: str = ""
    display_name: str = ""
    publication_year: int | None = None
    authorships: tuple[_Authorship, ...] = ()
    primary_location: _Location | None = None
    locations: tuple[_Location, ...] = ()
    abstract_inverted_index: dict[str, list[int]] = Field(default_factory=dict)
    is_retracted: bool = False
    cited_by_count: int | None = None
    referenced_works: tuple[str, ...] = ()


def work_records(file: InputFile, place: str, raw: object) -> list[Record]:
    """Return the paper, then its citations. OpenAlex omits references that it could not match."""
    work = shaped(file, place, _Work, raw)
    own = ids.in_scheme("openalex", work.id)
    others = fields.ids_in_schemes(file, place, {"doi": work.doi, "pmid": work.ids.get("pmid")})
    index = work.abstract_inverted_index
    placed = sorted((n, word) for word, places in index.items() for n in places)
    source = work.primary_location and work.primary_location.source
    cited = work.referenced_works
    authors = [authorship.author for authorship in work.authorships if authorship.author]
    paper = fields.lenient(
        file,
        place,
        PaperRecord,
        ids=list(dict.fromkeys([own, *others, *_arxiv_id(work)])),
        title=fields.published(without_tex(work.title or work.display_name)),
        year=work.publication_year,
        **fields.authors((a.display_name, (a.orcid, a.id)) for a in authors),
        venue=fields.published(source and source.display_name),
        abstract=fields.published(" ".join(word for _, word in placed)),
        declared_citers=work.cited_by_count,
        references_complete=bool(cited) and file.options.complete,
        anthology_doi=ids.anthology_doi([work.doi]),
        retraction="OpenAlex marks it as retracted" if work.is_retracted else None,
        secondhand=True,  # Some records are known to carry another paper's title.
    )
    return [paper, Citations.of((own, other) for other in cited)] if cited else [paper]


def _arxiv_id(work: _Work) -> list[str]:
    """A published work has its arXiv id only among its locations."""
    urls = (at.landing_page_url or "" for at in (work.primary_location, *work.locations) if at)
    return [paper for paper in fields.valid_ids(urls) if paper.startswith("arxiv:")][:1]


def _read(file: InputFile) -> Iterator[Record]:
    for place, raw in jsonfile.items(file):
        is_page = isinstance(raw, dict) and isinstance(raw.get("results"), list)
        for number, work in enumerate(raw["results"] if is_page else [raw], 1):
            where = f"result {number}" if is_page else place
            yield from file.record(where, work_records, file, where, work, key=hash(repr(work)))


def _recognises(file: InputFile) -> bool:
    keys = keys_in(file.head)
    is_work = re.search(r'"id" ?: ?"https:[\\/]+openalex\.org\\?/W', file.head) is not None
    return (bool(keys) and is_work) or {"next_cursor", "results"} <= keys


FORMAT = Format("openalex", _recognises, _read)
