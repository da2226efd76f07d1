"""A leaderboard or a comparison as a table for a paper."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from citewalk.api.present import wording
from citewalk.api.present.actions import spelled
from citewalk.api.present.diagram.picture import Picture
from citewalk.api.present.reports.captions import Row, caption, positions, refusal
from citewalk.api.present.reports.report import Cell, Report, Span, Table
from citewalk.graph.answers.answer import PaperRef
from citewalk.graph.model import ids
from citewalk.graph.model.measures import quantity
from citewalk.graph.model.nodes import RUNS
from citewalk.graph.model.records import Setting
from citewalk.graph.model.text import shorten
from citewalk.graph.questions.boards.compare import Comparison
from citewalk.graph.questions.boards.leaderboard import Leaderboard, Standing
from citewalk.graph.questions.boards.score_columns import Column

_ARROWS = {"higher": " ↑", "lower": " ↓", "unknown": ""}
_NUMBER = re.compile(r"(-?\d*\.?\d+) ?%?(?: ± (\d*\.?\d+) ?%?)?( \(.*\))?")
_PLUS_MINUS = re.compile(r" ?\$?(?:±|\+/?-|\\pm)\$? ?")
_SCALES = ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "K"))


def leaderboard(answer: Leaderboard) -> Report:
    rows = [
        Row(
            item.label,
            item.config,
            _to_cite(item.origin, item.paper),
            [column.cell(item)[0] for column in answer.columns],
            [column.cell(item)[1] for column in answer.columns],
            [item.id],
            [item.runs],
        )
        for item in answer.items
    ]
    guessed = [item.label for item in answer.items if item.inferred or _adds_guessed_origin(item)]
    return _report(answer.benchmark.name, answer, rows, [""] * len(answer.columns), guessed)


def _adds_guessed_origin(item: Standing) -> bool:
    origin = item.origin
    return bool(origin and origin.inferred and origin.id != (item.paper and item.paper.id))


def comparison(answer: Comparison) -> Report:
    rows = [
        Row(
            item.label,
            item.config,
            _to_cite(item.paper, *item.papers),
            item.values,
            item.cells,
            item.results,
            item.runs,
            "*" * item.by_paper,
        )
        for item in answer.items
    ]
    groups = boards_above(answer.columns)
    title = f"Results on {wording.in_words(list(dict.fromkeys(groups)))}"
    guessed = [item.label for item in answer.items if item.inferred and not item.by_paper]
    return _report(title, answer, rows, groups, guessed)


def _to_cite(*papers: PaperRef | None) -> list[PaperRef]:
    """The distinct papers that can be cited. One with no title and no public id cannot."""
    known = {p.id: p for p in papers if p and (p.title or ids.is_public(p.id))}
    return list(known.values())


def boards_above(columns: Sequence[Column]) -> list[str]:
    """Head each column with its dataset, or with its board if two boards share a dataset."""
    is_enough = len({c.dataset for c in columns}) == len({c.benchmark.id for c in columns})
    return [column.dataset if is_enough else column.benchmark.name for column in columns]


def heading(column: Column) -> str:
    return column.metric + (_ARROWS[column.direction] if column.is_score else "")


def best_of(column: Column, values: Sequence[float | None]) -> float | None:
    """The value to print in bold. None if there is only one number, or no known direction."""
    numbers = [value for value in values if value is not None]
    if len(numbers) < 2 or not column.is_score or column.direction == "unknown":
        return None
    return max(numbers) if column.direction == "higher" else min(numbers)


def tidy(column: Column, value: float | None, raw: str | None) -> str:
    """A score as its source wrote it, without markup, percent signs and excess digits."""
    what = quantity(column.metric)
    text = _PLUS_MINUS.sub(" ± ", (raw or "").replace("**", "")) if value is not None else raw or ""
    if value and value >= 1e5 and what in ("parameters", "flops") and "±" not in text:
        if column.metric.startswith("G") or "(" in column.metric:  # The heading gives the unit.
            return raw or ""
        scale, letter = next(pair for pair in _SCALES if value >= pair[0])
        decimals = 1 if "." in (raw or "") or value % scale else 0
        letter = "G" if (what, letter) == ("flops", "B") else letter
        return f"{value / scale:.{decimals}f}{letter}"
    if value is None or not (plain := _NUMBER.fullmatch(text)):
        return text.replace("**", "")
    numbers, size = [n for n in plain.group(1, 2) if n], abs(float(plain[1]))
    if len(plain[1].partition(".")[2]) > 4 and size >= 0.01:
        numbers = [f"{float(number):.{2 if size >= 10 else 4}f}" for number in numbers]
    return " ± ".join(numbers) + (plain[3] or "")


def _report(
    title: str,
    answer: Leaderboard | Comparison,
    rows: list[Row],
    groups: list[str],
    guessed: list[str],
) -> Report:
    columns = answer.columns
    bests = [best_of(column, [row.values[n] for row in rows]) for n, column in enumerate(columns)]
    names = _names(rows, columns)

    def scores(row: Row) -> list[Cell]:
        return [
            [Span(tidy(column, value, raw) or "–", is_best=best is not None and value == best)]
            for column, best, value, raw in zip(columns, bests, row.values, row.cells, strict=True)
        ]

    table = Table(
        title,
        ["Method", *map(heading, columns)],
        [[[_cited(name, row)], *scores(row)] for name, row in zip(names, rows, strict=True)],
        groups=["", *groups],
        numbers=frozenset(map(heading, columns)),
    )
    finding = " ".join(caption(answer, rows, is_bold=any(best is not None for best in bests)))
    headings = [
        f"{g} ({c.metric})" if g else c.metric for g, c in zip(groups, columns, strict=True)
    ]
    data = _data(rows, headings, positions(answer, rows))
    check = f"Check the citations of {wording.listing(guessed, 10)}: they rest on a guess."
    notes = [*map(spelled, answer.advice), *[check] * bool(guessed)]
    why_not = refusal(answer, rows)
    return Report(title, finding, Picture(), [table], notes, data, is_table=True, refusal=why_not)


def _cited(text: str, row: Row) -> Span:
    papers = tuple(paper.id for paper in row.papers)
    return Span(text, ids.url_of(papers[0]) if papers else None, papers)


def _names(rows: list[Row], columns: Sequence[Column]) -> list[str]:
    """Each row's label, with its flags and the settings that tell it from rows of that name."""
    shown, alike = {quantity(column.metric) for column in columns}, defaultdict(list)
    for row in rows:
        alike[row.label].append(row.config)

    def name(row: Row) -> str:
        telling = [
            key if value is True else f"{key}={shorten(str(value), 30)}"
            for key, value in row.config.items()
            if value is not None and quantity(key) not in shown
            if value is True or any(other.get(key) != value for other in alike[row.label])
        ]
        is_shared = any(o.label == row.label and o.papers != row.papers for o in rows)
        if not telling and row.papers and is_shared:
            paper, is_by_author = row.papers[0], " et al." in row.label
            telling = [wording.short_title(paper, 24) if is_by_author else wording.year(paper)]
        return row.label + (f" ({wording.listing(telling, 3)})" if any(telling) else "") + row.mark

    return list(map(name, rows))


def _data(rows: list[Row], headings: list[str], places: list[str]) -> Table:
    """The table for CSV output, which keeps every digit of each value."""
    cells = (
        [
            [_cited(row.label, row)],
            *([Span(raw or "")] for raw in row.cells),
            *([Span(position)] for position in places[place : place + 1]),
            [Span(wording.config(with_runs(row.config, row.runs)))],
            [Span(row.papers[-1].id if row.papers else "")],
            [Span((row.papers and row.papers[-1].title) or "")],
        ]
        for place, row in enumerate(rows)
    )
    names = [*headings, *["Position"] * bool(places), "Configuration", "Paper", "Paper title"]
    return Table("", ["Method", *names], list(cells))


def with_runs(config: Mapping[str, Setting], runs: Sequence[int | None]) -> dict[str, Setting]:
    """A row's settings, plus the number of runs that its scores are means of."""
    sizes = "/".join(str(size) for size in dict.fromkeys(runs) if size)
    return {**config, RUNS: sizes} if sizes else dict(config)
