"""Searches for papers, boards, methods and datasets."""

from collections import Counter, defaultdict
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from citewalk.graph.answers.answer import Action, Advice, Page, Window
from citewalk.graph.answers.options import DEFAULT_LIMIT, About, Limit, Offset
from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model import ids
from citewalk.graph.model.nodes import SEARCHED_KINDS, Method, Result
from citewalk.graph.model.person_names import read_name
from citewalk.graph.model.records import Model
from citewalk.graph.model.text import words
from citewalk.graph.names.naming import as_id, checked, paper_by_id, public_id
from citewalk.graph.names.spelling import terms_of, without_typos
from citewalk.graph.questions.search.grounds import Grounds, grounds_of
from citewalk.graph.questions.search.meaning import chosen_model
from citewalk.graph.questions.search.relevance import best_matches, leading, why
from citewalk.graph.questions.search.sentences import Hit, ranked, terms_of_art
from citewalk.graph.stores.reader import Reader, SearchHit, Terms

_A_NAME = 2
"""A text of more words is taken for a sentence, and need not be matched whole."""
_BEST, _PEOPLE = 30, 5
_BY_WORDS = Advice.of("by-words", "Ranked by words and citations, with no sentence model.")


class SearchItem(Model):
    kind: str = Field(examples=["paper"])
    id: str = Field(examples=["arxiv:2205.01068"])
    name: str = Field(examples=["OPT: Open Pre-trained Transformer Language Models"])
    weight: int = Field(description="A paper's citers, or the results of a board or method.")
    year: int | None = None
    first_author: str | None = None
    citers: int | None = None
    results: int = Field(description="How many results the paper, board or method has.")
    why: str = Field(examples=["its title has attention, long; cited by 4 good matches"])
    origin: str | None = Field(None, description="The title of a method's origin paper.")


class Search(Page[SearchItem], Grounds):
    """The most relevant first. Word forms, typos, authors and abstracts all match."""

    _main_list: ClassVar[str] = "items"

    model: str | None = Field(description="The sentence model that ranked too, if one did.")
    authors: list[str] = Field(description="People of that name, or who wrote several of the best.")


def search(
    graph: Reader,
    q: Annotated[
        str, About("A name, a title, a sentence, an abstract or a paper's id.", words=True)
    ],
    *,
    kind: Annotated[str | None, About("Only paper, benchmark, method or dataset.")] = None,
    prefix: Annotated[bool, About("The last word may be unfinished.")] = False,
    sort: Annotated[
        Literal["best", "weight"], About("By relevance, or by citers and results alone.")
    ] = "best",
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> Search:
    """Find papers, boards, methods and datasets, and where an idea is evaluated."""
    window = Window(limit, offset)
    if kind not in (None, *SEARCHED_KINDS):
        raise InvalidInputError(f"kind must be one of {', '.join(SEARCHED_KINDS)}.")
    text, kinds = checked(q), [kind] if kind else SEARCHED_KINDS
    hits = _by_id(graph, text) if "paper" in kinds else []
    total, remarks, model, idea = len(hits), list[Advice](), None, list[Hit]()
    if not hits and words(text) and not public_id(text):
        terms = terms_of(text, prefix)
        total, hits = best_matches(graph, text, terms, kinds, window.end)
        is_sentence = len(terms) > _A_NAME and not (prefix and total)
        if not total and not is_sentence and (mended := without_typos(graph, text, kinds)):
            total, hits = best_matches(graph, mended, terms_of(mended, prefix), kinds, window.end)
            remarks.append(Advice.of("typo", f"Nothing matches as typed. Showing “{mended}”."))
        if "paper" in kinds and (is_sentence or (not total and terms[1:])):
            model = None if prefix else chosen_model()
            idea = ranked(graph, text, model)
            lead = leading(graph, text, terms, hits)
            others = (
                SearchHit("paper", h.paper.id, h.paper.name, False, h.paper.citers) for h in idea
            )
            more, hits = total - len(hits), list(dict.fromkeys([*lead, *others, *hits]))
            total = len(hits) + more
            if idea and (added := terms_of_art(text)):
                remarks.append(Advice.of("terms-added", f"Searched also for: {'; '.join(added)}."))
            remarks += [_BY_WORDS] * bool(idea and not model and not prefix)
    if sort == "weight":
        hits.sort(key=lambda hit: (-hit.weight, hit.kind, hit.id))
    if not total and (absent := public_id(text)):
        fetch = Action.of("fetch", papers=[absent])
        remarks.append(Advice.of("not-loaded", f"{absent} is not in the store.", fetch))
    elif not total:
        remarks.append(Advice.of("no-match", "No title or name has any of these words."))
    reasons = {hit.paper.id: hit.why for hit in idea}
    best = [hit for hit in hits[:_BEST] if hit.kind == "paper"]
    papers = [hit.id for hit in hits if hit.kind == "paper"]
    is_whole = not (prefix or offset or kind)
    people, is_a_person = _authors(graph, text, best) if is_whole else ([], False)
    return Search(
        **window.of(total),
        **dict(grounds_of(graph, papers) if is_whole and not is_a_person else Grounds()),
        items=_items(graph, window.cut(hits), reasons, terms_of(text, prefix)),
        model=model and model.name,
        authors=people,
        advice=remarks,
    )


def _authors(graph: Reader, text: str, best: list[SearchHit]) -> tuple[list[str], bool]:
    """The people whom the text names, and True; or else those behind the best papers."""
    spellings = defaultdict[object, Counter[str]](Counter)
    for author in (a for some in graph.bylines([hit.id for hit in best]).values() for a in some):
        if (name := read_name(author.name)).is_full:
            spellings[name.first, name.family][author.name] += 1
    papers = {min(own, key=lambda n: (-own[n], n)): own.total() for own in spellings.values()}
    named = [name for name in papers if set(words(text)) <= set(words(name))]
    people = named or [name for name in papers if papers[name] > 2]
    return sorted(people, key=lambda name: (-papers[name], name))[:_PEOPLE], bool(named)


def _by_id(graph: Reader, text: str) -> list[SearchHit]:
    """A plain word is searched for as a word, even if some table uses it as an id."""
    if ids.scheme_of(as_id(text) or "id") == "id" and not public_id(text):
        return []
    papers = graph.papers(list(filter(None, [paper_by_id(graph, text)])))
    return [SearchHit("paper", p.id, p.name, exact=True, weight=p.citers) for p in papers.values()]


def _items(
    graph: Reader, hits: list[SearchHit], reasons: dict[str, str], terms: Terms
) -> list[SearchItem]:
    papers = graph.papers([hit.id for hit in hits if hit.kind == "paper"])
    bylines, reported = graph.bylines(papers), graph.pointing_to(Result, "REPORTED_IN", papers)
    results = Counter(result.paper.paper for result in reported if result.paper)
    items = [
        SearchItem(**hit._asdict(), results=hit.weight, why=reasons.get(hit.id) or why(hit, terms))
        for hit in hits
    ]
    for item in (item for item in items if item.kind == "paper"):
        appeared = papers[item.id].appeared
        item.year, item.citers = int(appeared[:4]) if appeared else None, item.weight
        item.results = results[item.id]
        item.first_author = next((author.name for author in bylines.get(item.id, ())), None)
    methods = graph.nodes(Method, [hit.id for hit in hits if hit.kind == "method"])
    origins = {method.id: method.origin.paper for method in methods.values() if method.origin}
    titled = graph.papers(origins.values())
    for item in (item for item in items if item.kind == "method" and item.id in origins):
        item.origin = titled[origins[item.id]].name
    return items
