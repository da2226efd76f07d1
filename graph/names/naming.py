"""Finds the one thing that a name means. An ambiguous name raises an error with the choices."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import date
from shlex import quote

from rapidfuzz import fuzz

from citewalk.graph import limits
from citewalk.graph.answers.answer import Taken
from citewalk.graph.errors import AmbiguousError, Candidate, InvalidInputError, NotFoundError
from citewalk.graph.model import ids
from citewalk.graph.model.nodes import Benchmark, Dataset, Method, Node, Ref, Result
from citewalk.graph.model.papers import Paper
from citewalk.graph.model.text import clean, count, fold, loose, method_key, shorten, slug, words
from citewalk.graph.names.board_names import boards_meant
from citewalk.graph.names.readings import FIRM, is_one_sided, readings
from citewalk.graph.names.spelling import is_one_task, terms_of, without_typos
from citewalk.graph.stores.reader import AnyNode, Reader

_FAR_LARGER, _FEW_RESULTS = 3, 10
_MOST_CHOICES = 15
_MOST_SUGGESTIONS = 5
_AROUND_AN_ID = re.compile(
    r"^[\s(<\[]*(?:arxiv preprint |corr,? (?=abs/))?(?:abs/)?|(?:,? \(?\d{4}\)?)?[\s.,;:)>\]]*$",
    re.I,
)


def checked(name: str) -> str:
    if len(name) > limits.QUERY_LENGTH:
        raise InvalidInputError(f"A name may have at most {limits.QUERY_LENGTH:,} characters.")
    if not (cleaned := clean(name)):
        raise InvalidInputError("The name is empty.")
    return cleaned


def checked_date(typed: str | None) -> str | None:
    if typed is None:
        return None
    try:
        if not re.fullmatch(r"\d{4}(-\d\d){0,2}", typed, re.ASCII):
            raise ValueError(typed)
        date.fromisoformat(f"{typed}-01-01"[:10])
    except ValueError:
        message = f"“{shorten(clean(typed), 40)}” is not a date like 2024, 2024-01 or 2024-01-31."
        raise InvalidInputError(message) from None
    return typed


def spelled_id(name: str) -> str | None:
    """Normalise a name that has the form of an id, whether or not a paper has that id."""
    try:
        spelled = ids.normalise(checked(name))
    except ids.BadIdError as error:
        raise InvalidInputError(f"{error}.") from None
    return None if ids.scheme_of(spelled) == "id" else spelled


def find_paper(graph: Reader, name: str) -> tuple[Paper, Taken]:
    name = checked(name)

    def taken(paper: Paper, how: str, others: Sequence[Paper] = ()) -> tuple[Paper, Taken]:
        said = Taken(asked=name, kind="paper", id=paper.id, name=paper.name, how=how)
        said.runner_up = Ref(id=others[0].id, name=others[0].name) if others else None
        return paper, said

    if known := paper_by_id(graph, name):
        return taken(graph.papers([known])[known], "its id")
    if len(words(name)) > 2:
        titled = [paper for paper in graph.papers_called(name) if fold(paper.name) == fold(name)]
        titled.sort(key=lambda paper: (-paper.citers, paper.id))
        if titled and all(
            _FAR_LARGER * (other.citers + 1) <= titled[0].citers for other in titled[1:]
        ):
            return taken(titled[0], "its title", titled[1:])
    found = readings(graph, name) if words(name) and not public_id(name) else []
    papers = [reading.paper for reading in found if reading.paper]
    firm = [reading.paper for reading in found if reading.paper and reading.strength >= FIRM]
    if found and found[0].paper and is_one_sided(name, found):
        return taken(papers[0], found[0].how, [paper for paper in firm if paper != papers[0]])
    candidates = [Candidate("paper", paper.id, paper.name) for paper in papers]
    if len(candidates) < 2 or not firm:
        candidates = list(dict.fromkeys([*candidates, *_suggestions(graph, "paper", name)]))
    if firm and found[0].paper:
        raise _ambiguous(name, "paper", candidates, len(candidates))
    raise NotFoundError(_no_paper(graph, name), candidates[:_MOST_SUGGESTIONS])


def paper_by_id(graph: Reader, text: str) -> str | None:
    """The text is also tried unchanged, because an id's normal form may differ between versions."""
    return next(filter(None, map(graph.paper_with, dict.fromkeys([text, *_ids_in(text)]))), None)


def public_id(text: str) -> str | None:
    """Return the id that an outside service would know, if the text is such an id."""
    return next(filter(ids.is_public, reversed(_ids_in(text))), None)


def _ids_in(text: str) -> list[str]:
    """Read the text as an id, also without the "arXiv preprint … (2019)." of a reference list."""
    cited = _AROUND_AN_ID.sub("", text)
    return list(dict.fromkeys(filter(None, map(as_id, (text, cited) if cited else (text,)))))


