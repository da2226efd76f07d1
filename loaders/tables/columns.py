"""The columns of each kind of table, with the names that people give them."""

from dataclasses import dataclass
from functools import cached_property

from citewalk.graph.model.text import squash

ID_COLUMNS = {
    "arxiv": "arxiv, arxiv id, eprint",
    "doi": "doi",
    "acl": "acl, acl id, anthology id",
    "openalex": "openalex, openalex id",
    "mag": "mag, mag id",
    "s2": "s2, s2 id, semantic scholar id, sha",
    "corpusid": "corpus id, s2 corpus id",
    "pmid": "pmid, pubmed, pubmed id, medline pmid",
    "openreview": "openreview, openreview id",
    "pwc": "pwc, pwc id",
    "sota2": "sota2, sota2 id",
}
ADDRESS_COLUMNS = {"id", "paper", "origin", "url", "code", "citing", "cited", *ID_COLUMNS}
"""In these columns, a hyperlink is read as its URL and not as its text."""


@dataclass(frozen=True, eq=False)
class Kind:
    name: str
    required: tuple[str, ...]
    synonyms: dict[str, str]
    """For each column, the headings that mean it, the surest first."""
    sufficient: tuple[str, ...] = ()
    """Columns of which any one will do in place of the required ones."""
    is_foreign: bool = False
    """Whether it is another program's export, with many columns that are of no interest."""

    @cached_property
    def _headings(self) -> dict[str, list[str]]:
        return {
            column: [squash(name) for name in names.split(",") if name]
            for column, names in self.synonyms.items()
        }

    def locate(self, header: list[str]) -> dict[str, int]:
        """Find the index of each known column, ignoring case and punctuation in headings."""
        headings = [squash(cell) if len(cell) < 60 else "" for cell in header]
        places = {}
        for column, names in self._headings.items():
            if name := next((name for name in names if name in headings), None):
                places[column] = headings.index(name)
        return places


RESULTS = Kind(
    "results",
    required=("task", "dataset", "metric", "value"),
    synonyms={
        "task": "task, task name",
        "dataset": "dataset, dataset name, benchmark, data",
        "metric": "metric, metric name, measure",
        "value": "value, score, metric value, result",
        "split": "split",
        "id": "id, result id, row id",
        "method": "method, method name, model, model name, system",
        "paper": "paper, paper id, reporting paper, reported in",
        "arxiv": ID_COLUMNS["arxiv"],
        "doi": ID_COLUMNS["doi"],
        "url": "paper url, paper link",
        "title": "paper title",
        "origin": "origin, origin paper, origin id, method origin, introduced in",
        "direction": "direction, better",
        "higher": "higher is better",
        "lower": "lower is better",
        "unit": "unit, units",
        "date": "date, result date, paper date, year",
        "code": "code, repository, repo, code url, implementation, github",
        "config": "config, configuration, setting, settings",
    },
)
CITATIONS = Kind(
    "citations",
    required=("citing", "cited"),
    synonyms={
        "citing": "citing, citing id, citing paper, citing paper id, citing doi, citer, "
        "source, source id, src, from, from id, from node id, paper, paper id, id",
        "cited": "cited, cited id, cited paper, cited paper id, cited doi, reference, "
        "target, target id, dst, to, to id, to node id, cites, reference id",
    },
)
PAPERS = Kind(
    "papers",
    required=("id",),
    sufficient=("title", "url", *ID_COLUMNS),
    synonyms={
        "id": "id, paper id, identifier, paper",
        "title": "title, paper title, document title, article title",
        "year": "year, publication year, pub year",
        "date": "date, publication date, published, date published, pub date",
        "authors": "authors, author, author names, contributors",
        "venue": "venue, journal, conference, booktitle, publication title, source title, "
        "journal title, journal name, publication, pub title",
        "abstract": "abstract, abstract note",
        "url": "url, link, paper url",
        "ids": "ids, other ids",
        "complete": "references complete",
        **ID_COLUMNS,
    },
)
EXPORTED = {
    "title": "title, item title, article title, document title, ti",
    "authors": "authors, author, au",
    "full names": "author full names, af",
    "year": "year, publication year, pub year, pub date, py",
    "day": "",
    "venue": "venue, publication title, source title, journal book, journal, so",
    "proceedings": "booktitle, anthology title, book series title",
    "abstract": "abstract, abstract note, ab",
    "doi": "doi, item doi, di",
    "pmid": "pmid, pubmed id, pm",
    "arxiv": ID_COLUMNS["arxiv"],
    "accession": "eid, ut, ut unique wos id, ut unique id",
    "ids": "",
    "own id": "",
    "url": "url, link",
    "type": "item type, type",
    "number": "number",
    "volume": "volume",
    "pages": "pages, page start, start page, bp",
    "extra": "extra",
    "cited": "references, cited references, cr",
    "cited count": "cited reference count, nr",
    **dict.fromkeys(("author ids", "orcids", "citers"), ""),
}


