"""A report's first table as LaTeX. It needs no package but booktabs."""

import re
import textwrap
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from citewalk.api.present.exports.tex import typeset
from citewalk.api.present.reports.captions import MARKS
from citewalk.api.present.reports.report import Cell, Report, Span, Table
from citewalk.graph.files import signed
from citewalk.graph.model.text import slug

_CITATION, _LONG, _COLUMN = 4.5, 20, 42
_NUMBER = re.compile(r"-?\d+(\.\d+)?(?: ± (\d+)(\.\d+)?)?")
_NARROW_BOLD = r"\renewcommand{\bfdefault}{b}"  # Its digits are as wide as plain ones.
_FOOTNOTES = "".join(MARKS.values())
_WIDTHS = {" fijlrst.,:;'()[]-!|I": 0.7, "mw%+=<>±↑↓†‡‖&": 1.6, "MW—": 2.0}
"""The widths of Computer Modern's letters, where a digit has 1 and most capitals 1.5."""


class _Style(NamedTuple):
    """A font size, with the widths of the `article` class's line, a gap and a heading in digits."""

    commands: str
    line: int
    gap: float
    heading: int


_STYLES = (
    _Style(r"\small", 73, 2.6, 24),
    _Style(r"\small", 73, 2.6, 12),
    _Style(r"\footnotesize\setlength{\tabcolsep}{4pt}", 79, 1.9, 12),
    _Style(r"\scriptsize\setlength{\tabcolsep}{3pt}", 84, 1.5, 8),
)


def latex(report: Report) -> str:
    table = report.main.compact("Id", "Sources")  # \cite commands replace these.
    style, shares = _fitted(table)
    shape = "".join(
        f"p{{{shares[n]:.2f}\\linewidth}}" if n in shares else "r" if is_number else "l"
        for n, is_number in enumerate(table.are_numbers)
    )
    headings = (_heading(table, place, style) for place in range(len(table.columns)))
    natural = sum(_width(table, n, style) + style.gap for n in range(len(table.columns)))
    floating = "table*" if natural > _COLUMN else "table"  # In one column, both look alike.
    is_scaled = not shares and natural - style.gap > style.line
    lines = [
        rf"% Needs \usepackage{{booktabs{',graphicx' * is_scaled}}}.",
        rf"\begin{{{floating}}}[htbp]",
        r"\centering",
        rf"\caption{{{typeset(f'{report.title}. {report.finding}')}}}",
        rf"\label{{tab:{slug(report.title).encode('ascii', 'ignore').decode()[:60]}}}",
        rf"\smallskip{style.commands}{_NARROW_BOLD}",
        r"\resizebox{\linewidth}{!}{" * is_scaled
        + rf"\begin{{tabular}}{{@{{}}{shape or 'l'}@{{}}}}",
        r"\toprule",
        *_groups(table, style),
        " & ".join(headings) + r" \\",
        r"\midrule",
        *_rows(table, shares, report.keys),
        r"\bottomrule",
        r"\end{tabular}" + "}" * is_scaled,
        rf"\end{{{floating}}}",
    ]
    return signed("\n".join(lines) + "\n")


def _fitted(table: Table) -> tuple[_Style, dict[int, float]]:
    """The largest style that fits, and the share of the line for each column that must wrap."""
    for style in _STYLES:
        widths = [_width(table, place, style) for place in range(len(table.columns))]
        spare = style.line - sum(widths) - style.gap * (len(widths) - 1)
        long = {n: w for n, w in enumerate(widths) if w > _LONG and not table.are_numbers[n]}
        free = (spare + sum(long.values())) / style.line
        if spare >= 0:
            return style, {}
        least = {place: _longest_word(table, place) / style.line for place in long}
        if long and style is not _STYLES[0] and free > max(0.45, sum(least.values())):
            break
    if free * style.line < _LONG * min(1, len(long)) or not long:
        return style, {}
    rest, whole = max(0, free - sum(least.values())), sum(long.values())
    shares = {place: least[place] + rest * width / whole for place, width in long.items()}
    return style, {place: share * free / sum(shares.values()) for place, share in shares.items()}


def _longest_word(table: Table, place: int) -> float:
    words = (word for row in table.rows for span in row[place] for word in span.text.split())
    return min(_LONG, 2 + max(map(_length, words), default=0))  # A wrapped line is indented.


