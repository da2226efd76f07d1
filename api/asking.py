"""Asks Semantic Scholar about the references of a draft that the store could not check."""

from collections.abc import Iterator, Sequence
from contextlib import closing

from rapidfuzz import fuzz

from citewalk.api.settings import Settings
from citewalk.graph.answers.answer import Advice
from citewalk.graph.model.manuscript import Cited
from citewalk.graph.model.records import PaperRecord
from citewalk.graph.model.text import count, fold
from citewalk.graph.progress import Progress
from citewalk.graph.questions.review.checking import check
from citewalk.graph.questions.review.references import ALIKE
from citewalk.graph.questions.review.review import Review
from citewalk.graph.resolve.paper_details import Heading, describe
from citewalk.loaders.services.semantic_scholar import SemanticScholar
from citewalk.loaders.services.service import Budget, BudgetSpentError, ServiceRefusedError, Wanted

_REQUESTS = 300


def ask_about(
    answer: Review, entries: Sequence[Cited], settings: Settings, progress: Progress
) -> None:
    """Only those entries' ids or titles are sent, and nothing is stored."""
    places = {e.key: place for place, e in enumerate(answer.checked) if e.verdict == "not known"}
    unknown, budget = [entry for entry in entries if entry.key in places], Budget(_REQUESTS)
    service = SemanticScholar(*settings.services.get(SemanticScholar.name, (None, None)), budget)
    progress.stage(f"Asking {service.title}", len(unknown), lambda: budget.spent)
    try:
        with closing(service):
            for entry, record in _records(service, unknown):
                heading = Heading(record.ids[0], record.title, record.year)
                work = describe(heading, record.ids, [], [(service.name, record)], [])
                answer.checked[places[entry.key]] = check(entry, [work])
    except (ServiceRefusedError, BudgetSpentError) as error:
        cause = str(error) or f"a review makes at most {count(_REQUESTS, 'request')}"
        finding = f"{service.title} was not asked about every unknown reference: {cause}."
        answer.advise([Advice.of("service-refused", finding)])


def _records(service: SemanticScholar, entries: list[Cited]) -> Iterator[tuple[Cited, PaperRecord]]:
    by_id = [entry for entry in entries if service.can_ask(Wanted(tuple(entry.paper.ids)))]
    batches = service.look_up([Wanted(tuple(e.paper.ids)) for e in by_id], references=False)
    answered = set()
    for entry, reply in zip(by_id, (reply for batch in batches for reply in batch), strict=True):
        if reply.records and isinstance(record := reply.records[0], PaperRecord):
            answered.add(entry.key)
            yield entry, record
    for entry in (entry for entry in entries if entry.key not in answered):
        found = service.titled(title) if (title := entry.paper.title) else None
        if found and fuzz.ratio(fold(title or ""), fold(found.title or "")) >= ALIKE:
            yield entry, found
