"""The tables of a LaTeX document, as grids of cells."""

import re
from bisect import bisect
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from citewalk.graph import limits
from citewalk.graph.model.manuscript import Cell, Grid
from citewalk.loaders.latex import GROUP, OPTION, arguments, group_at
from citewalk.loaders.papers.prose import keys_in, plain

_TABULAR = r"tabular[xy*]?|longtable|tabu|NiceTabular|tblr"
_FLOAT = r"(?:wrap|sideways|SC)?(?:table|figure)\*?"
_SHAPE = rf"{OPTION}?(?:\s*{{[^{{}}]*(?:width|\d(?:cm|in|pt))\s*}})?{OPTION}?\s*{GROUP}"
_CAPTION = re.compile(
    rf"\\(?:(?:sub)?caption(?:of{{table}})?|tbl){OPTION}?\s*(?={{)|\\subf\w+\s*\["
)
_HEADING = re.compile(rf"\\((?:sub)*)section\*?\s*({GROUP})")
_MARK = re.compile(r"\\\\\*?(?:\[[^\]]{0,20}\])?|\\tabularnewline|\\.|[{}&]")
_RULE = re.compile(
    rf"\\(?:(?:top|mid|bottom)rule{OPTION}?|[a-zA-Z]?h(?:dash)?line(?:B?{GROUP})?(?![a-z])"
    rf"|specialrule{GROUP}{{3}}|noalign\s*{GROUP})"
)
_LAYOUT = re.compile(
    rf"\\(?:c(?:mid|dash)?(?:rule|line){OPTION}?(?:\([^)]*\))?|hhline|arrayrulecolor|rule{OPTION}?{GROUP}"
    rf"|rowcolor{OPTION}?)\s*{GROUP}|\\addlinespace{OPTION}?|\\(?:end(?:first)?head|centering|tiny)\b"
    rf"|\\(?:(?:rotate|scale|raise|par|color)box{OPTION}?|(?:resizebox|fontsize){GROUP}){GROUP}"
    rf"|\\(?:makecell|shortstack|thead|makebox){OPTION}{{0,2}}"
)
_COLUMNS = re.compile(rf"\\multicolumn\s*{{?\s*(\d+)\s*}}?\s*(?:{GROUP}|\w)")
_ROWS = re.compile(
    rf"\\multirow{OPTION}?\s*{{?\s*(-?\d+)[.\d]*\s*}}?{OPTION}?\s*(?:{GROUP}|\*){OPTION}?"
)
_BOLD = re.compile(r"\\(?:textbf|bf|bfseries|mathbf|bm|boldsymbol)\b")
_ON_A_NUMBER = re.compile(
    r"(?<=[\d}$ %])[_^]\s*(?:{(?![^{}]*\\pm)(?:[^{}]|{[^{}]*})*}|\\[a-z]+|[*\d])"
)
_WIDEST, _LONGEST, _MOST = 100, 500, 200


class _Span(NamedTuple):
    start: int
    end: int


def grids(body: str, sentences: list[str]) -> Iterator[Grid]:
    headings = [(found.start(), found[1], found[2]) for found in _HEADING.finditer(body)]
    referring = [sentence for sentence in sentences if "ref{" in sentence]
    floats, number, seen = _outermost(body, _FLOAT), 0, set()
    tabulars = _outermost(body, _TABULAR)[:_MOST]
    for tabular in tabulars:
        around = next((f for f in floats if f.start < tabular.start < f.end), tabular)
        latex = body[around.start : around.end]
        inside = [other for other in tabulars if around.start <= other.start < around.end]
        captions = _captions(latex, around.start)
        if around not in seen and re.match(r"\\begin\s*{\w*table", latex):
            number += max(1, latex.count("\\caption") if "\\sub" not in latex else 1)
        seen.add(around)
        labels = [f"{{{label}}}" for label in arguments(latex, "label")]
        context = [s for s in referring if any(label in s for label in labels)][:3]
        rows, rules = _rows(body[tabular.start : tabular.end][: limits.PROSE_LENGTH])
        is_apart = len(captions) == len(inside) and "\\sub" not in latex
        own = number - (len(inside) - 1 - inside.index(tabular)) * is_apart
        yield Grid(
            name=f"Table {own}" if re.match(r"\\begin\s*{\w*table", latex) else "A table",
            caption=_caption(captions, inside, tabular),
            context=plain(" ".join([*_above(headings, tabular.start), *context])[:4_000]),
            rows=rows,
            rules=rules,
        )


