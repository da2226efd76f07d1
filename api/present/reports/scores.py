"""A leaderboard or a comparison as a table for a paper."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import ROUND_HALF_UP, Context, Decimal

from citewalk.api.present import wording
from citewalk.api.present.actions import spelled
from citewalk.api.present.diagram.picture import Picture
from citewalk.api.present.reports.captions import (
    MARKS,
    Row,
    caption,
    common_protocols,
    positions,
    refusal,
)
from citewalk.api.present.reports.report import Cell, Report, Span, Table
from citewalk.graph.answers.answer import PaperRef
from citewalk.graph.model import ids
from citewalk.graph.model.measures import quantity
from citewalk.graph.model.nodes import RUNS
from citewalk.graph.model.records import Setting
from citewalk.graph.model.scores import read_number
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
            _to_cite(None if _is_doubtful(item) else item.origin, item.paper),
            [column.cell(item)[0] for column in answer.columns],
            [column.cell(item)[1] for column in answer.columns],
            [item.id],
            [item.runs],
            name,
            bool(item.method),
            item.protocol,
            item.is_own,
            place,
        )
        for place, (item, name) in enumerate(
            zip(answer.items, answer.printing.rows, strict=True), 1
        )
    ]
    guessed = [item.label for item in answer.items if item.inferred or _adds_guessed_origin(item)]
    headings = [("", name) for name in map(heading, answer.columns, answer.printing.metrics)]
    return _report(answer.benchmark.name, answer, rows, headings, guessed)


def _adds_guessed_origin(item: Standing) -> bool:
    origin = item.origin
    is_added = origin and origin.id != (item.paper and item.paper.id) and not item.is_own
    return bool(origin and origin.inferred and is_added)


def _is_doubtful(item: Standing) -> bool:
    """A user's new model may well share its name with a published one."""
    return bool(item.is_own and item.origin and item.origin.inferred)


def comparison(answer: Comparison) -> Report:
    rows = [
        Row(
            item.label,
            item.config,
            _to_cite(None if item.is_own and item.inferred else item.paper, *item.papers),
            item.values,
            item.cells,
            item.results,
            item.runs,
            name,
            bool(item.method),
            item.protocol,
            item.is_own,
            place,
            "*" * item.by_paper,
        )
        for place, (item, name) in enumerate(
            zip(answer.items, answer.printing.rows, strict=True), 1
        )
    ]
    columns, printed = answer.columns, answer.printing
    is_clear = len({c.dataset for c in columns}) == len({c.benchmark.id for c in columns})
    boards = dict.fromkeys(c.dataset if is_clear else c.benchmark.name for c in columns)
    is_one_measure = len({*map(heading, columns, printed.metrics)}) == 1 < len(boards)
    measure = heading(columns[0], printed.metrics[0]) if is_one_measure else "Results"
    title = f"{measure} on {wording.in_words(list(boards))}"
    guessed = [
        item.label for item in answer.items if item.inferred and not (item.by_paper or item.is_own)
    ]
    if is_one_measure:
        return _report(title, answer, rows, [("", name) for name in printed.datasets], guessed)
    headings = zip(printed.datasets, map(heading, columns, printed.metrics), strict=True)
    return _report(title, answer, rows, list(headings), guessed)


def _to_cite(*papers: PaperRef | None) -> list[PaperRef]:
    """The distinct papers that can be cited. One with no title and no public id cannot."""
    known = {p.id: p for p in papers if p and (p.title or ids.is_public(p.id))}
    return list(known.values())


def heading(column: Column, name: str) -> str:
    return name + (_ARROWS[column.direction] if column.is_score else "")


def best_of(column: Column, values: Sequence[float | None]) -> float | None:
    """The value to print in bold. None if there is only one number, or no known direction."""
    numbers = [value for value in values if value is not None]
    if len(numbers) < 2 or not column.is_score or column.direction == "unknown":
        return None
    return max(numbers) if column.direction == "higher" else min(numbers)


def tidy(column: Column, value: float | None, raw: str | None, digits: int | None = None) -> str:
    """A score as its source wrote it, without markup, percent signs and excess digits."""
    what = quantity(column.metric)
    text = _PLUS_MINUS.sub(" ± ", (raw or "").replace("**", "")) if value is not None else raw or ""
    if value and value >= 1e3 and what in ("parameters", "flops") and "±" not in text:
        if column.metric.startswith("G") or "(" in column.metric:  # The heading gives the unit.
            unit = 1e9 if column.metric.startswith("G") else 1e6 * ("(M" in column.metric)
            return (
                f"{value / unit:.1f}"
                if unit and value >= 1e6 and text[-1].isdigit() and value == read_number(text)
                else raw or ""
            )
        scale, letter = next(pair for pair in _SCALES if value >= pair[0])
        decimals = 1 if "." in (raw or "") or value % scale else 0
        letter = "G" if (what, letter) == ("flops", "B") else letter
        return f"{value / scale:.{decimals}f}{letter}"
    if value is None or not (plain := _NUMBER.fullmatch(text)):
        return text.replace("**", "")
    numbers, size = [n for n in plain.group(1, 2) if n], abs(float(plain[1]))
    if digits is not None and column.is_score:
        numbers = [_rounded(number, digits) for number in numbers]
    elif len(plain[1].partition(".")[2]) > 4 and size >= 0.01:
        numbers = [f"{float(number):.{2 if size >= 10 else 4}f}" for number in numbers]
    return " ± ".join(numbers) + (plain[3] or "")


