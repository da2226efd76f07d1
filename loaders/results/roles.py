"""Finding the role of each column of a wide table, from its heading and its cells."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate, filterfalse

from citewalk.graph.model.measures import LIKELY, is_setting, leaning
from citewalk.graph.model.privacy import is_credential
from citewalk.graph.model.text import fold, shorten, squash
from citewalk.graph.vocabulary import any_of
from citewalk.loaders.input.file import InputFile
from citewalk.loaders.results.across import UNNAMED
from citewalk.loaders.results.grid import CITE, Column, starts_as_number
from citewalk.loaders.tables.boards import listed
from citewalk.loaders.tables.columns import RESULTS
from citewalk.loaders.tables.headings import METHOD, deviation_of, is_knob, is_spread, without_mean

Roles = defaultdict[str, list[Column]]
"""The columns of each role, the likeliest first."""
CREDENTIALS = "credentials, not read"
REPORTED = "reporting paper|reported (?:by|in)|(?:results?|numbers?) from"
_OWN = ("task", "split", "paper", "arxiv", "doi", "url", "title", "origin", "code")
_HEADINGS = {role: RESULTS.synonyms[role].split(", ") for role in _OWN} | {
    "dataset": ["datasets?(?: name)?|benchmarks?|corpus"],
    "id": ["id", "run id", "result id", "row id"],
    "date": [
        *("date", "result date", "paper date", "published", "published in", "release date"),
        *(r"year\b.*", "start time", "started at", "created"),
    ],
    "method": [*METHOD],
    "not read": [
        r"duration|source (?:type|name)|user|end time|updated|hostname|.* (?:dir|path)|path .*",
        r"rank|no|nr|index|unnamed \d+|position|place|.* (?:diff|delta|gain)|delta",
        "citations?(?: count)?|cited by|times cited|citation key|stars|volume|issue|pages",
    ],
}
_HEADINGS["paper"] = [REPORTED, *_HEADINGS["paper"], "references?|ref|citation|cite|publication"]
_HEADINGS["title"] += ["title"]
_SOURCE = re.compile(r"\b(?:papers?|sources?|references?|reported|(?:results?|numbers?) from)\b")
_MODEL_PATH = re.compile(r"(?:model|checkpoint|ckpt)(?: name or)? (?:path|dir)|ckpt|pretrained")
_GENERIC_SCORE = re.compile(any_of("generic-score-headings"))
_FINE = re.compile(r"[1-9]\d*[.,]\d*[1-9]|[.,]\d*[1-9]\d*[1-9]|%|±")
_PATH = re.compile(r"[/\\]")
_ADDRESS = re.compile(r"https?://\S+$")
PAPER_ID = re.compile(r"(?i)(?:arxiv:)?\d\d[01]\d\.\d{4,5}(?:v\d+)?$|(?:doi:)?10\.\d{4,9}/\S+$")
_MANY_VALUES, _MANY_SETTINGS = 30, 20
_DOUBTFUL = "doubtful"


def roles_of(file: InputFile, columns: list[Column]) -> Roles:
    given, roles = file.options.table, Roles(list)
    roles[CREDENTIALS] = [column for column in columns if _holds_credentials(column)]
    columns = [column for column in columns if column not in roles[CREDENTIALS]]
    if given.method_column:
        roles["method"].append(_called(file, columns, given.method_column))
    common = _common_metric(file, columns)
    for metric in () if common else given.metrics:
        roles["scores"].append(_renamed(file, columns, metric))
    taken = {id(column.texts) for found in roles.values() for column in found}
    rest = _without_headed([column for column in columns if id(column.texts) not in taken], roles)
    has_measure = any(is_measure(column) for column in rest)
    has_method = bool(roles["method"])
    by_cells = [c.role or _by_cells(c, has_measure, not has_method and c is rest[0]) for c in rest]
    for column, role in zip(rest, _settled(by_cells), strict=True):
        if role == "scores" and common:
            roles[role].append(_holding(column, common))
        else:
            roles["not read" if role == "scores" and given.metrics else role].append(column)
    if roles["task"] and not roles["dataset"] and (given.task or not given.dataset):
        roles["dataset"], roles["task"] = roles["task"], []  # Harnesses call a dataset a task.
    _find_metric(roles)
    _thin_out(roles, given.method_column is not None)
    return roles


def _holds_credentials(column: Column) -> bool:
    """A URL is kept, since its token is removed later. A webhook's URL is secret as a whole."""
    is_hook = "hook" in column.heading.lower()
    texts = (text for text in set(column.filled) if is_hook or "://" not in text)
    return any(is_credential(column.heading, text) for text in texts)


