"""Semantic Scholar: answers of its API, and lines of its bulk files, whose keys are lower case."""

from collections.abc import Iterator
from typing import Any

from pydantic import Field

from citewalk.graph.model import ids
from citewalk.graph.model.records import CitationContext, Citations, PaperRecord, Record
from citewalk.graph.model.text import clean
from citewalk.loaders import fields
from citewalk.loaders.bibliographies.titles import without_tex
from citewalk.loaders.containers import jsonfile
from citewalk.loaders.containers.jsonfile import Shape, keys_in, shaped
from citewalk.loaders.input.file import Format, InputFile
from citewalk.loaders.tables.citations import batches

_SCHEMES = {name: name for name in ("arxiv", "doi", "acl", "mag", "corpusid")} | {"pubmed": "pmid"}


class _Author(Shape):
    name: str | None = None
    id: str | None = Field(None, alias="authorId")


class _Paper(Shape):
    paperid: str = ""
    sha: str = ""
    corpusid: str = ""
    externalids: dict[str, str | None] = Field(default_factory=dict)
    title: str = ""
    year: int | None = None
    publicationdate: str = ""
    authors: tuple[_Author, ...] = ()
    venue: str = ""
    abstract: str = ""
    citationcount: int | None = None
    referencecount: int | None = None


class _Edge(Shape):
    contexts: tuple[str, ...] = ()
    intents: tuple[str | list[str] | None, ...] = ()


def paper_record(file: InputFile, place: str, raw: object) -> PaperRecord:
    lowered = {key.lower(): value for key, value in raw.items()} if isinstance(raw, dict) else raw
    paper = shaped(file, place, _Paper, lowered)
    external = {name.lower(): value for name, value in paper.externalids.items()}
    spellings = {"corpusid": paper.corpusid, "s2": paper.paperid or paper.sha}
    spellings |= {scheme: text for name, scheme in _SCHEMES.items() if (text := external.get(name))}
    if not (known := fields.ids_in_schemes(file, place, spellings)):
        raise ValueError("the paper has a null id, so it is only counted")
    return fields.lenient(
        file,
        place,
        PaperRecord,
        ids=known,
        title=fields.published(without_tex(paper.title)),
        year=paper.year,
        date=file.optional(place, fields.read_date, paper.publicationdate),
        **fields.authors((author.name, [f"s2:{author.id}"]) for author in paper.authors),
        venue=fields.published(paper.venue),
        abstract=fields.published(paper.abstract),
        anthology_doi=ids.anthology_doi([external.get("doi")]),
        declared_citers=paper.citationcount,
        declared_references=paper.referencecount or None,
    )


def context_records(
    file: InputFile, place: str, raw: object, citing: str, cited: str
) -> list[Record]:
    edge = shaped(file, place, _Edge, raw)
    lists = ([part] if isinstance(part, str) else part or () for part in edge.intents)
    intents = {intent for some in lists for intent in some}
    said = {"sentences": tuple(filter(str.strip, edge.contexts)), "intents": tuple(intents)}
    if not any(said.values()):
        return []
    return [fields.lenient(file, place, CitationContext, citing=citing, cited=cited, **said)]


def listed_records(
    file: InputFile, place: str, raw: dict[str, Any], subject: str | None
) -> list[Record]:
    """Read an item of `/references` or `/citations`. `subject` is the paper whose list it is in."""
    is_reference = "citedPaper" in raw
    other = paper_record(file, place, raw["citedPaper" if is_reference else "citingPaper"])
    if not subject:
        return [other]
    pair = (subject, other.ids[0]) if is_reference else (other.ids[0], subject)
    return [other, Citations.of([pair]), *context_records(file, place, raw, *pair)]


def with_lists(file: InputFile, place: str, raw: Any) -> list[Record]:
    """Read a paper and its nested lists. The API truncates them silently, so counts are checked."""
    paper = paper_record(file, place, raw)
    own, others, pairs = paper.ids[0], [], []
    for side in ("references", "citations"):
        for item in raw[side] if isinstance(raw.get(side), list) else ():
            if isinstance(item, dict) and item.get("paperId"):
                others.append(other := paper_record(file, place, item))
                pairs.append((own, other.ids[0]) if side == "references" else (other.ids[0], own))
            else:
                file.counted["references and citers with a null id, which are only counted"] += 1
    if listed := len(raw["references"]) if isinstance(raw.get("references"), list) else 0:
        paper.references_complete = listed >= (paper.declared_references or 0)
        paper.declared_references = max(listed, paper.declared_references or 0)
    return [paper, *others, Citations.of(pairs)] if pairs else [paper]


def _read_papers(file: InputFile) -> Iterator[Record]:
    for place, raw in jsonfile.items(file):
        if not isinstance(raw, dict) or "data" not in raw:
            yield from file.record(place, with_lists, file, place, raw, key=hash(repr(raw)))
        elif not isinstance(raw["data"], list):
            file.notes.append("the service withheld this list")
        else:
            for number, item in enumerate(raw["data"], 1):
                yield from file.record(f"item {number}", _item, file, f"item {number}", item)


def _item(file: InputFile, place: str, raw: object) -> list[Record]:
    if not isinstance(raw, dict) or not raw.keys() & {"citedPaper", "citingPaper"}:
        return with_lists(file, place, raw)
    is_reference = "citedPaper" in raw
    subject = file.options.cited_by if is_reference else file.options.cites
    if not subject and file.is_first("whose list"):
        option = "--cited-by" if is_reference else "--cites"
        file.notes.append(f"it does not say whose list it is. {option} PAPER adds the citations")
    return listed_records(file, place, raw, subject)


def _read_citations(file: InputFile) -> Iterator[Record]:
    # Two passes, since the sentences of a bulk file are far too many to hold until its batch ends.
    quiet = file.untallied()
    yield from batches(file, ((place, *ends) for place, ends, _ in _edges(file)))
    for place, ends, raw in _edges(quiet):
        if raw.get("contexts") or raw.get("intents"):
            known = [quiet.optional("", ids.normalise, end) for end in ends]
            if known[0] and known[1]:
                yield from context_records(file, place, raw, known[0], known[1])


def _edges(file: InputFile) -> Iterator[tuple[str, tuple[str, str], dict[str, Any]]]:
    for place, item in jsonfile.items(file):
        raw = item if isinstance(item, dict) else {}
        citing, cited = (
            clean(f"corpusid:{raw[end]}") if raw.get(end) else ""
            for end in ("citingcorpusid", "citedcorpusid")
        )
        yield place, (citing, cited), raw


CITATIONS = Format(
    "s2-citations", lambda file: "citingcorpusid" in keys_in(file.head), _read_citations
)
PAPERS = Format(
    "s2-papers",
    lambda file: bool({"paperId", "corpusid"} & keys_in(file.head)),
    _read_papers,
    takes_subject=True,
)
