"""Reading the small values that many formats share: dates, settings, links and scores."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from functools import lru_cache, partial
from typing import Any, Literal, TypeVar

from dateutil import parser
from pydantic import ValidationError

from citewalk.graph.model import ids
from citewalk.graph.model.people import author_id
from citewalk.graph.model.records import Model, ScoreRecord, Setting
from citewalk.graph.model.scores import read_number
from citewalk.graph.model.text import clean, fold, shorten, without_markup
from citewalk.graph.vocabulary import any_of, word_set
from citewalk.loaders.input.file import InputFile

AnyModel = TypeVar("AnyModel", bound=Model)

NOTHING = word_set("missing-values") | {""}
ALSO_NAMES = {"None", "NAN"}
"""With exactly this spelling, these are names of methods and not missing values."""
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-./](\d\d?)(?:[-./](\d\d?))?)?\.?(?:[T ]\d\d?:.*)?", re.ASCII)
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)", re.ASCII)
_SERIAL_DAY = re.compile(r"([2-5]\d{4})(?:[.,]\d+)?", re.ASCII)  # From 1954 to 2064.
_SPAN = re.compile(r"(\d{4})(?:-\d\d){0,2} ?(?:/|-+|–) ?\d{4}(?:-\d\d){0,2}", re.ASCII)
_DIRECTIONS: dict[Literal["higher", "lower"], str] = {
    "higher": r"(?:higher|high|larger|bigger|more)(?: is)?(?: better)?|max(?:imi[sz]e|imum)?|up",
    "lower": r"(?:lower|low|smaller|less)(?: is)?(?: better)?|min(?:imi[sz]e|imum)?|down",
}
_CODE_OR_BOARD = re.compile(
    r"url:(?:[\w-]+\.)?(?:github\.com|gitlab\.com|bitbucket\.org|huggingface\.co)/"
    r"|url:(?:paperswithcode\.com?|sota2\.com|kaggle\.com|eval\.ai)/(?!paper/)|.*/leaderboards?\b"
)
_SCHOLARLY = re.compile(any_of("paper-url-parts"), re.IGNORECASE)


def stated(text: str | None) -> str | None:
    """Strip the text, or return None for a placeholder such as "n/a"."""
    return None if text is None or text.strip().lower() in NOTHING else text.strip()


def lenient(file: InputFile, place: str, model: type[AnyModel], /, **fields: Any) -> AnyModel:
    """Build a record, dropping and reporting those of its optional fields that are not valid."""
    try:
        return model(**fields)
    except ValidationError as error:
        bad = {str(problem["loc"][0]) for problem in error.errors()}
        if any(name in bad and info.is_required() for name, info in model.model_fields.items()):
            raise
        record = model(**{name: value for name, value in fields.items() if name not in bad})
        file.drop(place, error)
        return record


def authors(said: Iterable[tuple[str | None, Iterable[str | None]]]) -> dict[str, Any]:
    """A record's `authors` and `author_ids`, from each name with its ids in any spelling."""
    named = [(name, tuple(filter(None, (author_id(i or "") for i in own)))) for name, own in said]
    return {
        "authors": tuple(name for name, _ in named if name),
        "author_ids": {name: own for name, own in named if name and own},
    }


def read_date(text: str) -> str:
    """Return a date in ISO form, with no more precision than it was written with.

    >>> [read_date(text) for text in ("2026.04", "31 Jan 2019", "March 2020", "31.01.2019")]
    ['2026-04', '2019-01-31', '2020-03', '2019-01-31']
    >>> read_date("43496")  # Excel's number of the day.
    '2019-01-31'
    """
    text = clean(text)
    if serial := _SERIAL_DAY.fullmatch(text):
        return (datetime(1899, 12, 30) + timedelta(int(serial[1]))).date().isoformat()
    shown = shorten(text, 40)
    unreadable = ValueError(f"the date '{shown}' cannot be read; write it as 2024-01-31")
    if len(text) > 60 or not _YEAR.search(text):
        raise unreadable
    try:
        if match := _YEAR_FIRST.fullmatch(text):
            parts = [int(part) for part in match.groups() if part]
            return datetime(*[*parts, 1, 1][:3]).date().isoformat()[: 1 + 3 * len(parts)]  # type: ignore[arg-type]
        # Two different defaults show which parts the text leaves out.
        day_first, again, month_first = (
            parser.parse(text, default=default, dayfirst=first, ignoretz=True).date()
            for default, first in (
                (datetime(2000, 1, 1), True),
                (datetime(2004, 3, 3), True),
                (datetime(2000, 1, 1), False),
            )
        )
    except (ValueError, OverflowError):
        raise unreadable from None
    if text.isdigit():
        day_first = again = month_first
    if day_first != month_first and not re.match(r"\d+\. ?\d+\.", text):
        raise ValueError(f"the date '{text}' could be day or month first; write it as 2024-01-31")
    if day_first.year != again.year:
        raise unreadable
    length = 4 if day_first.month != again.month else 7 if day_first.day != again.day else 10
    return day_first.isoformat()[:length]


