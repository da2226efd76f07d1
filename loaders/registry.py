"""Every format and container that `load` knows. The first that recognises a file reads it."""

from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model.text import shorten
from citewalk.loaders.bibliographies import bibtex, csl, endnote, tagged
from citewalk.loaders.containers import excel, markdown, parquet
from citewalk.loaders.dumps import openalex, opencitations, semantic_scholar
from citewalk.loaders.input.file import Format, InputFile
from citewalk.loaders.model_index import card, metafile
from citewalk.loaders.pages import cited_by, leaderboard
from citewalk.loaders.papers import formats as paper_formats
from citewalk.loaders.papers import table_parts
from citewalk.loaders.paperswithcode import catalogues, evaluations, opencodepapers
from citewalk.loaders.paperswithcode import papers_and_code as pwc_papers
from citewalk.loaders.paperswithcode import parquet as pwc_parquet
from citewalk.loaders.results import (
    eval_results,
    every_eval_ever,
    inspect_log,
    lm_eval,
    lm_eval_table,
    mteb,
    wide,
)
from citewalk.loaders.tables import (
    citations,
    edge_list,
    exported,
    paper_table,
    results,
    retractions,
)

FORMATS = (
    inspect_log.FORMAT,
    every_eval_ever.FORMAT,
    lm_eval_table.FORMAT,
    *paper_formats.FORMATS,
    pwc_parquet.FORMAT,
    opencodepapers.FORMAT,
    lm_eval.FORMAT,
    *mteb.FORMATS,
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
    eval_results.FORMAT,
    tagged.RIS,
    tagged.WEB_OF_SCIENCE,
    tagged.PUBMED,
    endnote.FORMAT,
    bibtex.FORMAT,
    retractions.FORMAT,
    *exported.FORMATS,
    opencitations.FORMAT,
    results.FORMAT,
    citations.FORMAT,
    wide.FORMAT,
    paper_table.FORMAT,
    edge_list.FORMAT,
)
CONTAINERS = [(kind.recognises, kind.parts) for kind in (parquet, excel, table_parts, markdown)]
"""A file in no known format may hold tables or bibliographies that are in one."""


def format_called(name: str) -> Format:
    for known in FORMATS:
        if known.name == name.lower():
            return known
    names = ", ".join(known.name for known in FORMATS)
    raise InvalidInputError(f"There is no format {shorten(name)!r}. The formats are {names}.")


def recognise(file: InputFile) -> Format | None:
    named = file.options.format
    if excel.recognises(file) or table_parts.recognises(file):  # They would pass for papers.
        return None
    candidates = [format_called(named)] if named else FORMATS
    return next((known for known in candidates if known.recognises(file)), None)


def parts_of(file: InputFile) -> list[InputFile]:
    return next((list(parts(file)) for recognises, parts in CONTAINERS if recognises(file)), [])