def _outermost(body: str, names: str) -> list[_Span]:
    found, depth, start = [], 0, 0
    for mark in re.finditer(rf"\\(begin|end)\s*{{(?:{names})}}", body):
        if mark[1] == "begin":
            start, depth = start if depth else mark.start(), depth + 1
        elif depth and not (depth := depth - 1):
            found.append(_Span(start, mark.start()))
    return found


def _captions(latex: str, offset: int) -> list[tuple[int, str]]:
    return [
        (offset + found.start(), plain(text[:3_000]))
        for found in _CAPTION.finditer(latex)
        for text in [
            latex[found.end() :].partition("]")[0]
            if found[0].endswith("[")
            else group_at(latex, found.end())[0]
        ]
    ]


def _caption(captions: list[tuple[int, str]], inside: list[_Span], tabular: _Span) -> str:
    """Tables that share a float may each have a caption, and one more for them all."""
    texts, place = [text for _, text in captions], inside.index(tabular)
    if len(texts) == len(inside):
        return texts[place]
    if len(texts) == len(inside) + 1:
        is_shared_first = captions[0][0] < inside[0].start and len(texts[0]) > len(texts[-1])
        return f"{texts[place + is_shared_first]} {texts[0 if is_shared_first else -1]}"
    return min(captions, key=lambda c: min(abs(c[0] - at) for at in tabular), default=(0, ""))[1]


def _above(headings: list[tuple[int, str, str]], place: int) -> list[str]:
    path: dict[str, str] = {}
    for _, level, text in headings[: bisect(headings, (place,))]:
        path = {known: said for known, said in path.items() if known < level} | {level: text}
    return [f"{text}." for text in path.values()]


def _rows(latex: str) -> tuple[list[list[Cell]], list[int]]:
    opening = rf"\\begin\s*{{(?:{_TABULAR})}}{_SHAPE}"
    inner = re.sub(rf"\\end\s*{{(?:{_TABULAR})}}", "}", re.sub(opening, "", latex, count=1))
    rows, rules, spanning = list[list[Cell]](), [], []
    for parts in _split(re.sub(opening, "{", inner))[:_LONGEST]:
        row: list[Cell] = []
        for part in parts:
            width, height, cell = _cell(part)
            spanning += [(len(rows), len(row) + n, height) for n in range(width) if height != 1]
            row += [cell] * width
        if _RULE.search(parts[0]):
            rules.append(len(rows))
        if len(row) > 1 or row[0].text:
            rows.append(row[:_WIDEST])
    width = max(map(len, rows), default=0)
    rows = [row + [Cell()] * (width - len(row)) for row in rows]
    for top, column, height in spanning:
        others = range(top + 1, top + height) if height > 0 else range(top + height + 1, top)
        for row in (rows[n] for n in others if 0 <= n < len(rows) > top and column < width):
            row[column] = row[column] if row[column].text else rows[top][column]
    return rows, sorted(set(rules))


def _split(latex: str) -> list[list[str]]:
    rows, start, depth = [list[str]()], 0, 0
    for mark in _MARK.finditer(latex):
        depth = max(0, depth + (mark[0] == "{") - (mark[0] == "}"))
        ends_row = mark[0].startswith(("\\\\", "\\tabularnewline"))
        if not depth and (ends_row or mark[0] == "&"):
            rows[-1].append(latex[start : mark.start()])
            rows += [[]] if ends_row else []
            start = mark.end()
    rows[-1].append(latex[start:])
    return rows


@lru_cache(maxsize=1_000)
def _cell(latex: str) -> tuple[int, int, Cell]:
    """With how many columns and rows it spans."""
    columns, rows = _COLUMNS.search(latex), _ROWS.search(latex)
    width = min(int(columns[1][:4]), _WIDEST) or 1 if columns else 1
    height = int(rows[1][:3]) if rows else 1
    for layout in (_COLUMNS, _ROWS, _RULE, _LAYOUT):
        latex = layout.sub(" ", latex) if "\\" in latex else latex
    is_number = re.match(r"[\W_]*(?:\\[a-z]+[\W_]*)*\d", latex) is not None
    text = plain(_ON_A_NUMBER.sub("", latex) if is_number else latex)
    text = re.sub(r"[_^]", "" if is_number else " ", text) if "$" in latex else text
    is_bold = _BOLD.search(latex) is not None
    return (
        width,
        height,
        Cell(
            text=" ".join(text.split())[:200],
            cites=tuple(keys_in(latex)),
            is_bold=is_bold,
            spans=width > 1,
        ),
    )