def _rounded(number: str, digits: int) -> str:
    """Round half up, as people do, and add no zeros, which would claim more precision.

    >>> [_rounded(number, 1) for number in ("88.25", "88", "0.04")]
    ['88.3', '88', '0.0']
    """
    if len(number.partition(".")[2]) <= digits:
        return number
    exact = Context(prec=len(number), rounding=ROUND_HALF_UP)
    return f"{Decimal(number).quantize(Decimal(1).scaleb(-digits), context=exact):f}"


def _report(
    title: str,
    answer: Leaderboard | Comparison,
    rows: list[Row],
    headings: list[tuple[str, str]],
    guessed: list[str],
) -> Report:
    """`headings` has each column's upper and lower heading."""
    columns, digits = answer.columns, answer.printing.digits
    rows, shared = sorted(rows, key=lambda row: row.is_own), common_protocols(rows)
    bests = [best_of(column, [row.values[n] for row in rows]) for n, column in enumerate(columns)]

    def cells(row: Row) -> Iterator[Cell]:
        marks = "".join(MARKS[protocol] for protocol in row.protocol if protocol not in shared)
        yield [_cited(row.name + row.mark + marks, row)]
        for column, best, value, raw in zip(columns, bests, row.values, row.cells, strict=True):
            text = tidy(column, value, raw, digits) or "–"
            is_best = best is not None and value == best
            yield [Span(text, is_best=is_best)]

    table = Table(
        title,
        ["Method", *(lower for _, lower in headings)],
        [list(cells(row)) for row in rows],
        groups=["", *(upper for upper, _ in headings)],
        numbers=frozenset(lower for _, lower in headings),
        own_from=next((place for place, row in enumerate(rows) if row.is_own), None),
    )
    finding = " ".join(caption(answer, rows, is_bold=any(best is not None for best in bests)))
    names = zip(answer.printing.datasets, answer.printing.metrics, strict=True)
    is_one = isinstance(answer, Leaderboard)
    plain = [metric if is_one else f"{dataset} ({metric})" for dataset, metric in names]
    data = _data(answer, rows, plain)
    checks = list(_to_check(rows, guessed, answer.printing.from_tables))
    notes = [*map(spelled, answer.advice), *checks]
    report = Report(title, finding, Picture(), [table], notes, data, is_table=True)
    return replace(report, refusal=refusal(answer, rows), checks=checks)


def _to_check(rows: list[Row], guessed: list[str], found: list[str]) -> Iterator[str]:
    if found:
        yield f"Check the names {wording.listing(found, 10)}: they were found by their scores."
    if guessed:
        yield f"Check the citations of {wording.listing(guessed, 10)}: they rest on a guess."
    by_paper = (row for row in rows if not row.has_method and row.name == row.label)
    if bare := [r.name for r in by_paper if re.search("[ :]", r.name) and "et al" not in r.name]:
        listed = wording.listing(bare, 10)
        yield f"No method is known for {listed}. To name one, give the label OLD=NEW."


def _cited(text: str, row: Row) -> Span:
    papers = tuple(paper.id for paper in row.papers)
    return Span(text, ids.url_of(papers[0]) if papers else None, papers)


def _data(answer: Leaderboard | Comparison, rows: list[Row], headings: list[str]) -> Table:
    """The table for CSV output. It keeps the answer's order, and every digit of each value."""
    rows = sorted(rows, key=lambda row: row.place)
    places, has_protocols = positions(answer, rows), any(row.protocol for row in rows)
    cells = (
        [
            [_cited(row.label if row.name.startswith(f"{row.label} (") else row.name, row)],
            *([Span(raw or "")] for raw in row.cells),
            *([Span(position)] for position in places[place : place + 1]),
            *[[Span(" ".join(row.protocol))]] * has_protocols,
            [Span(wording.config(with_runs(row.config, row.runs)))],
            [Span(row.papers[-1].id if row.papers else "")],
            [Span((row.papers and row.papers[-1].title) or "")],
        ]
        for place, row in enumerate(rows)
    )
    names = [*headings, *["Position"] * bool(places), *["Protocol"] * has_protocols]
    names += "Configuration", "Paper", "Paper title"
    return Table("", ["Method", *names], list(cells))


def with_runs(config: Mapping[str, Setting], runs: Sequence[int | None]) -> dict[str, Setting]:
    """A row's settings, plus the number of runs that its scores are means of."""
    sizes = "/".join(str(size) for size in dict.fromkeys(runs) if size)
    return {**config, RUNS: sizes} if sizes else dict(config)
