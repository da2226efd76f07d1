"""Maps the most important papers around a paper, task, board or search, grouped by topic."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, ClassVar

from pydantic import Field

from citewalk.graph import limits
from citewalk.graph.answers import advice
from citewalk.graph.answers.answer import Action, Advice, Answer, PaperRef, Taken
from citewalk.graph.answers.options import About, Inferred, PurposeNames, read_purposes, several
from citewalk.graph.errors import AmbiguousError, InvalidInputError, NotFoundError
from citewalk.graph.model.nodes import Result
from citewalk.graph.model.papers import Paper
from citewalk.graph.model.purposes import Purpose, passes
from citewalk.graph.model.records import Model
from citewalk.graph.model.text import count
from citewalk.graph.names.naming import checked, find_benchmark, find_paper, find_task
from citewalk.graph.names.short_labels import short_labels
from citewalk.graph.questions.boards.tasks import tasks
from citewalk.graph.questions.maps import literature, topic_labels
from citewalk.graph.questions.maps.literature import Literature
from citewalk.graph.questions.maps.topics import find_topics
from citewalk.graph.questions.papers.reach import RankedResult, reported_by
from citewalk.graph.questions.search.grounds import Grounds, grounds_of
from citewalk.graph.stores.reader import Reader

if TYPE_CHECKING:
    import networkx

Reported = Mapping[str, list[Result]]

_KEY_PAPERS, _LEADS = 5, 3
_SMALL_MAP = 50
_FEWEST_RESULTS_TO_LEAD = 3
_MOST_CITERS, _FIRST_CITERS, _FOLLOWERS = 300, 100, 60


class MapPaper(PaperRef):
    label: str = Field(description="A short name or title. With no title, a method, score or id.")
    citers: int
    topic: int
    best_rank: int | None = Field(description="The rank of `best_result`.")
    best_result: RankedResult | None = Field(description="On the map's boards, if it has any.")
    leads: bool = Field(description="Whether `best_result` is first of three or more results.")
    score: float = Field(description="How important the paper is to this field.")


class Lead(RankedResult):
    paper: PaperRef


class MapTopic(Model):
    id: int
    label: str
    size: int
    years: tuple[int, int] | None = Field(description="The first and last year of its papers.")
    key_papers: list[PaperRef] = Field(description="In reading order: the oldest first.")
    leads: list[Lead] = Field(description="The largest boards on which its papers are first.")


class Map(Answer, Grounds):
    """Papers and topics, each with the most important first."""

    _main_list: ClassVar[str] = "papers"

    name: str = Field(description="The subject of the map.")
    centre: str | None = Field(description="The id of the central paper, if there is one.")
    papers: list[MapPaper]
    citations: list[tuple[str, str]] = Field(description="Pairs of citing and cited paper.")
    purposes: list[tuple[str, str, list[Purpose]]] = Field(
        description="Citing paper, cited paper and purposes, where those are known."
    )
    topics: list[MapTopic]

    def to_networkx(self) -> "networkx.DiGraph[str]":
        """Return a graph with a node for each paper and an edge for each citation."""
        import networkx

        network: networkx.DiGraph[str] = networkx.DiGraph()
        for paper in self.papers:
            fields = paper.model_dump(exclude={"best_result"}, exclude_none=True)
            network.add_node(paper.id, **fields)
        network.add_edges_from(self.citations)
        return network


def map(
    graph: Reader,
    paper: Annotated[str | None, About("Around this paper.")] = None,
    *,
    task: Annotated[str | None, About("Around this task's boards.")] = None,
    benchmark: Annotated[str | None, About("Around this board.")] = None,
    query: Annotated[str | None, About("Around the papers on this subject or idea.")] = None,
    also: Annotated[str | Sequence[str], About("Around this paper too. Repeatable.")] = (),
    size: Annotated[int, About("How many papers.", (1, limits.MAP_SIZE))] = 150,
    purpose: PurposeNames = (),
    inferred: Inferred = True,
) -> Map:
    """Which papers matter most in this field, and what are its topics?"""
    if sum(subject is not None for subject in (paper, task, benchmark, query)) != 1:
        raise InvalidInputError("Give one of a paper, a task, a benchmark and a query.")
    around, taken, boards = _subject(graph, paper, task, benchmark, query, inferred)
    if others := several(also):
        limits.check_range("The number of papers", len(others), 0, limits.SEEDS)
        if paper is None:
            raise InvalidInputError("also needs a first paper.")
        taken += (find_paper(graph, name)[1] for name in others)
        around = literature.around_papers(graph, [one.id for one in taken])
    scores = around.most_important(graph, size)
    papers = [around.papers[name] for name in scores]
    listed = around.references | graph.neighbours(scores.keys() - around.references, "references")
    references = {name: set(listed[name]) for name in scores}
    centre = taken[0].id if paper is not None and not others else None
    groups = _topics(graph, around, references)
    groups.sort(key=lambda group: (-round(sum(scores[p] ** 0.5 for p in group), 6), group))
    groups = [_by_importance(group, scores, references) for group in groups]
    reported = reported_by(graph, scores)
    names = short_labels(graph, papers)
    labels = _labels(around, groups, reported, names.get(centre or "", ""))
    if loose := sorted(scores.keys() - {p for group in groups for p in group}):
        groups, labels = [*groups, loose], [*labels, "Other papers" if groups else "Papers"]
    topic_of = {name: number for number, group in enumerate(groups, 1) for name in group}
    results = {name: list(_on_map(own, boards, inferred)) for name, own in reported.items()}
    known, wanted = graph.purposes(scores, "references"), read_purposes(purpose)
    pairs = sorted((a, b) for a in scores for b in references[a] if b in scores)
    pairs = [pair for pair in pairs if passes(known.get(pair, ()), wanted)]
    return Map(
        **dict(
            Grounds()
            if boards
            else grounds_of(graph, [p for p in scores if around.belonging.get(p, 0) > 0.1])
        ),
        name=count(len(taken), "paper")
        if others
        else taken[0].name
        if taken
        else f"“{checked(query or '')}”",
        centre=centre,
        papers=[
            _paper(p, names[p.id], topic_of[p.id], scores[p.id], results.get(p.id, []))
            for p in papers
        ],
        citations=pairs,
        purposes=[(*pair, list(known[pair])) for pair in pairs if pair in known],
        topics=[
            _topic(number, label, [around.papers[p] for p in group], results)
            for number, (label, group) in enumerate(zip(labels, groups, strict=True), 1)
        ],
        taken_for=taken,
        advice=[*_on_task(graph, taken, papers), *_advice(graph, papers, centre, boards)],
    )


def _subject(
    graph: Reader,
    paper: str | None,
    task: str | None,
    benchmark: str | None,
    query: str | None,
    inferred: bool,
) -> tuple[Literature, list[Taken], list[str]]:
    if query is not None:
        return literature.around_words(graph, checked(query)), [], []
    if paper is not None:
        try:
            centre, taken = find_paper(graph, paper)
        except (NotFoundError, AmbiguousError) as error:
            hint = "To map a subject, give it as a task or a query."
            raise type(error)(f"{error} {hint}", error.candidates) from None
        return literature.around_paper(graph, centre), [taken], []
    if task is not None:
        boards, taken = find_task(graph, task)
    else:
        board, taken = find_benchmark(graph, benchmark or "")
        boards = [board]
    ids = [board.id for board in sorted(boards, key=lambda board: -board.results)]
    results = graph.pointing_to(Result, "ON", ids)
    return literature.around_results(graph, results, inferred), [taken], ids


def _topics(
    graph: Reader, around: Literature, references: Mapping[str, set[str]]
) -> list[list[str]]:
    """For a famous paper use only the earliest citers, because in time every topic cites it."""
    modest = [paper for paper in references if around.papers[paper].citers <= _MOST_CITERS]
    citers = graph.neighbours(modest, "citers")
    famous = references.keys() - citers.keys()
    for citing in sorted(around.references, key=lambda p: (around.papers[p].appeared or "9999", p)):
        for cited in famous.intersection(around.references[citing]):
            citers.setdefault(cited, []).append(citing)
    neighbours = {
        paper: cited.union(citers.get(paper, [])[: _FIRST_CITERS if paper in famous else None])
        for paper, cited in references.items()
    }
    return find_topics(neighbours, around.papers) if neighbours else []


def _by_importance(
    group: list[str], scores: Mapping[str, float], references: Mapping[str, set[str]]
) -> list[str]:
    """Within a topic, favour the papers that the topic's own papers cite."""
    cited = Counter(paper for citing in group for paper in references[citing])
    return sorted(group, key=lambda paper: (-round(scores[paper] * (2 + cited[paper]), 6), paper))