def _length(text: str) -> float:
    def width(letter: str) -> float:
        listed = (size for letters, size in _WIDTHS.items() if letter in letters)
        return next(listed, 1.5 if letter.isupper() else 1.0 + 0.05 * letter.isalpha())

    return sum(map(width, text))


def _width(table: Table, place: int, style: _Style) -> float:
    def of_span(span: Span) -> float:
        citation = _CITATION + 2.5 * (len(span.papers) - 1) if span.papers else 0
        return _length(span.text) * (1 + 0.02 * span.is_best) + citation

    pads = _Padding.of(table, place)
    cells = (
        sum(map(of_span, row[place])) + _length("".join(pads.of_cell(row[place])))
        for row in table.rows
    )
    above = map(_length, _lines(table.columns[place], style.heading))
    group = table.groups[place] if table.groups else ""
    spanned = table.groups.count(group) or 1
    shares = (_length(line) / spanned for line in _lines(group, style.heading * spanned))
    return max([*cells, *above, *shares], default=0)


class _Padding(NamedTuple):
    """The longest decimals and deviation of a column, to which its other numbers are padded.

    The padding is invisible, since zeros would claim more precision.
    """

    decimals: str = ""
    deviation: str = ""

    @classmethod
    def of(cls, table: Table, place: int) -> "_Padding":
        cells = (
            row[place][0].text for row in table.rows if table.are_numbers[place] and row[place]
        )
        numbers = list(filter(None, map(_NUMBER.fullmatch, cells)))
        parts = [(n[1] or "", f" ± {n[2]}{n[3] or ''}" if n[2] else "") for n in numbers]
        return cls(*(re.sub(r"\d", "0", max(some, key=len)) for some in zip(*parts, strict=True)))

    def of_cell(self, cell: Cell) -> tuple[str, str]:
        """What a number lacks after its mean, and after its deviation."""
        if not cell or not (number := _NUMBER.fullmatch(cell[0].text)):
            return "", self.deviation if cell and cell[0].text == "–" else ""
        deviation = number[0][number[0].index(" ±") :] if number[2] else ""
        return self.decimals[len(number[1] or "") :], self.deviation[len(deviation) :]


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


def _heading(table: Table, place: int, style: _Style) -> str:
    name = table.columns[place]
    if _Padding.of(table, place).deviation:
        edge = "@{}" * (place == len(table.columns) - 1)
        return rf"\multicolumn{{1}}{{c{edge}}}{{{_stacked(name, 'c', style.heading)}}}"
    return _stacked(name, "r" if table.are_numbers[place] else "l", style.heading)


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
    paddings = [_Padding.of(table, place) for place in places]
    # In the last column, \raggedright redefines \\, which then does not end the row.
    end = r" \tabularnewline" if len(places) - 1 in wrapped else r" \\"

    def written(place: int, cell: Cell) -> str:
        if place in wrapped:
            text = _cell(cell, keys).replace(r"\_", r"\_\allowbreak{}")
            return rf"\raggedright\hangindent=1em {text}"
        inner, outer = (_phantom(lacking) for lacking in paddings[place].of_cell(cell))
        mean, sign, deviation = _cell(cell, keys).partition(f" {typeset('±')}")
        return mean + inner + sign + deviation + outer

    for number, row in enumerate(table.rows):
        yield from [r"\midrule"] * bool(number and number == table.own_from)
        yield _guarded(" & ".join(map(written, places, row))) + end


def _phantom(text: str) -> str:
    return rf"\phantom{{{text.replace('±', typeset('±'))}}}" if text else ""


def _cell(cell: Cell, keys: Mapping[str, str]) -> str:
    def written(span: Span) -> str:
        text = span.text.rstrip(_FOOTNOTES)
        raised = rf"\textsuperscript{{{typeset(span.text[len(text) :])}}}" * (text != span.text)
        cited = ",".join(keys[paper] for paper in span.papers)
        body = rf"\textbf{{{typeset(text)}}}" if span.is_best else typeset(text)
        return body + raised + rf"~\cite{{{cited}}}" * bool(cited)

    return ", ".join(map(written, cell))


def _guarded(line: str) -> str:
    """Keep LaTeX from reading a leading [ or * as an argument of the previous line break."""
    return f"{{}}{line}" if line.startswith(("[", "*")) else line