def find_benchmark(graph: Reader, name: str) -> tuple[Benchmark, Taken]:
    name = checked(name)
    if name.startswith("result:"):
        board_id = find_result(graph, name.removeprefix("result:"))[0].benchmark.id
        return _the_one(name, "its result", list(graph.nodes(Benchmark, [board_id]).values()))
    name = name.removeprefix("benchmark:")
    key, url = slug(name), name.partition("?")[0].rstrip("/").removesuffix(".md")
    steps: list[tuple[str, Callable[[], list[Benchmark]]]] = [
        ("its id", lambda: list(graph.nodes(Benchmark, [key]).values())),
        ("a board declared the same", lambda: graph.named(Benchmark, f"id:{key}")),
        ("its page", lambda: graph.named(Benchmark, f"url:{url}")),
        ("its dataset", lambda: graph.named(Benchmark, f"dataset:{key}")),
        ("its dataset's variant", lambda: graph.pointing_to(Benchmark, "ON_DATASET", [key])),
    ]
    for how, step in steps:
        if boards := step():
            return _far_larger(name, how, boards) or _the_one(name, how, boards)
    total, hits = graph.search("benchmark", words(name), _MOST_CHOICES) if words(name) else (0, [])
    if total == 1:
        board = graph.nodes(Benchmark, [hits[0].id])[hits[0].id]
        return _the_one(name, "words of its name", [board])
    if total:
        candidates = [Candidate(hit.kind, hit.id, _sized(hit.name, hit.weight)) for hit in hits]
        raise _ambiguous(name, "benchmark", candidates, total)
    raise NotFoundError(
        f"No benchmark is called “{shorten(name)}”. `citewalk benchmarks` lists them.",
        list(map(_candidate, boards_meant(graph, name)[:_MOST_SUGGESTIONS]))
        or _suggestions(graph, "benchmark", name),
    )


def _far_larger(name: str, how: str, boards: list[Benchmark]) -> tuple[Benchmark, Taken] | None:
    first, *others = sorted(boards, key=lambda board: (-board.results, board.id))
    if not others or first.results < max(_FEW_RESULTS, _FAR_LARGER * others[0].results):
        return None
    board, taken = _the_one(name, how, [first])
    return board, taken.model_copy(update={"runner_up": others[0].ref()})


def find_method(graph: Reader, name: str) -> tuple[Method, Taken]:
    name = checked(name)
    called = graph.named(Method, f"name:{method_key(name)}")
    loosely = unfolded(graph, graph.named(Method, f"loose:{loose(name)}"))
    called = unfolded(graph, called) or loosely
    exactly = [method for method in called if method.name == name] or called
    joined = [result.method.id for result in graph.named(Result, f"used:{name}") if result.method]
    by_id = graph.nodes(Method, [name]) or graph.nodes(Method, joined[:1])
    steps = (
        ("its id", unfolded(graph, list(by_id.values()))),
        ("its name in a catalogue", [method for method in exactly if method.in_catalogue]),
        ("its abbreviation in a catalogue", [m for m in loosely if name in m.aliases]),
        ("its name", exactly),
    )
    for how, methods in steps:
        if methods:
            return _the_one(name, how, methods)
    message = f"No method is called “{shorten(name)}”."
    raise NotFoundError(message, _suggestions(graph, "method", name))


def unfolded(graph: Reader, methods: Sequence[Method]) -> list[Method]:
    """Replace each method that was folded into another one with that other method."""
    real = {method.id: method for method in methods if not method.folded_into}
    real |= graph.nodes(Method, {m.folded_into for m in methods if m.folded_into} - real.keys())
    return sorted(real.values(), key=lambda method: method.id)


def find_result(graph: Reader, name: str) -> tuple[Result, Taken]:
    name = checked(name)
    if results := list(graph.nodes(Result, [name]).values()):
        return _the_one(name, "its id", results)
    if results := graph.named(Result, f"id:{name}"):
        return _the_one(name, "a result that was joined to it", results)
    if results := graph.named(Result, f"label:{name}"):
        return _the_one(name, "its id in its source", results)
    raise NotFoundError(f"No result has the id “{shorten(name)}”.")


