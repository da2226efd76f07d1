"""Finding papers, boards, methods and datasets by the words of their names."""

from contextlib import suppress
from typing import Annotated

from pydantic import Field

from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model import ids
from citewalk.graph.model.nodes import SEARCHED_KINDS
from citewalk.graph.model.records import Model
from citewalk.graph.model.text import words
from citewalk.graph.questions.shared.answers import Advice, Page, Window
from citewalk.graph.questions.shared.naming import checked
from citewalk.graph.questions.shared.options import DEFAULT_LIMIT, About, Limit, Offset
from citewalk.graph.stores.reader import Reader, SearchHit


class SearchItem(Model):
    kind: str = Field(examples=["paper"])
    id: str = Field(examples=["arxiv:2205.01068"])
    name: str = Field(examples=["OPT: Open Pre-trained Transformer Language Models"])
    weight: int = Field(description="A paper's citers, or the results of a board or method.")


class Search(Page[SearchItem]):
    """Exact matches first, then by weight, then by id."""


def search(
    graph: Reader,
    q: Annotated[str, About("Words, or a paper's id.", words=True)],
    *,
    kind: Annotated[str | None, About("Only paper, benchmark, method or dataset.")] = None,
    prefix: Annotated[bool, About("The last word may be unfinished.")] = False,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> Search:
    """Find papers, boards, methods and datasets by the words of their names."""
    window = Window(limit, offset)
    if kind not in (None, *SEARCHED_KINDS):
        raise InvalidInputError(f"kind must be one of {', '.join(SEARCHED_KINDS)}.")
    text = checked(q)
    hits = _by_id(graph, text) if kind in (None, "paper") else []
    total = len(hits)
    if not hits and (asked := words(text)):
        for searched in [kind] if kind else SEARCHED_KINDS:
            matches, first = graph.search(searched, asked, window.end, prefix=prefix)
            total += matches
            hits += first
    hits.sort(key=lambda hit: (not hit.exact, -hit.weight, hit.id, hit.kind))
    return Search(
        **window.of(total),
        items=[SearchItem(**hit._asdict()) for hit in window.cut(hits)],
        advice=[]
        if total
        else [Advice.of("no-match", "No title or name holds all of these words.")],
    )


def _by_id(graph: Reader, text: str) -> list[SearchHit]:
    with suppress(ids.BadIdError):
        spelled = ids.normalise(text)
        if ids.scheme_of(spelled) != "id" and (found := graph.paper_with(spelled)):
            paper = graph.papers([found])[found]
            return [SearchHit("paper", paper.id, paper.name, exact=True, weight=paper.citers)]
    return []
