"""News in words, for the terminal, pages, reports and the feed."""

from citewalk.api.present import wording
from citewalk.graph.answers.answer import PaperRef
from citewalk.graph.model.text import count, shorten
from citewalk.graph.questions.news.news import Entrant, News, NewsItem

_NOUNS = {"rank": "changed rank", "paper": "added paper"}


def finding(answer: News) -> str:
    if not answer.since:
        return "There is no news."
    kinds = [count(n, _NOUNS.get(kind, f"new {kind}")) for kind, n in answer.by_kind.items() if n]
    watched = count(answer.watched, "thing is", "things are")
    return f"{wording.in_words(kinds) or 'No news'} since {answer.since[:10]}. {watched} watched."


def headline(item: NewsItem) -> str:
    if item.result and item.benchmark:
        return _on_a_board(item, item.result, item.benchmark.name)
    title = f"“{shorten(item.paper.name if item.paper else '', 150)}”"
    if not item.cited:
        verb = "now counts as a" if item.is_older else "is a new"
        return f"{title} {verb} paper of {item.subject.name}."
    first, *others = (wording.short_title(paper, 70) for paper in item.cited)
    also = f" It also cites {wording.listing(others, 2, '; ')}." * bool(others)
    return f"{title} {wording.cites(item.purposes)} {first}.{also}"


def paper_of(item: NewsItem) -> PaperRef | None:
    return item.result.paper if item.result else item.paper


def evidence(item: NewsItem) -> str:
    """The citing sentence, or the paper of a result."""
    paper = item.result and item.result.paper
    return f"From {shorten(paper.name, 150)}" if paper and paper.title else wording.why(item) or ""


def dated(item: NewsItem) -> str:
    return wording.marked(item.date or "", "older work", item.is_older) * (item.kind != "rank")


def subjects(item: NewsItem) -> str:
    return wording.listing([shorten(one.name, 60) for one in (item.subject, *item.also)], 3, "; ")


def _on_a_board(item: NewsItem, own: Entrant, board: str) -> str:
    score = f" with {wording.scores([own.score])}" if own.score else ""
    rank = own.score and own.score.rank
    place = wording.rank(rank, item.ranked or 0)
    rival = item.rival and f"{_called(item.rival)} with {_value(item.rival)}"
    if item.kind == "result":
        standing = f": rank {place}" * bool(rank and item.ranked != 1)
        apart = f" The board is ranked by {item.main_metric}." * bool(item.main_metric)
        return f"{_called(own)} is new on {board}{score}{standing}.{apart}"
    if own.was and rank and rank > 1:
        change = f"{'fell' if rank > own.was else 'rose'} from rank {own.was} to {place}"
        moved = f"{_called(own)}{score} {change} on {board}."
        return f"{moved} {rival} is first." if rival else moved
    lead = f"{_called(own)} now {'shares the lead of' if item.is_tied else 'leads'} {board}{score}"
    if own.was:
        lead += f", up from rank {own.was}"
    if item.rival and item.rival.was and item.rival.score:
        return f"{lead}. {rival} fell from rank 1 to {item.rival.score.rank}."
    return f"{lead}, ahead of {rival}." if rival else f"{lead}."


def _called(entrant: Entrant) -> str:
    paper = entrant.paper and f"“{wording.short_title(entrant.paper, 60)}”"
    name = shorten(entrant.method or "", 60) or paper or "A result"
    marks = [*entrant.protocol, *["reproduced"] * (entrant.provenance == "reproduced")]
    return name + wording.protocol([mark for mark in marks if mark not in name.lower()])


def _value(entrant: Entrant) -> str:
    return wording.as_written(entrant.score.text) if entrant.score else ""
