"""The tables of a LaTeX document, as grids of cells."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, takewhile

from citewalk.graph import limits
from citewalk.graph.model.manuscript import Cell, Grid
from citewalk.graph.model.text import clean, shorten
from citewalk.loaders.input.file import InputFile
from citewalk.loaders.latex import GROUP, OPTION, Span, arguments, environments, group_at
from citewalk.loaders.papers.citations import keys_in
from citewalk.loaders.papers.prose import Sections, Sentence, plain, plain_again

_TABULAR = r"(?:xl)?tabular[xy*]?|longtable\*?|(?:long)?tabu|NiceTabular[X*]?|(?:long|tall)?tblr"
_UNREAD = re.compile(r"\\begin\s*{((?:mp)?(?:super|x)tabular\*?|deluxetable\*?)}")
_FLOAT = r"(?:wrap|sideways|SC)?(?:table|figure)\*?"
_WIDTH = r"\s*+(?:{[^{}]*(?:width|hsize|\d(?:cm|mm|in|pt))\s*+}|to\s*+[^\s{}]{1,40}+)"
_OPENING = re.compile(rf"\\begin\s*{{(?:{_TABULAR})}}{OPTION}?(?:{_WIDTH})?{OPTION}?\s*{GROUP}")
_CLOSING = re.compile(rf"\\end\s*{{(?:{_TABULAR})}}")
_CAPTION = re.compile(
    rf"\\(?:(?:sub)?caption(?:of{{table}})?|tbl){OPTION}?\s*(?={{)|\\subf\w+({OPTION})"
)
_CAPTION_ROW = re.compile(rf"\\caption\*?{OPTION}?\s*+{GROUP}(?:\s*+\\label{GROUP})?\s*+\\\\")
_PAGE_PART = re.compile(r"\\end(firsthead|head|foot|lastfoot)\b")
_REFERENCE = re.compile(r"{([^{}]*+)}")
_MARK = re.compile(r"\\\\\*?(?:\[[^\]\[&]*+\])?|\\tabularnewline|\\.|[{}&]")
_RULE = re.compile(
    rf"\\(?:(?:top|mid|bottom)rule{OPTION}?|[a-zA-Z]?h(?:dash)?line(?:B?{GROUP})?(?![a-z])"
    rf"|specialrule{GROUP}{{3}}|noalign\s*{GROUP})"
)
_LAYOUT = re.compile(
    rf"\\(?:c(?:mid|dash)?(?:rule|line){OPTION}?(?:\([^()]*\))?|hhline|arrayrulecolor|rule{OPTION}?{GROUP}"
    rf"|rowcolor{OPTION}?)\s*{GROUP}|\\addlinespace{OPTION}?|\\(?:centering|tiny)\b"
    rf"|\\(?:(?:rotate|scale|raise|par|color)box{OPTION}?|(?:resizebox|fontsize){GROUP}){GROUP}"
    rf"|\\(?:makecell|shortstack|thead|makebox){OPTION}{{0,2}}"
)
_COLUMNS = re.compile(rf"\\multicolumn\s*+{{?\s*+(\d+)\s*+}}?\s*+(?:{GROUP}|\w)")
_ROWS = re.compile(
    rf"\\multirow{OPTION}?\s*+{{?\s*+(-?\d++)[.\d]*+\s*+}}?{OPTION}?\s*+(?:{GROUP}|\*){OPTION}?"
)
_BOLD = re.compile(r"\\(?:textbf|bf|bfseries|mathbf|bm|boldsymbol)\b")
_ON_A_NUMBER = re.compile(
    r"(?<=[\d}$ %])[_^]\s*(?:{(?![^{}]*\\pm)(?:[^{}]|{[^{}]*})*}|\\[a-z]+|[*\d])"
)
_FOOTNOTES = {
    "ddag": "‡",
    "daggerdbl": "‡",
    "dag": "†",
    "ast": "*",
    "star": "⋆",
    "S": "§",
    "P": "¶",
}
_FOOTNOTE = re.compile(rf"\\(?:text)?({'|'.join(_FOOTNOTES)})(?:ger)?\b|[*†‡]")
_RAISED = re.compile(r"\$ ?(?:{})?\^[^$]{1,40}\$|\\textsuperscript{[^{}]{1,40}}")
_CELLS_OF_A_TABLE = 50
"""Each table counts as at least this many cells, since even a small one takes time."""
_REFERRING, _CONTEXT = 3, 4_000
"""A table's context is the start of the first few sentences that refer to it."""


