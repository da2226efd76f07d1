"""Tables with the methods across the top, and metrics or benchmarks down the side."""

import re
from collections import Counter
from collections.abc import Iterator

from citewalk.graph.model.measures import LIKELY, SURE, is_setting, leaning
from citewalk.graph.model.scores import read_number
from citewalk.graph.model.text import fold, squash
from citewalk.graph.vocabulary import any_of
from citewalk.loaders.input.file import InputFile
from citewalk.loaders.results import names
from citewalk.loaders.results.grid import (
    Benchmark,
    Column,
    Row,
    headings_of,
    starts_as_number,
    stated,
)
from citewalk.loaders.tables.headings import METHOD, deviation_of, is_knob, is_spread

UNNAMED = "Score"
"""The metric of a benchmark for which the table names none."""
_DATASETS = "benchmark|data ?set|test set|corpus|eval|evaluation"
_SIDES = [re.compile(f"(?:{side})s?(?: name)?(?: metrics?)?") for side in (_DATASETS, "task")]
_ROLES = {
    "metric": re.compile(r"(?:eval(?:uation)? )?(?:metric|measure)s?"),
    "shots": re.compile(r"(?:(?:n|k|num|number of|few) ?)*shots?"),
    "split": re.compile(r"split|subset"),
    "task": _SIDES[1],
    "category": re.compile(r"categor(?:y|ies)|capabilit(?:y|ies)|domain|area|group|type|skill|"),
    "number": re.compile(r"index|no|id"),
}
_METHOD = re.compile("|".join(METHOD))
_NO_MODEL = re.compile(
    rf"(?:{any_of('statistics-headings')}| )*+|.*\b(?:{any_of('difference-headings')})\b.*"
)
_SHOTS = re.compile(r"(?i)\b(\d+(?:[-/]\d+)?|zero|one|few)[- ]?shots?\b")
_PROMPTING = re.compile(r"(?i)\b(?:cot|chain[- ]of[- ]thought)\b")
_FILLING = " ,;-"
_REMARK = re.compile(r"(.+?) ?\(([^()]*)\)")
_LAST_WORD_METRIC = re.compile(r"(?i)(.+?)[ ,]+([a-z]+@\d+|acc\.?|accuracy|em|f1)")
_SUMMARY = re.compile(r"(?i)\W*(?:average|avg|mean|overall|total)\b.*")
_ABOUT_MODEL = re.compile(rf"\b(?:{any_of('model-properties')})\b")


def metrics_down(header: list[Row], body: list[Row]) -> tuple[list[Row], list[Row]]:
    """Transpose a table whose rows are metrics. Any other table is returned unchanged."""
    corner, *methods = header[-1].texts
    names = (deviation_of(row.texts[0]) or row.texts[0] for row in body)
    measures = sum(abs(leaning(name)) >= SURE for name in names)
    is_across = (
        squash(corner) in ("", "metric", "metrics", "measure", "model", "method")
        and 2 * measures > len(body)
        and not any(leaning(name) or squash(name) == "value" for name in methods)
    )
    if not is_across:
        return header, body
    rows = [header[-1]._replace(texts=["Method", *methods]), *body]
    texts, addresses = (zip(*cells, strict=True) for cells in list(zip(*rows, strict=True))[1:])
    place, columns = header[-1].place, zip(texts, addresses, strict=True)
    top, *turned = (Row(place, [*own], [*links]) for own, links in columns)
    return [top], turned


def benchmarks_down(file: InputFile, header: list[Row], body: list[Row]) -> list[Column] | None:
    """Transpose a table whose rows are benchmarks, as in model reports. Otherwise return None."""
    if (side := _side(header, body)) is None:
        return None
    # A row such as "Architecture" has words only, and was taken for part of the header.
    corner = next(filter(None, (row.texts[side] for row in header)), "")
    below = (n for n, row in enumerate(header) if row.texts[side] not in ("", corner))
    depth = next(below, len(header))
    table = _Table(header[:depth], header[depth:] + body, side)
    return list(table.columns(file)) if table.has_methods_across(file) else None


def _side(header: list[Row], body: list[Row]) -> int | None:
    """Find the column that names the benchmarks, by its heading or else by its cells."""
    for pattern in _SIDES:
        for row in header:
            for place, text in enumerate(row.texts):
                if pattern.fullmatch(fold(text)):
                    return place
    for place in range(min(len(header[0].texts), 2)):
        cells = [row.texts[place] for row in body if row.has_number]
        if 2 * sum(map(names.is_benchmark, cells)) > len(cells):
            return place
    return None


