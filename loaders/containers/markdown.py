"""Markdown: `outline` gives its sections, and `parts` its tables and bibliographies."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial
from operator import itemgetter

from markdown_it import MarkdownIt
from markdown_it.token import Token

from citewalk.graph import limits
from citewalk.graph.model.text import clean, shorten
from citewalk.loaders.containers import html_table
from citewalk.loaders.containers.allowance import Allowance
from citewalk.loaders.containers.markup import anchors_in, plain
from citewalk.loaders.containers.worksheet import runs_below, table_of
from citewalk.loaders.input.file import InputFile
from citewalk.loaders.input.table import Link, Table

# Emphasis stays as written: in "BERT* + XLNet*" the stars are part of the name.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("emphasis")
_HOLDS_PARTS = re.compile(r"(?im)^[ >]*(?:[ :|]*-[ :-]*\|[ :|-]*$|(?:```|~~~) ?(?:bib|ris))")
_BIBLIOGRAPHIES = ("bib", "bibtex", "biblatex", "ris")
_RULE = re.compile(r"[ :|]*-[ :|-]*")
_BAR = re.compile(r"(?<!\\)\|")
LM_EVAL_HEADER = re.compile(
    r"(?i)\|[ *]*(?:tasks?|groups)[ *]*\|"
    r"(?:[ *]*(?:version|filter|n-shot)[ *]*\|)+[ *]*metric[ *]*\|"
)
_LISTED = re.compile(
    r"""(?:<a (?:name|id)=["']([^"']+)["']> ?</a>)?"""
    r"[ *]*(\[[^][]{1,60}\])[ *]*+([^|]{10,300}?) ?(?:\||\(\*|\[)"
)
_HTML_TABLE = re.compile(r"\s*(?:<(?:div|center|p|details)\b[^<>]*>\s*)*<table\b")
_COMMENT = re.compile(r"<!--(?:[^<-]|<(?!!--)|-(?!->))*+-->")
_LONGEST_LABEL = 60
COUNT = r"(\d[\d,]{0,10})"
_Row = tuple[int, list[Link]]


@dataclass(frozen=True)
class Line:
    """A heading, paragraph, list item or cell."""

    text: str
    markup: str
    links: list[Link]
    number: int


@dataclass
class Section:
    level: int
    heading: Line
    paragraphs: list[Line] = field(default_factory=list)
    items: list[Line] = field(default_factory=list)
    tables: list[list[list[Line]]] = field(default_factory=list)
    bibliographies: list[Line] = field(default_factory=list)
    """Fenced code blocks of BibTeX or RIS."""

    @property
    def title(self) -> str:
        return self.heading.text

    @property
    def lines(self) -> list[Line]:
        return [*self.paragraphs, *self.items]


@lru_cache(maxsize=1)
def outline(markdown: str) -> list[Section]:
    """Split a page into sections. Text above the first heading is a section of level 0."""
    sections = [Section(0, Line("", "", [], 1))]
    within: list[Token] = []
    for token in _MARKDOWN.parse(markdown.replace("\N{NO-BREAK SPACE}", " ")):
        section = sections[-1]
        if token.nesting == 1:
            within.append(token)
            if token.tag == "table":
                section.tables.append([])
            elif token.tag == "tr":
                section.tables[-1].append([])
        elif token.nesting == -1:
            within.pop()
        elif token.type == "fence" and token.map and token.info.strip().lower() in _BIBLIOGRAPHIES:
            section.bibliographies.append(Line(token.content, token.content, [], token.map[0] + 2))
        elif token.type == "inline":
            line, parent = _line(token), within[-1]
            if parent.type == "heading_open":
                sections.append(Section(int(parent.tag[1]), line))
            elif parent.tag in ("th", "td"):
                section.tables[-1][-1].append(line)
            elif any(outer.tag == "li" for outer in within):
                section.items.append(line)
            else:
                section.paragraphs.append(line)
    return sections


def recognises(file: InputFile) -> bool:
    return (
        any(_HOLDS_PARTS.match(line[:200]) for line in file.head.splitlines())
        or bool(LM_EVAL_HEADER.search(file.head))
        or (file.name.lower().endswith(".md") and "<table" in file.head)
    )


def parts(file: InputFile) -> Iterator[InputFile]:
    text = _COMMENT.sub(lambda found: "\n" * found[0].count("\n"), file.text(limits.PAGE_SIZE))
    lines = text.split("\n")
    _check_sizes(file, lines)
    sections, allowance = outline(text), Allowance(file, limits.WORKBOOK_CELLS_PER_BYTE)
    titled, above = dict(_titled(sections)), dict[int, str]()
    for section in sections:
        above = {level: name for level, name in above.items() if level < section.level}
        title, outer = plain(section.title), tuple(filter(None, above.values()))
        above[section.level] = title
        for line, table in sorted(_tables(file, section, lines, allowance), key=itemgetter(0)):
            table = table._replace(caption=title, sections=outer, titled=titled)
            yield file.part(table._replace(label=_label(section, line)))
        for code in section.bibliographies:
            yield file.part("\n" * (code.number - 1) + code.text)  # Lines keep their numbers.
    if LM_EVAL_HEADER.search(text):
        # A harness's tables are often in code fences or logs, so they are read from the text.
        yield file.part(text)


def _tables(
    file: InputFile, section: Section, lines: list[str], allowance: Allowance
) -> Iterator[tuple[int, Table]]:
    for rows in section.tables:
        if not LM_EVAL_HEADER.search(f"|{lines[rows[0][0].number - 1]}|"):
            yield rows[0][0].number, _table(file, rows, lines)
    for paragraph in section.lines:
        _report_unread(file, paragraph)
        for number, line in enumerate(paragraph.markup.split("\n"), paragraph.number):
            if _HTML_TABLE.match(line) and (
                table := table_of(html_table.rows_of(_html_from(file, lines, number), allowance))
            ):
                yield number, table._replace(numbering=f"the table on line {number}, row")


def _html_from(file: InputFile, lines: list[str], first: int) -> str:
    """Read from the raw lines, since empty ones split an HTML table into several paragraphs."""
    for last in range(first, len(lines) + 1):
        if "</table>" in lines[last - 1]:
            html = "\n".join(lines[first - 1 : last])
            if html.count("<table") == 1:
                return html
            break
    raise file.refusal(f"the table on line {first} is never closed, or holds another table")


def _cells_in(line: str) -> list[str]:
    return _BAR.split(line.strip(" \t>").removeprefix("|").removesuffix("|"))


def _check_sizes(file: InputFile, lines: list[str]) -> None:
    """The parser pads short rows, and silently drops the rest of a table once it pads too many."""
    width = missing = 0
    for line in lines:
        if "|" in line and _RULE.fullmatch(line.lstrip("> \t")):
            width = len(_cells_in(line))
        elif not line.strip("> \t") or line.lstrip().startswith(("```", "# ", "##")):
            width = 0
        elif width:
            missing += max(width - len(_cells_in(line)), 0)
        if width > limits.MARKDOWN_COLUMNS:
            raise file.refusal(f"a table may have at most {limits.MARKDOWN_COLUMNS:,} columns")
        if missing > limits.MISSING_CELLS:
            raise file.refusal(f"its tables' rows lack more than {limits.MISSING_CELLS:,} cells")


def _report_unread(file: InputFile, paragraph: Line) -> None:
    """Report malformed tables and stray rows, which the parser takes for a paragraph."""
    place, lines = f"line {paragraph.number}", paragraph.markup.split("\n")
    if LM_EVAL_HEADER.search(paragraph.markup):
        return
    if any("|" in line and _RULE.fullmatch(line) for line in lines):
        file.skip(place, "a table is not read: its header and its dashes differ in width")
    elif len(lines[0]) > 1 and all(line.startswith("|") for line in lines):
        file.skip(place, "these rows are not read: no header stands directly above them")


def _table(file: InputFile, cells: list[list[Line]], lines: list[str]) -> Table:
    rows, link_texts = list[_Row](), dict[tuple[str, str], str]()
    for row in cells:
        rows.append((row[0].number, []))
        for cell in row:
            text, links = plain(cell.text), cell.links + anchors_in(cell.text)
            rows[-1][1].append(Link(text, " ".join(link.url for link in links)))
            link_texts |= {(text, link.url): plain(link.text) for link in reversed(links)}
    (line, header), *body = rows
    return Table(
        line,
        [cell.text for cell in header],
        partial(runs_below, line, dict(_unshifted(file, body, lines))),
        link_texts=link_texts,
        header_addresses=[cell.url or cell.text for cell in header],
    )


def _unshifted(file: InputFile, rows: list[_Row], lines: list[str]) -> Iterator[_Row]:
    """Keep a row with surplus cells only if a stray bar has not shifted its numbers."""

    def numbers_in(row: list[Link]) -> tuple[bool, ...]:
        return tuple(cell.text[:1].isdigit() for cell in row)

    surplus = {n: "|".join(_cells_in(lines[n - 1])[len(row) :]).strip("| ") for n, row in rows}
    usual = {numbers_in(row) for number, row in rows if not surplus[number]}
    for number, row in rows:
        if not surplus[number]:
            yield number, row
        elif numbers_in(row) in usual and not surplus[number][0].isdigit():
            file.drop(f"line {number}", f"“{shorten(surplus[number])}” has no heading")
            yield number, row
        else:
            file.skip(f"line {number}", f"it has more cells than the {len(row)} columns")


def _label(section: Section, line: int) -> str:
    """The short line just above a table, such as "**Dev set**", if there is one."""
    near = (p for p in section.lines if line - 2 <= p.number < line and "<table" not in p.markup)
    texts = [plain(paragraph.text).rstrip(":") for paragraph in near]
    return texts[-1] if texts and len(texts[-1]) <= _LONGEST_LABEL else ""


def _titled(sections: list[Section]) -> Iterator[tuple[str, Link]]:
    """Find the works that a page lists as in "**[Lantern]** A Title (**Venue**) [pdf](…)"."""
    for line in all_lines(sections):
        if line.links and (item := _LISTED.match(line.text)):
            anchor, label, title = item.groups()
            for name in (f"#{anchor}", label):
                yield name, Link(title, line.links[0].url)


def all_lines(sections: list[Section]) -> Iterator[Line]:
    return (line for section in sections for line in section.lines)


def read_count(digits: str) -> int:
    return int(digits.replace(",", ""))


def _line(inline: Token) -> Line:
    pieces: list[str] = []
    links = []
    opened = (0, "")
    has_words = any(c.type == "text" and c.content.strip() for c in inline.children or ())
    for child in inline.children or ():
        if child.type == "link_open":
            opened = (len(pieces), str(child.attrs["href"]))
        elif child.type == "link_close":
            links.append(Link(clean("".join(pieces[opened[0] :])), opened[1]))
        elif child.type != "image" or not has_words:  # A badge may be all that a link shows.
            pieces.append(" " if child.type.endswith("break") else child.content)
    number = inline.map[0] + 1 if inline.map else 0
    return Line(clean("".join(pieces)), inline.content, links, number)
