"""TeX's input stack: the unread rest of each open file and of each macro being expanded."""

import re
from collections.abc import Callable, Container
from pathlib import Path
from typing import NamedTuple

from citewalk.graph import limits
from citewalk.loaders.latex import OPTION, closing_braces

COMMAND = re.compile(r"\\(?:(if@[A-Za-z@]*|[A-Za-z]+)|.)", re.DOTALL)
_ARGUMENT = re.compile(r"\s*+(\\[A-Za-z@]+|\\.|[^}])")
_OPTION = re.compile(OPTION)
_COST_OF_A_TEXT = 10
"""Opening a macro's text takes as long as passing this many commands."""


class OpenFile(NamedTuple):
    path: Path
    folders: tuple[Path, ...] = ()
    r"""The folders in which `\import` looks for this file's inputs, the innermost first."""
    depth: int = 0
    """The file's position in the stack."""


class _Text:
    __slots__ = ("closing", "latex", "place")

    def __init__(self, latex: str) -> None:
        self.latex, self.place = latex, 0
        self.closing: dict[int, int] | None = None


class Scanner:
    """All opened text is charged to one budget, so that endless expansion is refused."""

    def __init__(self, refusal: Callable[[str], Exception]) -> None:
        self.refusal = refusal
        self.files: list[OpenFile] = []
        self.unbalanced: dict[Path, None] = {}
        """The files in which an argument is never closed. It is taken to be empty."""
        self._texts: list[_Text] = []
        self._size = self._markup = 0

    def open_file(self, file: OpenFile, latex: str) -> None:
        self.files.append(file._replace(depth=len(self._texts)))
        self.insert(latex)

    def close_file(self) -> None:
        del self._texts[self.files.pop().depth :]

    def insert(self, latex: str) -> None:
        self.charge(len(latex), _COST_OF_A_TEXT + sum(map(latex.count, "\\{&")))
        self._texts.append(_Text(latex))

    def charge(self, size: int, markup: int = 0) -> None:
        self._size, self._markup = self._size + size, self._markup + markup
        if self._size > 2 * limits.PAPER_TEXT or self._markup > limits.LATEX_MARKUP:
            raise self.refusal(
                f"it has over {limits.PAPER_TEXT >> 20} MB of LaTeX or {limits.LATEX_MARKUP:,} "
                "commands and groups, or its macros expand without end"
            )

    def until(self, names: Container[str]) -> tuple[str, str | None]:
        r"""Read up to one of these commands or any `\if…`. Return the text and the command's name.

        At the end of a file or macro, the name is None.
        """
        text = self._texts[-1]
        for use in COMMAND.finditer(text.latex, start := text.place):
            if (name := use[1]) and (name in names or name.startswith("if")):
                text.place = use.end()
                return text.latex[start : use.start()], name
        self._texts.pop()
        if self.files[-1].depth == len(self._texts):
            self.files.pop()
        return text.latex[start:], None

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        text = self._current()
        if found := pattern.match(text.latex, text.place):
            text.place = found.end()
        return found

    def sees(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        text = self._current()
        return pattern.match(text.latex, text.place)

    def option(self) -> str | None:
        found = self.take(_OPTION)
        return found[0].strip()[1:-1] if found else None

    def argument(self) -> str:
        """A group without its braces, or a single token."""
        if not (found := self.take(_ARGUMENT)) or found[1] != "{":
            return found[1] if found else ""
        text = self._texts[-1]
        if text.closing is None:
            text.closing = closing_braces(text.latex)
        if (end := text.closing.get(found.start(1))) is None:
            self.unbalanced[self.files[-1].path] = None
            return ""
        text.place = end + 1
        return text.latex[found.end() : end]

    def _current(self) -> _Text:
        """A command at the end of a macro takes its arguments from what follows the macro."""
        texts, lowest = self._texts, self.files[-1].depth
        while len(texts) - 1 > lowest and texts[-1].place == len(texts[-1].latex):
            texts.pop()
        return texts[-1]
