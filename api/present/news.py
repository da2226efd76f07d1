"""News in words, for the terminal, pages, reports and the feed."""

from citewalk.api.present import wording
from citewalk.graph.model.text import count, shorten
from citewalk.graph.questions.news.news import Entrant, News, NewsItem

_NOUNS = {
    "record": "new record",
    "rank": "changed rank",
    "result": "new result",
    "citer": "new citer",
}


def finding(answer: News) -> str:
    if not answer.since:
        return "There is no news."
    kinds = [count(number, _NOUNS[kind]) for kind, number in answer.by_kind.items() if number]
    watched = count(answer.watched, "watched thing")
    return f"{wording.in_words(kinds) or 'No news'} on {watched}, since {answer.since[:10]}."


def headline(item: NewsItem) -> str:
    if item.citer:
        cited = [wording.short_title(paper, 70) for paper in item.cited]
        others = f", and cites {wording.listing(cited[1:], 2)}" * bool(cited[1:])
        return f"{shorten(item.citer.name, 150)} {wording.cites(item.purposes)} {cited[0]}{others}."
    assert item.result
    assert item.benchmark
    who, board, score = _called(item.result), item.benchmark.name, item.result.score
    rival = item.rival and f"{_called(item.rival)} with {_score(item.rival, named=False)}"
    if item.kind == "record":
        return f"{who} now leads {board} with {_score(item.result)}, ahead of {rival}."
    place = score and score.rank and wording.rank(score.rank, item.ranked or 0)
    if item.kind == "result":
        standing = f": rank {place}" if place and item.ranked != 1 else ""
        return f"{who} is new on {board}{f' with {_score(item.result)}' * bool(score)}{standing}."
    if not item.was:
        return f"{who} is now first on {board} with {_score(item.result)}."
    verb = "fell" if score and item.was < (score.rank or 0) else "rose"
    leader = f" The leader is {rival}." * bool(rival)
    change = f"{verb} from rank {item.was} to {place} on {board}"
    return f"{who}, with {_score(item.result)}, {change}.{leader}"


def evidence(item: NewsItem) -> str:
    """The citing sentence, or the paper of a result."""
    if item.citer:
        return wording.why(item) or ""
    paper = item.result and item.result.paper
    return f"From {shorten(paper.name, 150)}" if paper and paper.title else ""


def dated(item: NewsItem) -> str:
    return wording.marked(item.date or "", "older work", item.is_older) * (item.kind != "rank")


def subjects(item: NewsItem) -> str:
    return wording.listing([shorten(one.name, 60) for one in (item.subject, *item.also)], 3, "; ")


def _called(entrant: Entrant) -> str:
    name = wording.called(entrant.method, entrant.paper, 60) or "A nameless result"
    marks = [*entrant.protocol, *["reproduced"] * (entrant.provenance == "reproduced")]
    return name + wording.protocol(marks)


def _score(entrant: Entrant, named: bool = True) -> str:
    if not (score := entrant.score):
        return ""
    return wording.scores([score]) if named else wording.as_written(score.text)
