"""The base of the service clients: requests, replies, rate limits and the request budget."""

import json
import random
import re
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, Literal

import httpx2

from citewalk.graph.errors import InvalidInputError, UnavailableError
from citewalk.graph.model.records import PaperRecord, Record
from citewalk.loaders.input import http
from citewalk.loaders.input.file import InputFile

Side = Literal["references", "citers"]

PATIENCE_SECONDS, BUSY_PAUSE_SECONDS = 900.0, 40.0


class ServiceRefusedError(Exception):
    """A service will not answer for now. The text is the cause."""


class RequestFailedError(ServiceRefusedError):
    """The service failed on this request, and may answer a smaller one."""

    def __init__(self, cause: str, status: int) -> None:
        super().__init__(cause)
        self.status = status


class BudgetSpentError(Exception):
    """The requests that the user allowed have all been made."""


@dataclass
class Budget:
    allowed: int
    spent: int = 0

    def spend(self) -> None:
        if self.spent >= self.allowed:
            raise BudgetSpentError
        self.spent += 1


@dataclass(frozen=True)
class Wanted:
    """A paper to ask about, with all its ids, the preferred first."""

    ids: tuple[str, ...]

    @property
    def id(self) -> str:
        return self.ids[0]

    def in_scheme(self, scheme: str) -> str | None:
        return next(iter(self.all_in(scheme)), None)

    def all_in(self, scheme: str) -> list[str]:
        return [name.partition(":")[2] for name in self.ids if name.startswith(f"{scheme}:")]


def new_account() -> InputFile:
    """A stand-in file, whose tally counts the records of a service's answer."""
    return InputFile(Path(), "the answer")


@dataclass
class Reply:
    """One page of what a service said about a paper."""

    paper: Wanted
    records: list[Record] = field(default_factory=list)
    next_page: str | None = None
    account: InputFile = field(default_factory=new_account)
    is_unknown: bool = False
    is_failed: bool = False

    def remark(self, sentence: str) -> "Reply":
        """Record that data is missing, so that it is not mistaken for an empty list."""
        self.records.append(PaperRecord(ids=[self.paper.id], remarks=(sentence,)))
        return self

    def own_record(self, record: PaperRecord) -> None:
        """Add the id that we asked by to the record that the service returned for it."""
        record.ids = list(dict.fromkeys([*record.ids, self.paper.id]))