class _Table:
    def __init__(self, header: list[Row], body: list[Row], side: int) -> None:
        self._header, self._side = header, side
        self._body = [row for row in body if row.texts not in (top.texts for top in header)]
        self._headings = [" ".join(filter(None, parts)) for parts in headings_of(header)]
        self._roles: dict[str, int] = {}
        self._methods, self._settings, self._unread = list[int](), list[int](), list[int]()
        for place, heading in enumerate(self._headings):
            if place != side:
                self._sort(place, heading)

    def _sort(self, place: int, heading: str) -> None:
        cells = [text for row in self._body if (text := stated(row.texts[place]))]
        is_other = is_knob(heading) or is_spread(heading) or heading.startswith("#")
        if role := next((r for r, name in _ROLES.items() if name.fullmatch(fold(heading))), None):
            self._roles.setdefault(role, place)
        elif place < self._side or not any(read_number(text) is not None for text in cells):
            self._settings += [place] if cells else []
        elif _NO_MODEL.fullmatch(fold(heading)) or (is_other and not names.is_model(heading)):
            self._unread.append(place)
        else:
            self._methods.append(place)

    def has_methods_across(self, file: InputFile) -> bool:
        """A heading such as "CSI" could be a method or a metric, so other evidence is required."""
        given = file.options.table
        methods = [self._headings[place] for place in self._methods]
        sides = [row.texts[self._side] for row in self._body if row.has_number]
        if (
            given.method_column
            or 2 * sum(map(_is_metric, methods)) >= len(methods)
            or any(_METHOD.fullmatch(fold(self._headings[place])) for place in self._settings)
            or 2 * sum(map(names.is_benchmark, methods)) >= len(methods)
            or 2 * sum(map(names.is_model, sides)) > len(sides)
        ):
            return False
        corner = fold(self._headings[self._side])
        return (
            any(map(names.is_model, methods))
            or "metric" in self._roles
            or "metric" in corner
            or (corner.startswith("benchmark") and not all(map(str.isupper, methods)))
            or any(self._benchmark(text, {})[1] for text in sides)
            or any(leaning(m) and "=" not in m and m not in methods for m in given.metrics)
        )

    def columns(self, file: InputFile) -> Iterator[Column]:
        methods = [self._headings[place] for place in self._methods]
        yield Column("Method", "", methods, self._cells(self._header[-1])[1])
        for place in self._unread:
            yield Column(self._headings[place], "", methods, methods, "not read")
        found = list(self._rows(file))
        times = Counter((column.name, column.benchmark) for column, _ in found)
        for column, group in found:
            if group and (on := column.benchmark) and times[column.name, on] > 1:
                column.benchmark = on._replace(settings=(*on.settings, ("Group", group)))
            yield column

    def _rows(self, file: InputFile) -> Iterator[tuple[Column, str]]:
        """Yield each row as a column, with the name of its group of rows."""
        name = task = group = ""
        for row in self._body:
            said = {role: stated(row.texts[place]) for role, place in self._roles.items()}
            task, group = said.get("task") or task, said.get("category") or group
            if len(texts := set(row.texts) - {""}) == 1:
                group = texts.pop()
                continue
            goes_on = any(map(said.get, ("metric", "shots", "split"))) or self._settings
            name = row.texts[self._side] or (name if goes_on else "")
            if name and (
                _is_about_model(name) or not any(map(starts_as_number, self._cells(row)[0]))
            ):
                yield Column(name, "", *self._cells(row), "settings"), group
            elif not name or _SUMMARY.fullmatch(name):
                file.skip(row.place, "it is a row of totals or averages, or names no benchmark")
            else:
                dataset, metric, settings = self._benchmark(name, said)
                settings |= {self._headings[n]: row.texts[n] for n in self._settings}
                on = Benchmark(task, dataset, tuple(s for s in settings.items() if stated(s[1])))
                yield Column(metric or UNNAMED, dataset, *self._cells(row), "scores", on), group

    def _cells(self, row: Row) -> tuple[list[str], list[str]]:
        texts = [stated(row.texts[place]) for place in self._methods]
        return texts, [row.addresses[place] for place in self._methods]

    def _benchmark(self, text: str, said: dict[str, str]) -> tuple[str, str, dict[str, str]]:
        """The dataset, metric and settings in a cell such as "DROP (3-shot F1)", and beside it."""
        metric, settings = said.get("metric", ""), {"shots": said.get("shots", "")}
        if shots := _SHOTS.search(f"{settings['shots']} {text} {metric}"):
            settings["shots"] = {"zero": "0", "one": "1"}.get(shots[1].lower(), shots[1])
        if _PROMPTING.search(f"{text} {metric}"):
            settings["prompt"] = "CoT"
        text, metric = (
            _PROMPTING.sub("", _SHOTS.sub("", words)).strip(_FILLING) for words in (text, metric)
        )
        parts = _REMARK.fullmatch(text) or (None if metric else _LAST_WORD_METRIC.fullmatch(text))
        dataset, remark = parts.groups() if parts else (text, "")
        remarks = [part.strip(_FILLING) for part in re.split("[,;]", remark) if fold(part)]
        if not metric and remarks:
            is_announced = "metric" in fold(self._headings[self._side])
            metric = next(filter(leaning, remarks), remarks[-1] if is_announced else "")
        details = [d for d in (*remarks, said.get("split")) if d and d != metric]
        dataset = f"{dataset} ({', '.join(details)})" if details else dataset
        return dataset, metric.removesuffix("()").strip(), settings


def _is_about_model(name: str) -> bool:
    """ "# Params" is no benchmark, but "Long Context QA (F1)" is one."""
    is_measured = abs(leaning(name)) >= LIKELY and not is_setting(name)
    is_sign = name.startswith("#") or bool(_ABOUT_MODEL.search(fold(name)))
    return is_sign and not is_measured and not names.is_benchmark(name) and len(name.split()) < 5


def _is_metric(heading: str) -> bool:
    return abs(leaning(heading)) >= LIKELY and not names.is_model(heading)
