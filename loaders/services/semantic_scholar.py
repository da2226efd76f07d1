"""The Semantic Scholar Graph API."""

from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote

from citewalk.graph.model.records import PaperRecord
from citewalk.loaders.dumps.semantic_scholar import listed_records, with_lists
from citewalk.loaders.services.service import (
    Reply,
    RequestFailedError,
    Service,
    Side,
    Wanted,
    expect,
    new_account,
)

_PREFIXES = {
    "s2": "",
    "arxiv": "ARXIV:",
    "doi": "DOI:",
    "acl": "ACL:",
    "corpusid": "CorpusId:",
    "pmid": "PMID:",
}
_LISTED = ("paperId", "externalIds", "title", "year", "authors", "venue")
_DETAILS = (*_LISTED, "abstract", "publicationDate", "citationCount", "referenceCount")
_PAGE = 1_000
LAST_REACHABLE = 9_999
# A batch may have 500 ids, but its nested lists are cut at 9,999 items and its answer at 10 MB.
_BATCH, _BATCH_WITH_REFERENCES = 500, 50
_FEWEST = 10  # One slow paper must not make all later batches tiny.
_WELL_KNOWN = Wanted(("arxiv:1706.03762",))
"""If a request for this paper fails too, the fault is the service's and not that of an id."""


class SemanticScholar(Service):
    name = "s2"
    title = "Semantic Scholar"
    default_url = "https://api.semanticscholar.org/graph/v1"
    seconds_between_requests = 1.0
    pages_references = True
    _largest = _BATCH  # It shrinks for good when a batch times out.

    def key_header(self, key: str) -> dict[str, str]:
        return {"x-api-key": key}

    def is_absent(self, status: int, content: bytes) -> bool:
        return status == 404 or (status == 400 and b"no valid paper ids" in content.lower())

    def can_ask(self, paper: Wanted) -> bool:
        return bool(_spelling(paper))

    def look_up(self, papers: Sequence[Wanted], *, references: bool) -> Iterator[list[Reply]]:
        """A failing batch is halved until the id at fault stands alone, or it is quick enough."""
        fields = [*_DETAILS, *(f"references.{name}" for name in _LISTED if references)]
        size = most = _BATCH_WITH_REFERENCES if references else _BATCH
        done = 0
        while batch := papers[done : done + min(size, self._largest)]:
            try:
                replies, size = self._batch(batch, fields), min(2 * len(batch), most)
            except RequestFailedError as error:
                if len(batch) > 1:
                    size = len(batch) // 2
                    self._largest = max(size, _FEWEST) if error.status == 504 else self._largest
                    continue
                if not self.on_wait and len(papers) == 1:
                    raise
                self._batch([_WELL_KNOWN], fields)
                replies = [self.failed(batch[0], error)]
            done += len(batch)
            yield replies

    def _batch(self, batch: Sequence[Wanted], fields: list[str]) -> list[Reply]:
        body = {"ids": [_spelling(paper) for paper in batch]}
        query = {"fields": ",".join(fields)}
        answer = self.request("/paper/batch", query, body, is_batch=len(batch) > 1)
        found = [None] * len(batch) if answer is None else expect(answer, list)
        expect(found if len(found) == len(batch) else None, list)
        return [self._details(*pair) for pair in zip(batch, found, strict=True)]

    def titled(self, title: str) -> PaperRecord | None:
        """The service's best match, which may be another paper."""
        answer = self.request("/paper/search/match", {"query": title, "fields": ",".join(_LISTED)})
        rows, account = expect(expect(answer or {}, dict).get("data") or [], list), new_account()
        records = account.record("match", with_lists, account, "match", rows[0]) if rows else []
        return next((record for record in records if isinstance(record, PaperRecord)), None)

    def written_by(self, author: str) -> Reply:
        """All the papers of one of the service's authors, whose id is `s2:NUMBER`."""
        reply, offset = Reply(Wanted((f"author:{author}",))), 0
        account = reply.account
        while answer := self._part(f"/author/{author[3:]}/papers", _LISTED, offset, {}):
            for raw in expect(answer.get("data") or [], list):
                reply.records += account.record("paper", with_lists, account, "paper", raw)
            if not offset < (offset := expect(answer.get("next") or 0, int)) < LAST_REACHABLE:
                break
        reply.is_unknown = not reply.records
        return reply

    def _part(self, path: str, fields: Sequence[str], offset: int, more: dict[str, str]) -> Any:
        """An answer may have 10 MB, and the service refuses a longer page with 400."""
        limit = min(_PAGE, LAST_REACHABLE - offset)
        while True:
            query = {"fields": ",".join(fields), "offset": offset, "limit": limit, **more}
            try:
                answer = self.request(path, query)
                return answer if answer is None else expect(answer, dict)
            except RequestFailedError as error:
                if error.status != 400 or (limit := limit // 2) < _PAGE // 10:
                    raise

    def page(self, paper: Wanted, side: Side, cursor: str | None, since: str = "") -> Reply:
        """`since` is a day. It keeps only the citers that are dated from then on."""
        offset, window = int(cursor or 0), {"publicationDateOrYear": f"{since}:"} if since else {}
        path = f"/paper/{quote(_spelling(paper), safe=':/')}/{side.replace('citers', 'citations')}"
        answer = self._part(path, (*_LISTED, "contexts", "intents"), offset, window)
        reply = Reply(paper, is_unknown=answer is None or answer.get("data") is None)
        if answer is None:
            return reply.remark(f"{self.title} has no list of this paper's {side}.")
        if reply.is_unknown:
            return reply.remark(f"{self.title} withholds this paper's {side}.")
        items = expect(answer["data"], list)
        for number, item in enumerate(items, offset + 1):
            place, account = f"item {number}", reply.account
            reply.records += account.record(
                place, listed_records, account, place, expect(item, dict), paper.id
            )
        following = answer.get("next")
        if isinstance(following, int) and following >= LAST_REACHABLE:
            reply.remark(f"{self.title} lists only the first {LAST_REACHABLE:,} {side}.")
        elif isinstance(following, int) and following > offset:
            reply.next_page = str(following)
        elif side == "references" and (listed := offset + len(items)):
            # The store compares this with the paper's `referenceCount`, which may be higher.
            reply.records.append(
                PaperRecord(ids=[paper.id], references_complete=True, declared_references=listed)
            )
        elif side == "references":
            reply.remark(f"{self.title} knows none of this paper's references.")
        return reply

    def _details(self, paper: Wanted, raw: object) -> Reply:
        reply = Reply(paper)
        if raw is not None:
            reply.records += reply.account.record("paper", with_lists, reply.account, "paper", raw)
        match reply.records:
            case [PaperRecord() as record, *_]:
                reply.own_record(record)
            case _:
                reply.is_unknown = True
        return reply


def _spelling(paper: Wanted) -> str:
    for scheme, prefix in _PREFIXES.items():
        if value := paper.in_scheme(scheme):
            return prefix + value
    work = paper.in_scheme("openalex")
    return f"MAG:{work[1:]}" if work else ""
