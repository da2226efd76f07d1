"""HTTP with time-outs and retries, for downloads and for the citation services."""

from collections.abc import Callable
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

import httpx2
import tenacity

from citewalk.graph import limits
from citewalk.graph.errors import InvalidInputError, UnavailableError
from citewalk.graph.model.privacy import download_name
from citewalk.graph.model.text import clean

Outcome = TypeVar("Outcome")

TIMEOUT_SECONDS = 30.0
FIRST_PAUSE_SECONDS = 1.0
ATTEMPTS = 4
LONGEST_PAUSE_SECONDS = 120.0


class TryAgainError(Exception):
    """The server has a temporary failure. `pause` is how long it asked us to wait."""

    def __init__(self, response: httpx2.Response) -> None:
        super().__init__(f"it answered {response.status_code}")
        self.status, self.pause = response.status_code, retry_after(response)


class GaveUpError(UnavailableError):
    """`status` and `pause` are those of the last answer. A time-out counts as 504."""

    def __init__(self, cause: str, status: int, pause: float = 0.0) -> None:
        super().__init__(cause)
        self.status, self.pause = status, pause


def client(headers: dict[str, str], *, redirects: bool) -> httpx2.Client:
    return httpx2.Client(
        headers={"user-agent": f"citewalk/{version('citewalk')}", **headers},
        timeout=TIMEOUT_SECONDS,
        follow_redirects=redirects,
        max_redirects=limits.REDIRECTS,
    )


def is_passing(response: httpx2.Response) -> bool:
    return response.status_code in (408, 429) or response.is_server_error


def content_of(response: httpx2.Response) -> bytes:
    content = bytearray()
    for chunk in response.iter_bytes():
        content += chunk
        if len(content) > limits.DOCUMENT_SIZE:
            raise InvalidInputError(f"its answer is larger than {limits.DOCUMENT_SIZE >> 20} MB")
    return bytes(content)


def patiently(attempt: Callable[[], Outcome], *, is_divisible: bool = False) -> Outcome:
    """Retry after temporary failures. An error's message gives the cause, but never the URL.

    A request that `is_divisible` is not repeated after a time-out, since a smaller one is quicker.
    """
    back_off = tenacity.wait_exponential(multiplier=FIRST_PAUSE_SECONDS)

    def pause(state: tenacity.RetryCallState) -> float:
        error = state.outcome and state.outcome.exception()
        return max(back_off(state), getattr(error, "pause", 0.0))

    def may_pass(error: BaseException) -> bool:
        if isinstance(error, TryAgainError):
            return error.pause <= LONGEST_PAUSE_SECONDS and not (
                is_divisible and error.status == 504
            )
        is_slow = isinstance(error, httpx2.ReadTimeout)
        return isinstance(error, httpx2.TransportError) and not (is_divisible and is_slow)

    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception(may_pass),
        stop=tenacity.stop_after_attempt(ATTEMPTS),
        wait=pause,
        reraise=True,
    )
    try:
        return retrying(attempt)
    except TryAgainError as error:
        wait = f"it asks us to wait {error.pause / 60:.0f} minutes"
        cause = wait if error.pause > LONGEST_PAUSE_SECONDS else f"{error}, again and again"
        raise GaveUpError(cause, error.status, error.pause) from None
    except httpx2.TimeoutException as error:
        status = 504 if isinstance(error, httpx2.ReadTimeout) else 0
        raise GaveUpError(f"it did not answer within {TIMEOUT_SECONDS:g} seconds", status) from None
    except (httpx2.RemoteProtocolError, httpx2.ReadError):  # As from a gateway that lost patience.
        raise GaveUpError("it broke off", 504) from None
    except httpx2.TooManyRedirects:
        raise InvalidInputError(f"it redirects more than {limits.REDIRECTS} times") from None
    except (httpx2.InvalidURL, UnicodeError):
        raise InvalidInputError("the address is not valid") from None
    except httpx2.HTTPError:
        raise UnavailableError("it cannot be reached") from None


def download(url: str, into: Path, watch: Callable[[int | None, Callable[[], int]], None]) -> None:
    """Save the raw bytes. Compressed ones are left for the loader to unpack."""

    def attempt() -> None:
        with session.stream("GET", url) as response, into.open("wb") as saved:
            if is_passing(response):
                raise TryAgainError(response)
            if not response.is_success:
                raise InvalidInputError(f"it answered {response.status_code}")
            size = response.headers.get("content-length", "")
            watch(int(size) if size.isdigit() else None, lambda: response.num_bytes_downloaded)
            for chunk in response.iter_raw():
                saved.write(chunk)
                if response.num_bytes_downloaded > limits.DOWNLOAD_SIZE:
                    raise InvalidInputError(f"it is larger than {limits.DOWNLOAD_SIZE >> 30} GB")

    shown = download_name(clean(url))
    with client({"accept-encoding": "identity"}, redirects=True) as session:
        try:
            patiently(attempt)
        except InvalidInputError as error:
            raise InvalidInputError(f"Cannot load {shown}: {error}.") from None
        except UnavailableError as error:
            raise UnavailableError(f"Cannot load {shown}: {error}.") from None
        except OSError as error:
            raise UnavailableError(f"Cannot save {shown}: {error.strerror}.") from None


def retry_after(response: httpx2.Response) -> float:
    header = response.headers.get("retry-after", "")
    try:
        if header.isdigit():
            return float(header)
        return (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds()
    except (ValueError, TypeError):
        return 0.0