@lru_cache(maxsize=1_000)
def read_year(value: str | int) -> int:
    """Read the year of "2019", "2019.0", "2,019" or a date, or the first year of a range.

    >>> read_year("1984/1986"), read_year("2019-12-30/2020-01-02"), read_year("1968--1990")
    (1984, 2019, 1968)
    """
    text = str(value)
    start = span[1] if (span := _SPAN.fullmatch(text.strip())) else text.strip()
    years = set(_YEAR.findall(re.sub(r"^([12])[,. ](?=\d{3}$)", r"\1", start)))
    if len(years) != 1:
        raise ValueError(f"the year '{shorten(text, 40)}' cannot be read")
    return int(years.pop())


def is_yes(text: str) -> bool:
    return fold(text) in ("yes", "true", "1")


def read_direction(text: str) -> Literal["higher", "lower"] | None:
    said = fold(text.replace("↑", "up").replace("↓", "down"))
    for direction, pattern in _DIRECTIONS.items():
        if re.fullmatch(pattern, said):
            return direction
    if said == "unknown":
        return None
    raise ValueError(f"the direction '{shorten(text, 40)}' is neither higher nor lower")


def read_config(text: str) -> dict[str, Setting]:
    """Settings from a JSON object or `name=value` pairs. Other text is kept whole.

    >>> read_config("Params=2.7B; shots=5"), read_config("no extra data")
    ({'Params': '2.7B', 'shots': '5'}, {'setting': 'no extra data'})
    """
    if text.startswith("{"):
        try:
            return settings(json.loads(text))
        except (json.JSONDecodeError, RecursionError):
            return {"setting": text}
    parts = filter(None, re.split(r";\s*|,\s+|,(?=\w+=)", text))
    pairs = [re.split(r"\s*[=:]\s*", part, maxsplit=1) for part in parts]
    if all(len(pair) == 2 and pair[0] for pair in pairs):
        return {name.strip(): value.strip() for name, value in pairs}
    return {"setting": text}


def settings(values: dict[Any, Any]) -> dict[str, Setting]:
    """Nested values are kept as JSON text."""
    return {
        str(name): value
        if isinstance(value, str | int | float | None)
        else json.dumps(value, default=str)
        for name, value in values.items()
    }


def ids_in_schemes(file: InputFile, place: str, spellings: Mapping[str, str | None]) -> list[str]:
    """Normalise ids that are given by scheme, the preferred first. Bad ones are dropped."""
    given = ((partial(ids.in_scheme, name), stated(text)) for name, text in spellings.items())
    found = {paper for read, text in given if (paper := file.optional(place, read, text))}
    return sorted(found, key=ids.preference)


def published(text: str | None) -> str | None:
    """Remove the publisher's markup that indexes leave in titles and abstracts."""
    return without_markup(text or "").strip() or None


def id_from_title(
    title: str, authors: Sequence[str] = (), year: int | None = None, *more: str
) -> str:
    if not clean(title):
        raise ValueError("it has neither an id nor a title")
    return ids.from_title(clean(title), authors[0] if authors else "", year, *more)


def paper_or_link(text: str, *, titled: bool = False) -> tuple[str | None, tuple[str, ...]]:
    """Read a cell as a paper's id, or else as a plain link, such as a home page or repository.

    An address of an unknown site is a paper if it looks like one, or comes with a title.
    """
    paper = ids.normalise(text)
    if not paper.startswith("url:") or text.lower().startswith("url:"):
        return paper, ()
    path = paper.partition("/")[2]
    is_other = _CODE_OR_BOARD.match(paper) and not path.lower().endswith(".pdf")
    if path and not is_other and (titled or _SCHOLARLY.search(paper)):
        return paper, ()
    return None, (text,)


def optional_paper(
    file: InputFile, place: str, text: str | None, *, titled: bool = False
) -> tuple[str | None, tuple[str, ...]]:
    return file.optional(place, partial(paper_or_link, titled=titled), text) or (None, ())


def valid_ids(spellings: Iterable[str]) -> Iterator[str]:
    for spelling in spellings:
        with suppress(ids.BadIdError):
            yield ids.normalise(spelling)


def score(metric: str, raw: str, *, decimal_comma: bool = False, **more: Any) -> ScoreRecord:
    value = read_number(raw, metric, decimal_comma=decimal_comma)
    return ScoreRecord(name=metric, raw=raw, value=value, **more)
