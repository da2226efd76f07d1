"""What has been fetched. Each reply is a source, such as `fetched/s2/arxiv:1902.00098/citers/1`.

So the store itself says where a run stopped, and `unload fetched/s2` forgets a whole service.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from citewalk.api.changes import Changed
from citewalk.api.writing.outcome import advice_after, counts_of
from citewalk.graph.answers.answer import Advice
from citewalk.graph.errors import NoStoreError
from citewalk.graph.model import ids
from citewalk.graph.model.nodes import LoadedSource
from citewalk.graph.model.records import Account, Source
from citewalk.graph.stores.reader import Reader
from citewalk.graph.stores.sqlite.store import SqliteStore
from citewalk.loaders.services.service import Client, Reply, Wanted

_NOTES = 20


class Ledger:
    def __init__(self, store: SqliteStore) -> None:
        self._store = store
        self._before = counts_of(self._store)
        self._advice: list[Advice] = []

    def known(self, papers: Iterable[Wanted]) -> dict[Wanted, tuple[Wanted, bool]]:
        """For each stored paper: all its current ids, and whether its references are complete."""
        with suppress(NoStoreError), self._store.read() as graph:
            found = _stored(graph, papers)
            details, listed = graph.details(found.values()), graph.papers(found.values())
            return {
                paper: (Wanted(tuple(details[name].ids)), listed[name].complete)
                for paper, name in found.items()
            }
        return {}

    def without_references(self, papers: Sequence[Wanted]) -> list[Wanted]:
        with self._store.read() as graph:
            names = _stored(graph, papers)
            listed = graph.papers(names.values())
        return [paper for paper, name in names.items() if not listed[name].references]

    def without_authors(self, papers: Sequence[Wanted]) -> list[Wanted]:
        with suppress(NoStoreError), self._store.read() as graph:
            names = _stored(graph, papers)
            details = graph.details(names.values())
            return [p for p in papers if p not in names or not details[names[p]].authors]
        return list(papers)

    def pages(
        self, service: Client, papers: Sequence[Wanted], part: str
    ) -> list[list[LoadedSource]]:
        """For each paper, the pages of this part that have arrived, in order."""
        with suppress(NoStoreError), self._store.read() as graph:
            return [_pages(graph, service, paper, part) for paper in papers]
        return [[] for _ in papers]

    def keep(
        self,
        service: Client,
        part: str,
        replies: Sequence[Reply],
        page: int = 1,
        counted: int | None = None,
    ) -> None:
        """Store each reply, replacing that page's old version and any recorded failure.

        Only a list's last page removes later ones, so an interrupted refresh loses nothing. Nor
        does a reply in which the service knows nothing replace what it once sent.
        """
        if not replies:
            return
        with self._store.write() as writer:
            for reply in replies:
                stale = _pages(writer.graph, service, reply.paper, "failure")
                earlier = _pages(writer.graph, service, reply.paper, part)
                if reply.is_unknown and any(old.tally.loaded for old in earlier[page - 1 :]):
                    continue
                stale += earlier[page - 1 : page if reply.next_page else None]
                for source in stale:
                    writer.unload(source.name)
                folder = _folder(service, reply.paper.id, part)
                account = Account(
                    format=service.name,
                    file=folder,
                    tally=reply.account.tally,
                    page=page,
                    next_page=reply.next_page,
                    counted=counted,
                )
                writer.load(Source(f"{folder}/{page}", account, reply.records))
        self._advice += advice_after(writer)

    def neighbours(self, papers: Iterable[Wanted]) -> list[Wanted]:
        """The papers' references and citers that have a public id, the most cited first."""
        with self._store.read() as graph:
            names = list(_stored(graph, papers).values())
            sides = (graph.neighbours(names, "references"), graph.neighbours(names, "citers"))
            near = {name for side in sides for listed in side.values() for name in listed}
            found = graph.papers(set(filter(ids.is_public, near)))
        return [Wanted((p.id,)) for p in sorted(found.values(), key=lambda p: (-p.citers, p.id))]

    def change(self) -> Changed:
        changed = Changed.between(self._before, counts_of(self._store))
        changed.advise(self._advice[:_NOTES])
        if more := len(self._advice[_NOTES:]):
            changed.advise([Advice.of("more-notes", f"There are {more:,} more such notes.")])
        return changed


def _stored(graph: Reader, papers: Iterable[Wanted]) -> dict[Wanted, str]:
    return {paper: name for paper in papers if (name := graph.paper_with(paper.id))}


def _folder(service: Client, paper: str, part: str) -> str:
    return f"fetched/{service.name}/{paper}/{part}"


def _pages(graph: Reader, service: Client, paper: Wanted, part: str) -> list[LoadedSource]:
    """A paper's preferred id can change between runs, so look for pages under all its ids."""
    folders = (_folder(service, name, part) for name in paper.ids)
    pages = [page for folder in folders for page in graph.named(LoadedSource, f"source:{folder}")]
    return sorted(pages, key=lambda page: page.page or 0)
