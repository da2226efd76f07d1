"""A report's first table as LaTeX. It needs no package but booktabs."""

import re
import textwrap
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from citewalk.api.present.exports.tex import typeset
from citewalk.api.present.reports.report import Cell, Report, Table
from citewalk.graph.files import signed
from citewalk.graph.model.text import slug

_CITATION, _LONG, _COLUMN = 5, 20, 42
_DECIMAL = re.compile(r"-?\d+(\.\d+)?")


class _Style(NamedTuple):
    """A font size, with the line, column gap and heading widths in characters (`article` class)."""

    commands: str
    line: int
    gap: int
    heading: int


_STYLES = (
    _Style(r"\small", 76, 3, 24),
    _Style(r"\small", 76, 3, 9),
    _Style(r"\footnotesize\setlength{\tabcolsep}{4pt}", 78, 2, 9),
    _Style(r"\scriptsize\setlength{\tabcolsep}{3pt}", 84, 2, 7),
)


def latex(report: Report) -> str:
    table = report.main.compact("Id", "Sources")  # \cite commands replace these.
    style, shares = _fitted(table)
    shape = "".join(
        f"p{{{shares[n]:.2f}\\linewidth}}" if n in shares else "r" if is_number else "l"
        for n, is_number in enumerate(table.are_numbers)
    )
    headings = (
        _stacked(name, "r" if is_number else "l", style.heading)
        for name, is_number in zip(table.columns, table.are_numbers, strict=True)
    )
    natural = sum(_width(table, n, style) + style.gap for n in range(len(table.columns)))
    floating = "table*" if natural > _COLUMN else "table"  # In one column, both look alike.
    lines = [
        r"% Needs \usepackage{booktabs}.",
        rf"\begin{{{floating}}}[htbp]",
        r"\centering",
        rf"\caption{{{typeset(f'{report.title}. {report.finding}')}}}",
        rf"\label{{tab:{slug(report.title).encode('ascii', 'ignore').decode()[:60]}}}",
        rf"\smallskip{style.commands}",
        rf"\begin{{tabular}}{{@{{}}{shape or 'l'}@{{}}}}",
        r"\toprule",
        *_groups(table, style),
        " & ".join(headings) + r" \\",
        r"\midrule",
        *_rows(table, shares, report.keys),
        r"\bottomrule",
        r"\end{tabular}",
        rf"\end{{{floating}}}",
    ]
    return signed("\n".join(lines) + "\n")


def _fitted(table: Table) -> tuple[_Style, dict[int, float]]:
    """The largest style that fits, and the share of the line for each column that must wrap."""
    for style in _STYLES:
        widths = [_width(table, place, style) for place in range(len(table.columns))]
        spare = style.line - sum(widths) - style.gap * (len(widths) - 1)
        long = {n: w for n, w in enumerate(widths) if w > _LONG and not table.are_numbers[n]}
        free = max(spare + sum(long.values()), _LONG) / style.line
        if spare >= 0:
            return style, {}
        least = {place: _longest_word(table, place) / style.line for place in long}
        if long and style is not _STYLES[0] and free > max(0.45, sum(least.values())):
            break
    rest, whole = max(0, free - sum(least.values())), sum(long.values())
    shares = {place: least[place] + rest * width / whole for place, width in long.items()}
    return style, {place: share * free / sum(shares.values()) for place, share in shares.items()}


def _longest_word(table: Table, place: int) -> int:
    words = (word for row in table.rows for span in row[place] for word in span.text.split())
    return min(_LONG, 2 + max(map(len, words), default=0))  # A wrapped line is indented.


def _width(table: Table, place: int, style: _Style) -> int:
    cells = (sum(len(s.text) + _CITATION * len(s.papers) for s in row[place]) for row in table.rows)
    above = _lines(table.columns[place], style.heading)
    if table.groups and table.groups.count(table.groups[place]) == 1:
        above += _lines(table.groups[place], style.heading)
    return max([*cells, *map(len, above)], default=0)


def _groups(table: Table, style: _Style) -> Iterator[str]:
    cells, rules, end = [], [], 0
    for group, same in groupby(table.groups):
        start, end = end + 1, end + (size := len(list(same)))
        if not group:
            cells += [""] * size
            continue
        name = _stacked(group, "c", style.heading * size)
        cells.append(rf"\multicolumn{{{size}}}{{c}}{{{name}}}")
        rules.append(rf"\cmidrule({'l' if end == len(table.groups) else 'lr'}){{{start}-{end}}}")
    if rules:
        yield " & ".join(cells) + r" \\"
        yield " ".join(rules)


def _stacked(text: str, side: str, width: int) -> str:
    lines = [_guarded(typeset(line)) for line in _lines(text, width)]
    joined = r" \\ ".join(lines)
    return (
        rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{joined}\end{{tabular}}" if lines[1:] else joined
    )


def _lines(text: str, width: int) -> list[str]:
    """Wrap a heading, keeping its ↑ or ↓ with the last word."""
    words = text.rstrip(" ↑↓")
    lines = textwrap.wrap(words, width, break_long_words=False, break_on_hyphens=False)
    return [*lines[:-1], lines[-1] + text[len(words) :]] if lines else []


def _rows(table: Table, wrapped: Mapping[int, float], keys: Mapping[str, str]) -> Iterator[str]:
    places = range(len(table.columns))
    decimals = [
        max((len(_fraction(row[n]) or "") for row in table.rows), default=0) for n in places
    ]
    # In the last column, \raggedright redefines \\, which then does not end the row.
    end = r" \tabularnewline" if len(places) - 1 in wrapped else r" \\"

    def written(place: int, cell: Cell) -> str:
        text = _cell(cell, keys)
        if place in wrapped:
            return r"\raggedright\hangindent=1em " + text.replace(r"\_", r"\_\allowbreak{}")
        own = _fraction(cell) if table.are_numbers[place] else None
        if own is None or len(own) == decimals[place]:
            return text
        # Align decimal points with invisible padding, since zeros would claim more precision.
        return rf"{text}\phantom{{{'.'.ljust(decimals[place], '0')[len(own) :]}}}"

    return (_guarded(" & ".join(map(written, places, row))) + end for row in table.rows)


def _cell(cell: Cell, keys: Mapping[str, str]) -> str:
    return ", ".join(
        (rf"\textbf{{{typeset(span.text)}}}" if span.is_best else typeset(span.text))
        + (rf"~\cite{{{','.join(keys[paper] for paper in span.papers)}}}" if span.papers else "")
        for span in cell
    )


def _fraction(cell: Cell) -> str | None:
    """The decimals of a plain number, as in ".25". None if the cell holds something else."""
    number = _DECIMAL.fullmatch(cell[0].text) if cell else None
    return number and (number[1] or "")


def _guarded(line: str) -> str:
    """Keep LaTeX from reading a leading [ or * as an argument of the previous line break."""
    return f"{{}}{line}" if line.startswith(("[", "*")) else line