def find_task(graph: Reader, name: str) -> tuple[list[Benchmark], Taken]:
    """Find a task's boards by its full name, or by words that no other task's name has."""
    name = checked(name)
    boards, how = graph.named(Benchmark, f"task:{slug(name)}"), "its name"
    if not boards and (boards := _task_spelled_otherwise(graph, name)):
        how = "its name in another form"
    if not boards and (wanted := set(words(name))):
        _, hits = graph.search("benchmark", words(name), limits.ITEMS)
        near = graph.nodes(Benchmark, [hit.id for hit in hits])
        boards = [near[hit.id] for hit in hits if wanted <= set(words(near[hit.id].task))]
        how = "words of its name"
    tasks = list({slug(board.task): board.task for board in boards}.items())
    if len(tasks) > 1:
        raise _ambiguous(name, "task", [Candidate("task", *task) for task in tasks], len(tasks))
    if not tasks:
        near = graph.nodes(Benchmark, [c.id for c in _suggestions(graph, "benchmark", name)])
        alike = sorted({(slug(board.task), board.task) for board in near.values()})
        message = f"No task is called “{shorten(name)}”. `citewalk tasks` lists them."
        raise NotFoundError(message, [Candidate("task", *task) for task in alike])
    return boards, Taken(asked=name, kind="task", id=tasks[0][0], name=tasks[0][1], how=how)


def _task_spelled_otherwise(graph: Reader, name: str) -> list[Benchmark]:
    """Find the boards of the largest task that has these words in any form, or this acronym."""
    hits = graph.with_terms("benchmark", terms_of(name), limits.ITEMS)[1] if words(name) else []
    tasks = defaultdict(list)
    for board in graph.nodes(Benchmark, [hit.id for hit in hits]).values():
        if is_one_task(board.task, name) or f"({name.upper()})" in board.task:
            tasks[slug(board.task)].append(board)
    largest = max(sorted(tasks), key=lambda task: sum(b.results for b in tasks[task]), default=None)
    return graph.named(Benchmark, f"task:{largest}") if largest else []


def as_id(name: str) -> str | None:
    try:
        return ids.normalise(name)
    except ids.BadIdError:
        return None


def _no_paper(graph: Reader, name: str) -> str:
    try:
        ids.normalise(name)
    except ids.BadIdError as error:
        return f"No paper is called that, and {error}."
    if spelled := public_id(name):
        return f"{spelled} is not in the store. `citewalk fetch {quote(spelled)}` gets it."
    if graph.named(Method, f"name:{method_key(name)}"):
        return f"“{shorten(name)}” is a method whose origin paper is not known."
    if graph.named(Dataset, f"loose:{loose(name)}"):
        return f"“{shorten(name)}” is a dataset whose origin paper is not known."
    return f"No paper is called “{shorten(name)}”."


def _the_one(name: str, how: str, nodes: list[AnyNode]) -> tuple[AnyNode, Taken]:
    node = nodes[0]
    if len(nodes) == 1:
        return node, Taken(asked=name, kind=node.kind, id=node.id, name=node.name, how=how)
    largest_first = sorted(nodes, key=lambda node: (-node.weight, node.id))
    raise _ambiguous(name, node.kind, [_candidate(node) for node in largest_first], len(nodes))


def _candidate(node: Node) -> Candidate:
    if isinstance(node, Result):
        return Candidate(node.kind, node.id, f"{node.name}, {node.benchmark.name}")
    origin = f" from {node.origin.paper}" if isinstance(node, Method) and node.origin else ""
    return Candidate(node.kind, node.id, _sized(node.name + origin, node.weight))


def _sized(name: str, results: int) -> str:
    return f"{name} ({count(results, 'result')})"


def _ambiguous(name: str, kind: str, candidates: list[Candidate], total: int) -> AmbiguousError:
    more = f" (the first {_MOST_CHOICES} are listed)" if total > _MOST_CHOICES else ""
    message = f"“{shorten(name)}” could mean {count(total, kind)}{more}. Use one of these ids."
    return AmbiguousError(message, candidates[:_MOST_CHOICES])


def _suggestions(graph: Reader, kind: str, name: str) -> list[Candidate]:
    """Suggest names that contain all the words in any form, or else start like the first word."""
    asked = words(name)
    if terms := terms_of(name, prefix=True):
        for anywhere in (False, True):
            if hits := graph.with_terms(kind, terms, _MOST_SUGGESTIONS, anywhere=anywhere)[1]:
                return [Candidate(hit.kind, hit.id, hit.name) for hit in hits]
        if kind == "paper" and terms[2:]:
            near = graph.papers(graph.with_any(terms, _MOST_CHOICES * 10)).values()
            likeness = {paper: fuzz.ratio(fold(paper.name), fold(name)) for paper in near}
            alike = sorted(likeness, key=lambda paper: (-likeness[paper], -paper.citers, paper.id))
            if alike := [paper for paper in alike[:_MOST_SUGGESTIONS] if likeness[paper] > 80]:
                return [Candidate("paper", paper.id, paper.name) for paper in alike]
        if mended := without_typos(graph, name, [kind]):
            return _suggestions(graph, kind, mended)
    for attempt in (asked, asked[:-1], [word[:5] for word in asked[:1]]):
        if attempt and (hits := graph.search(kind, attempt, _MOST_SUGGESTIONS, prefix=True)[1]):
            return [Candidate(hit.kind, hit.id, hit.name) for hit in hits]
    return []