def grids(file: InputFile, body: str, sentences: list[Sentence]) -> Iterator[Grid]:
    """A table that cannot be read whole is reported in the file's tally."""
    tabulars, unclosed = environments(body, _TABULAR)
    for start in unclosed:
        beginning = clean(_OPENING.sub("", body[start : start + 200]))
        file.skip(f"the table “{shorten(beginning, 40)}”", "it is cut short: it has no \\end")
    for kind in _UNREAD.findall(body):
        file.skip(f"a {kind}", "this kind of table is not read. Use tabular or longtable")
    floats, _ = environments(body, _FLOAT)
    context, number, cells = _Context(body, sentences), 0, limits.LATEX_CELLS
    for around, group in groupby(tabulars, lambda tabular: _float_or_itself(floats, tabular)):
        latex, inside = body[around.start : around.end], list(group)
        captions, has_parts = _captions(latex, around.start), "\\sub" in latex
        if is_numbered := bool(re.match(r"\\begin\s*{\w*table", latex)):
            number += 1 if has_parts else max(1, latex.count("\\caption"))
        is_apart = len(captions) == len(inside) and not has_parts
        about = context.of(latex, inside[0].start)
        for place, tabular in enumerate(inside):
            rows, rules = _rows(file, body[tabular.start : tabular.end], cells)
            cells -= max(_CELLS_OF_A_TABLE, sum(map(len, rows)))
            own = number - (len(inside) - 1 - place) * is_apart
            yield Grid(
                name=f"Table {own}" if is_numbered else "A table",
                caption=_caption(captions, inside, place),
                section=context.sections.at(tabular.start),
                context=about,
                rows=rows,
                rules=rules,
            )


def _float_or_itself(floats: list[Span], tabular: Span) -> Span:
    place = bisect(floats, tabular) - 1
    return floats[place] if place >= 0 and tabular.start < floats[place].end else tabular


def _captions(latex: str, offset: int) -> list[tuple[int, str]]:
    found, end = [], 0
    while use := _CAPTION.search(latex, end):
        text, end = (use[1].strip()[1:-1], use.end()) if use[1] else group_at(latex, use.end())
        found.append((offset + use.start(), plain(_with_footnotes(text))))
    return found


def _caption(captions: list[tuple[int, str]], inside: list[Span], place: int) -> str:
    """Tables that share a float may each have a caption, and one more for them all."""
    if len(captions) == len(inside):
        return captions[place][1]
    if len(captions) == len(inside) + 1:
        (start, first), (_, last) = captions[0], captions[-1]
        is_shared_first = start < inside[0].start and len(first) > len(last)
        return f"{captions[place + is_shared_first][1]} {first if is_shared_first else last}"
    after = [bisect(captions, (at,)) for at in inside[place]]
    near = [caption for n in after for caption in captions[max(0, n - 1) : n + 1]]
    return min(near, key=lambda c: min(abs(c[0] - at) for at in inside[place]), default=(0, ""))[1]


class _Context:
    """Finds the headings above a table, and the sentences that refer to it."""

    def __init__(self, body: str, sentences: list[Sentence]) -> None:
        self.sections, self._referring = Sections(body), defaultdict[str, list[int]](list)
        self._sentences = [sentence.latex for sentence in sentences if sentence.kind == "sentence"]
        for number, sentence in enumerate(self._sentences):
            for label in set(_REFERENCE.findall(sentence)) if "ref{" in sentence else ():
                self._referring[label].append(number)

    def of(self, latex: str, start: int) -> str:
        labels = arguments(latex, "label")
        numbers = {n for label in labels for n in self._referring[label][:_REFERRING]}
        referring = (self._sentences[n][:_CONTEXT] for n in sorted(numbers)[:_REFERRING])
        headings = (f"{name}." for name in self.sections.headings(start).values())
        return plain_again(" ".join([*headings, *referring])[:_CONTEXT])


