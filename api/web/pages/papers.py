"""The pages of a paper, an author, a method and a path."""

from typing import Any

from fastapi import Response
from fastapi.responses import RedirectResponse

from citewalk.api.present import cypher
from citewalk.api.stores import Snapshot
from citewalk.api.web.forms import Form
from citewalk.api.web.pages.routing import at, in_browser
from citewalk.api.web.prose import prose
from citewalk.api.web.rendering import page
from citewalk.graph import limits
from citewalk.graph.names.naming import find_paper
from citewalk.graph.questions.papers.citing import CitingResults

SHORT = 10


@at("/papers/{name:path}")
def paper(graph: Snapshot, form: Form) -> Response:
    found, inferred = graph.paper(form.subject), form.inferred

    def results(**options: Any) -> CitingResults:
        return graph.results_citing(found.id, inferred=inferred, limit=SHORT, **options)

    def listed(name: str, **options: Any) -> Any:
        offset = form.offset(f"{name}_offset")
        return getattr(graph, name)(found.id, limit=SHORT, offset=offset, **options)

    depth, task = form.number("depth", 1, limits.DEPTH) or 1, form.text("task") or None
    asked = {
        "depth": depth,
        "via": form.many("via"),
        "purpose": form.purposes,
        "offset": form.offset(),
    }
    citing = form.tried(lambda: results(task=task, **asked))
    citing = citing or form.tried(lambda: results(**asked)) or results(depth=depth)
    return page(
        form,
        "paper.html",
        paper=found,
        citing=citing,
        impact=listed("impact", inferred=inferred),
        similar=listed("similar", inferred=inferred),
        citers=listed("citers", purpose=form.purposes),
        references=listed("references", purpose=form.purposes),
        own=found.reported[(own := form.offset("own_offset")) : own + SHORT],
        own_offset=own,
        browser=in_browser(form, lambda: cypher.results_citing(citing, inferred=inferred)),
    )


@at("/authors/{name:path}")
def author(graph: Snapshot, form: Form) -> Response:
    found = graph.author(form.subject, inferred=form.inferred, limit=15, offset=form.offset())
    return page(form, "author.html", author=found)


@at("/methods/{name:path}")
def method(graph: Snapshot, form: Form) -> Response:
    found = graph.method(form.subject, limit=25, offset=form.offset())
    return page(form, "method.html", method=found, description=prose(found.description or ""))


@at("/paths")
def paths(graph: Snapshot, form: Form) -> Response:
    start, goal = form.text("from"), form.text("to")
    if form.flag("swap"):
        # A path can end only at a paper, so a board in From stays there.
        first = form.tried(lambda: find_paper(graph.graph, start))
        ends = {"from": goal, "to": start} if first or not start else {}
        return RedirectResponse(f"/paths{form.here(swap=None, **ends)}")
    options: dict[str, Any] = {
        "k": form.number("k", 1, limits.PATHS, "Paths") or 3,
        "max_depth": form.number("max_depth", 1, limits.PATH_DEPTH, "The length"),
        "undirected": form.flag("undirected"),
        "purpose": form.purposes,
        "inferred": form.inferred,
    }
    found = form.tried(lambda: graph.path(start, goal, **options)) if start and goal else None
    browser = found and in_browser(form, lambda: cypher.path(found, **options))
    return page(form, "paths.html", found=found, options=options, browser=browser)
