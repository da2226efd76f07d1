"""The part of `update` that asks Semantic Scholar for new papers and citers."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import takewhile

from citewalk.api.present.wording import listing
from citewalk.api.writing.fetching.ledger import Ledger
from citewalk.api.writing.fetching.run import Failures
from citewalk.graph import limits
from citewalk.graph.answers.answer import Advice
from citewalk.graph.model.nodes import Watch
from citewalk.graph.model.records import PaperRecord
from citewalk.graph.questions.news.subjects import all_holdings
from citewalk.graph.stores.sqlite.store import SqliteStore
from citewalk.loaders.services.semantic_scholar import LAST_REACHABLE, SemanticScholar
from citewalk.loaders.services.service import Reply, Wanted

_RECENT = timedelta(days=90)


class PaperUpdate:
    def __init__(
        self, store: SqliteStore, ledger: Ledger, service: SemanticScholar, failures: Failures
    ) -> None:
        self._store, self._ledger, self._service = store, ledger, service
        self._counted: dict[str, tuple[Wanted, int]] = {}
        self._asked: set[str] = set()
        self._unknown: list[str] = []
        self._failures = failures

    def run(self) -> None:
        """The details come first, because they give the service's ids for the authors."""
        self._count(self._watched()[0])
        for author in self._watched()[1]:
            with self._failures.passing(f"the author {author}"):
                self._keep("papers", self._service.written_by(author))
        self._count(self._watched()[0])
        for done, (paper, citers) in enumerate(self._counted.values()):
            stage = self._store.progress.held("Getting citers", len(self._counted), done)
            with stage, self._failures.passing(f"the citers of {paper.id}"):
                self._get_citers(paper, citers)

    def gaps(self) -> Iterator[Advice]:
        if self._unknown:
            named = listing(self._unknown, 3)
            yield Advice.of("not-found", f"{self._service.title} has no answer for {named}.")

    def _watched(self) -> tuple[list[str], list[str]]:
        """The ids of the papers, loaded or not, and the service's ids of the authors."""
        with self._store.read(limits.EXPORT_SECONDS) as graph:
            held = all_holdings(graph)
            named = [watch.subject for watch in graph.every(Watch) if watch.about == "paper"]
            papers = [paper for paper in named if not graph.paper_with(paper)]
        papers += (paper for one in held for paper in one.papers)
        authors = {own for one in held if one.person for own in one.person.ids}
        return list(dict.fromkeys(papers)), sorted(a for a in authors if a.startswith("s2:"))

    def _count(self, names: list[str]) -> None:
        """One request tells how many citers each of 500 papers has."""
        new = [Wanted((name,)) for name in names if name not in self._asked]
        known = self._ledger.known(new)
        papers = [known[paper][0] if paper in known else paper for paper in new]
        askable = list(filter(self._service.can_ask, papers))
        for replies in self._service.look_up(askable, references=False):
            found = [reply for reply in replies if not reply.is_unknown and not reply.is_failed]
            self._ledger.keep(self._service, "details", found)
            for reply in found:
                own = reply.records[0]
                assert isinstance(own, PaperRecord)
                self._asked.update(own.ids)
                self._counted[reply.paper.id] = reply.paper, own.declared_citers or 0
        self._asked.update(names)
        self._unknown += (paper.id for paper in papers if paper.id not in self._counted)

    def _get_citers(self, paper: Wanted, counted: int) -> None:
        """Ask only for the pages that have not arrived since the count last changed.

        The service cannot list all the citers of a famous paper. It is asked for the recent ones.
        """
        since = f"{date.today() - _RECENT:%Y-%m}-01" * (counted > LAST_REACHABLE)
        part = f"citers-since-{since}" if since else "citers"
        [pages] = self._ledger.pages(self._service, [paper], part)
        fresh = list(takewhile(lambda page: page.counted == counted, pages))
        number, cursor = len(fresh), fresh[-1].next_page if fresh else None
        while cursor or (counted and not number):
            reply = self._service.page(paper, "citers", cursor, since)
            reply.is_unknown |= not reply.records and not number and not since  # It counted some.
            number, cursor = number + 1, reply.next_page
            self._keep(part, reply, number, counted)

    def _keep(self, part: str, reply: Reply, page: int = 1, counted: int | None = None) -> None:
        """A withheld list is not stored, so that the next run asks for it again."""
        if reply.is_unknown:
            self._unknown.append(reply.paper.id)
        else:
            self._ledger.keep(self._service, part, [reply], page, counted)
