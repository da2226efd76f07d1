"""A BibTeX file as its entries and `@string`s, read by pybtex and not yet expanded."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from pybtex.database.input.bibtex import LowLevelParser
from pybtex.scanner import Pattern, PrematureEOF, PybtexSyntaxError

from citewalk.graph import limits
from citewalk.loaders.latex import GROUP

_OPENING = r"@\s*(\w+)\s*[{(]"
_AT_LINE_START = re.compile(rf"(?m)^[ \t]*(?={_OPENING})")
_NEXT = re.compile(rf"%.*|(?<![\w.]){_OPENING}")
_WORD = r"""[^\s\d"#%'(),={}][^\s"#%'(),={}]*"""
_NAME = rf"{_WORD}(?:(?:[ \xa0]\w+){{1,3}}(?=\s*=))?"
_MORE_FIELDS = re.compile(rf"[\s,]*{_NAME}\s*=")
_COMMAND = re.compile(rf"\\(?:newcommand\*?|providecommand|def) ?{{?\\([A-Za-z]+)}}? ?({GROUP})")


class Macro(str):
    """A use of a `@string` in a value."""


Value = list[str]
"""The parts that `#` joins in a field."""


class Definition(NamedTuple):
    name: str
    value: Value


class Command(NamedTuple):
    """A LaTeX macro with no arguments, which a `@preamble` defines."""

    name: str
    text: str


class Entry(NamedTuple):
    line: int
    type: str
    key: str
    fields: list[tuple[str, Value]]


class Broken(NamedTuple):
    line: int
    cause: str
    is_cut_short: bool = False


class _Parser(LowLevelParser):  # type: ignore[misc]
    """Extends pybtex to accept what biber does, and common mistakes whose meaning is clear."""

    WHITESPACE = Pattern(r"(?:\s|%.*)++", "white space or a comment")
    KEY_BRACE = Pattern(r"(?:(?!,\s*%)[^=\n])*(?=,)|[^\s,}=]*", "a key")  # "van der Berg,T2019"
    NAME = Pattern(_NAME, "a name")  # "funding_text 1"
    NUMBER = Pattern(r'\d[^\s"#%(),{}]*', "a number")  # 1--10
    QUOTE = Pattern(r'(?<!\\)"', "a quote")  # "M\"uller"
    COMMA = Pattern(rf",+|(?={_NAME}\s*=)", "a comma")

    def substitute_macro(self, name: str) -> str:
        return Macro(name)


def parse(text: str) -> Iterator[Definition | Command | Entry | Broken]:
    """Parsing restarts at each `@` that begins a line, so a broken entry loses only itself."""
    starts = [0, *(start.start() for start in _AT_LINE_START.finditer(text)), len(text)]
    line, comment_line, depth = 1, 0, 0
    for start, end in pairwise(starts):
        passage = text[start:end]
        if depth > 0 or re.match(r"(?i)\s*@comment\s*{", passage):
            comment_line = comment_line if depth > 0 else line
            depth = max(0, depth + passage.count("{") - passage.count("}"))
        else:
            yield from _commands(passage, line, is_last=end == len(text))
        line += passage.count("\n")
    if depth:
        yield Broken(comment_line, "this @comment is never closed", is_cut_short=True)


def _is_text(body: str) -> bool:
    """Whether a macro is plain text. One that uses TeX programming would print nonsense."""
    return len(body) <= limits.NAME_LENGTH and not re.search(r"[#@]|\\(?:if|let|def|setbox)", body)


def _commands(
    text: str, line: int, is_last: bool
) -> Iterator[Definition | Command | Entry | Broken]:
    parser, counted, has_preamble = _Parser(text, macros={}), 0, False
    while found := _NEXT.search(text, parser.pos):
        parser.pos = found.end()
        if found[1] and found[1].lower() == "preamble" and not has_preamble:
            has_preamble = True
            defined = _COMMAND.findall(text, found.end())
            yield from (Command(n, body[1:-1]) for n, body in defined if _is_text(body))
        if not found[1] or found[1].lower() in ("comment", "preamble"):
            continue
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        parser.pos, parser.lineno = found.start() + 1, line
        if len(text) - counted > limits.ENTRY_SIZE and "\n" in text[counted:].strip():
            yield Broken(line, f"the entry is longer than {limits.ENTRY_SIZE >> 20} MB")
            return
        try:
            kind, (key, content) = parser.parse_command()
        except PrematureEOF:
            is_cut = is_last and not text.rstrip().endswith("}")
            yield Broken(line, "the entry is broken: a brace or quote is never closed", is_cut)
            return
        except PybtexSyntaxError as error:
            yield Broken(line, f"the entry is broken in line {parser.lineno}: {error.args[0]}")
            return
        if _MORE_FIELDS.match(text, parser.pos):
            cause = f"the entry is broken: a brace in line {parser.lineno} ends it early"
            yield Broken(line, cause)
        elif kind.lower() == "string":
            yield Definition(key.lower(), content)
        else:
            yield Entry(line, kind.lower(), key.strip(), [(n.lower(), v) for n, v in content])
