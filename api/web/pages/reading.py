"""The reading list. The browser keeps it, and its address holds all of it."""

from itertools import zip_longest

from fastapi import Response

from citewalk.api.present.reports.reading_list import FORMATS
from citewalk.api.stores import Snapshot
from citewalk.api.web.forms import Form
from citewalk.api.web.pages.routing import at
from citewalk.api.web.rendering import page
from citewalk.graph import limits
from citewalk.graph.model.text import clean
from citewalk.graph.names.naming import paper_by_id


@at("/list")
def reading_list(graph: Snapshot, form: Form) -> Response:
    asked = form.request.query_params
    names, whys = asked.getlist("paper"), asked.getlist("why")
    limits.check_range("The number of papers", len(names), 0, limits.READING_LIST)
    found = [
        (paper_by_id(graph.graph, clean(name)), why)
        for name, why in zip_longest(names, whys[: len(names)], fillvalue="")
        if clean(name)
    ]
    reasons = {paper: clean(why) for paper, why in found if paper}
    entries = graph.bibliography(*reasons)
    for ending, write in FORMATS.values():
        if form.text("format") == ending:
            saved = {"content-disposition": f'attachment; filename="reading-list.{ending}"'}
            return Response(write(entries, reasons), media_type="text/plain", headers=saved)
    seeds = list(reasons)[: limits.SEEDS]
    return page(
        form,
        "list.html",
        entries=entries,
        reasons=reasons,
        gone=sum(not paper for paper, _ in found),
        formats={name: ending for name, (ending, _) in FORMATS.items()},
        seeds=seeds,
        similar=graph.similar(*seeds, limit=10) if seeds else None,
    )
