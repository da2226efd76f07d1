"""One run of `fetch`: which service to ask for what, and what to do when one refuses."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from citewalk.api.writing.fetching.ledger import Ledger
from citewalk.graph.model.records import Citations
from citewalk.loaders.services.service import (
    Reply,
    RequestFailedError,
    Service,
    ServiceRefusedError,
    Side,
    Wanted,
)

_AN_OUTAGE = 3


class Failures(list[str]):
    """What a service failed on. One failure stops nothing else, but several in a row do."""

    _in_a_row = 0

    @contextmanager
    def passing(self, what: str) -> Iterator[None]:
        try:
            yield
            self._in_a_row = 0
        except RequestFailedError as error:
            self._in_a_row += 1
            if self._in_a_row == _AN_OUTAGE:
                self._in_a_row = 0
                raise
            self.append(f"Nothing arrived for {what}: {error}.")


class Run:
    def __init__(self, ledger: Ledger, services: Sequence[Service], *, refresh: bool) -> None:
        self._ledger = ledger
        self._services = services
        self._refresh = refresh
        self.refusals: dict[str, str] = {}
        self.passed_over: dict[str, str] = {}
        """The papers on which a working service failed, each with the service's title."""

    @property
    def causes(self) -> list[str]:
        return [f"{title} gave no answer: {cause}." for title, cause in self.refusals.items()]

    @property
    def is_stuck(self) -> bool:
        return len(self.refusals) == len(self._services)

    def references(self, papers: Sequence[Wanted], *, in_detail: bool) -> None:
        """Get details and references. `in_detail` adds citing sentences, at a request a paper."""
        for service in self._services:
            self._attempt(service, papers, partial(self._references, service, papers, in_detail))
            known = self._ledger.known(papers)
            papers = [paper for paper in papers if paper not in known or not known[paper][1]]

    def details(self, papers: Sequence[Wanted]) -> None:
        """Get only titles and authors, trying each service in turn for papers that lack them."""
        for service in self._services:
            ask = partial(self._look_up, service, papers, references=False, part="details")
            self._attempt(service, papers, ask)
            papers = self._ledger.without_authors(papers)

    def batches(self, service: Service, papers: Sequence[Wanted]) -> None:
        """Get details and references using only batch requests."""
        self._attempt(service, papers, partial(self._look_up, service, papers, references=True))

    def unasked(self, service: Service, papers: Sequence[Wanted]) -> list[Wanted]:
        askable = self._askable(service, papers)
        earlier = self._ledger.pages(service, askable, "paper")
        return [p for p, pages in zip(askable, earlier, strict=True) if self._refresh or not pages]

    def citers(self, paper: Wanted) -> None:
        """Get the citers from the first service that has any."""
        for service in self._services:
            if self._attempt(service, [paper], partial(self._citers, service, paper)):
                return

    def _attempt(
        self, service: Service, papers: Sequence[Wanted], work: Callable[[], object]
    ) -> bool:
        if service.title in self.refusals or not papers:
            return False
        try:
            return bool(work())
        except ServiceRefusedError as error:
            self.refusals[service.title] = str(error)
            known = self._ledger.known(papers).values()
            unfinished = [paper for paper, complete in known if len(papers) == 1 or not complete]
            self._ledger.keep(service, "failure", [service.failed(p, error) for p in unfinished])
            return False

    def _references(self, service: Service, papers: Sequence[Wanted], in_detail: bool) -> None:
        found = self._look_up(service, papers, references=not in_detail)
        for paper, is_complete in self._ledger.known(found).values():
            if service.pages_references and (in_detail or not is_complete):
                self._page_through(service, paper, "references")

    def _citers(self, service: Service, paper: Wanted) -> bool:
        found = self._ledger.known(self._look_up(service, [paper], references=False, again=False))
        return any(self._page_through(service, current, "citers") for current, _ in found.values())

    def _askable(self, service: Service, papers: Sequence[Wanted]) -> list[Wanted]:
        """The papers that the service can be asked about, each with all its current ids."""
        known = self._ledger.known(papers)
        current = (known[paper][0] if paper in known else paper for paper in papers)
        return [paper for paper in current if service.can_ask(paper)]

    def _look_up(
        self,
        service: Service,
        papers: Sequence[Wanted],
        *,
        references: bool,
        again: bool = True,
        part: str = "paper",
    ) -> list[Wanted]:
        """Ask about the papers not fetched before. Returns all those that the service knows."""
        askable = self._askable(service, papers)
        earlier = self._ledger.pages(service, askable, part)
        done = {p: pages[0] for p, pages in zip(askable, earlier, strict=True) if pages}
        if self._refresh and again:
            done = {}
        found = [paper for paper, page in done.items() if page.tally.loaded]
        stored = {paper for paper, _ in self._ledger.known(askable).values()}
        arrived, failed = list[Reply](), list[Reply]()
        new = [paper for paper in askable if paper not in done]
        try:
            for answered in service.look_up(new, references=references):
                failed += (reply for reply in answered if reply.is_failed and reply.paper in stored)
                replies = [reply for reply in answered if not reply.is_failed]
                found += (reply.paper for reply in replies if not reply.is_unknown)
                # An id that no one knows must not become a paper by being asked about.
                arrived += (
                    reply.remark(f"{service.title} does not know this paper.")
                    if reply.is_unknown
                    else reply
                    for reply in replies
                    if not reply.is_unknown or reply.paper in stored
                )
        finally:  # Save in one write, since every write re-ranks the boards of its papers.
            self._ledger.keep(service, part, arrived)
            self._ledger.keep(service, "failure", failed)
            self.passed_over |= {reply.paper.id: service.title for reply in failed}
        return found

    def _page_through(self, service: Service, paper: Wanted, side: Side) -> bool:
        """Resume after the last stored page. Returns whether the list has any paper."""
        [pages] = [[]] if self._refresh else self._ledger.pages(service, [paper], side)
        number, cursor = len(pages), pages[-1].next_page if pages else None
        has_papers = any(page.tally.loaded for page in pages)
        while cursor or not number:
            reply = service.page(paper, side, cursor)
            number, cursor = number + 1, reply.next_page
            has_papers |= any(isinstance(record, Citations) for record in reply.records)
            self._ledger.keep(service, side, [reply], number)
        return has_papers