class Client:
    """An HTTP session that keeps to a service's rate limit and to the user's budget."""

    name: ClassVar[str]
    title: ClassVar[str]
    default_url: ClassVar[str]
    seconds_between_requests: ClassVar[float]
    follows_redirects: ClassVar[bool] = False
    takes_key: ClassVar[bool] = False

    def __init__(self, url: str | None, key: str | None, budget: Budget) -> None:
        key = (key or "").strip()
        if not key.isascii() or not key.isprintable():
            raise InvalidInputError(f"The key for {self.title} holds characters that no key has.")
        self._url = (url or self.default_url).rstrip("/")
        self.budget = budget
        self._headers = self.key_header(key) if key else {}
        self._session: httpx2.Client | None = None
        self._next_request = 0.0
        self.on_wait: Callable[[str], None] | None = None
        """If set, a busy service is waited for, and this is told of each pause."""

    def key_header(self, key: str) -> dict[str, str]:
        """A key travels only in a header, so that it is in no address, message or source."""
        return {"authorization": f"Bearer {key}"}

    def close(self) -> None:
        if self._session:
            self._session.close()

    def request(
        self, path: str, parameters: dict[str, Any], body: object = None, *, is_batch: bool = False
    ) -> Any:
        """The decoded answer, or None for what the service does not know."""
        gives_up = time.monotonic() + PATIENCE_SECONDS
        attempt = partial(self._attempt, path, parameters, body)
        while True:
            try:
                return http.patiently(attempt, is_divisible=is_batch)
            except http.GaveUpError as error:
                if error.status >= 500 and not error.pause:
                    raise RequestFailedError(str(error), error.status) from None
                pause = max(error.pause, BUSY_PAUSE_SECONDS * random.uniform(0.5, 1.5))
                is_busy = error.status == 429 or error.pause
                if not is_busy or not self.on_wait or time.monotonic() + pause > gives_up:
                    raise ServiceRefusedError(str(error)) from None
                self.on_wait(f"{self.title} is busy. Waiting {pause:.0f} seconds.{self.key_hint}")
                time.sleep(pause)
            except InvalidInputError as error:  # Its answer is past a limit.
                raise RequestFailedError(str(error), 200) from None
            except UnavailableError as error:
                raise ServiceRefusedError(str(error)) from None

    @property
    def key_hint(self) -> str:
        is_of_use = self.takes_key and not self._headers
        return f" A key in CITEWALK_{self.name.upper()}_KEY makes it faster." * is_of_use

    def _attempt(self, path: str, parameters: dict[str, Any], body: object) -> Any:
        # Without redirects, a key cannot be led to another host.
        self._session = self._session or http.client(
            self._headers, redirects=self.follows_redirects
        )
        self.budget.spend()
        time.sleep(max(0.0, self._next_request - time.monotonic()))
        method, url = "GET" if body is None else "POST", self._url + path
        try:
            with self._session.stream(method, url, params=parameters, json=body) as got:
                return self._read(got, http.content_of(got))
        finally:
            self._next_request = time.monotonic() + self.seconds_between_requests

    def _read(self, response: httpx2.Response, content: bytes) -> Any:
        status = response.status_code
        if status == 429 and _is_spent(response, content):
            raise ServiceRefusedError(
                "its daily budget is spent until midnight UTC; a key raises it"
            )
        if http.is_passing(response):
            raise http.TryAgainError(response)
        if self.is_absent(status, content):
            return None
        if status in (401, 403):
            refused = "the key" if self._headers else "us"
            raise ServiceRefusedError(f"it refused {refused} ({status})")
        if status == 400:
            raise RequestFailedError("it answered 400", status)
        if not response.is_success:
            raise ServiceRefusedError(f"it answered {status}")
        return self.decoded(content)

    def failed(self, paper: Wanted, error: ServiceRefusedError) -> Reply:
        remark = f"The last fetch from {self.title} failed: {error}."
        return Reply(paper, is_failed=True).remark(remark)

    def is_absent(self, status: int, content: bytes) -> bool:
        return status == 404

    def decoded(self, content: bytes) -> Any:
        try:
            return json.loads(content)
        except (ValueError, RecursionError):
            raise ServiceRefusedError("its answer is not JSON") from None


class Service(Client, ABC):
    takes_key = True
    pages_references: ClassVar[bool]
    """Whether `page` can give references, and tells more than `look_up` does."""

    @abstractmethod
    def can_ask(self, paper: Wanted) -> bool: ...

    @abstractmethod
    def look_up(self, papers: Sequence[Wanted], *, references: bool) -> Iterator[list[Reply]]:
        """Yield the papers' details in batches, with their references if asked."""

    @abstractmethod
    def page(self, paper: Wanted, side: Side, cursor: str | None) -> Reply: ...


def _is_spent(response: httpx2.Response, content: bytes) -> bool:
    """Tell OpenAlex's daily limit from its per-second one. Both refusals list the credits left."""
    left = re.search(rb'"creditsRemaining"\s*:\s*"?(-?[\d.]+)?', content)
    pause = http.retry_after(response)
    is_long = pause > http.LONGEST_PAUSE_SECONDS
    return left is not None and (is_long or (not pause and left[1] == b"0"))


def expect(answer: Any, shape: type) -> Any:
    if not isinstance(answer, shape):
        raise ServiceRefusedError("its answer has an unexpected shape")
    return answer
