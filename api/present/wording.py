"""Short texts for people, shared by the terminal, the reports and the explorer."""

import re
from collections.abc import Iterable, Mapping, Sequence
from urllib.parse import urlsplit

from citewalk.graph.answers.answer import PaperRef, PurposeCounts
from citewalk.graph.answers.evidence import PathEdge, PathNode
from citewalk.graph.model.edges import EDGES
from citewalk.graph.model.nodes import Score
from citewalk.graph.model.papers import IdLink, Why
from citewalk.graph.model.privacy import short_name
from citewalk.graph.model.purposes import PURPOSES, Purpose
from citewalk.graph.model.records import Setting
from citewalk.graph.model.text import count, short_names, shorten, squash
from citewalk.graph.questions.boards.best_so_far import Record
from citewalk.graph.questions.boards.methods import Account
from citewalk.graph.questions.boards.tasks import Task
from citewalk.graph.questions.impact import Impact
from citewalk.graph.questions.maps.field import Map, MapTopic
from citewalk.graph.questions.papers.citing import CitingResults
from citewalk.graph.questions.papers.reach import Linked, RankedResult
from citewalk.graph.questions.papers.show import Introduced, PaperAnswer
from citewalk.graph.questions.people.author import AuthorAnswer, Namesake
from citewalk.graph.questions.search.grounds import Leader

AGAINST_TIME = "against time: it cites a later paper, perhaps in a revision"
_NOISE = re.compile(r"\d+\.\d*(?:0{6}|9{6})\d+")
_OPAQUE = re.compile(r"\b(sota2):[0-9a-f]{24}\b")
_VERBS = {
    "uses": ("uses", "used"),
    "compares": ("compares with", "compared with"),
    "mentions": ("mentions", "mentioned"),
}
_RESTING = ", by a use somewhere in the result's paper, or by the name of its method or dataset"
_NOUNS = {"uses": "uses", "compares": "comparisons", "mentions": "mentions"}
_SERVICES = {
    "fetched/arxiv/": "arXiv",
    "fetched/s2/": "Semantic Scholar",
    "fetched/openalex/": "OpenAlex",
    "fetched/pwc/": "paperswithcode.co",
}


def cites(purposes: Sequence[Purpose], backwards: bool = False) -> str:
    """
    >>> cites(["uses", "compares"]), cites(["mentions"], backwards=True), cites([])
    ('uses and compares with', 'is mentioned by', 'cites')
    """
    active, passive = zip(*[_VERBS[p] for p in purposes] or [("cites", "cited")], strict=True)
    return f"is {' and '.join(passive)} by" if backwards else " and ".join(active)


def only(purposes: Sequence[Purpose]) -> str:
    """What a filter on purposes kept, or nothing if there was none."""
    return f"counting only {' and '.join(_NOUNS[p] for p in purposes)}" if purposes else ""


def by_purpose(counts: PurposeCounts) -> str:
    """
    >>> by_purpose(PurposeCounts(uses=1, compares=0, mentions=2, not_known=1200))
    'uses 1, compares with 0, mentions 2, not known 1,200'
    """
    named = (f"{_VERBS[purpose][0]} {getattr(counts, purpose):,}" for purpose in PURPOSES)
    return ", ".join([*named, f"not known {counts.not_known:,}"])


def verb(edge: PathEdge) -> str:
    if edge.type == "CITES":
        return cites(edge.purposes, edge.backwards)
    return EDGES[edge.type].converse if edge.backwards else EDGES[edge.type].verb


def source(name: str) -> str:
    """A source's display name: a page's site, a service's title, or a file's short name."""
    if name.startswith(("http://", "https://")):
        return urlsplit(name).netloc.removeprefix("www.") if "[" not in name else name
    return next(
        (title for prefix, title in _SERVICES.items() if name.startswith(prefix)), short_name(name)
    )


def sources(names: Iterable[str], most: int = 3) -> str:
    return listing(list(dict.fromkeys(map(source, names))), most)


def listing(names: list[str], most: int, between: str = ", ") -> str:
    shown, rest = between.join(names[:most]), len(names) - most
    return f"{shown}{between[-1]}and {rest:,} more" if rest > 0 else shown


def in_words(names: list[str]) -> str:
    """
    >>> in_words(["a"]), in_words(["a", "b", "c"])
    ('a', 'a, b and c')
    """
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def config(settings: Mapping[str, Setting]) -> str:
    return ", ".join(f"{name}={value}" for name, value in settings.items() if value is not None)


