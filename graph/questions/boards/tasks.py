"""Lists the tasks, each with its boards and its parent task."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from typing import Annotated

from pydantic import Field

from citewalk.graph.answers.answer import Advice, Page, Window
from citewalk.graph.answers.options import DEFAULT_LIMIT, About, Limit, Offset
from citewalk.graph.model.nodes import Benchmark, Ref
from citewalk.graph.model.records import Model
from citewalk.graph.model.terms import parts
from citewalk.graph.model.text import initials, slug
from citewalk.graph.names.naming import checked
from citewalk.graph.names.spelling import forms, terms_fitting, terms_of
from citewalk.graph.questions.boards.twin_boards import twins_of
from citewalk.graph.stores.reader import Reader

_BOARDS_SHOWN = 3

_ASKED = 10
_WORDING = frozenset(["automatic", "automated", "task", "the", "of"])


class SizedBoard(Ref):
    dataset: str
    results: int


class Task(Model):
    id: str = Field(examples=["language-generation"])
    name: str
    benchmarks: int
    results: int
    newest: str | None = Field(description="The date of its latest result.")
    largest: list[SizedBoard] = Field(description="Its three largest boards.")
    parent: Ref | None = Field(description="The task that most sources put it under.")
    twins: list[Ref] = Field(description="The tasks that are probably this one, named otherwise.")
    results_within: int = Field(description="Its results plus those of its subtasks.")


class Tasks(Page[Task]):
    """Tasks, the largest first, each followed by its subtasks."""


def tasks(
    graph: Reader,
    q: Annotated[str | None, About("Words of a task's name, or its parent's.", words=True)] = None,
    *,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> Tasks:
    """List the tasks with their boards, the largest first."""
    window = Window(limit, offset)
    boards, spellings = defaultdict(list), defaultdict[str, Counter[str]](Counter)
    under = Counter[tuple[str, str]]()
    for board in sorted(graph.every(Benchmark), key=lambda board: -board.results):
        boards[slug(board.task)].append(board)
        spellings[slug(board.task)][board.task] += board.results + 1
        for chain in board.parent_tasks:
            for parent, child in zip(chain, (*chain[1:], board.task), strict=True):
                spellings[slug(parent)][parent] += 1
                under[slug(child), slug(parent)] += 1
    names = {task: min(said, key=lambda n: (-said[n], n)) for task, said in spellings.items()}
    parents = _tree(under)
    within = Counter[str]()
    for task, own in boards.items():
        within.update(
            dict.fromkeys(_with_ancestors(task, parents), sum(board.results for board in own))
        )
    fitting = {task for task, name in names.items() if not q or _fits(name, checked(q))}
    wanted = {task for task in within if not fitting.isdisjoint(_with_ancestors(task, parents))}

    def place_in_tree(task: str) -> list[tuple[int, str]]:
        line = reversed(_with_ancestors(task, parents))
        return [(-within[ancestor], ancestor) for ancestor in line if ancestor in wanted]

    listed = sorted(wanted, key=place_in_tree)

    twins = _twins(graph, boards, names, window.cut(listed)[:_ASKED] if q else [])

    def item(task: str) -> Task:
        own, parent = boards[task], parents.get(task)
        return Task(
            id=task,
            name=names[task],
            benchmarks=len(own),
            results=sum(board.results for board in own),
            newest=max((board.newest for board in own if board.newest), default=None),
            largest=[SizedBoard(**dict(board)) for board in own[:_BOARDS_SHOWN]],
            parent=Ref(id=parent, name=names[parent]) if parent else None,
            twins=[Ref(id=twin, name=names[twin]) for twin in twins(task)],
            results_within=within[task],
        )

    answer = Tasks(**window.of(len(listed)), items=[item(task) for task in window.cut(listed)])
    if not names:
        answer.advise([Advice.of("no-boards", "No leaderboard is loaded.")])
    elif not listed:
        answer.advise([Advice.of("no-match", "No task matches.")])
    return answer


def _twins(
    graph: Reader, boards: Mapping[str, list[Benchmark]], names: dict[str, str], asked: list[str]
) -> Callable[[str], list[str]]:
    """Twins have one name but for its wording. Those `asked` for may also share their boards."""
    keys = {task: _key(name) for task, name in names.items() if boards.get(task)}
    named, sharing = defaultdict(set), defaultdict(set)
    for task, key in keys.items():
        named[key].add(task)
    for task in asked:
        largest = boards[task][:_BOARDS_SHOWN]
        votes = Counter(t for b in largest for t in {slug(o.task) for o, _ in twins_of(graph, b)})
        sharing[task] = {other for other, number in votes.items() if number > 1}
    return lambda task: sorted((named[keys.get(task, ())] | sharing[task]) - {task})


def _key(name: str) -> tuple[str, ...]:
    said = parts(re.sub(r"\([A-Z]+\)", "", name))
    return tuple(forms(word)[:2][-1].rstrip("l") for word in said if word not in _WORDING)


def _tree(under: Counter[tuple[str, str]]) -> dict[str, str]:
    """Pick one parent for each task. Sources give several, and some of them form cycles."""
    parents: dict[str, str] = {}
    for child, parent in sorted(under, key=lambda pair: (-under[pair], pair)):
        if child not in parents and child not in _with_ancestors(parent, parents):
            parents[child] = parent
    return parents


def _with_ancestors(task: str, parents: dict[str, str]) -> list[str]:
    line = [task]
    while line[-1] in parents:
        line.append(parents[line[-1]])
    return line


def _fits(name: str, text: str) -> bool:
    held, terms = set(parts(name)), terms_of(text, prefix=True)
    has_words = bool(terms) and all(terms_fitting(held, [term]) for term in terms)
    return has_words or initials(name) == text.lower()
