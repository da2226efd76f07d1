"""The review of a dropped file, or of a paper in the store."""

from fastapi import Request, Response

from citewalk.api.catalogue import Questions
from citewalk.api.drafts import Draft
from citewalk.api.library import review_read
from citewalk.api.present.reports import formats
from citewalk.api.present.reports.review import review as review_report
from citewalk.api.web.forms import Form
from citewalk.api.web.pages.routing import router
from citewalk.api.web.rendering import page
from citewalk.api.web.uploads import with_draft
from citewalk.graph.answers.options import SHORT_LIMIT
from citewalk.graph.errors import CitewalkError
from citewalk.graph.questions.review.review import Review


@router.get("/review")
def review(request: Request) -> Response:
    form, graph = Form(request), request.app.state.graph
    if not (paper := form.text("paper")):
        return _shown(form, None)
    # `Citewalk.review` also accepts a path, and would read that file on the server.
    as_of = form.text("as_of") or None
    return _shown(form, form.tried(lambda: Questions.review(graph, paper, as_of=as_of)))


@router.post("/review")
async def review_file(request: Request) -> Response:
    form, graph = Form(request), request.app.state.graph

    def judged(draft: Draft) -> Response:
        return _shown(form, review_read(graph, draft, None, (), SHORT_LIMIT))

    try:
        return await with_draft(request, "draft", judged)
    except CitewalkError as error:
        form.problems.append(error)
        return _shown(form, None)


def _shown(form: Form, answer: Review | None) -> Response:
    """The review is not stored, so its downloads are embedded in the page."""
    report = answer and review_report(answer)
    entries = form.request.app.state.graph.bibliography
    downloads = formats.downloads(report, entries, ("html", "markdown", "csv")) if report else ()
    return page(form, "review.html", answer=answer, report=report, downloads=downloads)
