"""The OpenAlex API."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any
from urllib.parse import quote

from citewalk.graph.model.records import Citations, PaperRecord
from citewalk.loaders.dumps.openalex import work_records
from citewalk.loaders.input.file import InputFile
from citewalk.loaders.services.service import Reply, Service, Side, Wanted, expect, new_account

_LISTED = "id,doi,ids,title,publication_year,authorships,primary_location,locations,is_retracted"
_DETAILS = f"{_LISTED},abstract_inverted_index,cited_by_count,referenced_works"
_PAGE = 100
_MOST_IDS = 20
_FILTER_BYTES = 3_600  # The service has stated limits of 4,094 and 8,190 for a whole address.
_BATCH = 50  # An arXiv id takes two of a filter's 100 values.


class OpenAlex(Service):
    name = "openalex"
    title = "OpenAlex"
    default_url = "https://api.openalex.org"
    seconds_between_requests = 0.1
    pages_references = False

    def can_ask(self, paper: Wanted) -> bool:
        return any(_filters(paper).values())

    def look_up(self, papers: Sequence[Wanted], *, references: bool) -> Iterator[list[Reply]]:
        named: dict[str, PaperRecord] = {}
        start = 0
        while start < len(papers):
            # A batch is saved only once its references are named, so it must fit the budget.
            size = max(1, min(_BATCH, self.budget.allowed - self.budget.spent - 3))
            replies = [Reply(paper, is_unknown=True) for paper in papers[start : start + size]]
            start += size
            for name in _filters(papers[0]):
                open_ = [reply for reply in replies if reply.is_unknown]
                values = [value for reply in open_ for value in _filters(reply.paper)[name]]
                self._assign(self._works(name, values, _DETAILS), open_)
            self._name_references(replies, named)
            yield replies

    def page(self, paper: Wanted, side: Side, cursor: str | None) -> Reply:
        if not (alive := self._alive(_filters(paper)["openalex"])):
            gone = f"{self.title} no longer knows this paper's ids."
            return Reply(paper, is_unknown=True).remark(gone)
        query = {"filter": f"cites:{'|'.join(alive)}", "select": _LISTED}
        works, following = self._list(query, cursor or "*")
        reply = Reply(paper, next_page=following)
        for number, work in enumerate(works, 1):
            for citer in _papers(reply.account, f"result {number}", work):
                reply.records += [citer, Citations.of([(citer.ids[0], paper.id)])]
        return reply

    def _alive(self, works: list[str]) -> list[str]:
        """Drop the ids of works that were merged away, which have no citers. One id is trusted."""
        if len(works) > 1 and (key := tuple(works)) not in self._living:
            found = (expect(w, dict).get("id") for w in self._works("openalex", works, "id"))
            self._living[key] = sorted({str(url).rpartition("/")[2] for url in found})
        return self._living.get(tuple(works), works)

    @cached_property
    def _living(self) -> dict[tuple[str, ...], list[str]]:
        return {}

    def _assign(self, works: Iterable[Any], replies: list[Reply]) -> None:
        for work in works:
            found = {name for paper in _papers(new_account(), "", work) for name in paper.ids}
            for reply in replies:
                if reply.is_unknown and found.intersection(reply.paper.ids):
                    reply.is_unknown = False
                    account = reply.account
                    reply.records += account.record("work", work_records, account, "work", work)
                    record = reply.records[0]
                    assert isinstance(record, PaperRecord)
                    reply.own_record(record)
                    if any(isinstance(other, Citations) for other in reply.records):
                        reply.remark(f"{self.title} lists only references that it could match.")
                    else:
                        reply.remark(f"{self.title} knows none of this paper's references.")

    def _name_references(self, replies: list[Reply], named: dict[str, PaperRecord]) -> None:
        """Look up the references. They come as bare OpenAlex ids, which match no other source."""
        cited = [
            [paper for r in reply.records if isinstance(r, Citations) for paper in r.papers[1::2]]
            for reply in replies
        ]
        unnamed = sorted({paper for papers in cited for paper in papers} - named.keys())
        for work in self._works("openalex", [p.partition(":")[2] for p in unnamed], _LISTED):
            named.update((paper.ids[0], paper) for paper in _papers(new_account(), "", work))
        for reply, papers in zip(replies, cited, strict=True):
            reply.records += [named[paper] for paper in papers if paper in named]

    def _works(self, name: str, values: Sequence[str], select: str) -> Iterator[Any]:
        for some in _in_parts(values):
            yield from self._list({"filter": f"{name}:{'|'.join(some)}", "select": select}, None)[0]

    def _list(self, query: dict[str, str], cursor: str | None) -> tuple[list[Any], str | None]:
        paging = {"per_page": _PAGE, "corpus": "all"} | ({"cursor": cursor} if cursor else {})
        answer = expect(self.request("/works", query | paging), dict)
        works = expect(answer.get("results"), list)
        following = expect(answer.get("meta") or {}, dict).get("next_cursor")
        return works, str(following) if works and following else None


def _in_parts(values: Sequence[str]) -> Iterator[list[str]]:
    """Split a filter's values, so that no address is too long."""
    part, length = list[str](), 0
    for value in values:
        size = len(quote(f"{value}|", safe=""))
        if part and (len(part) == _PAGE or length + size > _FILTER_BYTES):
            yield part
            part, length = [], 0
        part.append(value)
        length += size
    yield from [part] * bool(part)


def _filters(paper: Wanted) -> dict[str, list[str]]:
    """The ways to ask for a paper, in the order to try them. There is no look-up by arXiv id."""
    arxiv, acl = paper.in_scheme("arxiv"), paper.in_scheme("acl")
    # An ACL id does not tell which of two prefixes its DOI has, if it has one.
    guesses = [acl and f"10.{prefix}/v1/{acl.lower()}" for prefix in (18653, 3115)]
    ways: dict[str, Sequence[str | None]] = {
        "openalex": paper.all_in("openalex")[:_MOST_IDS],
        "doi": [*paper.all_in("doi")[:_MOST_IDS], *guesses, arxiv and f"10.48550/arxiv.{arxiv}"],
        "pmid": [paper.in_scheme("pmid")],
        "locations.landing_page_url": [
            arxiv and f"{protocol}://arxiv.org/abs/{arxiv}" for protocol in ("http", "https")
        ],
    }
    # These two characters are the filter's own syntax.
    return {
        name: [v for v in values if v and not {",", "|"} & set(v)] for name, values in ways.items()
    }


def _papers(account: InputFile, place: str, work: Any) -> list[PaperRecord]:
    bare = {**expect(work, dict), "referenced_works": []}
    records = account.record(place, work_records, account, place, bare)
    return [record for record in records if isinstance(record, PaperRecord)]
