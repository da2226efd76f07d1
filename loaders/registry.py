"""Every format that `load` knows. The first that recognises a file reads it."""

from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model.text import shorten
from citewalk.loaders.dumps import openalex, opencitations, semantic_scholar
from citewalk.loaders.libraries import bibtex, csl, ris, zotero
from citewalk.loaders.model_index import card, metafile
from citewalk.loaders.pages import cited_by, leaderboard
from citewalk.loaders.paperswithcode import catalogues, evaluations, parquet
from citewalk.loaders.paperswithcode import papers as pwc_papers
from citewalk.loaders.reading import Format
from citewalk.loaders.tables import citations, edge_list, papers, results

FORMATS = (
    parquet.FORMAT,
    evaluations.FORMAT,
    pwc_papers.CODE_LINKS,
    pwc_papers.PAPERS,
    catalogues.DATASETS,
    catalogues.METHODS,
    semantic_scholar.CITATIONS,
    semantic_scholar.PAPERS,
    openalex.FORMAT,
    csl.FORMAT,
    leaderboard.FORMAT,
    cited_by.FORMAT,
    card.FORMAT,
    metafile.FORMAT,
    ris.FORMAT,
    bibtex.FORMAT,
    zotero.FORMAT,
    opencitations.FORMAT,
    results.FORMAT,
    citations.FORMAT,
    papers.FORMAT,
    edge_list.FORMAT,
)


def format_called(name: str) -> Format:
    for known in FORMATS:
        if known.name == name.lower():
            return known
    names = ", ".join(known.name for known in FORMATS)
    raise InvalidInputError(f"There is no format {shorten(name)!r}. The formats are {names}.")


def recognise(head: str) -> Format | None:
    return next((known for known in FORMATS if known.recognises(head)), None)