def _labels(
    around: Literature, groups: list[list[str]], reported: Reported, centre: str
) -> list[str]:
    """Label each topic from its papers' titles and tasks, and from titles that mostly cite it."""
    topic_of = {paper: place for place, group in enumerate(groups) for paper in group}
    followers = defaultdict(list)
    for citing, listed in around.references.items():
        cited = Counter(topic_of[paper] for paper in listed if paper in topic_of)
        for place, times in cited.items():
            if citing not in topic_of and times > max(1, cited.total() / 2):
                followers[place].append((-times, citing))

    def titles(papers: Iterable[str]) -> list[str]:
        texts = (
            f"{around.papers[p].title or ''}: {_usual_task(reported.get(p, []))}" for p in papers
        )
        return [text for text in texts if text != ": "]

    closest = (
        [paper for _, paper in sorted(followers[n])[:_FOLLOWERS]] for n in range(len(groups))
    )
    texts = [(titles(own), titles(citing)) for own, citing in zip(groups, closest, strict=True)]
    labels = topic_labels.labels(texts, centre)
    return [label or f"Topic {number}" for number, label in enumerate(labels, 1)]


def _usual_task(results: list[Result]) -> str:
    tasks = Counter(result.task for result in results)
    return next((task for task in tasks if tasks[task] > len(results) / 2), "")