def _export(name: str, *required: str, more: dict[str, str] | None = None, **signs: str) -> Kind:
    """`signs` are the columns that tell this export from others, and from a table of papers.

    `more` gives its own headings for optional columns.
    """
    synonyms = EXPORTED | signs | (more or {})
    return Kind(name, ("title", *required, *signs), synonyms, is_foreign=True)


ZOTERO = _export("Zotero", key="key", type="item type")
SCOPUS = _export("Scopus", venue="source title", sign="eid, author s id, references")
WEB_OF_SCIENCE = _export("Web of Science", "accession", sign="pt, publication type")
PUBMED = _export("PubMed", "pmid", venue="journal book")
SPRINGER = _export("Springer", doi="item doi")
OPENCITATIONS_META = _export("OpenCitations Meta", ids="id", year="pub date", sign="page")
SCHOLAR = _export(
    "Google Scholar", "authors", "volume", "pages", venue="publication", sign="publisher"
)
PUBLISH_OR_PERISH = _export(
    "Publish or Perish",
    count="cites",
    sign="gs rank, article url, cites url, ecc, cites per year, query date",
    more={"venue": "source", "url": "article url"},
)
IEEE = _export("IEEE Xplore", title="document title", sign="pdf link, ieee terms, isbns")
ACM = _export("ACM", sign="num pages", place="article no")
LENS = _export(
    "Lens",
    sign="lens id",
    more={
        "own id": "lens id",
        "authors": "author s",
        "day": "date published",
        "url": "source urls",
    },
)
DIMENSIONS = _export(
    "Dimensions",
    sign="publication id",
    year="pub year",
    more={
        "own id": "publication id",
        "venue": "source title, source title anthology title",
        "day": "publication date",
        "pages": "pagination",
        "url": "source linkout",
    },
)
OPENALEX = _export(
    "OpenAlex",
    sign="authorships author display name, primary location source display name, referenced works, "
    "primary location display name, display name, work id",
    more={
        "title": "title, display name",
        "own id": "id, work id, openalex id",
        "authors": "authorships author display name, author names, author, authors",
        "author ids": "authorships author id, author ids",
        "orcids": "authorships author orcid, author orcids, orcid",
        "day": "publication date, date",
        "venue": "primary location source display name, primary location display name, "
        "host venue display name, source, venue, journal",
        "pmid": "ids pmid, pmid",
        "url": "locations landing page url, primary location landing page url",
        "pages": "biblio first page",
        "cited": "referenced works, cites",
        "cited count": "referenced works count",
        "citers": "cited by count, citation count",
    },
)
OPENCITATIONS = Kind(
    "OpenCitations",
    required=("citing", "cited", "timespan"),
    is_foreign=True,
    synonyms={name: name for name in ("citing", "cited", "timespan")},
)
RETRACTIONS = Kind(
    "retractions",
    ("doi", "nature"),
    {
        "doi": "original paper doi",
        "pmid": "original paper pubmed id",
        "nature": "retraction nature",
        "title": "title",
        "reason": "reason",
    },
    is_foreign=True,
)
KINDS = (
    RETRACTIONS,
    *(RESULTS, CITATIONS, PAPERS, OPENCITATIONS),
    *(ZOTERO, SCOPUS, WEB_OF_SCIENCE, PUBMED, SPRINGER, OPENCITATIONS_META),
    *(SCHOLAR, PUBLISH_OR_PERISH, IEEE, ACM, LENS, DIMENSIONS, OPENALEX),
)
