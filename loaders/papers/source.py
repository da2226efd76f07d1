"""A paper's LaTeX as one text: with its inputs, its macros expanded, and no comments."""

import re
from pathlib import Path
from typing import NamedTuple

from citewalk.graph import limits
from citewalk.loaders.input.file import InputFile
from citewalk.loaders.latex import GROUP, group_at, without_comments

_INPUT = re.compile(
    r"\\(?:input|include|subfile)(?![A-Za-z])\s*(?:{([^{}]*)}|([^\s{}\\]+))"
    r"|\\(?:sub)?import\s*{([^{}]*)}\s*{([^{}]*)}|\\usepackage\s*{(?P<package>[^{},]*)}"
)
_NOT_TEXT = re.compile(r"\\(begin|end)\s*{(comment|verbatim\*?|lstlisting|minted|filecontents\*?)}")
_CONDITION = re.compile(r"\\(?:newif\s*\\\w+|(iffalse|if0|if(?!f\b|thenelse)[a-zA-Z@]*|else|fi)\b)")
_DEFINITION = re.compile(
    r"\\(?:(?:re)?newcommand|providecommand|DeclareRobustCommand)\*?\s*{?\s*\\([A-Za-z]+)\s*}?"
    r"(?:\s*\[(\d)\])?(?:\s*\[([^\]]{0,200})\])?\s*(?={)|\\g?def\s*\\([A-Za-z]+)\s*((?:#\d)*)\s*(?={)"
)
# The commands that we look for keep their meaning, whatever a style makes of them.
_OURS = re.compile(
    r"\w*cite\w*|title|author|abstract|and|And|AND|caption|(?:sub)*section|paragraph|label|\w*ref"
    r"|multi(?:column|row)|\w+rule|[ch]line|begin|end|bib\w+|newblock|url|thanks|footnote|textbf|emph"
)
_PROGRAM = re.compile(r"\\(?:if|csname|g?def|let|expandafter|\w*newcommand)|\\\w*@")
_COMMAND = re.compile(r"\\(?:([A-Za-z]+)|.)")
_ARGUMENT = re.compile(rf"\s*(?:({GROUP})|(\\[A-Za-z]+|[^\s{{}}]))")
_PASSES, _EXPANSIONS, _INPUTS = 20, 200_000, 2_000


class Folder:
    """The files of one paper. No name and no link leads out of it."""

    def __init__(self, file: InputFile, root: Path | None) -> None:
        self.file = file
        self.missing: list[str] = []
        self._root = root and root.resolve()
        self._size = self._reads = 0

    def find(self, *names: str) -> Path | None:
        for name in names if self._root else ():
            try:
                path = Path(self._root or "", name.strip().strip('"')).resolve()
                if self._root and path.is_relative_to(self._root) and path.is_file():
                    return path
            except (OSError, ValueError, RuntimeError):
                continue
        return None

    def all_with(self, ending: str) -> list[Path]:
        names = sorted(path.name for path in self._root.glob(f"*{ending}")) if self._root else []
        return [path for name in names if name[0] != "." and (path := self.find(name))]

    def text(self, path: Path) -> str:
        """TeX takes any bytes, so one that is of another encoding costs only its letter."""
        own = InputFile(path, self.file.name, self.file.options)
        text = own.text(limits.PAPER_TEXT, errors="replace")
        self._size, self._reads = self._size + len(text), self._reads + 1
        if self._size > 2 * limits.PAPER_TEXT or self._reads > _INPUTS:
            raise self.file.refusal("its inputs are too many or too long, or go round in a circle")
        return text


def expanded(folder: Folder, main: Path) -> str:
    text = _with_inputs(folder, [main]).partition("\\end{document}")[0]
    macros, text = _definitions(text)
    left = _EXPANSIONS
    for _ in range(_PASSES):
        text, uses = _expanded_once(text, macros, left)
        if not uses:
            return text
        if (left := left - uses) <= 0:
            break
    raise folder.file.refusal("its macros expand without end")