def _on_map(results: list[Result], boards: list[str], inferred: bool) -> Iterator[Result]:
    linked = (r for r in results if r.paper and (inferred or not r.paper.inferred))
    return (result for result in linked if not boards or result.benchmark.id in boards)


def _is_lead(result: Result) -> bool:
    return result.rank == 1 and result.ranked >= _FEWEST_RESULTS_TO_LEAD


def _paper(paper: Paper, label: str, topic: int, score: float, results: list[Result]) -> MapPaper:
    best = next(filter(_is_lead, results), results[0] if results else None)
    if best and best.scores and label == paper.id:
        by_score = f"Untitled: {best.scores[0].raw} {best.scores[0].metric}"
        label = best.method.name if best.method else by_score
    return MapPaper(
        **dict(PaperRef.of(paper)),
        label=label,
        citers=paper.citers,
        topic=topic,
        best_rank=best and best.rank,
        best_result=best and RankedResult.of(best),
        leads=bool(best and _is_lead(best)),
        score=round(score, 3),
    )


def _topic(number: int, label: str, papers: list[Paper], results: Reported) -> MapTopic:
    years = [int(paper.appeared[:4]) for paper in papers if paper.appeared]
    key_papers = sorted(papers, key=lambda paper: not paper.title)[:_KEY_PAPERS]
    key_papers.sort(key=lambda paper: (paper.appeared or "9999", paper.id))
    firsts = [(r, paper) for paper in papers for r in results.get(paper.id, ()) if _is_lead(r)]
    leads: dict[str, Lead] = {}
    for result, paper in sorted(firsts, key=lambda first: (-first[0].ranked, first[0].id)):
        lead = Lead(**dict(RankedResult.of(result)), paper=PaperRef.of(paper))
        leads.setdefault(result.benchmark.id, lead)
    return MapTopic(
        id=number,
        label=label,
        size=len(papers),
        years=(min(years), max(years)) if years else None,
        key_papers=[PaperRef.of(paper) for paper in key_papers],
        leads=list(leads.values())[:_LEADS],
    )


def _on_task(graph: Reader, taken: list[Taken], papers: Collection[Paper]) -> Iterator[Advice]:
    """Sources give one task several names, and the name asked for may have almost no results."""
    for said in (said for said in taken if said.kind == "task"):
        wider = {said.asked, said.name.partition(" ")[2]} if len(papers) < _SMALL_MAP else set()
        names = sorted({said.name, *wider} - {""})
        near = {task.id: task for name in names for task in tasks(graph, name).items}
        twins = near[said.id].twins if said.id in near else []
        for twin in twins[:2]:
            finding = f"The task “{twin.name}” is probably the same, with other results."
            yield Advice.of("same-task", finding, Action.of("map", task=twin.id))
        largest = max(near.values(), key=lambda task: task.results, default=None)
        is_new = wider and largest and all(twin.id != largest.id for twin in twins)
        if largest and is_new and said.id in near and largest.results >= 5 * near[said.id].results:
            size = count(largest.results, "result")
            finding = f"The task “{largest.name}” is much larger, with {size}."
            yield Advice.of("larger-task", finding, Action.of("map", task=largest.id))


def _advice(
    graph: Reader, papers: Collection[Paper], centre: str | None, boards: list[str]
) -> Iterator[Advice]:
    if not papers:
        if boards:
            yield Advice.of("no-papers", "No result there has a paper.")
        else:
            yield Advice.of("no-match", "No paper has these words.")
        return
    finding = "Topics are worked out from the loaded citations and titles."
    if bare := sum(not paper.references for paper in papers):
        share = f"{bare:,} of {count(len(papers), 'paper')}"
        finding = f"No references are loaded for {share}, so the topics are less sure."
    if boards and bare:
        yield advice.fetch_board(finding, boards[0])
    else:
        yield Advice.of("topics-inferred", finding)
    if centre:
        paper, details = graph.papers([centre])[centre], graph.details([centre])[centre]
        yield from advice.on_citers(paper, details)
        yield from advice.on_references(paper, details)