def scores(values: list[Score], most: int = 2) -> str:
    shown = ", ".join(
        f"{score.metric} {shorten(as_written(score.text), 30)}" for score in values[:most]
    )
    return shown + (f" (+{len(values) - most})" if values[most:] else "")


def as_written(raw: str) -> str:
    """A score as its source wrote it, with floating-point noise rounded off.

    >>> as_written("77.28999999999999"), as_written("0.30000000000000004%"), as_written("1.50")
    ('77.29', '0.3%', '1.50')
    """
    return _NOISE.sub(lambda number: f"{float(number[0]):.10g}", raw)


def number(value: float) -> str:
    """
    >>> number(2e9), number(1_500_000), number(12_000), number(0.1 + 0.2)
    ('2B', '1.5M', '12K', '0.3')
    """
    for scale, letter in ((1e15, ""), (1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "K")):
        if abs(value) >= max(scale, 1e4):
            return f"{value / scale:.5g}{letter}" if letter else f"{value:.5g}"
    return f"{value:.6g}"


def rank(value: int | None, of: int = 0) -> str:
    if value == of == 1:
        return "only result"
    return "-" if value is None else f"{value:,} of {of:,}" if of else f"{value:,}"


def year(paper: PaperRef | PathNode) -> str:
    """The year in which the paper first appeared, which may be before it was published."""
    return (paper.appeared or "")[:4]


def dates(paper: PaperAnswer) -> str:
    first, stated = paper.first_appeared or "", paper.date or str(paper.year or "")
    return f"{first} (published {stated})" if first[:4] < stated[:4] else first


def web_address(text: str) -> str | None:
    """The text if it is an http(s) URL. Nothing else may become a link."""
    return text if text.lower().startswith(("http://", "https://")) else None


def why(citation: Why) -> str | None:
    """The reason for a citation's purposes. Without one, the sentences that a service quotes."""
    quoted = [f"“{shorten(sentence, 300)}”" for sentence in citation.sentences]
    return citation.purpose_reason or listing(quoted, 2, " ") or None


def remarks(edge: PathEdge) -> str:
    parts = (
        edge.inferred and f"Inferred: {guess(edge.reason or '')}.",
        edge.against_time and f"{AGAINST_TIME.capitalize()}.",
        why(edge),
    )
    return " ".join(part for part in parts if isinstance(part, str))


def verdict(record: Record) -> str:
    if record.evidence and record.evidence.hops > 1:
        return f"through a path of {record.evidence.hops}"
    return record.cites_previous or ""


def citing_headline(answer: CitingResults) -> str:
    ending = "s" if answer.total == 1 else ""
    uses = "" if set(answer.via) <= {"reporting", "origin"} else f" or use{ending}"
    within = f", within {answer.depth} citations" if answer.depth > 1 else ""
    within += f", {only(answer.purposes)}" * bool(answer.purposes)
    within += f", since {answer.since}" * bool(answer.since)
    on = "".join(f" on {taken.name}" for taken in answer.taken_for if taken.kind == "task")
    return f"{count(answer.total, 'result')}{on} cite{ending}{uses} {answer.paper.name}{within}"


def citing_filters(answer: CitingResults) -> list[str]:
    roles = [role for role in ("reporting", "origin") if role in answer.via]
    alone = [f"by their {roles[0]} paper alone"] if len(roles) == 1 else []
    return alone + ["without guesses"] * (not answer.inferred)


def protocol(names: Sequence[str]) -> str:
    return f" [{', '.join(names)}]" if names else ""


def account(said: Account) -> str:
    """As in "reported 81.5, quoted by 12 papers, reproduced at 80.9 to 81.7"."""
    ends = dict.fromkeys(rerun.raw for rerun in (*said.reproduced[:1], *said.reproduced[-1:]))
    quoted = f", quoted by {count(len(said.quoted_by), 'paper')}" * bool(said.quoted_by)
    return f"reported {said.reported}{quoted}" + f", reproduced at {' to '.join(ends)}" * bool(ends)


def guessed(number: int) -> str:
    return f" ({number:,} by a guess)" if number else ""


def guess(reason: str) -> str:
    """The reason for a guess, with a site's opaque ids replaced by words."""
    return _OPAQUE.sub(lambda found: f"an entry on {found[1]}.com", reason)


def link_reason(link: IdLink) -> str:
    return f"{source(link.source)} gives them together" if link.source else link.reason


def marked(text: str, mark: str, applies: bool) -> str:
    return f"{text} ({mark})" if applies else text


def main_ones(introduced: list[Introduced]) -> list[Introduced]:
    """Drop guessed variants, such as "BERT (2017)", of a name that is already listed."""
    kept: list[Introduced] = []
    for item in sorted(introduced, key=lambda item: (item.inferred, len(item.name))):
        if not item.inferred or not any(squash(k.name) in squash(item.name) for k in kept):
            kept.append(item)
    return kept


