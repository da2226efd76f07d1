"""The home page, and the pages that list what there is."""

from collections import defaultdict
from contextlib import suppress

from fastapi import Request, Response
from fastapi.responses import RedirectResponse

from citewalk.api.library import in_one_snapshot
from citewalk.api.stores import Snapshot
from citewalk.api.web.forms import Form
from citewalk.api.web.pages.routing import at, router
from citewalk.api.web.rendering import page
from citewalk.graph import limits
from citewalk.graph.answers.answer import Window
from citewalk.graph.errors import NoStoreError
from citewalk.graph.model.text import slug
from citewalk.graph.names.naming import find_task
from citewalk.graph.questions.people.lookup import is_author

_SHORT, _EXAMPLES, _BOARDS = 10, 3, 24
_MAPPED = 30
"""The home page maps the largest board only if it has at least this many results."""


@router.get("/")
def home(request: Request) -> Response:
    with suppress(NoStoreError):
        return in_one_snapshot(request.app.state.graph, lambda graph: _home(graph, Form(request)))
    return page(Form(request), "home.html", stats=None)


def _home(graph: Snapshot, form: Form) -> Response:
    if not (stats := graph.stats()).sources:
        return page(form, "home.html", stats=None)
    papers = [hit for hit in graph.graph.search("paper", [], 20)[1] if hit.weight]
    papers = sorted(papers, key=lambda hit: hit.name == hit.id)[:_EXAMPLES]
    boards = graph.benchmarks(limit=_EXAMPLES).items
    is_board = boards and (boards[0].results >= _MAPPED or not papers)
    shown = ("benchmark", boards[0]) if is_board else ("paper", papers[0]) if papers else None
    return page(form, "home.html", stats=stats, papers=papers, boards=boards, shown=shown)


@at("/search")
def search(graph: Snapshot, form: Form) -> Response:
    if not (q := form.text("q")):
        return RedirectResponse("/")
    is_unfinished = " " not in q and not graph.search(q, limit=0).total
    found = graph.search(q, prefix=is_unfinished, limit=_SHORT, offset=form.offset())
    said = {"is_author": is_author(graph.graph, q), "is_unfinished": is_unfinished}
    return page(form, "search.html", q=q, found=found, **said)


@at("/benchmarks")
def benchmarks(graph: Snapshot, form: Form) -> Response:
    filters = {name: form.text(name) for name in ("q", "task", "dataset")}
    found = form.tried(lambda: graph.benchmarks(**filters, limit=120, offset=form.offset()))
    tasks = defaultdict(list)
    for board in found.items if found else ():
        tasks[board.task].append(board)
    return page(form, "benchmarks.html", found=found, tasks=tasks, filters=filters)


@at("/tasks")
def tasks(graph: Snapshot, form: Form) -> Response:
    found = form.tried(lambda: graph.tasks(form.text("q"), offset=form.offset()))
    return page(form, "tasks.html", found=found)


@at("/tasks/{name:path}")
def task(graph: Snapshot, form: Form) -> Response:
    boards, taken = find_task(graph.graph, form.subject)
    related = graph.tasks(taken.name, limit=limits.ITEMS).items
    boards.sort(key=lambda board: -board.results)
    window = Window(_BOARDS, form.offset())
    return page(
        form,
        "task.html",
        taken=taken,
        boards=window.of(len(boards)) | {"items": window.cut(boards)},
        results=sum(board.results for board in boards),
        parent=next((task.parent for task in related if task.id == slug(taken.name)), None),
        twins=next((task.twins for task in related if task.id == slug(taken.name)), []),
        children=[task for task in related if task.parent and task.parent.id == taken.id],
    )


@at("/sources")
def sources(graph: Snapshot, form: Form) -> Response:
    matches = graph.matches(sort="best", limit=_SHORT, offset=form.offset("matches_offset"))
    return page(
        form, "sources.html", found=graph.sources(limit=20, offset=form.offset()), matches=matches
    )