def _with_inputs(folder: Folder, chain: list[Path]) -> str:
    def content(use: re.Match[str]) -> str:
        name = "/".join(part.rstrip("/") for part in use.groups() if part)
        endings = [".sty"] if use["package"] else [".tex", ""]
        if not (path := folder.find(*(name + ending for ending in endings))):
            folder.missing += [] if use["package"] or "#" in name else [name]
            return ""
        if path in chain or len(chain) > _PASSES:
            raise folder.file.refusal(f"its inputs go round in a circle, at {name}")
        text = _with_inputs(folder, [*chain, path])
        if use["package"]:
            return "".join(f"{found[0]}{{{body}}}" for found, body, _ in _each_definition(text))
        return re.sub(r"\\(?:begin|end){document}", "", text) if "\\subfile" in use[0] else text

    return _INPUT.sub(content, _printed(without_comments(folder.text(chain[-1]))))


def _printed(text: str) -> str:
    """Without what is switched off, or is a listing."""
    kept, start, hidden = [], 0, None
    for mark in _NOT_TEXT.finditer(text):
        if not hidden and mark[1] == "begin":
            kept.append(text[start : mark.start()])
            hidden = mark[2]
        elif (mark[1], mark[2]) == ("end", hidden):
            start, hidden = mark.end(), None
    text = "".join([*kept, text[start:]])
    kept, start, depth = [], 0, 0
    for mark in _CONDITION.finditer(text):
        if not depth and mark[1] in ("iffalse", "if0"):
            opening, depth = mark.start(), 1
        elif depth and mark[1]:
            depth += -1 if mark[1] == "fi" else -(depth == 1) if mark[1] == "else" else 1
            if not depth:
                kept.append(text[start:opening])
                start = mark.end()
    return "".join([*kept, text[start:]])


class _Macro(NamedTuple):
    body: str
    arguments: int
    default: str | None

    def applied(self, values: list[str]) -> str:
        return re.sub(r"#(\d)", lambda n: "".join(values[int(n[1]) - 1 : int(n[1])]), self.body)


def _each_definition(text: str) -> list[tuple[re.Match[str], str, int]]:
    found, end = [], 0
    while definition := _DEFINITION.search(text, end):
        body, end = group_at(text, definition.end())
        found.append((definition, body, end))
    return found


def _definitions(text: str) -> tuple[dict[str, _Macro], str]:
    """The macros that stand for text, and the rest of the document."""
    macros, kept, start = {}, [], 0
    for found, body, end in _each_definition(text):
        kept.append(text[start : found.start()])
        name, start = found[1] or found[4], end
        if not _OURS.fullmatch(name) and not _PROGRAM.search(body):
            macros[name] = _Macro(body, int(found[2] or len(found[5] or "") // 2), found[3])
    return macros, "".join([*kept, text[start:]])


def _expanded_once(text: str, macros: dict[str, _Macro], most: int) -> tuple[str, int]:
    """And how many macros were expanded. A text that grows too long counts as the most."""
    parts, start, place, size, uses = list[str](), 0, 0, len(text), 0
    while uses < most and (use := _COMMAND.search(text, place)):
        place = use.end()
        if macro := macros.get(use[1]):
            values, place = _arguments(macro, text, place)
            if macro.body.count("#") * max(map(len, values), default=0) > limits.PAPER_TEXT:
                return text, most
            body = macro.applied(values)
            is_joined = text[use.start() - 1 : use.start()].isalpha() and body[:1].isalpha()
            parts += text[start : use.start()], "{}" * is_joined, body
            start, size = place, size + len(body)
            uses = most if size > 2 * limits.PAPER_TEXT else uses + 1
    return "".join([*parts, text[start:]]), uses


def _arguments(macro: _Macro, text: str, place: int) -> tuple[list[str], int]:
    values = []
    if macro.default is not None:
        given = re.compile(r"\s*\[([^\]]{0,200})\]").match(text, place)
        values, place = [given[1] if given else macro.default], given.end() if given else place
    while len(values) < macro.arguments and (argument := _ARGUMENT.match(text, place)):
        values.append(argument[1][1:-1] if argument[1] else argument[2])
        place = argument.end()
    return values, place