def _rows(file: InputFile, latex: str, most: int) -> tuple[list[list[Cell]], list[int]]:
    """Return the rows, and the indexes of those below a rule. `most` limits the cells."""
    inner = _CLOSING.sub("}", _OPENING.sub("{", _as_one_page(_OPENING.sub("", latex, count=1))))
    rows, rules, spanning, widest = list[list[Cell]](), [], [], 0
    for parts in _split(inner):
        row: list[Cell] = []
        for part in parts:
            width, height, cell = _cell(part)
            widest = max(widest, len(row) + width)
            if widest > limits.LATEX_COLUMNS or widest * max(1, len(rows)) > most:
                raise file.refusal(
                    f"a table may have at most {limits.LATEX_COLUMNS:,} columns, and all its "
                    f"tables together {limits.LATEX_CELLS:,} cells"
                )
            if height != 1 and cell.text:
                spanning += [(len(rows), len(row) + n, height) for n in range(width)]
            row += [cell] * width
        if _RULE.search(parts[0]):
            rules.append(len(rows))
        if len(row) > 1 or row[0].text:
            rows.append(row)
    rows = [row + [Cell()] * (widest - len(row)) for row in rows]
    for top, column, height in spanning:
        _fill(rows, top, column, height)
    return rows, sorted(set(rules))


def _as_one_page(latex: str) -> str:
    """A longtable has its caption as a row, and a head and a foot for each page."""
    *parts, body = _PAGE_PART.split(_CAPTION_ROW.sub("", latex))
    named = dict(zip(parts[1::2], parts[::2], strict=True))
    return named.get("firsthead", named.get("head", "")) + body


def _fill(rows: list[list[Cell]], top: int, column: int, height: int) -> None:
    """Repeat a cell in the empty ones that it spans: those above it, if its height is negative."""
    last = max(-1, min(len(rows), top + height))
    others = range(top + 1, last) if height > 0 else range(top - 1, last, -1)
    for number in takewhile(lambda n: not rows[n][column].text, others):
        rows[number][column] = rows[top][column]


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
    """Return the numbers of columns and rows that a cell spans, and the cell."""
    columns, rows = _COLUMNS.search(latex), _ROWS.search(latex)
    # Ten digits are past any limit, and Python refuses to convert thousands.
    width = int(columns[1][:10]) or 1 if columns else 1
    height = int(rows[1][:10]) if rows else 1
    for layout in (_COLUMNS, _ROWS, _RULE, _LAYOUT):
        latex = layout.sub(" ", latex) if "\\" in latex else latex
    is_number = re.match(r"[\W_]*(?:\\[a-z]+[\W_]*)*\d", latex) is not None
    text = plain(_ON_A_NUMBER.sub("", latex) if is_number else _with_footnotes(latex))
    text = re.sub(r"[_^]", "" if is_number else " ", text) if "$" in latex else text
    text, cites = " ".join(text.split()), tuple(keys_in(latex))
    is_bold = _BOLD.search(latex) is not None
    return width, height, Cell(text=text, cites=cites, is_bold=is_bold, spans=width > 1)


def _with_footnotes(latex: str) -> str:
    r"""Lower the marks that tie a row to a note in its caption. `plain` drops what is raised.

    >>> _with_footnotes(r"Net$^{\dagger,\ddagger}$ Kelp$^*$ Ash$^2$")
    'Net†‡ Kelp* Ash$^2$'
    """

    def lowered(raised: re.Match[str]) -> str:
        marks = _FOOTNOTE.finditer(raised[0])
        return "".join(_FOOTNOTES.get(mark[1], mark[0]) for mark in marks) or raised[0]

    return _RAISED.sub(lowered, latex)