def _without_headed(columns: list[Column], roles: Roles) -> list[Column]:
    """Gives a role to each column whose heading says it, and returns the others."""
    headed: dict[Column, str] = {}
    names = {column: fold(column.name) for column in columns if not column.role}
    for role, patterns in _HEADINGS.items():
        for pattern in map(re.compile, patterns):
            for column, name in names.items():
                if pattern.fullmatch(name) and _fits(column, role):
                    headed.setdefault(column, role)
    if not roles["method"] and "method" not in headed.values():
        paths = (c for c, name in names.items() if _MODEL_PATH.fullmatch(name))
        headed |= {column: "method" for column in paths if _is_mostly(column, _PATH.search)}
    for column, role in headed.items():
        roles[role].append(column)
    return [column for column in columns if column not in headed]


def _holding(column: Column, metric: str) -> Column:
    """Give the metric from --metric to a column that is headed by its dataset."""
    if column.benchmark:
        return replace(column, name=metric) if column.name == UNNAMED else column
    if is_setting(column.heading):
        return column
    dataset = without_mean(column.heading) if column.is_named_mean else column.heading
    return replace(column, name=metric, group=dataset, is_named_mean=False)


def _find_metric(roles: Roles) -> None:
    """A column "Metric" says what each row's scores are, unless it is a setting such as cosine."""
    is_unsaid = all(_GENERIC_SCORE.fullmatch(fold(c.heading)) for c in roles["scores"])
    for column in roles["settings"]:
        is_headed = fold(column.heading) in ("metric", "metric name", "measure")
        if is_headed and (is_unsaid or not any(map(is_measure, roles["scores"]))):
            roles["metric"].append(column)
    roles["settings"] = [column for column in roles["settings"] if column not in roles["metric"]]


def is_measure(column: Column) -> bool:
    is_sure = abs(leaning(column.heading)) >= LIKELY and not is_setting(column.heading)
    numbers = sum(map(starts_as_number, column.filled))
    return is_sure and 4 * numbers > len(column.filled)


def _fits(column: Column, role: str) -> bool:
    """Check a heading against its cells: "Code" over 61.3 is a score, "id" over a DOI a paper."""
    if role == "id" and _is_mostly(column, PAPER_ID.match):
        return False
    may_be_numbers = role in ("paper", "arxiv", "origin", "id", "date", "not read")
    return may_be_numbers or not _is_numeric(column)


def _by_cells(column: Column, has_measure: bool, is_first: bool) -> str:
    if _is_mostly(column, PAPER_ID.match) and not leaning(column.heading):
        return "paper"
    if _is_mostly(column, _ADDRESS.match) or not column.filled:
        return "links" if not any(map(CITE.search, column.addresses)) else "paper"
    if not _is_numeric(column) and not is_measure(column):
        if _SOURCE.search(fold(column.heading)) and column.has_links:
            return "paper"
        return "settings" if column.heading else "method" if is_first else "not read"
    if (varied := deviation_of(column.heading)) and not leaning(varied):
        return "settings"  # Such as "noise std".
    if not squash(column.heading) or is_spread(column.heading):
        return "not read"
    if is_knob(column.name):
        return "settings"
    is_named = abs(leaning(column.heading)) >= LIKELY and any(column.numbers)
    if is_named or is_measure(column) or _looks_measured(column, has_measure):
        return "scores"
    return _DOUBTFUL if any("." in text or "," in text for text in column.filled) else "settings"


