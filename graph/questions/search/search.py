"""Searches for papers, boards, methods and datasets."""

from collections import Counter
from typing import Annotated, Literal

from pydantic import Field

from citewalk.graph.answers.answer import Action, Advice, Page, Window
from citewalk.graph.answers.options import DEFAULT_LIMIT, About, Limit, Offset
from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model import ids
from citewalk.graph.model.nodes import SEARCHED_KINDS, Method, Result
from citewalk.graph.model.records import Model
from citewalk.graph.model.text import words
from citewalk.graph.names.naming import as_id, checked, paper_by_id, public_id
from citewalk.graph.names.spelling import terms_of, without_typos
from citewalk.graph.questions.search.relevance import best_matches
from citewalk.graph.stores.reader import Reader, SearchHit


class SearchItem(Model):
    kind: str = Field(examples=["paper"])
    id: str = Field(examples=["arxiv:2205.01068"])
    name: str = Field(examples=["OPT: Open Pre-trained Transformer Language Models"])
    weight: int = Field(description="A paper's citers, or the results of a board or method.")
    year: int | None = None
    first_author: str | None = None
    citers: int | None = None
    results: int = Field(description="How many results the paper, board or method has.")
    origin: str | None = Field(None, description="The title of a method's origin paper.")


class Search(Page[SearchItem]):
    """The most relevant first. Word forms, typos, authors and abstracts all match."""


def search(
    graph: Reader,
    q: Annotated[str, About("Words, or a paper's id.", words=True)],
    *,
    kind: Annotated[str | None, About("Only paper, benchmark, method or dataset.")] = None,
    prefix: Annotated[bool, About("The last word may be unfinished.")] = False,
    sort: Annotated[
        Literal["best", "weight"], About("By relevance, or by citers and results alone.")
    ] = "best",
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> Search:
    """Find papers, boards, methods and datasets."""
    window = Window(limit, offset)
    if kind not in (None, *SEARCHED_KINDS):
        raise InvalidInputError(f"kind must be one of {', '.join(SEARCHED_KINDS)}.")
    text, kinds = checked(q), [kind] if kind else SEARCHED_KINDS
    hits = _by_id(graph, text) if "paper" in kinds else []
    total, remarks = len(hits), []
    if not hits and words(text) and not public_id(text):
        total, hits = best_matches(graph, text, terms_of(text, prefix), kinds, window.end)
        if not total and (mended := without_typos(graph, text, kinds)):
            total, hits = best_matches(graph, mended, terms_of(mended, prefix), kinds, window.end)
            remarks.append(Advice.of("typo", f"Nothing matches as typed. Showing “{mended}”."))
    if sort == "weight":
        hits.sort(key=lambda hit: (-hit.weight, hit.kind, hit.id))
    if not total and (absent := public_id(text)):
        fetch = Action.of("fetch", papers=[absent])
        remarks.append(Advice.of("not-loaded", f"{absent} is not in the store.", fetch))
    elif not total:
        remarks.append(Advice.of("no-match", "No title or name contains all of these words."))
    return Search(**window.of(total), items=_items(graph, window.cut(hits)), advice=remarks)


def _by_id(graph: Reader, text: str) -> list[SearchHit]:
    """A plain word is searched for as a word, even if some table uses it as an id."""
    if ids.scheme_of(as_id(text) or "id") == "id" and not public_id(text):
        return []
    papers = graph.papers(list(filter(None, [paper_by_id(graph, text)])))
    return [SearchHit("paper", p.id, p.name, exact=True, weight=p.citers) for p in papers.values()]


def _items(graph: Reader, hits: list[SearchHit]) -> list[SearchItem]:
    papers = [hit.id for hit in hits if hit.kind == "paper"]
    details = graph.details(papers)
    reported = graph.pointing_to(Result, "REPORTED_IN", papers)
    results = Counter(result.paper.paper for result in reported if result.paper)
    items = [SearchItem(**hit._asdict(), results=hit.weight) for hit in hits]
    for item in (item for item in items if item.kind == "paper"):
        item.year, item.citers, item.results = details[item.id].year, item.weight, results[item.id]
        item.first_author = next(iter(details[item.id].authors), None)
    methods = graph.nodes(Method, [hit.id for hit in hits if hit.kind == "method"])
    origins = {method.id: method.origin.paper for method in methods.values() if method.origin}
    titled = graph.papers(origins.values())
    for item in (item for item in items if item.kind == "method" and item.id in origins):
        item.origin = titled[origins[item.id]].name
    return items