def short_title(paper: PaperRef, length: int = 50) -> str:
    return next(iter(short_names(paper.title or "")), None) or shorten(paper.name, length)


def called(method: str | None, paper: PaperRef | None, length: int = 36) -> str:
    """A short name for a result: its method, or its paper if the method is long or missing."""
    is_titled = paper and (paper.title or not method)
    if paper and is_titled and len(method or "") not in range(1, length):
        return short_title(paper, length)
    return shorten(method or "", length)


def standing(result: RankedResult) -> str:
    place = rank(result.rank, result.ranked) if result.rank else "unranked"
    return f"{place} on {result.benchmark.name}{protocol(result.protocol)}"


def how(result: Linked) -> str:
    if result.hops > 1:
        return f"leads in {result.hops} citations to"
    if result.hops:
        return cites(result.purposes)
    return "uses the method of" if result.via == "uses" else "is on the dataset of"


def extent(topic: MapTopic) -> str:
    years = " to ".join(map(str, dict.fromkeys(topic.years or ())))
    return ", ".join(filter(None, [count(topic.size, "paper"), years]))


def map_headline(answer: Map) -> str:
    return (
        f"{count(len(answer.papers), 'paper')} in {count(len(answer.topics), 'topic')}, "
        f"with {count(len(answer.citations), 'citation')} among them."
    )


def author_headline(answer: AuthorAnswer) -> str:
    return (
        f"{count(answer.total, 'paper')}, with {count(answer.citers, 'citer')} and "
        f"{count(answer.results, 'result')} of their own. "
        f"{_rest(answer.resting)} on them."
    )


def namesake(person: Namesake) -> str:
    company = f" with {in_words(person.coauthors)}" if person.coauthors else ""
    return f"{count(person.papers, 'paper')}{company}: {shorten(person.most_cited.name, 60)}"


def impact_subject(answer: Impact) -> str:
    if answer.author:
        return f"the work of {answer.author}"
    return count(len(answer.papers), "paper") if answer.papers[1:] else answer.papers[0].paper.name


def impact_headline(answer: Impact) -> str:
    """Every format opens with this, so it says how partial the counts are."""
    several = bool(answer.papers[1:])
    subject = f"The {len(answer.papers):,} papers are" if several else "The paper is"
    them, declared = "them" if several else "it", answer.declared_citers or 0
    ways = (
        "" if answer.self_citations else "without self-citations",
        only(answer.purposes),
        f"within {answer.depth} citations" * (answer.depth > 1),
        "" if {"reporting", "origin"} <= {*answer.via} else f"by {' and '.join(answer.via)} only",
    )
    boards = f" on {count(answer.total, 'board')}" if answer.total else ""
    parts = (*dict(answer.citers_by_purpose).values(), *dict(answer.results_by_purpose).values())
    overlaps = sum(parts) > answer.citers + answer.results
    whole = f"A source counts {declared:,} citers in all, so these" if declared else "These"
    return (
        f"{subject} cited by {count(answer.citers, 'loaded paper')}"
        f"{_split(answer.citers, answer.citers_by_purpose)}. "
        f"{count(answer.results, 'result')} of other papers{boards} "
        f"{'cites or uses' if answer.results == 1 else 'cite or use'} {them}"
        f"{_split(answer.results, answer.results_by_purpose)}"
        f"{''.join(f', {way}' for way in ways if way)}. "
        f"{'What both uses and compares is counted under each. ' * overlaps}"
        f"{_rest(answer.results_by_purpose.uses)} on {them}"
        f"{_RESTING * bool(answer.results_by_purpose.uses)}. "
        f"{whole} counts cover only what is loaded, and the true ones are likely to be higher."
    )


def _split(total: int, counts: PurposeCounts) -> str:
    return f" ({by_purpose(counts)})" if total else ""


def _rest(results: int) -> str:
    if not results:
        return "No result is known to rest"
    return f"{count(results, 'result is', 'results are')} known to rest"


def nested(tasks: list[Task]) -> list[tuple[int, Task]]:
    """Each task with its depth. One whose parent is not on this page has depth 0."""
    depths: dict[str, int] = {}
    for task in tasks:
        depths[task.id] = depths.get(task.parent.id, -1) + 1 if task.parent else 0
    return [(depths[task.id], task) for task in tasks]


def leader(first: Leader) -> str:
    return f"{called(first.method, first.paper, 44) or 'a row'}, with {first.metric} {first.raw}"
