"""A leaderboard page of sota2.com: a scope table, a results table, and a section for each row."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import quote

from citewalk.graph import limits
from citewalk.graph.model import ids
from citewalk.graph.model.records import (
    BenchmarkRecord,
    MetricRecord,
    Record,
    ResultRecord,
    ScoreRecord,
    Setting,
)
from citewalk.graph.model.text import fold, slug
from citewalk.loaders import fields
from citewalk.loaders.containers.markdown import (
    COUNT,
    Line,
    Section,
    all_lines,
    outline,
    read_count,
)
from citewalk.loaders.input.file import Format, InputFile

_PAGE = re.compile(r"Page (\d{1,6}) of (\d{1,6})\b", re.IGNORECASE)
_RESULT_ID = re.compile(r"Result ID: ?([\w-]+)", re.IGNORECASE)
_CONFIG = re.compile(r"configuration: ?(.*)", re.IGNORECASE | re.DOTALL)
_SITE_NOTICES = ("A research result applies", "Evaluation settings may differ")
_NOT_METRICS = {"method", "result date", "report paper", "rank"}


@dataclass
class _Page:
    file: InputFile

    def __post_init__(self) -> None:
        self.sections = outline(self.file.text(limits.PAGE_SIZE))
        tables = [table for section in self.sections for table in section.tables]
        scopes = (t for t in tables if len(t[0]) == 2 and fold(t[0][0].text) == "scope")
        self.scope = {fold(key.text.split("(")[0]): value.text for key, value in next(scopes, [])}
        self.table = next((t for t in tables if "method" in [fold(c.text) for c in t[0]]), [])
        for needed in ("task", "dataset", "metric"):
            if not slug(self.scope.get(needed, "")):
                raise self.file.refusal(
                    f"the page's scope table names no {needed}; is it cut short?"
                )
        footers = [m for line in all_lines(self.sections) if (m := _PAGE.match(line.text))]
        if not footers:
            raise self.file.refusal('the page is cut short: it does not end with "Page N of M"')
        self.number = int(footers[-1][1])

    def starting_with(self, label: str) -> Line | None:
        lines = all_lines(self.sections)
        return next((line for line in lines if line.text.lower().startswith(f"{label}:")), None)

    @property
    def url(self) -> str | None:
        source = self.starting_with("source")
        if not source:
            return None
        address = source.links[0].url if source.links else source.text.partition(":")[2].strip()
        return address.partition("?")[0].rstrip("/").removesuffix(".md") or None


def _recognises(file: InputFile) -> bool:
    has_scope = re.search(r"(?im)^ {0,3}\|? *Scope *\| *Recorded value", file.head)
    has_source = re.search(r"(?im)^Source: .{0,600}sota2\.com/research/sota/", file.head)
    return bool(has_scope or has_source)


def _source_name(file: InputFile) -> str | None:
    page = _Page(file)
    return page.url and f"{page.url}?metric={quote(page.scope['metric'])}&page={page.number}"


def _read(file: InputFile) -> Iterator[Record]:
    page = _Page(file)
    header, *rows = page.table or [[]]
    details = [section for section in page.sections if section.level == 3]
    loaded = re.match(rf"{COUNT} of {COUNT}", page.scope.get("results loaded", ""))
    if len(rows) != len(details):
        raise file.refusal(
            f"its table has {len(rows)} results but {len(details)} are described below it; "
            "part of the page is missing"
        )
    try:
        board = _board(page, read_count(loaded[2]) if loaded else None)
    except ValueError as error:
        raise file.refusal("a task, dataset or metric has an empty or overlong name") from error
    yield board
    for cells, section in zip(rows, details, strict=True):
        row = {heading.text: cell for heading, cell in zip(header, cells, strict=True)}
        place = f"line {section.heading.number}"
        yield from file.record(place, _result, file, place, board, row, section)


def _board(page: _Page, declared: int | None) -> BenchmarkRecord:
    file, scope = page.file, page.scope
    metrics = {slug(metric.name): metric for metric in _listed_metrics(page)}
    direction = file.optional("scope", fields.read_direction, fields.stated(scope.get("direction")))
    unit = fields.stated(scope.get("unit"))
    shown = MetricRecord(name=scope["metric"], unit=unit, direction=direction)
    metrics[slug(shown.name)] = shown
    updated = page.starting_with("data updated")
    top = (line for section in page.sections if section.level == 1 for line in section.paragraphs)
    own = (line.text for line in top if not line.links and line is not updated)
    prose = [text for text in own if not text.startswith(_SITE_NOTICES)]
    return fields.lenient(
        file,
        "scope",
        BenchmarkRecord,
        task=scope["task"],
        dataset=scope["dataset"],
        url=page.url,
        description=prose[0] if prose else None,
        metrics=tuple(metrics.values()),
        declared_results=declared,
        updated=updated
        and file.optional("scope", fields.read_date, updated.text.partition(":")[2]),
    )


def _listed_metrics(page: _Page) -> Iterator[MetricRecord]:
    """Read items such as "[F1](…?metric=F1): Higher is better; unit: PERCENT."."""
    items = (item for s in page.sections if fold(s.title) == "metrics" for item in s.items)
    for item in items:
        name = item.links[0].text if item.links else item.text.partition(":")[0]
        rest = item.text.removeprefix(name)
        direction = re.search(r"(?i)(higher|lower) is better", rest)
        unit = re.search(r"(?i)unit: ?([^;]+?)\.?(?:;|$)", rest)
        yield MetricRecord(
            name=name,
            unit=unit and fields.stated(unit[1]),
            direction=direction and fields.read_direction(direction[1]),
        )


def _result(
    file: InputFile, place: str, board: BenchmarkRecord, row: dict[str, Line], section: Section
) -> list[Record]:
    cells = {fold(heading): cell for heading, cell in row.items()}
    method = cells["method"].text
    if slug(method) not in slug(section.title):
        raise ValueError(f"the section “{section.title}” stands where the table has “{method}”")
    links = [(fold(link.text), link.url) for line in section.lines for link in line.links]
    site_id = next((m[1] for line in section.lines if (m := _RESULT_ID.search(line.text))), None)

    def paper(label: str, fallback: str | None = None) -> str | None:
        spelling = next((url for text, url in links if label in text), fallback)
        return file.optional(place, ids.normalise, spelling)

    def cell(name: str) -> str | None:
        return fields.stated(cells[name].text) if name in cells else None

    result = fields.lenient(
        file,
        place,
        ResultRecord,
        task=board.task,
        dataset=board.dataset,
        site_id=site_id,
        method=fields.stated(method),
        scores=tuple(_scores(row)),
        config=file.optional(place, _config, section) or {},
        paper=paper("reporting paper", cell("report paper")),
        origin=paper("origin paper"),
        repositories=tuple(url for text, url in links if text.startswith("implementation")),
        date=file.optional(place, fields.read_date, cell("result date")),
    )
    return [result]


def _scores(row: dict[str, Line]) -> Iterator[ScoreRecord]:
    for heading, cell in row.items():
        if fold(heading) not in _NOT_METRICS and fold(cell.text) != "not recorded" and cell.text:
            yield fields.score(heading, cell.text)


def _config(section: Section) -> dict[str, Setting]:
    """The JSON is read from the markup, where its escapes are intact, or else from the text."""
    for line in section.lines:
        candidates = [m[1] for text in (line.markup, line.text) if (m := _CONFIG.search(text))]
        for text in candidates:
            if not text.lstrip("`").startswith("{"):
                said = fields.stated(re.split(r"\.(?: This record|$)", candidates[-1])[0])
                return fields.read_config(said) if said else {}
            try:
                return fields.settings(json.JSONDecoder().raw_decode(text.lstrip("`"))[0])
            except (json.JSONDecodeError, RecursionError):
                continue
        if candidates:
            raise ValueError("the configuration is not valid JSON")
    return {}


FORMAT = Format("leaderboard-page", _recognises, _read, _source_name)
