"""What a user means by a name. Several matches are listed, never guessed between."""

from collections.abc import Callable, Iterator, Sequence
from shlex import quote
from typing import NamedTuple

from citewalk.graph import limits
from citewalk.graph.errors import AmbiguousError, Candidate, InvalidInputError, NotFoundError
from citewalk.graph.model import ids
from citewalk.graph.model.nodes import Benchmark, Dataset, Method, Node, Paper, PaperLink, Result
from citewalk.graph.model.text import (
    clean,
    count,
    fold,
    method_key,
    short_names,
    shorten,
    slug,
    words,
)
from citewalk.graph.questions.shared.answers import Taken
from citewalk.graph.stores.reader import AnyNode, Reader

_LISTED = 15
_SUGGESTED = 5


class _Step(NamedTuple):
    how: str
    papers: set[str]


def checked(name: str) -> str:
    if len(name) > limits.QUERY_LENGTH:
        raise InvalidInputError(f"A name may have at most {limits.QUERY_LENGTH:,} characters.")
    if not (cleaned := clean(name)):
        raise InvalidInputError("The name is empty.")
    return cleaned


def spelled_id(name: str) -> str | None:
    """The id that a name spells in some scheme, whether or not a paper has it."""
    try:
        spelled = ids.normalise(checked(name))
    except ids.BadIdError as error:
        raise InvalidInputError(f"{error}.") from None
    return None if ids.scheme_of(spelled) == "id" else spelled


def find_paper(graph: Reader, name: str) -> tuple[Paper, Taken]:
    name = checked(name)
    for how, found in _paper_steps(graph, name):
        papers = sorted(graph.papers(found).values(), key=lambda p: (-p.citers, p.id))
        if len(papers) == 1:
            [paper] = papers
            return paper, Taken(asked=name, kind="paper", id=paper.id, name=paper.name, how=how)
        if papers:
            candidates = [Candidate("paper", paper.id, paper.name) for paper in papers]
            raise _ambiguous(name, "paper", candidates, len(papers))
    raise NotFoundError(_no_paper(graph, name), _suggestions(graph, "paper", name))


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
            return _the_one(name, how, boards)
    total, hits = graph.search("benchmark", words(name), _LISTED) if words(name) else (0, [])
    if total == 1:
        board = graph.nodes(Benchmark, [hits[0].id])[hits[0].id]
        return _the_one(name, "words of its name", [board])
    if total:
        candidates = [Candidate(hit.kind, hit.id, _sized(hit.name, hit.weight)) for hit in hits]
        raise _ambiguous(name, "benchmark", candidates, total)
    raise NotFoundError(
        f"No benchmark is called “{shorten(name)}”. `citewalk benchmarks` lists them.",
        _suggestions(graph, "benchmark", name),
    )


def find_method(graph: Reader, name: str) -> tuple[Method, Taken]:
    name = checked(name)
    called = graph.named(Method, f"name:{method_key(name)}")
    exactly = [method for method in called if method.name == name] or called
    steps = (
        ("its id", list(graph.nodes(Method, [name]).values())),
        ("its name in a catalogue", [method for method in exactly if method.in_catalogue]),
        ("its name", exactly),
    )
    for how, methods in steps:
        if methods:
            return _the_one(name, how, methods)
    message = f"No method is called “{shorten(name)}”."
    raise NotFoundError(message, _suggestions(graph, "method", name))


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
    """A task's boards. It is named in full, or by words that only its name holds."""
    name = checked(name)
    boards, how = graph.named(Benchmark, f"task:{slug(name)}"), "its name"
    if not boards and (wanted := set(words(name))):
        _, hits = graph.search("benchmark", words(name), limits.ITEMS)
        near = graph.nodes(Benchmark, [hit.id for hit in hits])
        boards = [near[hit.id] for hit in hits if wanted <= set(words(near[hit.id].task))]
        how = "words of its name"
    tasks = list({slug(board.task): board.task for board in boards}.items())
    if len(tasks) > 1:
        raise _ambiguous(name, "task", [Candidate("task", *task) for task in tasks], len(tasks))
    if not tasks:
        raise NotFoundError(f"No task is called “{shorten(name)}”. See `citewalk benchmarks`.")
    return boards, Taken(asked=name, kind="task", id=tasks[0][0], name=tasks[0][1], how=how)


def _paper_steps(graph: Reader, name: str) -> Iterator[_Step]:
    """Each way in which a name can mean a paper, the surest first."""
    if (spelled := as_id(name)) and (paper := graph.paper_with(spelled)):
        yield _Step("its id", {paper})
    called = graph.papers_called(name)
    yield _Step("its title", {p.id for p in called if fold(p.title or "") == fold(name)})
    methods = graph.named(Method, f"name:{method_key(name)}")
    datasets = graph.named(Dataset, f"name:{slug(name)}")
    # The exact spelling goes through every step first: PALM is not PaLM.
    for same in (str.__eq__, lambda one, other: slug(one) == slug(other)):
        named = [m for m in methods if same(m.name, name) or same(m.full_name or m.name, name)]
        yield _origins("a catalogue's method", [m.origin for m in named if m.in_catalogue])
        yield _Step(
            "its short name",
            {p.id for p in called if any(same(short, name) for short in short_names(p.name))},
        )
        yield _origins("a method", [method.origin for method in named])
        yield _origins("a dataset", [d.origin for d in datasets if same(d.name, name)])
    yield _origins("a dataset", [dataset.origin for dataset in datasets])


def _origins(owner: str, links: Sequence[PaperLink | None]) -> _Step:
    known = [link for link in links if link]
    how = "the inferred origin" if all(link.inferred for link in known) else "the origin"
    return _Step(f"{how} of {owner} of that name", {link.paper for link in known})


def as_id(name: str) -> str | None:
    try:
        return ids.normalise(name)
    except ids.BadIdError:
        return None


def _no_paper(graph: Reader, name: str) -> str:
    try:
        spelled = ids.normalise(name)
    except ids.BadIdError as error:
        return f"No paper is called that, and {error}."
    if ids.is_public(spelled):
        return f"{spelled} is not in the store. `citewalk fetch {quote(spelled)}` gets it."
    if graph.named(Method, f"name:{method_key(name)}"):
        return f"“{shorten(name)}” is a method whose origin paper is not known."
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
    more = f" (the first {_LISTED} are listed)" if total > _LISTED else ""
    message = f"“{shorten(name)}” could mean {count(total, kind)}{more}. Use one of these ids."
    return AmbiguousError(message, candidates[:_LISTED])


def _suggestions(graph: Reader, kind: str, name: str) -> list[Candidate]:
    """Names that hold all the words, or else the start of the first of them."""
    asked = words(name)
    for attempt in (asked, asked[:-1], [word[:5] for word in asked[:1]]):
        if attempt and (hits := graph.search(kind, attempt, _SUGGESTED, prefix=True)[1]):
            return [Candidate(hit.kind, hit.id, hit.name) for hit in hits]
    return []