def _settled(roles: list[str]) -> list[str]:
    """A doubtful column, whose decimals repeat a lot, holds scores if it lies among scores."""

    def nearest(order: list[str], first: str) -> list[str]:
        skipped = (_DOUBTFUL, "deviations")
        return list(accumulate(order, lambda a, b: a if b in skipped else b, initial=first))[1:]

    sides = zip(roles, nearest(roles, ""), reversed(nearest(roles[::-1], "scores")), strict=True)
    return [
        role if role != _DOUBTFUL else "scores" if left == right == "scores" else "settings"
        for role, left, right in sides
    ]


def _looks_measured(column: Column, has_measure: bool) -> bool:
    """Scores vary from row to row and are seldom round, whereas settings repeat."""
    distinct = set(column.numbers)
    is_varied = len(distinct) > min(max(len(column.numbers) / 3, 1), _MANY_VALUES)
    if not (is_varied or len(column.texts) == 1 or not (has_measure or column.numbers[1:])):
        return False
    is_fine = any(map(_FINE.search, column.filled)) or bool(leaning(column.heading))
    return is_fine or not (has_measure or distinct <= {0, 1})


def _is_numeric(column: Column) -> bool:
    return 2 * len(column.numbers) > len(column.filled)


def _is_mostly(column: Column, holds: Callable[[str], object]) -> bool:
    return 2 * sum(bool(holds(text)) for text in column.filled) > len(column.filled)


def _thin_out(roles: Roles, is_method_given: bool) -> None:
    """Keep one column for most roles, and drop the constant settings that trackers export."""
    for role in ("task", "dataset", "split", "id", "date", "title"):
        roles["not read" if role in ("id", "date", "title") else "settings"] += roles[role][1:]
        del roles[role][1:]
    full = (n for n, c in enumerate(roles["method"], 1) if len(c.filled) == len(c.texts))
    needed = 1 if is_method_given else next(full, len(roles["method"]))
    roles["settings"] += roles["method"][needed:]
    del roles["method"][needed:]
    if len(roles["settings"]) > _MANY_SETTINGS:
        same = [c for c in roles["settings"] if len(set(c.filled)) == 1 and "shot" not in c.name]
        roles["constant, left out"] = same
        roles["settings"] = [*filterfalse(set(same).__contains__, roles["settings"])]


def _common_metric(file: InputFile, columns: list[Column]) -> str | None:
    """If --metric names no column and no dataset is given, it is the metric of every column."""
    given = file.options.table
    has_datasets = not given.dataset or any(column.benchmark for column in columns)
    if len(given.metrics) != 1 or not has_datasets or "=" in given.metrics[0]:
        return None
    is_column = squash(given.metrics[0]) in (squash(column.heading) for column in columns)
    return given.metrics[0] if leaning(given.metrics[0]) and not is_column else None


def _called(file: InputFile, columns: list[Column], name: str) -> Column:
    for form in (str.casefold, squash):
        if found := [column for column in columns if form(column.heading) == form(name)]:
            return found[0]
    if name.isdecimal() and 0 < int(name) <= len(columns):
        return columns[int(name) - 1]
    headings = [column.heading for column in columns if column.heading]
    raise file.refusal(f"no filled column is called “{shorten(name)}”. It has {listed(headings)}")


def _renamed(file: InputFile, columns: list[Column], option: str) -> Column:
    """Find the column for `--metric COLUMN` or `--metric COLUMN=NAME`."""
    heading, _, name = option.rpartition("=")
    if not heading or any(squash(column.heading) == squash(option) for column in columns):
        return _called(file, columns, option)
    column = _called(file, columns, heading)
    return replace(column, name=name.strip() or column.heading, group="", is_named_mean=False)
